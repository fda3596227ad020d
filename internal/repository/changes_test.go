package repository_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/internal/repository"
)

var sinceMain = repository.Options{Base: "main"}

// neighbours has warp, which requires a kind of weft's, which requires the package loom; and dye, which requires nothing.
var neighbours = two.with(
	bundle("operators/warp/1.0.0", "warp", "1.0.0", "customresourcedefinitions: {required: [{name: wefts.example.com, kind: Weft, version: v1}]}"),
	bundle("operators/weft/1.0.0", "weft", "1.0.0", "customresourcedefinitions: {owned: [{name: wefts.example.com, kind: Weft, version: v1}]}"),
	bundle("operators/dye/1.0.0", "dye", "1.0.0", "description: not required for loom or a Weft of example.com"),
	files{
		"operators/weft/1.0.0/manifests/crd.yaml":         crd("Weft"),
		"operators/weft/1.0.0/metadata/dependencies.yaml": "dependencies:\n- type: olm.package\n  value: {packageName: loom, version: '>=1.0.0'}\n",
	})

func TestDependencies(t *testing.T) {
	w := write(t, neighbours)
	r := w.open(repository.Options{})
	same(t, w.load(r, "warp").Worlds[0].Catalog.PackageNames(), []string{"loom", "warp", "weft"})
	same(t, w.load(r, "dye").Worlds[0].Catalog.PackageNames(), []string{"dye"})
	same(t, r.Dependents(t.Context(), []string{"loom"}), []string{"weft"})
	same(t, r.Dependents(t.Context(), []string{"weft"}), []string{"warp"})

	r = w.open(repository.Options{Dependencies: []repository.Source{{Path: "operators/loom"}, {Path: "docker://example.invalid/catalog:v1"}}})
	same(t, r.Packages(), []string{"dye", "warp", "weft"})
	p := w.load(r, "warp")
	same(t, p.Worlds[0].Catalog.PackageNames(), []string{"loom", "warp", "weft"})
	noted(t, p, "--pull fetches them")
}

func TestBase(t *testing.T) {
	t.Parallel()
	w := write(t, neighbours.with(files{".gitignore": "1.2.0\n"})).commit()
	w.git("", "checkout", "-q", "-b", "change")
	w.must(os.RemoveAll(filepath.Join(w.dir, "operators/dye")))
	w.commit()
	w.git("", "checkout", "-q", "main")
	w.write(bundle("operators/later/1.0.0", "later", "1.0.0"))
	w.commit().git("", "checkout", "-q", "change")
	w.write(two.with(third).edited("operators/loom/1.1.0/manifests/csv.yaml", "replaces", "skips: [loom.v0.9.0]\n  replaces"))
	index, _ := os.ReadFile(filepath.Join(w.dir, ".git/index"))

	r := w.open(sinceMain)
	same(t, r.ChangedFiles(), []string{
		"operators/dye/1.0.0/manifests/csv.yaml", "operators/dye/1.0.0/metadata/annotations.yaml", "operators/loom/1.1.0/manifests/csv.yaml",
		"operators/loom/1.2.0/manifests/csv.yaml", "operators/loom/1.2.0/metadata/annotations.yaml",
	})
	same(t, r.Changed(), []string{"dye", "loom"})
	same(t, worlds(w.load(r.Base(), "dye")), []string{"stable: 1.0.0"})
	same(t, worlds(w.load(r.Base(), "loom")), []string{"stable: 1.0.0 1.1.0<1.0.0"})
	now := w.load(r, "warp")
	if before := w.load(r.Base(), "warp").Counterpart(now.Worlds[0]); before.Catalog.Package("warp") != now.Worlds[0].Catalog.Package("warp") {
		t.Error("a package that is the same was made twice")
	}
	if after, _ := os.ReadFile(filepath.Join(w.dir, ".git/index")); string(after) != string(index) {
		t.Error("the index was written")
	}

	inner := workTree{t, filepath.Join(w.dir, "operators/loom")}.open(sinceMain)
	same(t, inner.ChangedFiles()[0], "1.1.0/manifests/csv.yaml")
	for _, revision := range []string{"origin/main", "--output=x"} {
		if _, err := repository.Open(t.Context(), w.dir, repository.Options{Base: revision}); !strings.Contains(fmt.Sprint(err), "git knows no revision") {
			t.Errorf("%s: %v", revision, err)
		}
	}
}

func TestEveryKindOfFileChangesItsPackage(t *testing.T) {
	t.Parallel()
	all := releasing.with(files{"README.md": "", "weft/weft.package.yaml": "packageName: weft\nchannels: [{name: a, currentCSV: weft.v1.0.0}]\n", "weft/1.0.0/csv.yaml": csv("weft", "1.0.0")})
	w := write(t, all).commit()
	for file, want := range map[string]string{
		"README.md": "", "operators/loom/ci.yaml": "loom", templateFile: "loom", releaseFile: "loom", "catalogs/v4.21/loom/catalog.yaml": "loom",
		"weft/weft.package.yaml": "weft", "weft/1.0.0/csv.yaml": "weft",
	} {
		w.write(files{file: all[file] + "# A comment.\n"})
		same(t, file+": "+strings.Join(w.open(sinceMain).Changed(), " "), file+": "+want)
		w.write(files{file: all[file]})
	}
}

func TestReleaseThatIsTakenBackIsNotAddedAgain(t *testing.T) {
	t.Parallel()
	w := write(t, releasing.with(files{templateFile: basic("1.0.0", "1.1.0", "1.2.0")})).commit()
	w.write(releasing)
	same(t, worlds(w.load(w.open(sinceMain), "loom"))[0], "4.20 stable: 1.0.0 1.1.0<1.0.0")
}

func TestEditOfOnlyTheRenderedCatalogIsComparedWithTheBase(t *testing.T) {
	t.Parallel()
	w := write(t, konflux).commit()
	w.write(files{"v4.20/catalog/loom/catalog.yaml": rendered("1.0.0")})
	r := w.open(sinceMain)
	now, before := w.load(r, "loom"), w.load(r.Base(), "loom")
	same(t, worlds(now)[1], "4.20 rendered stable: 1.0.0*")
	same(t, before.Counterpart(now.Worlds[1]) == before.Worlds[0], true)
}

func TestRenderingAStaleTemplateIsComparedWithWhatWasShipped(t *testing.T) {
	t.Parallel()
	w := write(t, konflux.with(files{"v4.20/graph.yaml": basic("1.0.0")})).commit()
	w.write(files{"v4.20/catalog/loom/catalog.yaml": rendered("1.0.0")})
	r := w.open(sinceMain)
	before := w.load(r.Base(), "loom").Counterpart(w.load(r, "loom").Worlds[0])
	same(t, graph(before.Catalog.Package("loom")), "stable: 1.0.0* 1.1.0*<1.0.0")
}

func TestFolderThatWasLeftLyingIsNoPartOfAChange(t *testing.T) {
	t.Parallel()
	w := write(t, community.with(bundle("operators/loom/9.0.0", "loom", "9.0.0"))).commit()
	w.write(third)
	same(t, worlds(w.load(w.open(sinceMain), "loom"))[1], "4.20 next stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0")
}

// A large repository is only sampled, which must lose neither a dependency nor a change.
func TestLargeRepository(t *testing.T) {
	t.Parallel()
	all := neighbours.with(files{"catalogs/v4.21/dye/catalog.yaml": strings.ReplaceAll(rendered("1.0.0"), "loom", "dye") + strings.Repeat("# More.\n", 10_000)})
	for i := range 1000 {
		all[fmt.Sprintf("operators/yarn/1.0.%d/metadata/annotations.yaml", i)] = annotations("yarn")
	}
	w := write(t, all).commit()
	w.write(files{"operators/yarn/1.0.500/metadata/annotations.yaml": annotations("yran")})
	r := w.open(sinceMain)
	same(t, r.Changed(), []string{"yarn", "yran"})
	same(t, worlds(w.load(r, "dye")), []string{"4.21 stable: 1.0.0"})
	same(t, w.load(r, "warp").Worlds[0].Catalog.PackageNames(), []string{"loom", "warp", "weft"})
}

func TestLoneBundleOfTheBase(t *testing.T) {
	t.Parallel()
	w := write(t, bundle("bundle", "loom", "1.0.0")).commit("v1.0.0")
	w.write(bundle("bundle", "loom", "1.1.0-dev", "replaces: loom.v1.0.0"))
	w.commit().write(bundle("bundle", "loom", "1.1.0", "replaces: loom.v1.0.0"))
	r := w.open(sinceMain)
	same(t, graph(w.load(r.Base(), "loom").Worlds[0].Released.Package("loom")), "stable: 1.0.0")
	same(t, worlds(w.load(r, "loom")), []string{"stable: 1.0.0 1.1.0<1.0.0"})

	w.commit().write(bundle("bundle", "loom", "1.2.0", "replaces: loom.v1.1.0"))
	same(t, worlds(w.load(w.open(sinceMain), "loom")), []string{"stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"})
}

func TestTemplateThatIsNoLongerOne(t *testing.T) {
	t.Parallel()
	w := write(t, konflux).commit()
	for _, slip := range []string{"schema: olm.templates.basic", "shema: olm.template.basic"} {
		w.write(konflux.edited("v4.20/graph.yaml", "schema: olm.template.basic", slip))
		same(t, worlds(w.load(w.open(sinceMain), "loom"))[1:], []string{"fault v4.20/graph.yaml:1"})
	}
}
