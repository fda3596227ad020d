package main

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

func TestTheAdministratorsPageShowsWhatItsCommandsPrint(t *testing.T) {
	followManual(t, "administrators.md", "../../fixtures/fleet")
}

func inNamespace(namespace, manifests string) string {
	return strings.ReplaceAll(manifests, "namespace: prod", "namespace: "+namespace)
}

func installedLathe(namespace, version, rest string) string {
	return fmt.Sprintf("---\n{apiVersion: operators.coreos.com/v1alpha1, kind: ClusterServiceVersion, metadata: {name: lathe.v%s, namespace: %s}, spec: {version: %[1]s}, %[3]s}\n",
		version, namespace, rest)
}

// expectRows is expect with every run of spaces as one, so that a row is written without its padding.
func (i invocation) expectRows(t *testing.T, code int, texts ...string) {
	t.Helper()
	i.output = regexp.MustCompile(` +`).ReplaceAllString(i.output, " ")
	i.expect(t, code, texts...)
}

func resolveOnShop(t *testing.T, arguments string) invocation {
	t.Helper()
	return olmspec(t, strings.Fields("resolve --catalog redhat=shop.json "+arguments)...)
}

func TestResolveAFleet(t *testing.T) {
	lathe := subscription("lathe", "channel: one, installPlanApproval: Manual", "")
	inFolderWith(t, "shop.json", workshop(t),
		"gitops/lathe.yaml", lathe, "gitops/deep/drill.yml", inNamespace("yard", subscription("drill", "", "")),
		"dumps/a.yaml", installedLathe("prod", "1.0.0", ""), "dumps/b.yaml", installedLathe("prod", "1.0.0", ""),
		"dumps/c.yaml", installedLathe("prod", "1.3.0", ""), "dumps/README.md", "no cluster",
		"failed.yaml", installedLathe("prod", "1.0.0", "status: {phase: Failed}"),
		"other.yaml", strings.Replace(inNamespace("shed", subscription("saw", "", "")), "source: redhat", "source: certified", 1),
		"two.yaml", subscription("lathe", "channel: two", ""), "stored.yaml", subscription("lathe", "channel: one", "status: {installedCSV: lathe.v1.1.0}"),
		"library/one/kustomization.yaml", "resources: [in.yaml]", "library/one/in.yaml", lathe,
		"library/two/kustomization.yaml", "resources: [in.yaml]", "library/two/in.yaml", subscription("lathe", "channel: two", ""),
		"extension.yaml", "{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: d}, spec: {namespace: d, source: {sourceType: Catalog, catalog: {packageName: drill}}}}",
		"remote/a/kustomization.yaml", "resources: [http://127.0.0.1:1/a.yaml]", "remote/lathe.yaml", lathe)
	for _, c := range []struct {
		arguments string
		code      int
		want      []string
	}{
		{"-f gitops", 0, []string{"2 namespaces: resolves", "prod lathe one - 1.2.0 0 1", "yard drill stable - 1.1.0 0 0"}},
		{"-f gitops --installed lathe.v1.0.0", 0, []string{"prod lathe one 1.0.0 1.2.0 2 2"}},
		{"-f gitops -n yard", 0, []string{"OLM v0: resolves", "Passed over: namespace prod"}},
		{"-f gitops --cluster dumps/*", 1, []string{
			"3 clusters: resolves (2), held back (1)", "a +1 prod lathe one 1.0.0 1.2.0 2 2", "c prod lathe one 1.3.0 1.3.0 0 0 no-edge", "a +1 a and b",
			"In namespace prod of cluster c, OLM v0: held back", "[unsupported]",
		}},
		{"--cluster x=gitops --cluster y=gitops --installed y=lathe.v1.1.0", 0, []string{"x prod lathe one - 1.2.0", "y prod lathe one 1.1.0 1.2.0 1 1"}},
		{"--cluster x=gitops --cluster x=dumps/a.yaml", 0, []string{"1 cluster", "x prod lathe one 1.0.0"}},
		{"--cluster x=stored.yaml -f two.yaml", 0, []string{"x prod lathe two 1.1.0 2.0.0"}},
		{"-f library", 0, []string{"library/one prod lathe one", "library/two prod lathe two", "Each overlay is taken for a cluster"}},
		{"-f gitops --cluster x=failed.yaml --cluster y=dumps/a.yaml", 2, []string{"x prod ? ? ? ? ? not checked", "y prod lathe", "failed.yaml:2: the CSV lathe.v1.0.0 has failed"}},
		{"-f gitops -f other.yaml", 2, []string{"yard drill", "1 of 3 namespaces could not be checked", "--catalog certified=PATH"}},
		{"-f remote", 2, []string{"prod lathe", "not checked", "is remote"}},
		{"-f gitops -f two.yaml", 2, []string{`two.yaml:2: Subscription "lathe" is also at gitops/lathe.yaml:2, and differs`}},
		{"--cluster x=dumps/a.yaml", 0, []string{`of cluster "x", where the files have CSVs but no Subscription`}},
		{"--cluster x=gitops --cluster x=extension.yaml", 0, []string{`in cluster "x", both OLMs are asked for drill`}},
		{"--cluster x=nowhere", 2, []string{`there is no file or folder "nowhere"`}},
		{"--cluster east=gitops --installed eats=lathe.v1.0.0", 2, []string{`unknown cluster "eats"`}},
		{"-f - -f -", 2, []string{"standard input"}},
	} {
		t.Run(c.arguments, func(t *testing.T) { resolveOnShop(t, c.arguments).expectRows(t, c.code, c.want...) })
	}

	var report struct {
		Outcomes []struct {
			Clusters           []string
			Namespace, Verdict string
		}
	}
	if err := json.Unmarshal([]byte(resolveOnShop(t, "-f gitops --cluster dumps/* -o json").output), &report); err != nil {
		t.Fatal(err)
	}
	if got, want := fmt.Sprint(report.Outcomes), "[{[a b] prod resolves} {[a b c] yard resolves} {[c] prod held back}]"; got != want {
		t.Errorf("the outcomes are %s, want %s", got, want)
	}
	expectResolve(t, strings.Fields("--catalog redhat=shop.json -f gitops"), 0)
}

func TestResolveReadsManifestsFromStandardInput(t *testing.T) {
	inFolderWith(t, "shop.json", workshop(t))
	var output strings.Builder
	code := execute(t.Context(), strings.Fields("resolve --catalog shop.json -f -"), strings.NewReader(subscription("drill", "", "")), &output, &output)
	invocation{code, output.String()}.expect(t, 0, "drill  1.1.0")
}

func TestResolveTakesTheNameOfACSV(t *testing.T) {
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "etcd", Version: "0.9.2", Name: "etcdoperator.v0.9.2", SkipRange: "<0.9.2"}, {Package: "odd", Version: "2.0.0", Name: "second"},
	})
	if err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, "shop.json", scenariotext.Content(content))
	for name, want := range map[string]string{
		"second": "odd 2.0.0", "etcdoperator.v0.9.0": "etcd goes 0.9.0 -> 0.9.2", "etcd.v0.8.0": `is a guess from the name "etcd.v0.8.0"`,
		"clusterserviceversion.operators.coreos.com/etcdoperator.v0.9.2": "etcd 0.9.2",
	} {
		resolveOnShop(t, "--installed "+name).expectRows(t, 0, want)
	}
}

func TestResolveFindsNamespacesThatAreInEachOthersWay(t *testing.T) {
	both := subscription("left", "", "") + inNamespace("yard", subscription("left", "", ""))
	own := operatorGroup("g", "yard", "targetNamespaces: [yard]")
	inFolderWith(t, "shop.json", workshop(t), "assumed.yaml", both,
		"overlap.yaml", both+own+operatorGroup("g", "prod", ""), "apart.yaml", both+own+operatorGroup("g", "prod", "targetNamespaces: [prod]"))
	resolveOnShop(t, "-f overlap.yaml").expect(t, 1, "api-conflict (namespace yard)", "InterOperatorGroupOwnerConflict")
	resolveOnShop(t, "-f assumed.yaml").expect(t, 0, "If their OperatorGroups overlap")
	apart := resolveOnShop(t, "-f apart.yaml")
	if apart.expect(t, 0); strings.Contains(apart.output, "overlap") {
		t.Error(apart.output)
	}
}

func TestATicketHasEveryApprovalInOrder(t *testing.T) {
	rows := []catalogs.Row{{Package: "lathe", Version: "1.0.0"}}
	var plans []string
	for minor := 1; minor <= 12; minor++ {
		rows = append(rows, catalogs.Row{Package: "lathe", Version: fmt.Sprintf("1.%d.0", minor), Replaces: fmt.Sprintf("1.%d.0", minor-1)})
		plans = append(plans, fmt.Sprintf("%d lathe.v1.%[1]d.0", minor))
	}
	content, err := catalogs.FromRows(rows)
	if err != nil {
		t.Fatal(err)
	}
	inFolderWith(t, "shop.json", scenariotext.Content(content), "in.yaml", subscription("lathe", "installPlanApproval: Manual", "status: {installedCSV: lathe.v1.0.0}"))
	for format, cells := range map[string]string{"markdown": `\| (\d+) \| (lathe\.v\S+) \|`, "html": `<td>(\d+)<td>(lathe\.v[\d.]+)`} {
		for _, input := range []string{"-f in.yaml", "--cluster <b>|x=in.yaml"} {
			ticket := resolveOnShop(t, input+" -o "+format)
			ticket.expect(t, 0, "Approvals, in order", "sha256:", "--catalog redhat=shop.json")
			var got []string
			for _, row := range regexp.MustCompile(cells).FindAllStringSubmatch(ticket.output, -1) {
				got = append(got, row[1]+" "+row[2])
			}
			if !slices.Equal(got, plans) || strings.Contains(ticket.output, "<td><b>") || strings.Contains(ticket.output, "| <b>|") {
				t.Errorf("%s as %s:\n%s", input, format, ticket.output)
			}
		}
	}
}
