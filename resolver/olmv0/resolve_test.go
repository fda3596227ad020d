package olmv0_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"
	"weak"

	"github.com/google/go-cmp/cmp"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

func TestAnInstallSaysWhatOLMDoesAboutIt(t *testing.T) {
	p := running(t, problem(table(t,
		row{Package: "app", Version: "1.0.0"},
		row{Package: "app", Version: "2.0.0", SkipRange: "<2.0.0", Skips: "1.0.0", Requires: "db >=1.0.0"},
		row{Package: "db", Version: "1.0.0", Channel: "lts"},
	), "app"), "app 1.0.0")
	d, err := olmv0.Resolve(p)
	if got := names(d, err); got != "app.v2.0.0 db.v1.0.0" {
		t.Fatal(got)
	}
	app, db := d.Installs[0], d.Installs[1]
	if app.Replaces != "app.v1.0.0" || len(app.Subscriptions) != 1 || app.Generated != nil {
		t.Errorf("app is %+v", app)
	}
	if got := strings.Count(app.Properties, `"versionRange":"\u003e=1.0.0"`); got != 2 {
		t.Errorf("the requirement occurs %d times in %s, and OLM writes it twice", got, app.Properties)
	}
	want := &v1alpha1.SubscriptionSpec{
		CatalogSource: "main", CatalogSourceNamespace: "olm", Package: "db", Channel: "lts",
		StartingCSV: "db.v1.0.0", InstallPlanApproval: v1alpha1.ApprovalAutomatic,
	}
	if diff := cmp.Diff(want, db.Generated.Spec); diff != "" || db.Generated.Name != "db-lts-main-olm" {
		t.Errorf("subscription %s: %s", db.Generated.Name, diff)
	}
}

func TestSubscribingOverAnOrphanIsUnsatisfiable(t *testing.T) {
	p := running(t, problem(table(t, row{Package: "a", Version: "1.0.0"})), "a 1.0.0")
	p.Subscriptions = append(p.Subscriptions, subscription("a"))
	_, err := olmv0.Resolve(p)
	const want = "constraints not satisfiable: @existing/ns//a.v1.0.0 and main/olm/stable/a.v1.0.0 originate from package a, " +
		"clusterserviceversion a.v1.0.0 exists and is not referenced by a subscription, " +
		"subscription a exists, subscription a requires main/olm/stable/a.v1.0.0"
	if _, ok := errors.AsType[*olmv0.UnsatisfiableError](err); !ok || err.Error() != want {
		t.Errorf("got %T: %v", err, err)
	}
}

// rivals has two packages of which either can be at 2.0.0, but not both, and bystanders that share a dependency with them.
func rivals(tb testing.TB, bystanders int) olmv0.Problem {
	rows := []row{{Package: "db", Version: "1.0.0"}, {Package: "db", Version: "2.0.0", Replaces: "1.0.0"}}
	packages := []string{"left", "right"}
	for i := range bystanders {
		packages = append(packages, fmt.Sprint("other", i))
	}
	for i, pkg := range packages {
		rows = append(rows, row{Package: pkg, Version: "1.0.0", Requires: "db"}, row{Package: pkg, Version: "2.0.0", Replaces: "1.0.0", Requires: "db"})
		if i < 2 {
			rows[len(rows)-1].Provides = "example.com/v1/Widget"
		}
	}
	return problem(table(tb, rows...), packages...)
}

func TestOnlyRivalsMakeAlternatives(t *testing.T) {
	got := alternatives(rivals(t, 100))
	if len(got) != 2 || !strings.Contains(got[0], "left.v1.0.0") || !strings.Contains(got[1], "right.v1.0.0") {
		t.Errorf("got %d alternatives: %.200q", len(got), got)
	}
}

func TestAQuestionIsAskedOnceAStep(t *testing.T) {
	p := rivals(t, 0)
	p.Chooser = chance.Replay(chance.Script{1})
	first, second := names(olmv0.Resolve(p)), names(olmv0.Resolve(p))
	if first != second || len(p.Chooser.Answers()) != 1 {
		t.Errorf("got %q, then %q, after %v", first, second, p.Chooser.Answers())
	}
	if p.Chooser.BeginStep(); names(olmv0.Resolve(p)) == first {
		t.Errorf("the next step had no answer of its own: %v", p.Chooser.Answers())
	}
}

// Either twin can be chosen when the Subscription comes first, although the orphan always takes the same one.
func TestATieCountsWhenAnotherNeedCanSettleIt(t *testing.T) {
	p := running(t, problem(table(t,
		row{Package: "app", Version: "1.0.0", Requires: "db"},
		row{Package: "db", Version: "2.0.0"},
		row{Package: "db", Version: "1.0.0", Channel: "tech"},
		row{Package: "db", Version: "2.0.0", Channel: "tech", Replaces: "1.0.0"},
	), "db"), "app 1.0.0")
	p.Subscriptions[0].Spec.Channel = ""
	if got := alternatives(p); len(got) != 2 {
		t.Errorf("got %q, want db 2.0.0 from each channel", got)
	}
}

func TestCatalogOrderVariants(t *testing.T) {
	const task = "example.com/v1/Task"
	p := problem(table(t, row{Package: "app", Version: "1.0.0", Requires: task}, row{Package: "own", Version: "1.0.0", Provides: task}), "app")
	p.Catalogs = append(p.Catalogs, olmv0.Catalog{Name: "other", Namespace: "olm", Content: table(t,
		row{Package: "foreign", Version: "1.0.0", Provides: task},
		row{Package: "foreign", Version: "2.0.0", Provides: task, Channel: "beta"},
	)})
	for v, want := range map[variant.Variant][]string{
		variant.ArbitraryCatalogOrder:        {"app.v1.0.0 foreign.v1.0.0", "app.v1.0.0 own.v1.0.0"},
		variant.RequirerCatalogThenArbitrary: {"app.v1.0.0 own.v1.0.0"},
	} {
		p.Variants = variant.Set{v}
		if diff := cmp.Diff(want, alternatives(p)); diff != "" {
			t.Errorf("%s: %s", v, diff)
		}
	}
}

func TestVariantsThatLoseSightOfAnInstalledDependency(t *testing.T) {
	for _, test := range []struct {
		variant  variant.Variant
		provides string
		want     string
	}{
		{"", "", ""},
		{variant.UnknownInstalledPackage, "", "app.v2.0.0 db.v1.0.0"},
		{variant.UnknownInstalledPackage, "example.com/v1/Database", ""},
		{variant.HiddenSubscribedCSVs, "example.com/v1/Database", "app.v2.0.0 db.v1.0.0"},
	} {
		p := running(t, problem(table(t,
			row{Package: "app", Version: "1.0.0"},
			row{Package: "app", Version: "2.0.0", Replaces: "1.0.0", Requires: "db <2.0.0"},
			row{Package: "db", Version: "2.0.0", Provides: test.provides},
			row{Package: "db", Version: "1.0.0", Provides: test.provides, Channel: "old"},
		), "app", "db"), "app 1.0.0", "db 2.0.0")
		if test.provides != "" {
			p.CSVs[1].Spec.CustomResourceDefinitions.Owned = []v1alpha1.CRDDescription{{Name: "databases.example.com", Version: "v1", Kind: "Database"}}
		}
		p.Variants = variant.Set{test.variant}
		if got := names(olmv0.Resolve(p)); got != test.want {
			t.Errorf("under %q, providing %q: got %q, want %q", test.variant, test.provides, got, test.want)
		}
	}
}

func TestTheLimitOnAllRulesOfAResolution(t *testing.T) {
	// A search costs the product of its texts' tenths, here 902,500 for each of 20 bundles, and takes no time.
	text := strings.Repeat("x", 9500)
	var rows []row
	for i := range 20 {
		rows = append(rows, row{Package: fmt.Sprint("app", i), Version: "1.0.0"})
	}
	content := table(t, rows...)
	for i := range 7 {
		rule := fmt.Sprintf(`{"cel": {"rule": "'%s%d'.contains('%s')"}}`, text, i, text)
		content = withProperty(t, content, "app0", "1.0.0", "olm.constraint", rule)
		_, err := olmv0.Resolve(problem(content, "app0"))
		if _, isLimit := errors.AsType[*olmv0.LimitError](err); isLimit != (i >= 5) {
			t.Errorf("with %d rules: %.200v", i+1, err)
		}
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat(`{"all":{"constraints":[`, depth) + `{"package":{"packageName":"app","versionRange":">0.0.0"}}` + strings.Repeat("]}}", depth)
	}
	costly := "true"
	for range 8 {
		costly = "[0,1,2,3,4,5,6,7,8,9].all(i, " + costly + ")"
	}
	for constraint, want := range map[string]string{
		nested(100):                         "app.v1.0.0",
		nested(101):                         "an olm.constraint is nested past the limit of 100 levels",
		`{"cel":{"rule":"` + costly + `"}}`: "on bundle app.v1.0.0 is past the limit of 1000000",
	} {
		content := withProperty(t, table(t, row{Package: "app", Version: "1.0.0"}), "app", "1.0.0", "olm.constraint", constraint)
		d, err := olmv0.Resolve(problem(content, "app"))
		if _, isLimit := errors.AsType[*olmv0.LimitError](err); !strings.HasSuffix(names(d, err), want) || isLimit != (err != nil) {
			t.Errorf("got %T, %q; want %q", err, names(d, err), want)
		}
	}
}

func TestTooManyAlternativesAreRefused(t *testing.T) {
	var rows []row
	var packages []string
	for i := range 9 { // Each takes the best slot that is still free, so every order differs.
		packages = append(packages, fmt.Sprint("p", i))
		for slot := 1; slot <= 9; slot++ {
			rows = append(rows, row{
				Package: packages[i], Version: fmt.Sprint(slot, ".0.0"), Replaces: fmt.Sprint(slot-1, ".0.0"),
				Provides: fmt.Sprint("example.com/v1/Slot", slot),
			})
		}
	}
	p := problem(table(t, rows...), packages...)
	p.Chooser = chance.Replay(nil)
	_, err := olmv0.Resolve(p)
	if _, ok := errors.AsType[*olmv0.LimitError](err); !ok || !strings.Contains(err.Error(), "limit of 20,000") {
		t.Errorf("got %v", err)
	}
}

func TestARangeWithAnEmptyAlternativeDoesNotPanic(t *testing.T) {
	content := withProperty(t, table(t, row{Package: "app", Version: "1.0.0"}, row{Package: "db", Version: "3.0.0"}),
		"app", "1.0.0", "olm.package.required", `{"packageName":"db","versionRange":"<1.0.0 || || >2.0.0"}`)
	if _, err := olmv0.Resolve(problem(content, "app")); err == nil {
		t.Error("the range matched")
	}
}

func TestTheIndexDoesNotOutliveItsCatalog(t *testing.T) {
	bundle := func() weak.Pointer[catalogs.Bundle] {
		content := table(t, row{Package: "app", Version: "1.0.0", Requires: "db"}, row{Package: "db", Version: "1.0.0"})
		if _, err := olmv0.Resolve(problem(content, "app")); err != nil {
			t.Fatal(err)
		}
		return weak.Make(content.Package("db").Bundles[0])
	}()
	for range 1000 {
		if runtime.GC(); bundle.Value() == nil {
			return
		}
		time.Sleep(time.Millisecond) // Clean-ups run on a goroutine of their own.
	}
	t.Error("the bundle is still held")
}

func TestFailingForwardSeesEitherOfTwoSuccessors(t *testing.T) {
	p := running(t, problem(table(t,
		row{Package: "app", Version: "1.0.0"}, row{Package: "failed", Version: "1.0.0"}, row{Package: "pending", Version: "1.0.0"},
		row{Package: "user", Version: "1.0.0", Requires: "app"},
	), "user"), "app 1.0.0", "failed 1.0.0", "pending 1.0.0")
	p.FailForward, p.CSVs[0].Status.Phase, p.CSVs[1].Status.Phase = true, v1alpha1.CSVPhaseReplacing, v1alpha1.CSVPhaseFailed
	p.CSVs[1].Spec.Replaces, p.CSVs[2].Spec.Replaces = "app.v1.0.0", "app.v1.0.0"
	if diff := cmp.Diff([]string{"app.v1.0.0 user.v1.0.0", "user.v1.0.0"}, alternatives(p)); diff != "" {
		t.Error(diff)
	}
}
