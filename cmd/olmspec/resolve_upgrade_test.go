package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// catalogOf makes a catalog from bundles that are each "PACKAGE VERSION CHANNELS" and then any of from=VERSION,
// range=RANGE, needs=PACKAGE<VERSION, max=OPENSHIFT, kube=VERSION and csv=METADATA.
func catalogOf(t *testing.T, bundles ...string) string {
	t.Helper()
	var rows []catalogs.Row
	extra, hasDefault := map[string]string{}, map[string]bool{}
	for _, bundle := range bundles {
		words := strings.Fields(bundle)
		row := catalogs.Row{Package: words[0], Version: words[1], Channel: words[2]}
		if !hasDefault[row.Package] {
			row.Default, hasDefault[row.Package] = "yes", true
		}
		mark := fmt.Sprintf(`{"type":"olm.package","value":{"packageName":%q,"version":%q}}`, row.Package, row.Version)
		for _, word := range words[3:] {
			switch key, value, _ := strings.Cut(word, "="); key {
			case "from":
				row.Replaces = value
			case "range":
				row.SkipRange = value
			case "needs":
				row.Requires = strings.Replace(value, "<", " <", 1)
			case "max":
				extra[mark] += fmt.Sprintf(`,{"type":"olm.maxOpenShiftVersion","value":%q}`, value)
			case "kube":
				extra[mark] += fmt.Sprintf(`,{"type":"olm.csv.metadata","value":{"minKubeVersion":%q}}`, value)
			case "csv":
				extra[mark] += `,{"type":"olm.csv.metadata","value":` + value + "}"
			default:
				t.Fatalf("%q in %q", word, bundle)
			}
		}
		rows = append(rows, row)
	}
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	text := scenariotext.Content(content)
	for mark, properties := range extra {
		if !strings.Contains(text, mark) {
			t.Fatalf("the catalog lacks %s:\n%s", mark, text)
		}
		text = strings.Replace(text, mark, mark+properties, 1)
	}
	return text
}

// orderIn gives what the rows of the order of work say to do, with "; " between them.
func orderIn(markdown string) string {
	_, table, _ := strings.Cut(markdown, "## Order of work\n\n")
	table, _, _ = strings.Cut(table, "\n\n")
	var rows []string
	for _, row := range regexp.MustCompile(`(?m)^\| (?:\d+|wait|STOP) \|(?: (?:prod|yard|) \|)? (.*?) \|`).FindAllStringSubmatch(table, -1) {
		rows = append(rows, strings.NewReplacer(`\`, "", `"`, "", "upgrade the cluster to OpenShift ", "", ", with its catalog redhat", "", "Subscription ", "", "the plan of ", "").Replace(row[1]))
	}
	return strings.Join(rows, "; ")
}

func TestResolvePlansAnUpgradeOfThePlatform(t *testing.T) {
	at := func(pkg, version, spec string) string {
		return subscription(pkg, spec, "status: {installedCSV: "+pkg+".v"+version+"}")
	}
	automatic, manual := at("a", "1.0.0", "channel: s"), at("a", "1.0.0", "channel: s, installPlanApproval: Manual")
	pinned := `{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: a}, status: {install: {bundle: {name: a.v1.0.0, version: 1.0.0}}},
  spec: {namespace: tools, source: {sourceType: Catalog, catalog: {packageName: a, version: 1.0.0}}}}`
	capped := `{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, spec: {version: 1.0.0}, metadata: {name: a.v1.0.0, namespace: prod,
  annotations: {operatorframework.io/properties: '{"properties":[{"type":"olm.maxOpenShiftVersion","value":"4.21"}]}'}}}` + "\n"
	for name, c := range map[string]struct {
		// The catalogs are bundles with commas between them. The new one is the old one if it is empty.
		old, next, file string
		code            int
		order, note     string
	}{
		"nothing to do":      {"a 1.0.0 s, a 1.1.0 s from=1.0.0", "", manual, 0, "4.22", "a plan is waiting"},
		"moves by itself":    {"a 1.0.0 s", "a 1.0.0 s, a 1.1.0 s from=1.0.0 kube=1.35.0", automatic, 0, "4.22; a goes 1.0.0 -> 1.1.0 by itself", ""},
		"as few approvals":   {"a 1.0.0 s max=4.21, a 1.1.0 s from=1.0.0 max=4.20, a 1.2.0 s from=1.1.0, a 1.3.0 s from=1.2.0", "", manual, 0, "approve a.v1.1.0; approve a.v1.2.0; 4.22", ""},
		"a limit for good":   {"a 1.0.0 s max=4.21", "", automatic, 1, "no way was found for a; 4.22", "blocks the upgrade from OpenShift 4.21"},
		"the fix comes late": {"a 1.0.0 s max=4.21", "a 1.0.0 s max=4.21, a 1.1.0 s from=1.0.0", automatic, 1, "no way was found for a; 4.22; a goes 1.0.0 -> 1.1.0 by itself", ""},
		"the CSV's limit":    {"a 1.0.0 s", "", capped + automatic, 1, "no way was found for a; 4.22", ""},
		"no Subscription":    {"a 1.0.0 s, a 1.1.0 s from=1.0.0", "", capped, 1, "no way was found for a; 4.22", ""},
		"a deadlock":         {"a 1.0.0 s max=4.21, a 1.1.0 s from=1.0.0 kube=1.35.0", "", manual, 1, "no way was found for a; 4.22", ""},
		"two switches": {"a 1.0.0 s max=4.21, a 2.0.0 s2 from=1.0.0 max=4.21, a 3.0.0 s3 from=2.0.0", "", automatic, 0,
			"switch a to channel s2; a goes 1.0.0 -> 2.0.0 by itself; switch a to channel s3; a goes 2.0.0 -> 3.0.0 by itself; 4.22", ""},
		"a bridge": {"a 1.0.0 s max=4.21, a 1.1.0 s from=1.0.0 max=4.21, a 1.2.0 s from=1.1.0 max=4.21, a 2.0.0 s2 from=1.1.0", "", manual, 0,
			"approve a.v1.1.0; switch a to channel s2; delete the plan that was waiting for a; approve a.v2.0.0; 4.22", ""},
		"a dependent": {"a 1.0.0 s max=4.21, a 2.0.0 s from=1.0.0, b 1.0.0 s needs=a<2.0.0, b 2.0.0 s2 from=1.0.0", "", automatic + at("b", "1.0.0", "channel: s"), 0,
			"switch b to channel s2; a goes 1.0.0 -> 2.0.0 by itself; b goes 1.0.0 -> 2.0.0 by itself; 4.22", ""},
		"a dropped channel": {"a 1.0.0 s, a 2.0.0 s2 from=1.0.0", "a 2.0.0 s2", automatic, 0, "switch a to channel s2; a goes 1.0.0 -> 2.0.0 by itself; 4.22", ""},
		"a new channel": {"a 1.0.0 s, a 1.1.0 s from=1.0.0", "a 2.0.0 s2 from=1.1.0", manual, 0,
			"approve a.v1.1.0; 4.22; switch a to channel s2", ""},
		"a new default":        {"a 1.0.0 s", "a 2.0.0 s2 from=1.0.0", at("a", "1.0.0", ""), 0, "4.22; a goes 1.0.0 -> 2.0.0 by itself", ""},
		"a dropped package":    {"a 1.0.0 s", "b 1.0.0 s", automatic, 1, "no way was found for a; 4.22", "does not have"},
		"a pruned edge":        {"a 1.0.0 s, a 1.1.0 s from=1.0.0, a 1.2.0 s from=1.1.0", "a 1.2.0 s from=1.1.0", manual, 0, "approve a.v1.1.0; 4.22", ""},
		"a plan to a dead end": {"a 1.0.0 s, a 1.1.0 s from=1.0.0", "a 2.0.0 s from=1.0.0", manual, 0, "4.22; delete the plan that was waiting for a", "It is for a.v1.1.0"},
		"stranded":             {"a 1.0.0 s", "a 2.0.0 s", automatic, 1, "no way was found for a; 4.22", "no edge"},
		"stranded already":     {"a 2.0.0 s", "", automatic, 0, "4.22", "Not checked: the olm.maxOpenShiftVersion of a 1.0.0"},
		"too new":              {"a 1.0.0 s", "a 1.0.0 s, a 1.1.0 s from=1.0.0 kube=1.36.0", automatic, 0, "set the approval of a to Manual; 4.22", "minKubeVersion"},
		"waits for the step": {"a 1.0.0 s, a 1.1.0 s from=1.0.0 kube=1.35.0", "", automatic, 0,
			"4.22; a goes 1.0.0 -> 1.1.0 by itself", "That does not last"},
		"a loop":           {"a 1.0.0 s range=>1.0.0, a 2.0.0 s from=1.0.0", "", automatic, 1, "no way was found for a", "upgrade loop"},
		"an unknown start": {"a 1.0.0 s", "", subscription("a", "installPlanApproval: Manual", ""), 0, "approve a.v1.0.0; 4.22", "is installed afresh"},
		"a pinned extension": {"a 1.0.0 s max=4.21, a 1.1.0 s from=1.0.0 max=4.21, a 1.2.0 s from=1.1.0, a 1.3.0 s from=1.2.0", "", pinned, 0,
			"switch ClusterExtension a to version <=1.2.0; a goes 1.0.0 -> 1.1.0 -> 1.2.0 by itself; 4.22", ""},
	} {
		t.Run(name, func(t *testing.T) {
			if c.next == "" {
				c.next = c.old
			}
			inFolderWith(t, "shop.json", catalogOf(t, strings.Split(c.old, ",")...), "next.json", catalogOf(t, strings.Split(c.next, ",")...), "in.yaml", c.file)
			result := resolveOnShop(t, "-f in.yaml --platform openshift:4.21 --to-platform openshift:4.22 --to-catalog next.json -o markdown")
			if result.expect(t, c.code, c.note); orderIn(result.output) != c.order {
				t.Errorf("the order is %q, want %q:\n%s", orderIn(result.output), c.order, result.output)
			}
		})
	}
}

func TestResolveSwitchesToACatalogThatKeepsAPackage(t *testing.T) {
	kept := catalogOf(t, "a 1.0.0 s")
	inFolderWith(t, "shop.json", kept, "own.json", kept, "next.json", catalogOf(t, "b 1.0.0 s"), "in.yaml", subscription("a", "channel: s", "status: {installedCSV: a.v1.0.0}"))
	result := resolveOnShop(t, "--catalog own.json -f in.yaml --platform openshift:4.20 --to-platform openshift:4.22 --to-catalog openshift:4.22=redhat=next.json -o markdown")
	if result.expect(t, 0, `"source":"own"`, "stay as it is on OpenShift 4.21"); orderIn(result.output) != "4.21; switch a to catalog own; 4.22" {
		t.Error(result.output)
	}
}

func TestResolveFindsAnAPIThatThePlatformDrops(t *testing.T) {
	bundle := func(version, replaces, api string) []string {
		folder := "bundles/" + version
		return []string{
			folder + "/metadata/annotations.yaml", "annotations: {operators.operatorframework.io.bundle.package.v1: a, operators.operatorframework.io.bundle.channels.v1: s}",
			folder + "/manifests/budget.yaml", "{apiVersion: " + api + ", kind: PodDisruptionBudget, metadata: {name: a}, spec: {minAvailable: 1}}",
			folder + "/manifests/csv.yaml", fmt.Sprintf(`{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: a.v%s},
  spec: {displayName: a, version: %[1]s, replaces: %q, installModes: [{type: AllNamespaces, supported: true}], install: {strategy: deployment, spec: {deployments: []}}}}`, version, replaces),
		}
	}
	inFolderWith(t, append(bundle("1.0.0", "", "policy/v1beta1"), bundle("1.1.0", "a.v1.0.0", "policy/v1")...)...)
	result := olmspec(t, strings.Fields("resolve --catalog bundles --installed a.v1.0.0 --manual --platform openshift:4.10 --to-platform openshift:4.12 -o markdown")...)
	if result.expect(t, 0, "policy/v1beta1/PodDisruptionBudget, which OpenShift 4.12 no longer serves"); orderIn(result.output) != "4.11; approve a.v1.1.0; 4.12" {
		t.Error(result.output)
	}
}

func TestResolveRefusesAnUpgradeThatMakesNoSense(t *testing.T) {
	inFolderWith(t, "shop.json", catalogOf(t, "a 1.0.0 s"))
	const move = "--platform openshift:4.20 --to-platform openshift:4.22 "
	for arguments, want := range map[string]string{
		"--to-platform openshift:4.22":                           "name it with --platform",
		"--platform openshift:4.22 --to-platform openshift:4.21": "is no upgrade from",
		"--to-catalog shop.json":                                 "needs --to-platform",
		move + "--to-catalog 4.20=shop.json":                     "OpenShift 4.20 is no step on the way",
		move + "--to-catalog kubernetes:1.34=shop.json":          "is no step on the way",
		move + "--to-catalog shop.json --to-catalog shop.json":   "has content for OpenShift 4.22 already",
		move + "--to-catalog other=shop.json":                    `unknown catalog "other"`,
		move + "--catalog b=shop.json --to-catalog shop.json":    "say which one it replaces",
		move + "--olm v0,v1":                                     "one OLM at a time",
		move + "-o feature":                                      "cannot go with",
	} {
		resolveOnShop(t, "--install a "+arguments).expect(t, 2, want)
	}
}
