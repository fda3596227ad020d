package repository_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
)

const (
	templateFile = "operators/loom/catalog-templates/t.yaml"
	mapping      = "fbc:\n  enabled: true\n  catalog_mapping:\n  - template_name: t.yaml\n    type: olm.template.basic\n    catalog_names: [v4.20, v4.21]\n"
	releaseFile  = "operators/loom/1.2.0/release-config.yaml"
)

var (
	two       = bundle("operators/loom/1.0.0", "loom", "1.0.0").with(bundle("operators/loom/1.1.0", "loom", "1.1.0", "replaces: loom.v1.0.0"))
	third     = bundle("operators/loom/1.2.0", "loom", "1.2.0")
	community = two.with(files{
		"operators/loom/ci.yaml": mapping, templateFile: basic("1.0.0", "1.1.0"),
		"catalogs/v4.20/loom/catalog.yaml": rendered("1.0.0", "1.1.0"), "catalogs/v4.21/loom/catalog.yaml": rendered("1.0.0", "1.1.0"),
	})
	releasing = community.with(third, files{releaseFile: "catalog_templates:\n- template_name: t.yaml\n  channels: [stable]\n  replaces: loom.v1.1.0\n"})
	konflux   = files{"v4.20/graph.yaml": basic("1.0.0", "1.1.0"), "v4.20/catalog/loom/catalog.yaml": rendered("1.0.0", "1.1.0")}
	manifests = files{
		"loom/loom.package.yaml": "packageName: loom\nchannels:\n- name: alpha\n  currentCSV: loom.v1.1.0\n",
		"loom/1.0.0/csv.yaml":    csv("loom", "1.0.0"), "loom/1.1.0/csv.yaml": csv("loom", "1.1.0", "replaces: loom.v1.0.0"),
	}
	bySemver = two.with(third, bundle("operators/loom/1.2.1", "loom", "1.2.1"), files{
		"semver.yaml": "Schema: olm.semver\nGenerateMajorChannels: true\nStable:\n  Bundles:\n  - Image: r.invalid/b:v1.0.0\n  - Image: r.invalid/b:1.1.0\n" +
			"  - Image: r.invalid/b:1.2.1\n  - Image: r.invalid/b:1.2.0\n",
	})
)

func TestLayouts(t *testing.T) {
	t.Parallel()
	const both, three = "stable: 1.0.0 1.1.0<1.0.0", "stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"
	const bare = "stable: 1.0.0* 1.1.0*<1.0.0"
	parts := strings.Split(rendered("1.0.0", "1.1.0"), "---\n")
	for name, test := range map[string]struct {
		files files
		want  []string
	}{
		"bundle folders":              {two, []string{both}},
		"a mode in ci.yaml":           {two.with(third, files{"operators/loom/ci.yaml": "updateGraph: semver-mode\n"}), []string{three}},
		"a misspelt mode":             {two.with(files{"operators/loom/ci.yaml": "\nupdateGraph: semvr\n"}), []string{both, "fault operators/loom/ci.yaml:2"}},
		"a forgotten edge":            {two.with(third), []string{"stable: 1.2.0"}},
		"never an edge":               {two.with(third, bundle("operators/loom/1.1.0", "loom", "1.1.0")), []string{three}},
		"a series, and the next":      {two.with(bundle("bundle", "loom", "1.2.0", "replaces: loom.v1.1.0")), []string{three}},
		"two lone bundles":            {bundle("a", "loom", "1.0.0").with(bundle("b", "loom", "1.0.0")), []string{"a stable: 1.0.0", "b stable: 1.0.0"}},
		"a bundle at the top":         {bundle(".", "loom", "1.0.0"), []string{"stable: 1.0.0"}},
		"a broken CSV in a chain":     {two.with(bundle("operators/loom/1.2.0", "loom", "1.2.0", "replaces: loom.v1.1.0"), files{"operators/loom/1.1.0/manifests/csv.yaml": "a: b\n c: d\n"}), []string{"stable: 1.0.0 1.1.0*<1.0.0 1.2.0<1.1.0", "fault operators/loom/1.1.0/manifests/csv.yaml:2"}},
		"a bundle with no package":    {two.with(files{"operators/loom/1.1.0/metadata/annotations.yaml": "annotations: {}\n"}), []string{"stable: 1.0.0 1.1.0*<1.0.0", "fault operators/loom/1.1.0/metadata/annotations.yaml:0"}},
		"an unknown default channel":  {two.with(files{"operators/loom/1.1.0/metadata/annotations.yaml": annotations("loom", "operators.operatorframework.io.bundle.channel.default.v1: x")}), []string{both, "fault operators/loom/1.1.0/metadata/annotations.yaml:4"}},
		"ranges of OpenShift":         {two.with(onOpenShift("1.0.0", "v4.19-v4.20"), onOpenShift("1.1.0", `"v4.20" # and later`)), []string{"4.19 stable: 1.0.0", "4.20 " + both, "4.21 stable: 1.1.0<1.0.0"}},
		"a bad skipRange":             {two.edited("operators/loom/1.1.0/manifests/csv.yaml", "metadata:\n", "metadata:\n  annotations:\n    olm.skipRange: <v1\n"), []string{both, "fault operators/loom/1.1.0/manifests/csv.yaml:5"}},
		"a release in two items":      {releasing.with(files{releaseFile: releasing[releaseFile] + "- {template_name: t.yaml, channels: [stable], replaces: loom.v1.1.0}\n"}), []string{"4.20 " + three, "4.21 " + three}},
		"a bad range":                 {two.with(onOpenShift("1.0.0", "latest")), []string{both, "fault operators/loom/1.0.0/metadata/annotations.yaml:4"}},
		"the repository's platforms":  {two.with(onOpenShift("1.1.0", "=v4.21"), files{"c/v4.20/x.yaml": "schema: olm.package\nname: x\n", "c/v4.21/x.yaml": "schema: olm.package\nname: x\n"}), []string{"4.20 stable: 1.0.0", "4.21 " + both}},
		"community":                   {community, []string{"4.20 " + both, "4.21 " + both}},
		"a release-config.yaml":       {releasing, []string{"4.20 " + three, "4.21 " + three}},
		"a release to no template":    {releasing.edited(releaseFile, "t.yaml", "u.yaml"), []string{"4.20 " + both, "4.21 " + both, "fault " + releaseFile + ":2"}},
		"a folder in no catalog":      {community.with(third, onOpenShift("1.2.0", "v4.21")), []string{"4.20 " + both, "4.21 " + both, "4.21 next " + three}},
		"a plain catalog":             {files{"catalog/index.yaml": rendered("1.0.0", "1.1.0")}, []string{bare}},
		"with a byte order mark":      {files{"c.yaml": "\ufeff" + strings.ReplaceAll(rendered("1.0.0", "1.1.0"), "\n", "\r\n")}, []string{bare}},
		"a catalog in several files":  {files{"c/p.yaml": parts[0], "c/channels/s.yaml": parts[1], "c/bundles/1.yaml": parts[2], "c/bundles/2.yaml": parts[3]}, []string{bare}},
		"a stray in a catalog":        {files{"loom/c.yaml": rendered("1.0.0"), "loom/README.md": "# Loom\n\nA loom.\n"}, []string{"fault loom/README.md:3"}},
		"a stray that opm ignores":    {files{"c/loom/c.yaml": rendered("1.0.0", "1.1.0"), "c/loom/README.md": "A loom.\n", "c/.indexignore": "*.md\n"}, []string{bare}},
		"a folder for each platform":  {konflux, []string{"4.20 " + bare}},
		"a stale rendered catalog":    {konflux.edited("v4.20/graph.yaml", "replaces: loom.v1.0.0", "skips: [loom.v1.0.0]"), []string{"4.20 stable: 1.0.0* 1.1.0*~1.0.0", "4.20 rendered " + bare}},
		"an image that is new":        {konflux.with(files{"v4.20/graph.yaml": basic("1.0.0", "1.1.0", "1.2.0")}), []string{"4.20 " + bare + " 1.2.0*<1.1.0", "4.20 rendered " + bare}},
		"an image with no entry":      {konflux.with(files{"v4.20/graph.yaml": basic("1.0.0", "1.1.0") + "- {schema: olm.bundle, image: r.invalid/b:2}\n"}), []string{"4.20 " + bare, "fault v4.20/graph.yaml:17"}},
		"a broken template":           {konflux.edited("v4.20/graph.yaml", "  name: stable", "    name: stable"), []string{"4.20 " + bare, "fault v4.20/graph.yaml:8"}},
		"one template, cut for each":  {files{"t.yaml": basic("1.0.0", "1.1.0"), "c-4-20/c.yaml": rendered("1.0.0", "1.1.0"), "c-4-21/c.yaml": rendered("1.1.0")}, []string{"4.20 " + bare, "4.21 stable: 1.1.0*"}},
		"a skeleton":                  {files{"release/c.yaml": rendered("1.0.0", "1.1.0"), "next/p.yaml": parts[0]}, []string{bare}},
		"templates by name":           {files{"t/y.yaml": basic("1.0.0", "1.1.0"), "t/z.yaml": basic("1.0.0"), "c/y.yaml": rendered("1.0.0", "1.1.0"), "c/z.yaml": rendered("1.0.0")}, []string{"c/y.yaml " + bare, "c/z.yaml stable: 1.0.0*"}},
		"a template and only folders": {two.with(files{"template-v4.19.yaml": basic("1.0.0", "1.1.0")}), []string{"4.19 " + both}},
		"a semver template":           {bySemver, []string{"stable-v1: 1.0.0 1.1.0<1.0.0 1.2.0 1.2.1<1.1.0~1.0.0~1.2.0"}},
		"a version twice in one":      {bySemver.edited("semver.yaml", "b:1.2.0", "b:1.2.1"), []string{"fault semver.yaml:8"}},
		"a package manifest":          {manifests, []string{"alpha: 1.0.0 1.1.0<1.0.0"}},
		"a version past currentCSV":   {manifests.edited("loom/loom.package.yaml", "v1.1.0", "v1.0.0"), []string{"alpha: 1.0.0", "next alpha: 1.0.0 1.1.0<1.0.0"}},
		"an unknown currentCSV":       {manifests.edited("loom/loom.package.yaml", "v1.1.0", "v1.2.0"), []string{"fault loom/loom.package.yaml:4"}},
	} {
		t.Run(name, func(t *testing.T) { same(t, worlds(write(t, test.files).loom()), test.want) })
	}
}

func onOpenShift(version, versions string) files {
	return files{"operators/loom/" + version + "/metadata/annotations.yaml": annotations("loom", "com.redhat.openshift.versions: "+versions)}
}

func TestPlatformsShareAPackageAndFollowEachOther(t *testing.T) {
	all := write(t, community).loom().Worlds
	if all[0].Catalog.Package("loom") != all[1].Catalog.Package("loom") || all[0].Before != nil || all[1].Before != all[0] {
		t.Errorf("worlds: %+v, %+v", all[0], all[1])
	}
}

func TestPrunedBundlesAreStillReleased(t *testing.T) {
	released := write(t, two.with(third)).loom().Worlds[0].Released
	same(t, graph(released.Package("loom")), "stable: 1.0.0 1.1.0 1.2.0~1.0.0~1.1.0")
	same(t, released.Validate(), nil)
}

func TestFaultOfAGraphIsOnTheTemplatesLine(t *testing.T) {
	p := write(t, konflux.edited("v4.20/graph.yaml", "    replaces: loom.v1.0.0\n", "")).loom()
	if got := fmt.Sprint(p.Worlds[0].Catalog.Validate()); !strings.Contains(got, "graph.yaml:6: ") || !strings.Contains(got, "multiple channel heads") {
		t.Error(got)
	}
	same(t, p.Warnings[0].Error(), `v4.20/graph.yaml:11: the rendered catalog is not what this template gives, so both are checked: they differ at loom.v1.1.0 in channel "stable"`)
}

func TestReleaseOfAnotherPackage(t *testing.T) {
	w := write(t, two.with(bundle("operators/loom/1.2.0", "lomo", "1.2.0")))
	same(t, worlds(w.load(w.open(repository.Options{}), "lomo")), []string{"stable: 1.2.0", "fault operators/loom/1.2.0/metadata/annotations.yaml:2"})
}

func TestLoneBundleAndItsTags(t *testing.T) {
	t.Parallel()
	w := write(t, bundle("bundle", "loom", "1.0.0"))
	noted(t, w.loom(), "no git tag has an earlier release")
	w.commit("v1.0.0").write(bundle("bundle", "loom", "1.1.0-rc1", "replaces: loom.v1.0.0"))
	w.commit("v1.1.0-rc1").write(bundle("bundle", "loom", "1.1.0", "replaces: loom.v1.0.0"))
	w.commit("v1.1.0", "nightly").write(bundle("bundle", "loom", "1.2.0", "replaces: loom.v1.1.0"))
	p := w.loom()
	same(t, worlds(p), []string{"stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"})
	same(t, graph(p.Worlds[0].Previous.Package("loom")), "stable: 1.0.0 1.1.0<1.0.0")
	same(t, p.Worlds[0].CanEdit("loom.v1.1.0", "skips"), false)

	w.write(bundle("bundle", "loom", "1.0.1", "replaces: loom.v1.0.0"))
	same(t, worlds(w.loom()), []string{"stable: 1.0.0 1.0.1<1.0.0"})

	w.write(bundle("bundle", "loom", "0.0.0"))
	p = w.loom()
	same(t, worlds(p), []string{"stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"})
	noted(t, p, "placeholder version 0.0.0, and is checked as 1.2.0")
	content, err := p.Worlds[0].Catalog.Package("loom").BundleAt("1.2.0").Manifests()
	w.must(err)
	same(t, content.CSV.Name+" "+content.CSV.Spec.Version.String(), "loom.v1.2.0 1.2.0")
}

func TestTagsThatKeepThePlaceholder(t *testing.T) {
	t.Parallel()
	w := write(t, bundle("bundle", "loom", "0.0.1")).commit("v0.3.0")
	same(t, worlds(w.loom()), []string{"stable: 0.3.0 0.4.0<0.3.0"})
}

func listing(r *repository.Repository) (lines []string) {
	for _, found := range r.Found() {
		lines = append(lines, fmt.Sprintf("%s: %s %v", found.Path, found.Layout, found.Platforms))
	}
	for _, passed := range r.PassedOver() {
		lines = append(lines, "not "+passed.Path)
	}
	return lines
}

func TestListing(t *testing.T) {
	w := write(t, community.with(bundle("test/bundle", "loom", "9.0.0"), bundle("vendor/x/bundle", "x", "1.0.0"), bundle(".cache/bundle", "x", "1.0.0"), files{
		"config/manifests/bases/csv.yaml":         csv("loom", "0.0.0"),
		"operators/loom/catalog-templates/u.yaml": basic("1.0.0"),
		"hack/entry.yaml":                         "schema: olm.channel\npackage: other\n",
		"hack/task.yaml":                          "kind: Task\nscript: |\n  schema: olm.package\n  name: x\n",
	}))
	w.must(os.Symlink("v4.21", filepath.Join(w.dir, "catalogs/v4.22")))
	w.must(os.Symlink("..", filepath.Join(w.dir, "hack/up")))
	same(t, listing(w.open(repository.Options{})), []string{
		templateFile + ": basic template [openshift:4.20 openshift:4.21]",
		"catalogs/v4.20/loom: file-based catalog [openshift:4.20]", "catalogs/v4.21/loom: file-based catalog [openshift:4.21]",
		"catalogs/v4.22/loom: file-based catalog [openshift:4.22]", "operators/loom: bundle folders, for their manifests []",
		"not config/manifests/bases/csv.yaml", "not hack/entry.yaml", "not hack/up", "not operators/loom/catalog-templates/u.yaml", "not test/bundle", "not vendor",
	})
}

func TestOptions(t *testing.T) {
	on, _ := platform.Parse("openshift:4.21")
	w := write(t, community.with(third, bundle("test/bundle", "loom", "9.0.0")))
	for name, test := range map[string]struct {
		options repository.Options
		want    string
	}{
		"a source":   {repository.Options{Sources: []repository.Source{{Path: "./test/bundle/", Platforms: []platform.Platform{on}}}}, "4.21 stable: 9.0.0"},
		"a mode":     {repository.Options{Sources: []repository.Source{{Path: "operators", Mode: catalogs.ModeSemver}}, Ignore: []string{"catalog-templates"}}, "stable: 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"},
		"a platform": {repository.Options{Platforms: []platform.Platform{on}, Ignore: []string{"1.2.0/"}}, "4.21 stable: 1.0.0 1.1.0<1.0.0"},
	} {
		t.Run(name, func(t *testing.T) { same(t, worlds(w.load(w.open(test.options), "loom")), []string{test.want}) })
	}
	_, err := repository.Open(t.Context(), w.dir, repository.Options{Sources: []repository.Source{{Path: "bundles"}}})
	same(t, fmt.Sprint(err), "bundles: this source is no file or folder of the repository")
}
