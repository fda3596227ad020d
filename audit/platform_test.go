package audit

import (
	"strings"
	"testing"
)

func TestHeadsThatDoNotSuitThePlatformAreNoted(t *testing.T) {
	catalog, err := catalogOf(t, "kiln 1.0.0", "kiln 2.0.0 replaces=1.0.0").WithCSVPatch("kiln", "2.0.0", []byte("spec: {minKubeVersion: 1.34.0}"))
	for version, limit := range map[string]string{"1.0.0": `"4.10"`, "2.0.0": `"4.22"`} {
		if err == nil {
			catalog, err = catalog.WithProperty("kiln", version, "olm.maxOpenShiftVersion", []byte(limit))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	for platform, want := range map[string]string{
		"":                "kiln.v2.0.0 has olm.maxOpenShiftVersion 4.22. With --platform",
		"openshift:4.20":  "kiln.v2.0.0 has minKubeVersion 1.34.0",
		"openshift:4.21":  "",
		"openshift:4.22":  "blocks the upgrade from OpenShift 4.22",
		"kubernetes:1.36": "",
	} {
		notes := run(t, Options{Catalogs: only(catalog, nil), Platform: platform}).Notes()
		if len(notes) != min(len(want), 1) || !strings.Contains(strings.Join(notes, ""), want) {
			t.Errorf("on %q: %q", platform, notes)
		}
	}
}
