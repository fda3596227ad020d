package check

import (
	"strings"
	"testing"
)

const oneChannel = "stable 1.0.0 1.1.0<1.0.0"

// anywhere takes the bundles' releases of OpenShift away.
func anywhere(files tree) tree {
	plain := tree{}
	for path, text := range files {
		plain[path] = strings.Replace(text, "  com.redhat.openshift.versions: v4.20-v4.21\n", "", 1)
	}
	return plain
}

// These changes alter which files and platforms count, so the base is not simply the same catalog as it was.
func TestChangesToWhatTheRepositoryHolds(t *testing.T) {
	older, prose := catalog("4.20", oneChannel), tree{"README.md": "# Loom\n"}
	unnamed := func(channel string) tree {
		return tree{"catalog/loom/catalog.yaml": catalog("4.21", channel)[catalog21]}
	}
	semver := "Schema: olm.semver\nStable:\n  Bundles:\n  - Image: example.invalid/loom-bundle:1.0.0\n"
	needy := join(nextWith("metadata/dependencies.yaml", needsKiln), tree{"olmspec.yaml": "dependencies: vendor/kiln"})
	for name, c := range map[string]struct {
		base, now    tree
		causes, says string
	}{
		"every catalog goes":        {join(older, rendered), prose, "error dropped", ""},
		"the latest platform goes":  {join(older, rendered), older, "error dropped", ""},
		"a catalog is emptied":      {join(older, rendered), join(rendered, tree{"catalogs/v4.20/loom/catalog.yaml": ""}), "error invalid", "this was a catalog"},
		"an .indexignore hides one": {rendered, join(rendered, tree{"catalogs/v4.21/.indexignore": "loom\n"}), "error dropped", ""},

		"a release is the first to name OpenShift": {anywhere(folders), join(anywhere(folders), release("1.2.0", "1.1.0")), "", "on OpenShift 4.20 and 4.21"},
		"a catalog is split by platform":           {unnamed(oneChannel), join(older, rendered), "", ""},
		"it is split, and strands":                 {unnamed(oneChannel), catalog("4.21", "stable 2.0.0"), "error stranded", ""},
		"catalogs are joined":                      {join(older, rendered), unnamed(oneChannel), "", ""},
		"they are joined, and strand":              {join(older, rendered), unnamed("stable 2.0.0"), "error stranded", ""},
		"a release is not for the next platform": {
			folders, join(folders, release("1.2.0", "1.1.0").with("v4.20-v4.21", "=v4.20")),
			"error stranded", "1.2.0/metadata/annotations.yaml:6: error",
		},
		"a folder is copied, and keeps its name": {
			join(folders, rendered), join(folders, rendered, bundleIn("operators/loom/1.2.0", "loom", "1.1.0", "1.0.0")),
			"warning doubtful", "1.2.0/manifests/a.clusterserviceversion.yaml:4",
		},
		"a template gains an image that nothing describes": {
			tree{"t.yaml": semver}, tree{"t.yaml": semver + "  - Image: example.invalid/loom-bundle@sha256:" + strings.Repeat("a", 64) + "\n"},
			"", "reaches no catalog that was checked",
		},
		"an example changes": {rendered, join(rendered, bundleIn("config/bundle", "loom", "2.0.0", "")), "", "the change to config/bundle: "},
		"a catalog of dependencies changes": {
			join(needy, bundleIn("vendor/kiln", "kiln", "2.0.0", "")), join(needy, bundleIn("vendor/kiln", "kiln", "1.0.0", "")), "", "the change to vendor: ",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inChange(t, c.base, c.now)
			run(t, Options{Base: "HEAD"}).expect(t, c.causes, c.says)
		})
	}
}

func TestAnExceptionForOneVersionDoesNotHideOlderOnes(t *testing.T) {
	settings := tree{"olmspec.yaml": "exceptions:\n- {versions: 1.1.0, reason: It was withdrawn.}\n"}
	inChange(t, join(folders, settings), join(next("OwnNamespace, supported: true", "OwnNamespace, supported: false"), settings))
	run(t, Options{Base: "HEAD"}).expect(t, "error upgrade-fails", "1.0.0", "under an exception")
}

func TestABaselineOfOneFolderDoesNotAcceptTheNext(t *testing.T) {
	spoiled := []string{"  scope: Namespaced", "  scope: Namespaced: yes"}
	inFolder(t, folders.with(spoiled...))
	run(t, Options{WriteBaseline: "b.json"})
	accepted := Options{Baselines: []string{"b.json"}}
	run(t, accepted).expect(t, "")
	write(t, release("1.2.0", "1.1.0").with(spoiled...))
	run(t, accepted).expect(t, "error invalid", crdOfNext)
}

func TestAChangeThatNothingRanOnSaysSo(t *testing.T) {
	inChange(t, catalog("4.14", oneChannel), catalog("4.14", "stable 2.0.0"))
	run(t, Options{Base: "HEAD", OLM: []string{"v1"}}).expect(t, "", "OpenShift 4.14, where there is no OLM v1")
	if _, err := Run(t.Context(), Options{Dir: ".", Base: "HEAD", Platforms: []string{"openshift:4.20"}}); err == nil {
		t.Error("a platform that nothing is offered on passes")
	}
}

func TestAFaultOfATaggedReleaseNamesItsTag(t *testing.T) {
	lone := func(version, replaces string) tree { return anywhere(bundleIn("bundle", "loom", version, replaces)) }
	narrower := []string{"OwnNamespace, supported: true", "OwnNamespace, supported: false"}
	inChange(t, lone("1.0.0", ""), lone("1.1.0", "1.0.0").with(narrower...))
	git(t, "tag", "v1.0.0")
	git(t, "commit", "--quiet", "--all", "--message", "Release")
	git(t, "tag", "v1.1.0")
	write(t, lone("1.2.0", "1.1.0"))
	run(t, Options{}).expect(t, "error upgrade-fails", "in tag v1.1.0")
}
