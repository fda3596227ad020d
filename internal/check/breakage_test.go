package check

import (
	"os"
	"strings"
	"testing"
)

// The bases of the tests: bundle folders alone, and a catalog alone.
var (
	folders  = join(release("1.0.0", ""), release("1.1.0", "1.0.0"))
	rendered = catalog("4.21", "stable 1.0.0 1.1.0<1.0.0")
)

// In these, 1.0.0 stores v2. Then 1.1.0 stores v1, or has another CRD.
var (
	storingV2 = release("1.0.0", "").with("  - name: v1", "  - name: v2", "version: v1}", "version: v2}")
	migrated  = join(storingV2, release("1.1.0", "1.0.0").with("  versions:\n", "  versions:\n"+servedV2))
	paused    = join(storingV2, release("1.1.0", "1.0.0").with("Thread, name: threads", "Yarn, name: yarns", "name: threads", "name: yarns", "Thread, plural: threads", "Yarn, plural: yarns"))
)

// templated has the folders in a template that the community pipeline fills.
var templated = join(folders, tree{
	"operators/loom/ci.yaml": "fbc: {enabled: true, catalog_mapping: [{template_name: t.yaml, catalog_names: [v4.21], type: olm.semver}]}\n",
	"operators/loom/catalog-templates/t.yaml": "Schema: olm.semver\nGenerateMajorChannels: true\nStable:\n  Bundles:\n" +
		"  - Image: example.invalid/loom:1.0.0\n  - Image: example.invalid/loom:1.1.0\n",
})

const (
	releaseOfNext = "operators/loom/1.2.0/release-config.yaml"
	intoTemplate  = "\n- {template_name: t.yaml, channels: [Stable]}\n"
)

// next is the folders with a release of 1.2.0 that has some edits.
func next(oldAndNew ...string) tree {
	return join(folders, release("1.2.0", "1.1.0").with(oldAndNew...))
}

func nextWith(path, text string) tree {
	return join(next(), tree{"operators/loom/1.2.0/" + path: text})
}

const (
	csvOfNext = "operators/loom/1.2.0/manifests/a.clusterserviceversion.yaml"
	crdOfNext = "operators/loom/1.2.0/manifests/crd.yaml"
	catalog21 = "catalogs/v4.21/loom/catalog.yaml"
	needsKiln = "dependencies:\n- type: olm.package\n  value: {packageName: kiln, version: '>=2.0.0'}\n"
	servedV2  = "  - {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {length: {type: integer}}}}}\n"
)

func kiln(version string) tree { return bundleIn("operators/kiln/"+version, "kiln", version, "") }

// Each case gives its causes, and the file and line of the first. A fault in the graph has to go with its diff.
func TestEachBreakageIsCaughtAtItsLine(t *testing.T) {
	for name, c := range map[string]struct {
		base, now          tree
		olm                []string
		causes, file, line string
		mended             bool
	}{
		"a release drops the way up from old ones": {
			base: rendered, now: catalog("4.21", "stable 2.0.0"),
			causes: "error stranded", file: catalog21, line: "name: loom.v2.0.0", mended: true,
		},
		"a skipRange misses a version": {
			base: rendered, now: catalog("4.21", "stable 2.0.0").with("- name: loom.v2.0.0\n", "- name: loom.v2.0.0\n  skipRange: '>=1.1.0 <2.0.0'\n"),
			causes: "error stranded", file: catalog21, line: "skipRange", mended: true,
		},
		"a release replaces the one before the last": {
			base: folders, now: join(folders, release("1.2.0", "1.0.0")),
			causes: "error stranded", file: csvOfNext, line: "replaces: loom.v1.0.0", mended: true,
		},
		"the next platform has no way up from this one's head": {
			base: catalog("4.20", "stable 1.0.0 1.1.0<1.0.0"), now: join(catalog("4.20", "stable 1.0.0 1.1.0<1.0.0"), catalog("4.21", "stable 2.0.0")),
			causes: "error stranded", file: catalog21, line: "name: loom.v2.0.0", mended: true,
		},
		"a channel has two heads": {
			base: rendered, now: catalog("4.21", "stable 1.0.0 1.1.0<1.0.0 1.2.0"),
			causes: "error invalid", file: catalog21, line: "name: loom.v1.2.0", mended: true,
		},
		"a channel is renamed": {
			base: rendered, now: catalog("4.21", "fast 1.0.0 1.1.0<1.0.0"),
			causes: "error dropped", file: catalog21,
		},
		"an older version replaces a newer one": {
			base: rendered, now: catalog("4.21", "stable 1.0.0 1.1.0<1.0.0 1.0.1<1.1.0"),
			causes: "error downgrade", file: catalog21, line: "replaces: loom.v1.1.0",
		},
		"the default channel moves back": {
			base: catalog("4.21", "stable 1.0.0 1.1.0<1.0.0", "old 1.0.0"), now: catalog("4.21", "old 1.0.0", "stable 1.0.0 1.1.0<1.0.0"),
			causes: "error default-channel-moves-back", file: catalog21, line: "defaultChannel: old",
		},
		"a release moves to another channel": {
			base: folders, now: next("channels.v1: stable", "channels.v1: fast", "default.v1: stable", "default.v1: fast"),
			causes: "warning channel-left-behind", file: "operators/loom/1.2.0/metadata/annotations.yaml", line: "channels.v1: fast",
		},
		"a release is in another minor's channel": {
			base: catalog("4.21", "stable-1.0 1.0.0"), now: catalog("4.21", "stable-1.0 1.0.0 1.1.0<1.0.0"),
			causes: "warning wrong-channel", file: catalog21, line: "name: loom.v1.1.0",
		},
		"a release is in a misspelt channel": {
			base: folders, now: next("channels.v1: stable", "channels.v1: stabel"),
			causes: "warning wrong-channel", file: "operators/loom/1.2.0/metadata/annotations.yaml", line: "stabel",
		},
		"a release on its way into a template drops an install mode": {
			base: templated, now: join(templated, next("OwnNamespace, supported: true", "OwnNamespace, supported: false"), tree{releaseOfNext: "catalog_templates:" + intoTemplate}),
			causes: "error upgrade-fails", file: csvOfNext, line: "installModes:",
		},
		"a release-config.yaml has a misspelt key": {
			base: templated, now: join(templated, next(), tree{releaseOfNext: "catalog_template:" + intoTemplate}),
			causes: "error invalid", file: releaseOfNext, line: "catalog_template:",
		},
		"a released bundle gets another image": {
			base: rendered, now: rendered.with("loom-bundle:1.1.0", "loom-bundle:rebuilt"),
			causes: "warning released-bundle-changed", file: catalog21,
		},
		"a released bundle gets another operator": {
			base: folders, now: folders.with("loom:1.1.0", "loom:rebuilt"),
			causes: "warning released-bundle-changed", file: "operators/loom/1.1.0/manifests/a.clusterserviceversion.yaml", line: "loom:rebuilt",
		},
		"a manifest is not YAML": {
			base: folders, now: next("  scope: Namespaced", "  scope: Namespaced: yes"),
			causes: "error invalid", file: crdOfNext, line: "scope:",
		},
		"an install mode is dropped": {
			base: folders, now: next("OwnNamespace, supported: true", "OwnNamespace, supported: false"),
			causes: "error upgrade-fails", file: csvOfNext, line: "installModes:",
		},
		"a stored version is removed": {
			base: folders, now: next("  - name: v1", "  - name: v2", "version: v1}", "version: v2}"),
			causes: "error upgrade-fails, warning api-removed", file: crdOfNext, line: "versions:",
		},
		"a version is removed that only the first release stored": {
			base: migrated, now: join(migrated, release("1.2.0", "1.1.0")),
			causes: "error upgrade-fails, warning api-removed", file: crdOfNext, line: "versions:",
		},
		"a CRD comes back without the version that was stored": {
			base: paused, now: join(paused, release("1.2.0", "1.1.0")), olm: []string{"v0"},
			causes: "error upgrade-fails, warning api-removed", file: crdOfNext, line: "versions:",
		},
		"a CRD changes its scope": {
			base: folders, now: next("scope: Namespaced", "scope: Cluster"),
			causes: "error upgrade-fails", file: crdOfNext, line: "scope: Cluster",
		},
		"a Deployment changes its selector": {
			base: folders, now: next("matchLabels: {app: loom}", "matchLabels: {app: weaver}", "  labels: {app: loom}", "  labels: {app: weaver}"),
			causes: "error upgrade-fails", file: csvOfNext, line: "selector:",
		},
		"a release needs a later Kubernetes": {
			base: folders, now: next("  displayName:", "  minKubeVersion: 1.36.0\n  displayName:"),
			causes: "error install-fails", file: csvOfNext, line: "minKubeVersion",
		},
		"a manifest has an API that was removed": {
			base: folders, now: nextWith("manifests/budget.yaml", "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: loom}\nspec: {minAvailable: 1}\n"),
			causes: "error install-fails", file: "operators/loom/1.2.0/manifests/budget.yaml", line: "policy/v1beta1",
		},
		"a field changes its type, which v1 refuses": {
			base: folders, now: next("length: {type: integer}", "length: {type: string}"),
			causes: "warning upgrade-fails", file: crdOfNext,
		},
		"a field changes its type, and v1 is named": {
			base: folders, now: next("length: {type: integer}", "length: {type: string}"), olm: []string{"v0", "v1"},
			causes: "error upgrade-fails", file: crdOfNext,
		},
		"a release needs a package that no catalog has": {
			base: folders, now: nextWith("metadata/dependencies.yaml", needsKiln), olm: []string{"v0"},
			causes: "error uninstallable", file: "operators/loom/1.2.0/metadata/dependencies.yaml",
		},
		"a release needs a version that no catalog has": {
			base: join(folders, kiln("1.0.0")), now: join(nextWith("metadata/dependencies.yaml", needsKiln), kiln("1.0.0")), olm: []string{"v0"},
			causes: "error uninstallable", file: "operators/loom/1.2.0/metadata/dependencies.yaml",
		},
		"a release is capped below its platform": {
			base: folders, now: next("    createdAt:", `    olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.20"}]'`+"\n    createdAt:"),
			causes: "error capped-below-platform", file: csvOfNext, line: "olm.maxOpenShiftVersion",
		},
		"a version is no longer served": {
			base:   join(release("1.1.0", "").with("  versions:\n", "  versions:\n"+servedV2)),
			now:    join(release("1.1.0", "").with("  versions:\n", "  versions:\n"+servedV2), release("1.2.0", "1.1.0")),
			causes: "warning api-removed", file: crdOfNext, line: "versions:",
		},
		"a release asks for more": {
			base: folders, now: next("verbs: [get, list]}\n", "verbs: [get, list]}\n        - {apiGroups: [''], resources: [secrets], verbs: [get]}\n"),
			causes: "warning wider-permissions", file: csvOfNext, line: "secrets",
		},
	} {
		t.Run(name, func(t *testing.T) {
			inChange(t, c.base, c.now)
			options := Options{Base: "HEAD", OLM: c.olm}
			result := run(t, options)
			result.expect(t, c.causes)
			first := result.Causes[0].Cases[0]
			if first.File != c.file || !strings.Contains(lineOf(t, first), c.line) {
				t.Errorf("points at %s:%d, %q; want %s, %q", first.File, first.Line, lineOf(t, first), c.file, c.line)
			}
			if c.mended {
				if err := os.WriteFile(".git/fix.diff", []byte(first.Fix), 0o600); err != nil {
					t.Fatal(err)
				}
				git(t, "apply", ".git/fix.diff")
				run(t, options).expect(t, "")
			}
		})
	}
}

func TestHarmlessChangesPass(t *testing.T) {
	needy := func(version, replaces string) tree {
		return join(release(version, replaces), tree{"operators/loom/" + version + "/metadata/dependencies.yaml": needsKiln})
	}
	for name, c := range map[string]struct {
		base, now tree
		says      string
	}{
		"a plain release":         {folders, next(), "of loom, on OpenShift 4.20 and 4.21"},
		"a release in a catalog":  {rendered, catalog("4.21", "stable 1.0.0 1.1.0<1.0.0 1.2.0<1.1.0"), "upgrades had no manifests"},
		"a new field":             {folders, next("length: {type: integer}", "length: {type: integer}\n          colour: {type: string}"), ""},
		"a new version of an API": {folders, next("  versions:\n", "  versions:\n"+servedV2), ""},
		"fewer permissions":       {folders, next("verbs: [get, list]", "verbs: [get]"), ""},
		"a new package":           {folders, join(folders, kiln("1.0.0")), "of kiln, on"},
		"a new platform":          {rendered, join(rendered, catalog("4.22", "stable 1.0.0 1.1.0<1.0.0")), "on OpenShift 4.22"},
		"a new default channel":   {rendered, catalog("4.21", "fast 1.1.0", "stable 1.0.0 1.1.0<1.0.0"), ""},
		"a bundle made again":     {folders, folders.with("createdAt: yesterday", "createdAt: today # Again."), ""},
		"a page of prose":         {folders, join(folders, tree{"README.md": "# Loom\n"}), "the change reaches no catalog"},
		"a cap at the last platform": {
			folders, next("    createdAt:", `    olm.properties: '[{"type": "olm.maxOpenShiftVersion", "value": "4.21"}]'`+"\n    createdAt:"), "",
		},
		"a release beside an old fault": {
			skipping("4.21", ""), skipping("4.21", "1.1.0<1.0.0"),
			"that the base has too",
		},
		"a release with the dependency that it always lacked": {needy("1.0.0", ""), join(needy("1.0.0", ""), needy("1.1.0", "1.0.0")), "kiln"},
	} {
		t.Run(name, func(t *testing.T) {
			inChange(t, c.base, c.now)
			run(t, Options{Base: "HEAD"}).expect(t, "", c.says)
		})
	}
}
