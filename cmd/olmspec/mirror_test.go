package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/fbc"
)

// machines has a chain, a dependency that only its middle needs, and an operator that caps another.
var machines = []catalogs.Row{
	{Package: "lathe", Version: "1.0.0", Channel: "stable", Default: "true"},
	{Package: "lathe", Version: "1.1.0", Channel: "stable", Replaces: "1.0.0", Requires: "motor <2.0.0"},
	{Package: "lathe", Version: "1.2.0", Channel: "stable", Replaces: "1.1.0"},
	{Package: "lathe", Version: "1.3.0", Channel: "stable", Replaces: "1.2.0"},
	{Package: "lathe", Version: "2.0.0", Channel: "fast"},
	{Package: "motor", Version: "1.0.0"},
	{Package: "motor", Version: "1.5.0", Replaces: "1.0.0"},
	{Package: "motor", Version: "2.0.0", Replaces: "1.5.0"},
	{Package: "press", Version: "1.0.0", Requires: "motor <2.0.0"},
}

func catalogText(t *testing.T, rows ...catalogs.Row) string {
	t.Helper()
	var text strings.Builder
	content, err := catalogs.FromRows(rows)
	if err == nil {
		err = fbc.Write(&text, content.Packages(), func(b *catalogs.Bundle) (string, []catalogs.Property, error) {
			return "example.com/" + b.Name + ":1", nil, nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func imageSet(packages string) string {
	return "kind: ImageSetConfiguration\nmirror:\n  operators:\n  - catalog: example.com/shop-operator-index:v4.20\n    packages: [" + packages + "]\n"
}

func withMachines(t *testing.T, config string) {
	t.Helper()
	inFolderWith(t, "isc.yaml", config, "full.json", catalogText(t, machines...), "old.json", catalogText(t, machines[:3]...),
		"head.json", catalogText(t, catalogs.Row{Package: "lathe", Version: "1.3.0", Replaces: "1.2.0"}),
		"sub.yaml", "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: lathe, namespace: tools}, "+
			"spec: {name: lathe, source: cs-shop-operator-index-v4-20, sourceNamespace: olm}}\n",
		"pinned.yaml", "{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: motor}, "+
			"spec: {namespace: tools, serviceAccount: {name: a}, source: {sourceType: Catalog, catalog: {packageName: motor, version: 1.5.0}}}}\n",
		"follows.yaml", "{apiVersion: olm.operatorframework.io/v1, kind: ClusterExtension, metadata: {name: motor}, "+
			"spec: {namespace: tools, serviceAccount: {name: a}, source: {sourceType: Catalog, catalog: {packageName: motor}}}}\n")
}

func mirrorOf(t *testing.T, flags string) invocation {
	t.Helper()
	return olmspec(t, strings.Fields("mirror isc.yaml --catalog full.json "+flags)...)
}

func TestAMirrorIsMendedWithTheLeast(t *testing.T) {
	const stable, cappedMotor = "{name: lathe, channels: [{name: stable%s}]}", ", {name: motor, channels: [{name: stable, minVersion: 1.5.0, maxVersion: 1.5.0}]}"
	lathe := func(bounds string) string { return strings.Replace(stable, "%s", bounds, 1) }
	for name, c := range map[string]struct{ before, flags, finding, after string }{
		"a bridge":                  {lathe(""), "--installed lathe@1.1.0 --installed motor@1.5.0", "stranded", ""},
		"a dependency on the way":   {lathe(""), "--installed lathe@1.0.0", "lathe 1.0.0 is stranded on channel stable", lathe(", minVersion: 1.1.0") + cappedMotor},
		"the previous mirror":       {lathe(""), "--previous old.json", "of the previous mirror are stranded", ""},
		"a cap that can stay":       {lathe(", minVersion: 1.2.0, maxVersion: 1.2.0"), "--installed lathe@1.0.0", "stranded", lathe(", minVersion: 1.1.0, maxVersion: 1.2.0") + cappedMotor},
		"a cap below what runs":     {lathe(", maxVersion: 1.0.0"), "--installed lathe@1.2.0", "lathe 1.2.0 is stranded", lathe(", maxVersion: 1.2.0")},
		"a default channel":         {"{name: lathe, channels: [{name: fast}]}", "", `the default channel "stable" is not among`, "{name: lathe, channels: [{name: fast}], defaultChannel: fast}"},
		"a pin that empties one":    {"{name: lathe, minVersion: 1.3.0, maxVersion: 1.3.0}", "", "channel fast of lathe is unservable", ""},
		"a range that holds none":   {lathe(", minVersion: 9.0.0"), "", "oc-mirror would stop: nothing is left", ""},
		"a fresh install":           {"{name: press}", "", "press is uninstallable", "{name: press}" + cappedMotor},
		"a package that is not in":  {"{name: motor}", "--file sub.yaml", "lathe is uninstallable", "{name: motor}, " + lathe("")},
		"an extension's version":    {"{name: motor}", "--file pinned.yaml", "motor is uninstallable", "{name: motor, minVersion: 1.5.0}"},
		"an extension with no edge": {"{name: motor}", "--file follows.yaml --installed motor@1.0.0", "motor 1.0.0 is stranded", "{name: motor, minVersion: 1.5.0}"},
		"every package":             {"", "--installed motor@1.0.0", "lists every package", ""},
	} {
		t.Run(name, func(t *testing.T) {
			withMachines(t, imageSet(c.before))
			mirrorOf(t, c.flags+" --write isc.yaml").expect(t, exitFailed, c.finding, ") it will. Saved as isc.yaml")
			mirrorOf(t, c.flags).expect(t, 0, "This mirror will do")
			if got := contentOf(t, "isc.yaml"); c.after != "" && got != imageSet(c.after) {
				t.Errorf("got:\n%swant:\n%s", got, imageSet(c.after))
			}
		})
	}
}

func TestARangeIsTakenOutOfAFullMirror(t *testing.T) {
	withMachines(t, imageSet("{name: lathe, minVersion: 1.1.0}")+"    full: true\n")
	mirrorOf(t, "--write isc.yaml").expect(t, exitFailed, `minVersion 1.1.0 cannot go with "full: true"`, "remove minVersion 1.1.0 from channel fast")
	mirrorOf(t, "").expect(t, 0)
}

func TestOtherCommandsPointToMirror(t *testing.T) {
	withMachines(t, "apiVersion: mirror.openshift.io/v2alpha1\n"+imageSet("{name: press}"))
	olmspec(t, "audit", "isc.yaml").expect(t, exitUnusable, "isc.yaml:1: this is an ImageSetConfiguration", "olmspec mirror")
	olmspec(t, "resolve", "--catalog", "full.json", "--file", "isc.yaml").expect(t, exitUnusable, "olmspec mirror")
}

func TestWhatNoAdditionMendsStillFails(t *testing.T) {
	for name, c := range map[string]struct{ config, flags, want string }{
		"a misspelt package": {imageSet("{name: lath}"), "", `did you mean "lathe"?`},
		"a misspelt channel": {imageSet("{name: lathe, channels: [{name: stable}, {name: fest}]}"), "", "channel fest of lathe is missing"},
		"no edge at all":     {imageSet("{name: lathe}"), "--installed lathe@0.1.0", "The full catalog does no better"},
		"a blocked bundle":   {imageSet("{name: motor}") + "  blockedImages: [{name: motor.v2}]\n", "", "blockedImages leaves out the bundle image example.com/motor.v2.0.0:1"},
		"a changed default":  {imageSet("{name: lathe, defaultChannel: fast}"), "--file sub.yaml --installed lathe@1.3.0", "lathe 1.3.0 is stranded on channel fast"},
	} {
		t.Run(name, func(t *testing.T) {
			withMachines(t, c.config)
			mirrorOf(t, c.flags).expect(t, exitFailed, c.want, "which no addition mends")
		})
	}
}

func TestACapByAnotherOperatorIsNoFaultOfTheMirror(t *testing.T) {
	withMachines(t, imageSet("{name: press}, {name: motor, minVersion: 1.5.0}"))
	mirrorOf(t, "--installed press@1.0.0 --installed motor@1.5.0").expect(t, 0, "Held back by an operator that needs an older version")
}

func TestWhatOcMirrorMadeIsCheckedAsItIs(t *testing.T) {
	withMachines(t, imageSet("{name: lathe, minVersion: 1.1.0}, {name: motor, maxVersion: 1.5.0}"))
	mirrorOf(t, "--installed lathe@1.0.0").expect(t, 0)
	mirrorOf(t, "--installed lathe@1.0.0 --mirrored head.json").expect(t, exitFailed, "motor is missing", "lathe 1.0.0 is stranded", "needs no addition: mirror again")
	olmspec(t, strings.Fields("mirror --mirrored head.json --catalog full.json --installed lathe@1.0.0")...).expect(t, exitFailed, "1.1.0, 1.2.0", "(3 bundles, 3 images) it will")
}

func TestEachCatalogOfAConfigurationHasItsOwn(t *testing.T) {
	const first, second = " --catalog example.com/shop-operator-index:v4.20=full.json", " --catalog example.com/parts:v1=parts.json"
	withMachines(t, imageSet("{name: lathe}, {name: press}")+"  - catalog: example.com/parts:v1\n")
	save(t, "parts.json", catalogText(t, machines[5]))
	run := func(flags string) invocation {
		return olmspec(t, strings.Fields("mirror isc.yaml --file sub.yaml"+flags)...)
	}
	run(first+second).expect(t, 0, "This mirror will do")
	run(" --catalog shop-operators=full.json --catalog parts=parts.json").expect(t, 0)
	run(first).expect(t, exitUnusable, "isc.yaml:6: the full catalog is not supplied", "but is not all checked")
	run(" --catalog full.json").expect(t, exitUnusable, "write REF=PATH")

	// No cluster sees two tags of one catalog.
	save(t, "isc.yaml", imageSet("{name: press}")+"  - catalog: example.com/shop-operator-index:v4.21\n")
	olmspec(t, strings.Fields("mirror isc.yaml --catalog example.com/shop-operator-index:v4.21=parts.json"+first)...).expect(t, exitFailed, "press is uninstallable")
}

func TestMirrorWritesOverNothingElse(t *testing.T) {
	withMachines(t, imageSet("{name: press}"))
	before := contentOf(t, "full.json")
	mirrorOf(t, "--write full.json").expect(t, exitUnusable, "--write would overwrite full.json")
	if contentOf(t, "full.json") != before {
		t.Error("the catalog has changed")
	}
}

func TestTheReportsOfAMirror(t *testing.T) {
	withMachines(t, imageSet("{name: press}"))
	mirrorOf(t, "-o json:out.json -o markdown:out.md -o html:out.html -o junit:out.xml").expect(t, exitFailed)
	for _, file := range []string{"out.md", "out.html"} {
		invocation{output: contentOf(t, file)}.expect(t, 0, "Why each addition is needed", "press is uninstallable", "sha256:")
	}
	var report struct {
		Outcomes []struct {
			Verdict, Mended, Kind string
			Catalogs              []struct{ AddedBundles int }
		}
	}
	if err := json.Unmarshal([]byte(contentOf(t, "out.json")), &report); err != nil {
		t.Fatal(err)
	}
	if whole := report.Outcomes[0]; whole.Verdict != "will not do" || whole.Mended != "will do" || whole.Catalogs[0].AddedBundles != 1 || report.Outcomes[1].Kind != "uninstallable" {
		t.Errorf("got %+v", report)
	}
}

func TestAClusterOfCSVsAloneIsNotChecked(t *testing.T) {
	inFolderWith(t, "isc.yaml", imageSet("{name: motor}"), "full.json", catalogText(t, machines...), "csvs.yaml", installedLathe("tools", "1.0.0", ""))
	mirrorOf(t, "--cluster east=csvs.yaml").expect(t, 2, "is not all checked", `cluster "east" has CSVs but no Subscription`)
}
