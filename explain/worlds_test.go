package explain_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/simulator"
	"github.com/olmspec/olmspec/steps"
)

var packages = []string{"ant", "bee", "cat", "dog"}

// world is a cluster's history: requests against an early catalog, a later catalog, and then a mishap.
type world struct {
	api     cluster.API
	history []steps.Input
	sources []cluster.Source
}

func (w *world) say(format string, args ...any) {
	w.history = append(w.history, steps.Input{Text: fmt.Sprintf(format, args...)})
}

func (w *world) publish(text string, rows []catalogs.Row) {
	table := [][]string{{"package", "version", "channel", "replaces", "skips", "skipRange", "provides", "requires"}}
	for _, r := range rows {
		table = append(table, []string{r.Package, r.Version, r.Channel, r.Replaces, r.Skips, r.SkipRange, r.Provides, r.Requires})
	}
	w.history = append(w.history, steps.Input{Text: text, Table: table})
}

func (w *world) String() string {
	var text strings.Builder
	for _, step := range w.history {
		fmt.Fprintln(&text, step.Text)
		for _, row := range step.Table {
			fmt.Fprintln(&text, "  |", strings.Join(row, " | "), "|")
		}
	}
	return text.String()
}

func oneIn(t *rapid.T, n int, label string) bool { return rapid.IntRange(1, n).Draw(t, label) == n }

func drawRows(t *rapid.T, api cluster.API) (early, late []catalogs.Row) {
	for at, pkg := range packages {
		first := rapid.IntRange(1, 2).Draw(t, "first version kept")
		for v := 1; v <= 3; v++ {
			row := catalogs.Row{Package: pkg, Version: fmt.Sprintf("%d.0.0", v), Channel: "stable"}
			if v > first || v == 2 && oneIn(t, 2, "edge") {
				row.Replaces = fmt.Sprintf("%d.0.0", v-1)
			}
			if v == 3 && oneIn(t, 3, "skipRange") {
				row.SkipRange = "<3.0.0"
			}
			if v == 3 && first == 2 && oneIn(t, 3, "skips") {
				row.Skips = row.Replaces
			}
			if oneIn(t, 8, "API") {
				row.Provides = "example.com/v1/Shared"
			}
			if others := append(slices.Clone(packages[at+1:]), "absent"); oneIn(t, 3, "requires") && (api == cluster.V0 || v == 3) {
				row.Requires = rapid.SampledFrom(others).Draw(t, "package") + rapid.SampledFrom([]string{"", " <2.0.0", " >=2.0.0", " <3.0.0"}).Draw(t, "range")
			}
			if v == 1 {
				early = append(early, row)
			}
			if v >= first {
				late = append(late, row)
			}
		}
		late = append(late, catalogs.Row{Package: pkg, Version: "4.0.0", Channel: "fast", SkipRange: rapid.SampledFrom([]string{"", "<4.0.0"}).Draw(t, "fast edge")})
	}
	return early, late
}

func drawWorld(t *rapid.T) *world {
	w := &world{api: rapid.SampledFrom([]cluster.API{cluster.V0, cluster.V0, cluster.V0, cluster.V1}).Draw(t, "API")}
	early, late := drawRows(t, w.api)
	content, err := catalogs.FromRows(late)
	if err != nil {
		t.Fatal(err)
	}
	w.sources = []cluster.Source{{Name: "main", Namespace: "olm", Content: content}}
	w.publish(`a catalog "main" with bundles:`, early)
	followed := slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.SampledFrom(packages), 1, 4, rapid.ID).Draw(t, "followed")))
	for _, pkg := range slices.Backward(followed) {
		w.say(`I follow %q on channel "stable"`, pkg)
	}
	victim := rapid.SampledFrom(followed).Draw(t, "victim")
	if w.api == cluster.V0 && oneIn(t, 5, "manual") {
		w.say(`I set the approval of subscription %q to "Manual"`, victim)
	}
	w.publish(`catalog "main" is replaced with bundles:`, late)
	switch mishap := rapid.IntRange(0, 8).Draw(t, "mishap"); {
	case mishap == 4:
		w.say(`I switch %q to channel "fast"`, victim)
	case mishap == 5:
		w.say(`I switch %q to channel "gone"`, victim)
	case mishap == 6:
		w.say(`catalog "main" is unreachable`)
		w.sources[0].Reach = cluster.Unreachable
	case mishap == 7 && w.api == cluster.V0:
		w.say(`I delete subscription %q`, victim)
		w.say(`I subscribe to %q`, victim)
	case mishap == 8 && w.api == cluster.V0:
		w.say(`I delete the operator group`)
	}
	return w
}

// live plays the history and then further steps, as a scenario would, with no seeding. It also returns the
// namespace, and whether chance had a say.
func (w *world) live(ctx context.Context, further ...steps.Input) (state explain.State, namespace string, byChance bool, err error) {
	chooser := chance.Replay(nil)
	c, err := simulator.Backend{}.Open(ctx, cluster.Options{API: w.api, Chooser: chooser})
	if err != nil {
		return state, "", false, err
	}
	scenario, err := steps.NewWorld(ctx, c, steps.Setting{API: w.api})
	if err != nil {
		return state, "", false, err
	}
	for _, input := range slices.Concat(w.history, further) {
		if err := scenario.Perform(ctx, steps.Standard().Match(input.Text), input, nil); err != nil {
			return state, "", false, fmt.Errorf("%s: %w", input.Text, err)
		}
	}
	state, err = explain.State{API: w.api, Found: cluster.Found{Sources: w.sources}}.Read(ctx, c, nil)
	return state, scenario.Namespace(), len(chooser.Answers()) > 0, err
}

// versions gives what is installed, by package.
func versions(state explain.State) map[string]string {
	installed := map[string]string{}
	for _, obj := range state.Objects {
		if bundle, ok := cluster.InstalledBy(obj); ok {
			installed[bundle.Package] = bundle.Version
		}
	}
	return installed
}
