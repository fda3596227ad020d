package repository

import "testing"

func TestPlatformIn(t *testing.T) {
	for file, want := range map[string]string{
		"catalogs/v4.21/loom": "openshift:4.21", "4.9/c.json": "openshift:4.9", "ocp-4-20/c.json": "openshift:4.20", "t/catalog-template-v4.19.yaml": "openshift:4.19",
		"catalog.v4.18.yaml": "openshift:4.18", "v4.17/v4.18-next/c.json": "openshift:4.18", "v5.0/c.json": "openshift:5.0", "k8s-1.33/c.json": "kubernetes:1.33",
		"loom/4.21.0/c.json": "", "loom-1.4.2.yaml": "", "loom/5.1/c.json": "", "v14.2/c.json": "", "catalog/c.json": "",
	} {
		if got := platformIn(file); got.Named() != (want != "") || got.Named() && got.String() != want {
			t.Errorf("%s: got %v, want %q", file, got, want)
		}
	}
}
