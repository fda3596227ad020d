package source_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/internal/catalog/source"
)

func TestParseGivesNamesAndPlaces(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("v=4/a.b/c:1", 0o700); err != nil {
		t.Fatal(err)
	}
	for values, want := range map[string]string{
		"./catalog - . x-1":                   "catalog=./catalog catalog-2=- catalog-3=. x-1=x-1",
		"catalog catalog=b":                   "catalog-2=catalog catalog=b",
		"dir/My_Index.json.gz m.tar.gz":       "my-index=dir/My_Index.json.gz m=m.tar.gz",
		"shop=v=5.json olm/shop=a.json":       "shop=v=5.json olm/shop=a.json",
		"v=4 ./v=5.json":                      "v-4=v=4 v-5=./v=5.json",
		"r.test/team/index:v1":                "index=docker://r.test/team/index:v1",
		"localhost:5000/index:v1@sha256:ab":   "index=docker://localhost:5000/index:v1@sha256:ab",
		"docker://index r.test/a b/c:1 ./d:1": "index=docker://index a=r.test/a c-1=b/c:1 d-1=./d:1",
		"shop=":                               `catalog "shop=" has no path`,
		"a=x a=y":                             `two catalogs are called "a"`,
	} {
		sources, err := source.Parse(strings.Fields(values), "")
		var got []string
		for _, s := range sources {
			got = append(got, s.Name+"="+s.Place)
		}
		if err != nil {
			got = []string{err.Error()}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %q, want %s", values, got, want)
		}
	}
	if place := source.Locate("v=4", "a.b/c:1"); !source.IsPath(place) {
		t.Errorf("a folder that exists is taken for %s", place)
	}
}

func TestFindKnowsTheShortNames(t *testing.T) {
	sources, _ := source.Parse([]string{"catalog", "catalog-old.json", "catalog-new.json", "new=x", "catalog-own=y"}, "")
	var all []source.Opened
	for _, s := range sources {
		all = append(all, source.Opened{Source: s})
	}
	for name, want := range map[string]string{"main": "catalog", "catalog": "catalog", "old": "catalog-old", "new": "new", "own": ""} {
		if found, err := source.Find(all, name); (err != nil) != (want == "") || err == nil && found.Name != want {
			t.Errorf("%s finds %v, %v; want %q", name, found, err, want)
		}
	}
}

func TestTheDigestFollowsTheContent(t *testing.T) {
	const text = `{"schema": "olm.package", "name": "a", "defaultChannel": "s"}
{"schema": "olm.channel", "package": "a", "name": "s", "entries": [{"name": "a.v1", "replaces": "a.v0"}]}
{"schema": "olm.bundle", "package": "a", "name": "a.v1", "properties": [{"type": "t", "value": 1}, {"type": "olm.bundle.object", "value": {"data": "e30="}}]}`
	digestOf := func(text string) string {
		opened, err := source.Open(t.Context(), &catalogs.Library{Stdin: strings.NewReader(text)}, source.Source{Place: source.Stdin})
		if err != nil {
			t.Fatal(err)
		}
		return opened.Content.Digest()
	}
	if digestOf(text) != digestOf(strings.ReplaceAll(text, "\n", "\n---\n")) {
		t.Error("the digest depends on how the catalog is written")
	}
	for old, edited := range map[string]string{`"s"}`: `"t"}`, "a.v0": "a.v00", ": 1}": ": 2}", "e30=": "eyB9"} {
		if digestOf(text) == digestOf(strings.Replace(text, old, edited, 1)) {
			t.Errorf("%s in place of %s leaves the digest as it is", edited, old)
		}
	}
}

func TestAnOCILayoutIsACatalog(t *testing.T) {
	content, err := catalogs.FromRows([]catalogs.Row{{Package: "kiln", Version: "1.0.0"}})
	if err != nil {
		t.Fatal(err)
	}
	all, err := images.Builder{Repository: "registry.test"}.All("main", content)
	dir := t.TempDir()
	if err := errors.Join(err, images.WriteLayout(dir, all)); err != nil {
		t.Fatal(err)
	}
	for _, place := range []string{dir, "oci://" + dir} {
		if opened, err := source.Open(t.Context(), new(catalogs.Library), source.Source{Place: place}); err != nil || opened.Content.Package("kiln") == nil {
			t.Errorf("%s: %v", place, err)
		}
	}
}
