package main

import (
	"strings"
	"testing"
)

func TestDoctorAndClusterFlags(t *testing.T) {
	t.Setenv("PATH", t.TempDir()) // no container engine
	t.Setenv("KIND_EXPERIMENTAL_PROVIDER", "")
	t.Setenv("OLMSPEC_TOOLS", t.TempDir())
	t.Setenv("OLMSPEC_NODE_IMAGE", "node:variable")
	t.Setenv("OLMSPEC_OLM_IMAGE", "olm:variable")
	for _, c := range []struct {
		args string
		exit int
		says []string
	}{
		{"doctor", 0, []string{"sim         ready for v0, v1", "local       cannot run", "install Docker or Podman", "--kubeconfig FILE"}},
		{"doctor sim", 0, []string{"ready"}},
		{"doctor kind --olm-image olm:flag", exitFailed, []string{"node image: node:variable", "olm image: olm:flag"}},
		{"doctor knid", exitUnusable, []string{`unknown back end "knid"`}},
		{"run --keep", exitUnusable, []string{"--keep needs --backend kind"}},
		{"run --backend kind --context test", exitUnusable, []string{"--context needs --backend kubeconfig"}},
		{"run --backend kubeconfig", exitUnusable, []string{"the current context is never assumed"}},
	} {
		var output strings.Builder
		if exit := execute(t.Context(), strings.Fields(c.args), strings.NewReader(""), &output, &output); exit != c.exit {
			t.Errorf("%s: exit %d, want %d", c.args, exit, c.exit)
		}
		for _, want := range c.says {
			if !strings.Contains(output.String(), want) {
				t.Errorf("%s: %q is not in:\n%s", c.args, want, &output)
			}
		}
	}
}
