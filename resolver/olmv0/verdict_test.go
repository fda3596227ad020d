package olmv0_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/resolver/olmv0"
)

// checkVerdicts compares with lines of the form "catalog/channel/name reason [by]".
func checkVerdicts(t *testing.T, p olmv0.Problem, pkg string, want ...string) []olmv0.Verdict {
	t.Helper()
	d, err := olmv0.Resolve(p)
	if err != nil {
		t.Fatal(err)
	}
	verdicts := d.Verdicts(pkg)
	var got []string
	for _, v := range verdicts {
		got = append(got, strings.TrimSpace(v.Catalog.Name+"/"+v.Channel+"/"+v.Name+" "+string(v.Reason)+" "+v.By.Name))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	return verdicts
}

func TestVerdictsOnEntriesThatASubscriptionCannotReach(t *testing.T) {
	content := table(t,
		row{Package: "app", Version: "1.0.0"},
		row{Package: "app", Version: "2.0.0", Replaces: "1.0.0"},
		row{Package: "app", Version: "3.0.0", Skips: "2.0.0"},
		row{Package: "app", Version: "4.0.0", Channel: "beta"},
	)
	p := running(t, problem(content, "app"), "app 1.0.0")
	p.Catalogs = append(p.Catalogs, olmv0.Catalog{Name: "other", Namespace: "olm", Content: table(t, row{Package: "app", Version: "5.0.0"})})
	verdicts := checkVerdicts(t, p, "app",
		"@existing//app.v1.0.0 chosen",
		"main/stable/app.v1.0.0 off-chain",
		"main/stable/app.v2.0.0 skipped app.v3.0.0",
		"main/stable/app.v3.0.0 no-edge app.v1.0.0",
		"main/beta/app.v4.0.0 other-channel",
		"other/stable/app.v5.0.0 other-catalog",
	)
	if skipped := verdicts[2]; !skipped.HasEdge || skipped.Subscription != "app" {
		t.Errorf("the only edge is through the skipped bundle, but the verdict is %+v", skipped)
	}
}

func TestVerdictsOnUpgradesThatCannotBeTaken(t *testing.T) {
	const widget = "example.com/v1/Widget"
	content := withProperty(t, table(t,
		row{Package: "db", Version: "1.0.0"},
		row{Package: "db", Version: "1.1.0", Replaces: "1.0.0"},
		row{Package: "db", Version: "1.2.0", Replaces: "1.1.0", SkipRange: "<1.2.0", Requires: "ghost"},
		row{Package: "db", Version: "1.3.0", Replaces: "1.2.0", SkipRange: "<1.3.0", Requires: "disk <1.0.0"},
		row{Package: "db", Version: "1.4.0", Replaces: "1.3.0", SkipRange: "<1.4.0", Provides: widget},
		row{Package: "db", Version: "1.5.0", Replaces: "1.4.0", SkipRange: "<1.5.0"},
		row{Package: "db", Version: "2.0.0", Replaces: "1.5.0", SkipRange: "<2.0.0"},
		row{Package: "app", Version: "1.0.0", Requires: "db <2.0.0"},
		row{Package: "disk", Version: "1.0.0", Provides: widget},
		row{Package: "disk", Version: "0.9.0", Channel: "old"},
	), "db", "1.5.0", "olm.deprecated", "{}")
	verdicts := checkVerdicts(t, running(t, problem(content, "app", "db", "disk"), "app 1.0.0", "db 1.0.0", "disk 1.0.0"), "db",
		"@existing//db.v1.0.0 lost-to-upgrade db.v1.1.0",
		"main/stable/db.v1.0.0 no-edge db.v1.0.0",
		"main/stable/db.v1.1.0 chosen",
		"main/stable/db.v1.2.0 unmet-requirement db.v1.2.0",
		"main/stable/db.v1.3.0 package-conflict disk.v1.0.0",
		"main/stable/db.v1.4.0 api-conflict disk.v1.0.0",
		"main/stable/db.v1.5.0 deprecated",
		"main/stable/db.v2.0.0 held-back app.v1.0.0",
	)
	if got := verdicts[7].Requirement; got.Package != "db" || got.Range != "<2.0.0" {
		t.Errorf("held back by %+v", got)
	}
}

func TestVerdictsOnTheProvidersOfARequirement(t *testing.T) {
	one := table(t, row{Package: "db", Version: "1.0.0"})
	p := problem(table(t, row{Package: "app", Version: "1.0.0", Requires: "db <3.0.0"}), "app")
	p.Catalogs = append(p.Catalogs,
		olmv0.Catalog{Name: "b", Namespace: "ns", Priority: 1, Content: table(t,
			row{Package: "db", Version: "1.0.0"},
			row{Package: "db", Version: "2.0.0", Replaces: "1.0.0"},
			row{Package: "db", Version: "3.0.0", Replaces: "2.0.0"},
			row{Package: "db", Version: "2.5.0", Channel: "alpha"},
		)},
		olmv0.Catalog{Name: "c", Namespace: "ns", Priority: 1, Content: one},
		olmv0.Catalog{Name: "a", Namespace: "olm", Priority: 1, Content: one},
		olmv0.Catalog{Name: "low", Namespace: "ns", Content: one},
	)
	verdicts := checkVerdicts(t, p, "db",
		"b/stable/db.v1.0.0 lost-on-channel-order db.v2.0.0",
		"b/stable/db.v2.0.0 chosen",
		"b/stable/db.v3.0.0 unsuitable",
		"b/alpha/db.v2.5.0 lost-to-default-channel db.v2.0.0",
		"c/stable/db.v1.0.0 lost-on-catalog-name db.v2.0.0",
		"a/stable/db.v1.0.0 lost-to-local-catalog db.v2.0.0",
		"low/stable/db.v1.0.0 lost-on-priority db.v2.0.0",
	)
	if got := verdicts[1].Requirer.Name; got != "app.v1.0.0" {
		t.Errorf("required by %q", got)
	}
}

func TestAVerdictNamesTheRivalThatChoseFirst(t *testing.T) {
	verdicts := checkVerdicts(t, rivals(t, 0), "right",
		"main/stable/right.v1.0.0 chosen",
		"main/stable/right.v2.0.0 api-conflict left.v2.0.0",
	)
	if got := verdicts[1].Constraints[1]; got.Kind != olmv0.ChosenFirst || got.Bundle.Name != "left.v2.0.0" {
		t.Errorf("got %v", verdicts[1].Constraints)
	}
}
