package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

const allNamespaces = `"installModes":[{"type":"AllNamespaces","supported":true},{"type":"OwnNamespace","supported":true}]`

func migrationCatalog(t *testing.T) string {
	t.Helper()
	return catalogOf(t, "a 1.0.0 s csv={"+allNamespaces+"}", "a 1.1.0 s from=1.0.0 csv={"+allNamespaces+"}", "a 2.0.0 next from=1.1.0",
		`own 1.0.0 s csv={"installModes":[{"type":"OwnNamespace","supported":true}]}`, "app 1.0.0 s needs=a<2.0.0", "bare 1.0.0 s",
		"odd 1.0.0 Fast", "odder 1.0.0 Fast", "odder 2.0.0 s",
		"api 1.0.0 s csv={"+allNamespaces+`,"apiServiceDefinitions":{"owned":[{"name":"things","group":"example.com","version":"v1","kind":"Thing"}]}}`)
}

func TestResolveSaysWhatCanMoveToV1(t *testing.T) {
	const status = "status: {installedCSV: a.v1.0.0, state: %s}"
	a, installed := subscription("a", "", ""), subscription("a", "", fmt.Sprintf(status, "UpgradePending"))
	csv := func(rules string) string {
		return "---\n{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: a.v1.0.0, namespace: prod}, status: {phase: Succeeded}, " +
			"spec: {version: 1.0.0, " + allNamespaces + ", install: {spec: {clusterPermissions: [{rules: [" + rules + "]}]}}}}\n"
	}
	condition := func(conditions string) string {
		return "---\n{apiVersion: operators.coreos.com/v2, kind: OperatorCondition, metadata: {name: a.v1.0.0, namespace: prod}, status: {conditions: [" + conditions + "]}}\n"
	}
	catalogSource := func(spec string) string {
		return "---\n{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: redhat, namespace: openshift-marketplace}, spec: {" + spec + "}}\n"
	}
	const onV0, onV1 = "{apiGroups: [operators.coreos.com], resources: [subscriptions]}", ", {apiGroups: [olm.operatorframework.io], resources: ['*']}"
	for name, c := range map[string]struct{ file, want, text string }{
		"a Subscription alone": {a, "a 1.1.0 can move [] [C1 C4 C5 C6 C7 C8 C10]", "C4 needs a live cluster"},
		"a whole dump": {installed + csv(onV0+onV1) + condition("") + operatorGroup("g", "prod", "") + catalogSource("sourceType: grpc, image: example.com/c"),
			"a 1.0.0 can move [] [C5 C7]", ""},
		"no metadata":            {subscription("bare", "", ""), "bare 1.0.0 can move [] [C1 C1a C3 ", ""},
		"its own namespace":      {a + operatorGroup("g", "prod", "targetNamespaces: [prod]"), "needs an override [C1]", "--acknowledge-watch-scope-change"},
		"only its own":           {subscription("own", "", ""), "cannot move [C1a]", "(library-olm rule C1a)"},
		"a dependency":           {subscription("app", "", ""), "app 1.0.0 cannot move [C2] [C1 C1a C3 C4 C5 C6 C7 C8 C10]; a 1.1.0 cannot move [C9]", "installed it for app"},
		"one that is asked for":  {subscription("app", "", "") + a, "a 1.1.0 can move", "app needs a. OLM v0 does not see extensions"},
		"a generated one":        {strings.Replace(a, "namespace: prod", "namespace: prod, annotations: {olm.generated-by: install-x}", 1), "cannot move [C9]", ""},
		"an APIService":          {subscription("api", "", ""), "cannot move [C3]", "OLM's migration tool"},
		"an OperatorCondition":   {installed + condition("{type: Upgradeable, status: 'False'}"), "needs an override [C4]", "must not be upgraded now"},
		"OLM v0's APIs":          {installed + csv(onV0), "needs an override [C5]", ""},
		"a service account":      {a + operatorGroup("g", "prod", "serviceAccountName: installer"), "needs an override [C6]", ""},
		"no catalog has it":      {subscription("gone", "", "status: {installedCSV: gone.v1.0.0}"), "cannot move [C7]", ""},
		"not at rest":            {subscription("a", "", fmt.Sprintf(status, "UpgradeFailed")), "needs an override [C8]", ""},
		"no image":               {a + catalogSource("sourceType: configmap"), "cannot move [C10]", ""},
		"an odd channel":         {subscription("odd", "", ""), "odd 1.0.0 can move", "follows every channel"},
		"an odd one of two":      {subscription("odder", "", ""), "cannot move []", `cannot name its channel "Fast"`},
		"a pin that is pruned":   {subscription("a", "installPlanApproval: Manual", "status: {installedCSV: a.v0.9.0}"), "a 0.9.0 cannot move []", "Its extension would fail"},
		"a channel that is gone": {subscription("a", "channel: gone", "status: {installedCSV: a.v1.0.0}"), "a 1.0.0 cannot move []", "no bundles found"},
		"no Subscription":        {csv(""), "cannot move []", "has no Subscription"},
		"in two namespaces":      {a + inNamespace("yard", a), "cannot move []", `Namespace "yard" has it too`},
		"a manual neighbour":     {a + subscription("bare", "installPlanApproval: Manual", ""), "a 1.1.0 can move", "As an extension it upgrades by itself"},
	} {
		t.Run(name, func(t *testing.T) {
			inFolderWith(t, "shop.json", migrationCatalog(t), "in.yaml", c.file)
			var report struct {
				Migration []struct {
					Package, Version, Verdict string
					Stops                     []struct{ Rule string }
					Unchecked                 []string
				}
			}
			output := resolveOnShop(t, "-f in.yaml --olm v0,v1 -o json").output
			if err := json.Unmarshal([]byte(output), &report); err != nil {
				t.Fatal(err, output)
			}
			var got []string
			for _, m := range report.Migration {
				got = append(got, strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(m.Package, " ", m.Version, " ", m.Verdict, " ", m.Stops, m.Unchecked)))
			}
			text := resolveOnShop(t, "-f in.yaml --olm v0,v1").output
			if !strings.Contains(strings.Join(got, "; "), c.want) || !strings.Contains(text, c.text) {
				t.Errorf("got %q, want %q and %q:\n%s", got, c.want, c.text, text)
			}
		})
	}
}

func TestAnExtensionBehavesLikeItsSubscription(t *testing.T) {
	inFolderWith(t, "shop.json", migrationCatalog(t), "automatic.yaml", subscription("a", "", ""),
		"manual.yaml", subscription("a", "installPlanApproval: Manual", "status: {installedCSV: a.v1.0.0}"),
		"others.yaml", inNamespace("yard", subscription("bare", "", "")+operatorGroup("g", "prod", "targetNamespaces: [yard]"))+inNamespace("shed", subscription("own", "", "")),
		"configured.yaml", subscription("a", "config: {nodeSelector: {disk: ssd}, selector: {matchLabels: {unread: x}}}", ""))
	for file, version := range map[string]string{"manual.yaml": "1.0.0", "automatic.yaml": "1.1.0"} {
		resolveOnShop(t, "--olm v1 -f "+file).expectRows(t, 0, "a "+version+" catalog")
		resolveOnShop(t, "-f others.yaml -o extensions:out.yaml -f "+file).expect(t, 1, "cannot move")
		// Only the operator that can move is in force, and it ends where its Subscription is.
		again := resolveOnShop(t, "-f out.yaml")
		if again.expectRows(t, 0, "OLM v1: resolves", "a "+version+" catalog redhat"); strings.Contains(again.output, "bare") {
			t.Error(again.output)
		}
		invocation{0, contentOf(t, "out.yaml")}.expect(t, 0, "\n  namespace: prod\n", "#       packageName: bare", "# own 1.0.0 cannot move.")
	}
	configured := resolveOnShop(t, "-f configured.yaml -o extensions")
	if configured.expect(t, 0, "deploymentConfig:\n        nodeSelector:\n          disk: ssd"); strings.Contains(configured.output, "unread") {
		t.Error(configured.output)
	}
	resolveOnShop(t, "-f manual.yaml -o extensions:others.yaml").expect(t, 2, "would overwrite")
}
