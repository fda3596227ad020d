package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// workshop has a package for each way in which advice has gone wrong.
func workshop(t *testing.T) string {
	t.Helper()
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "lathe", Version: "1.0.0", Channel: "one", Default: "yes"},
		{Package: "lathe", Version: "1.1.0", Channel: "one", Replaces: "1.0.0"},
		{Package: "lathe", Version: "1.2.0", Channel: "one", Replaces: "1.1.0"},
		{Package: "lathe", Version: "2.0.0", Channel: "two", Replaces: "1.1.0"},
		{Package: "drill", Version: "1.1.0", SkipRange: ">=1.0.0 <1.1.0"},
		{Package: "vise", Version: "1.0.0"},
		{Package: "saw", Version: "1.0.0"},
		{Package: "saw", Version: "2.0.0", Replaces: "1.0.0"},
		{Package: "spin", Version: "1.0.0", SkipRange: ">1.0.0"},
		{Package: "spin", Version: "2.0.0", Replaces: "1.0.0"},
		{Package: "left", Version: "1.0.0"},
		{Package: "left", Version: "2.0.0", Replaces: "1.0.0", Provides: "example.com/v1/Slot"},
		{Package: "right", Version: "1.0.0"},
		{Package: "right", Version: "2.0.0", Replaces: "1.0.0", Provides: "example.com/v1/Slot"},
		{Package: "holder", Version: "1.0.0", Requires: "right <2.0.0"},
		{Package: "holder", Version: "2.0.0", Replaces: "1.0.0", Requires: "right"},
	})
	if err != nil {
		t.Fatal(err)
	}
	text := scenariotext.Content(content) + "\n" + `{"schema":"olm.deprecations","package":"left","entries":[{"reference":{"schema":"olm.package"},"message":"use right"}]}`
	for bundle, mode := range map[string]string{`"packageName":"vise","version":"1.0.0"}}`: "OwnNamespace", `"packageName":"saw","version":"2.0.0"}}`: "OwnNamespace", `"packageName":"drill","version":"1.1.0"}}`: "AllNamespaces"} {
		if !strings.Contains(text, bundle) {
			t.Fatalf("the catalog lacks %s:\n%s", bundle, text)
		}
		text = strings.Replace(text, bundle, bundle+fmt.Sprintf(`,{"type":"olm.csv.metadata","value":{"installModes":[{"type":%q,"supported":true}]}}`, mode), 1)
	}
	return text
}

func subscription(pkg, spec, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: %s, namespace: prod}, "+
		"spec: {name: %[1]s, source: redhat, sourceNamespace: openshift-marketplace, %s}, %s}\n", pkg, spec, rest)
}

func operatorGroup(name, namespace, spec string) string {
	return fmt.Sprintf("---\n{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: %s, namespace: %s}, spec: {%s}}\n", name, namespace, spec)
}

func extension(spec, filter string) string {
	return fmt.Sprintf("{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: shop}, "+
		"spec: {namespace: tools, source: {sourceType: Catalog, catalog: {packageName: lathe, %s}}, %s}}", filter, spec)
}

func TestResolveAdvisesWithoutHarm(t *testing.T) {
	catalog, drill := workshop(t), subscription("drill", "", "")
	respin := subscription("drill", "", "status: {installedCSV: drill.v1.0.0-0.17.p}")
	for name, c := range map[string]struct {
		arguments, file string
		code            int
		want, not       string
	}{
		"a bridge": {"--installed lathe:two@1.0.0 --manual", "", 1,
			`as far as 1.1.0, then approve each plan up to that of lathe.v1.1.0, then switch Subscription "lathe" back to channel "two", then delete the plan that waits, then approve each plan that follows: lathe ends at 2.0.0. [reconfigures]`, ""},
		"a downgrade":                  {"--installed lathe@1.3.0", "", 1, "lathe goes down from 1.3.0 to 1.2.0. [unsupported]", "[interrupts]"},
		"a remedy that moves nothing":  {"--installed lathe:one@1.2.0 --install lathe:two --olm v1", "", 1, "SelfCertified", "at 1.2.0"},
		"one that mends a request":     {"--installed lathe:gone@1.2.0", "", 1, `channel "one": lathe stays at 1.2.0 and resolves again`, ""},
		"one refused extension":        {"--installed lathe:one@1.0.0 --installed vise@1.0.0 --olm v1", "", 1, "lathe goes 1.0.0 -> 1.1.0 -> 1.2.0", ""},
		"an upgrade that drops a mode": {"--installed saw@1.0.0", "", 1, "UnsupportedOperatorGroup", ""},
		"a loop that needs approvals":  {"--installed spin@1.0.0 --manual", "", 1, "OLM v0: loops", ""},
		"one failure for another":      {"--install vise --install drill", "", 1, "UnsupportedOperatorGroup", "target all namespaces"},
		"a deprecation on v0":          {"--install left", "", 0, "use right", ""},
		"a deprecation on v1":          {"--install left --olm v1", "", 0, "use right", ""},
		"no group is given":            {"--install vise", "", 0, "targets its own namespace", ""},
		"the worst alternative counts": {"--installed holder@1.0.0 --installed left@1.0.0", "", 1, `another is "resolves"`, ""},

		"a guessed version":         {"", respin, 1, `is a guess from the name "drill.v1.0.0-0.17.p"`, ""},
		"a corrected guess":         {"--installed drill@1.0.0+0.17.p", respin, 0, "drill goes 1.0.0+0.17.p -> 1.1.0", "guess"},
		"a group that does not fit": {"", operatorGroup("g", "prod", "targetNamespaces: [prod]") + drill, 1, "OwnNamespace InstallModeType not supported", ""},
		"a group that is not bent":  {"", operatorGroup("g", "prod", "") + subscription("vise", "", ""), 1, "AllNamespaces InstallModeType not supported", ""},
		"a group with a selector": {"", "{apiVersion: v1, kind: Namespace, metadata: {name: prod, labels: {team: a}}}\n" +
			subscription("vise", "", "") + operatorGroup("g", "prod", "selector: {matchLabels: {team: a}}"), 0, "matched only against", ""},
		"a group of an older version": {"", strings.Replace(operatorGroup("g", "prod", "targetNamespaces: [prod]"), "/v1", "/v1alpha2", 1) + drill, 1, "OwnNamespace", ""},
		"two groups":                  {"", operatorGroup("g", "prod", "") + operatorGroup("h", "prod", "") + drill, 1, `OperatorGroups "g" and "h"`, ""},
		"a group elsewhere":           {"", operatorGroup("g", "other", "targetNamespaces: [other]") + drill, 0, `Passed over: OperatorGroup "g"`, ""},
		"another kind":                {"", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}\n" + drill, 0, "Passed over: the kind ConfigMap (v1), at in.yaml:1", ""},
		"a config":                    {"", subscription("drill", "config: {nodeSelector: {a: b}}", ""), 0, "Passed over: spec.config", ""},
		"a selector":                  {"", extension("", "selector: {matchLabels: {tier: gold}}"), 0, "Passed over: all that the selector", ""},
		"manual on v1":                {"--olm v1", subscription("drill", "installPlanApproval: Manual", ""), 0, "An extension has no approvals", ""},
		"two global namespaces": {"", drill + strings.Replace(subscription("saw", "", ""), "openshift-marketplace", "marketplace", 1), 1,
			`in namespace "marketplace", which is absent`, ""},
		"a failure in the status": {"", subscription("lathe", "", `status: {conditions: [{type: BundleUnpackFailed, status: "True"}]}`), 0, "Passed over: the condition BundleUnpackFailed", ""},
		"a startingCSV":           {"", subscription("lathe", "startingCSV: lathe.v1.0.0", "status: {installedCSV: lathe.v1.1.0}"), 0, "lathe goes 1.1.0 -> 1.2.0", ""},
	} {
		t.Run(name, func(t *testing.T) {
			inFolderWith(t, "shop.json", catalog, "in.yaml", c.file)
			arguments := strings.Fields("--catalog shop.json " + c.arguments)
			if c.file != "" {
				arguments = append(arguments, "-f", "in.yaml")
			}
			expectResolve(t, arguments, c.code, c.want)
			if text := olmspec(t, append([]string{"resolve"}, arguments...)...).output; c.not != "" && strings.Contains(text, c.not) {
				t.Errorf("the output has %q:\n%s", c.not, text)
			}
		})
	}
}

func TestResolveShowsTheRiskInEveryFormat(t *testing.T) {
	inFolderWith(t, "shop.json", workshop(t))
	for _, format := range []string{"text", "json", "html", "markdown", "junit", "github"} {
		olmspec(t, "resolve", "--catalog", "shop.json", "--installed", "lathe@1.3.0", "--format", format).expect(t, 1, "unsupported")
	}
}

func TestResolveWritesCommandsForTheUsersOwnCluster(t *testing.T) {
	inFolderWith(t, "shop.json", workshop(t), "in.yaml", subscription("lathe", "channel: two", "status: {installedCSV: lathe.v1.2.0}"))
	for arguments, want := range map[string][]string{
		"-f in.yaml":                          {"-n prod", `\"source\":\"redhat\",\"sourceNamespace\":\"openshift-marketplace\"`},
		"--installed lathe:two@1.2.0 -n shop": {"-n shop"},
	} {
		result := olmspec(t, strings.Fields("resolve --catalog shop.json --format json "+arguments)...)
		if result.expect(t, 1, want...); strings.Contains(result.output, "olmspec-main") {
			t.Errorf("%s names the simulator's namespace:\n%s", arguments, result.output)
		}
	}
}

func TestResolveRefusesWhatItWouldPassOffAsHealthy(t *testing.T) {
	catalog := workshop(t)
	for file, want := range map[string]string{
		extension("config: {configType: Inline, inline: {watchNamespace: tools}}", ""):                                                                                        "spec.config",
		"{apiVersion: policy.example.com/v1, kind: OperatorPolicy, metadata: {name: a}}":                                                                                      "Passed over: the kind OperatorPolicy",
		subscription("saw", "", `status: {installedCSV: saw.v1.0.0, currentCSV: saw.v2.0.0, conditions: [{type: InstallPlanFailed, status: "True"}]}`):                        "has the condition InstallPlanFailed",
		"{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: saw.v1.0.0}, spec: {version: 1.0.0}, status: {phase: Pending}}":            "is pending",
		strings.Replace(operatorGroup("g", "prod", ""), "OperatorGroup", "operatorGroup", 1):                                                                                  `has no kind "operatorGroup"`,
		subscription("saw", "", "") + strings.Replace(subscription("vise", "", ""), "name: vise, namespace", "name: saw, namespace", 1):                                       `Subscription "saw" is also at in.yaml:2, and differs`,
		strings.TrimSuffix(extension("", ""), "}") + `, status: {conditions: [{type: Progressing, status: "True", reason: Retrying, message: "error for resolved bundle"}]}}`: "could not install its bundle",
	} {
		inFolderWith(t, "shop.json", catalog, "in.yaml", file)
		olmspec(t, "resolve", "--catalog", "shop.json", "-f", "in.yaml").expect(t, 2, want)
	}
}
