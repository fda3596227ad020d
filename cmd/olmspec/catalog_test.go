package main

import (
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"

	"github.com/olmspec/olmspec/catalogs/images"
)

const (
	potteryCatalog = "../../fixtures/catalogs/pottery"
	unpushedKiln   = "../../fixtures/bundles/unpushed-kiln"
)

func runCatalog(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	code = execute(t.Context(), append([]string{"catalog"}, args...), strings.NewReader(stdin), &out, &errs)
	return code, out.String(), errs.String()
}

func TestCatalogBuildPushesOnlyWhatWasNotPushedBefore(t *testing.T) {
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	host := server.Listener.Addr().String()
	code, stdout, stderr := runCatalog(t, "", "build", potteryCatalog, unpushedKiln, "--repository", host, "--push")
	words := strings.Fields(stdout)
	if code != 0 || len(words) != 6 {
		t.Fatalf("exit %d, want 0 and a bundle, an operator and a catalog:\n%s%s", code, stdout, stderr)
	}
	catalog, err := images.Load(t.Context(), words[4])
	if err != nil {
		t.Fatal(err)
	}
	kiln := catalog.Package("kiln")
	if old, added := kiln.BundleAt("1.1.0").Image, kiln.BundleAt("1.2.0").Image; old != "registry.example.com/kiln-bundle:v1.1.0" || added != words[0] {
		t.Errorf("the catalog names %s and %s", old, added)
	}
}

func TestCatalogBuildGivesTheSameLayoutTwice(t *testing.T) {
	var indexes [2]string
	for i := range indexes {
		dir := filepath.Join(t.TempDir(), "layout")
		code, stdout, stderr := runCatalog(t, "", "build", potteryCatalog, "--stand-ins", "--repository", "registry.test/team", "--layout", dir)
		index, err := os.ReadFile(filepath.Join(dir, "index.json"))
		if code != 0 || err != nil || strings.Count(stdout, "\n") != 5 {
			t.Fatalf("exit %d, %v, want five images:\n%s%s", code, err, stdout, stderr)
		}
		indexes[i] = string(index)
	}
	if indexes[0] != indexes[1] {
		t.Errorf("the indexes differ:\n%s\n%s", indexes[0], indexes[1])
	}
}

func TestCatalogCommandsSayWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	for _, test := range []struct {
		args  []string
		code  int
		cause string
	}{
		{[]string{"build", potteryCatalog, "--repository", "registry.test"}, exitUnusable, "[layout push]"},
		{[]string{"build", potteryCatalog, "--repository", "team", "--layout", dir}, exitUnusable, "must be a registry's host"},
		{[]string{"biuld"}, exitUnusable, "unknown command"},
		{[]string{"render", "absent.yaml"}, exitUnusable, "absent.yaml"},
		{[]string{"render", "-"}, exitFailed, `standard input:1: invalid package "mug"`},
	} {
		code, _, stderr := runCatalog(t, "{schema: olm.package, name: mug}", test.args...)
		if code != test.code || !strings.Contains(stderr, test.cause) {
			t.Errorf("%q: exit %d with %q, want %d with %q", test.args, code, stderr, test.code, test.cause)
		}
	}
}
