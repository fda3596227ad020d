package olmv1_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	ranges "github.com/Masterminds/semver/v3"
	"github.com/blang/semver/v4"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// ladder is the versions that worlds are made of, lowest first.
var ladder = []string{"0.9.0", "1.0.0", "1.0.0+2", "1.0.0+10", "1.1.0-rc.1", "1.1.0", "1.10.0", "2.0.0"}

func nameOf(version string) string { return "app.v" + strings.ReplaceAll(version, "+", "-") }

// world is a problem as plain rows, which the properties read without the resolver's help.
type world struct {
	Request   ocv1.CatalogFilter
	Installed string
	Sources   []source
}

type source struct {
	olmv1.Catalog
	Down       bool
	Rows       []catalogs.Row
	Deprecated []string
}

func mostly(t *rapid.T, label, usual string, others ...string) string {
	return rapid.SampledFrom(append(slices.Repeat([]string{usual}, len(others)+1), others...)).Draw(t, label)
}

func seldom(t *rapid.T, label string) bool { return rapid.IntRange(0, 11).Draw(t, label) == 7 }

func drawWorld(t *rapid.T) world {
	w := world{Installed: mostly(t, "installed", "", ladder...), Request: ocv1.CatalogFilter{
		PackageName:             "app",
		Version:                 mostly(t, "range", "", "1.0.0", "1.x", "<1.1.0", ">=1.1.0-0", "*", "3"),
		Channels:                strings.Fields(mostly(t, "channels", "", "stable", "fast", "fast stable")),
		UpgradeConstraintPolicy: ocv1.UpgradeConstraintPolicy(mostly(t, "policy", "CatalogProvided", "SelfCertified")),
	}}
	if seldom(t, "selects") {
		w.Request.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"tier": "gold"}}
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "catalogs") {
		s := source{Down: seldom(t, "down"), Catalog: olmv1.Catalog{
			Name: fmt.Sprint("c", i), Priority: rapid.Int32Range(-1, 1).Draw(t, "priority"),
			Labels: labels.Set{"tier": mostly(t, "tier", "gold", "tin")}, Unavailable: seldom(t, "unavailable"),
		}}
		for _, version := range rapid.SliceOfNDistinct(rapid.SampledFrom(ladder), 1, 6, rapid.ID).Draw(t, "versions") {
			others := slices.DeleteFunc(slices.Clone(ladder), func(v string) bool { return v == version })
			var requires string
			if seldom(t, "requires") {
				requires = "db"
			}
			for _, channel := range strings.Fields(mostly(t, "in", "stable", "fast", "stable fast")) {
				s.Rows = append(s.Rows, catalogs.Row{
					Package: "app", Version: version, Channel: channel, Requires: requires,
					Replaces: mostly(t, "replaces", "", others...), Skips: mostly(t, "skips", "", others...),
					SkipRange: mostly(t, "skipRange", "", "<1.1.0", ">=1.0.0 <2.0.0"),
				})
			}
			if seldom(t, "deprecated") {
				s.Deprecated = append(s.Deprecated, version)
			}
		}
		w.Sources = append(w.Sources, s)
	}
	return w
}

func (w world) problem(t rapid.TB) olmv1.Problem {
	problem := olmv1.Problem{Request: w.Request}
	if w.Installed != "" {
		problem.Installed = &ocv1.BundleMetadata{Name: nameOf(w.Installed), Version: w.Installed}
	}
	for _, s := range w.Sources {
		if !s.Down {
			s.Content = build(t, s.Rows, s.Deprecated...)
		}
		problem.Catalogs = append(problem.Catalogs, s.Catalog)
	}
	return problem
}

func build(t rapid.TB, rows []catalogs.Row, deprecated ...string) *catalogs.Catalog {
	content, err := catalogs.FromRows(rows)
	for i := 0; err == nil && i < len(deprecated); i++ {
		content, err = content.WithDeprecation("app", catalogs.Deprecation{Schema: catalogs.SchemaBundle, Name: nameOf(deprecated[i]), Message: "old"})
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func (w world) searches(s source) bool {
	return !s.Unavailable && (w.Request.Selector == nil || s.Labels["tier"] == "gold")
}

// admits reports whether a row meets every filter.
func (w world) admits(t *rapid.T, row catalogs.Row) bool {
	if len(w.Request.Channels) > 0 && !slices.Contains(w.Request.Channels, row.Channel) {
		return false
	}
	if w.Request.Version != "" {
		constraint, err := ranges.NewConstraint(w.Request.Version)
		if err != nil {
			t.Fatal(err)
		}
		if !constraint.Check(ranges.MustParse(row.Version)) {
			return false
		}
	}
	return w.Installed == "" || w.Request.UpgradeConstraintPolicy == "SelfCertified" ||
		slices.Contains([]string{row.Version, row.Replaces, row.Skips}, w.Installed) ||
		row.SkipRange != "" && semver.MustParseRange(row.SkipRange)(semver.MustParse(w.Installed))
}

// best ranks all admitted rows in one list, where the resolver goes catalog by catalog. It returns "" if resolution
// has to fail.
func (w world) best(t *rapid.T) string {
	type entry struct {
		rank    []int
		catalog string
		row     catalogs.Row
	}
	var admitted []entry
	for _, s := range w.Sources {
		if w.searches(s) && s.Down {
			return ""
		}
		for _, row := range s.Rows {
			if w.searches(s) && w.admits(t, row) {
				current := 1
				if slices.Contains(s.Deprecated, row.Version) {
					current = 0
				}
				admitted = append(admitted, entry{[]int{current, int(s.Priority), slices.Index(ladder, row.Version)}, s.Name, row})
			}
		}
	}
	if len(admitted) == 0 {
		return ""
	}
	top := slices.MaxFunc(admitted, func(a, b entry) int { return slices.Compare(a.rank, b.rank) })
	tied := slices.ContainsFunc(admitted, func(e entry) bool { return e.catalog != top.catalog && slices.Equal(e.rank[:2], top.rank[:2]) })
	if tied || top.row.Requires != "" {
		return ""
	}
	return fmt.Sprintf("%s in catalog %q", nameOf(top.row.Version), top.catalog)
}

// transcript is all that the resolver says about a problem.
func transcript(problem olmv1.Problem) string {
	decision, err := olmv1.Resolve(problem)
	verdicts, _ := olmv1.Explain(problem)
	if err != nil {
		return fmt.Sprint(err, verdicts)
	}
	return fmt.Sprint(decision.Offer, decision.Deprecations, verdicts)
}

func TestTheChoiceIsTheBestThatMeetsEveryFilter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		var got string
		decision, err := olmv1.Resolve(w.problem(t))
		if err == nil {
			got = decision.String()
		}
		if want := w.best(t); got != want {
			t.Fatalf("chose %q (%v), want %q", got, err, want)
		}
	})
}

func TestResolutionRepeats(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		problem := drawWorld(t).problem(t)
		if first, second := transcript(problem), transcript(problem); first != second {
			t.Fatalf("first %s\nthen  %s", first, second)
		}
	})
}

func TestTheOrderOfRowsAndCatalogsChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t)
		want := transcript(w.problem(t))
		w.Sources = rapid.Permutation(w.Sources).Draw(t, "catalogs shuffled")
		for i, s := range w.Sources {
			w.Sources[i].Rows = rapid.Permutation(s.Rows).Draw(t, "rows shuffled")
		}
		if got := transcript(w.problem(t)); got != want {
			t.Fatalf("in order %s\nshuffled %s", want, got)
		}
	})
}

func TestEveryBundleGetsOneVerdictThatAgreesWithResolve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		problem := drawWorld(t).problem(t)
		decision, err := olmv1.Resolve(problem)
		verdicts, explained := olmv1.Explain(problem)
		if fmt.Sprint(err) != fmt.Sprint(explained) {
			t.Fatalf("Resolve gives %v, and Explain %v", err, explained)
		}
		var offers, judged []olmv1.Offer
		for _, catalog := range problem.Catalogs {
			if catalog.Content != nil {
				for _, bundle := range catalog.Content.Package("app").Bundles {
					offers = append(offers, olmv1.Offer{Catalog: catalog.Name, Bundle: bundle})
				}
			}
		}
		for _, verdict := range verdicts {
			judged = append(judged, verdict.Offer)
			if (verdict.Reason == olmv1.Chosen) != (verdict.Offer == decision.Offer) {
				t.Fatalf("%s, but the outcome is %v, %v", verdict, decision.Bundle, err)
			}
		}
		if !slices.Equal(offers, judged) {
			t.Fatalf("the bundles are %v, and the verdicts are on %v", offers, judged)
		}
	})
}
