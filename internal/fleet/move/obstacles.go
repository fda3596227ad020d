package move

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Obstacle is what keeps the cluster from leaving a platform, or what is wrong from that platform on to the end.
type Obstacle struct {
	Package string `json:"package"`
	// Kind is one of the two below, or that of a cause.
	Kind     explain.Kind `json:"kind"`
	Platform string       `json:"platform"`
	Text     string       `json:"text"`

	stage int
	// suspects are the other packages that may be holding this one where it is.
	suspects []string
}

// The kinds that keep the cluster from leaving a platform.
const (
	Limited    explain.Kind = "max-openshift-version"
	RemovedAPI explain.Kind = "removed-api"
)

func (o Obstacle) barsDeparture() bool { return o.Kind == Limited || o.Kind == RemovedAPI }

func (o Obstacle) strands() bool { return o.Kind == explain.NoEdge || o.Kind == explain.SkippedEdge }

// Before is the index of the step that the cluster should not take. It is 0 for what is wrong already.
func (o Obstacle) Before() int {
	if o.barsDeparture() {
		return o.stage + 1
	}
	return o.stage
}

type obstacleKey struct {
	pkg   string
	kind  explain.Kind
	stage int
}

func (o Obstacle) key() obstacleKey { return obstacleKey{o.Package, o.Kind, o.stage} }

func (o Obstacle) isLike(other Obstacle) bool {
	return o.Package == other.Package && o.Kind == other.Kind
}

func (t *trial) hasAny(keys []obstacleKey) bool {
	return slices.ContainsFunc(t.obstacles, func(o Obstacle) bool { return slices.Contains(keys, o.key()) })
}

// worsens reports whether the trial got round an obstacle at the price of an earlier one, or of a failure of the same
// package. Others may only have come to light, since one failed resolution hides all else in its namespace.
func (t *trial) worsens(before *trial, mended Obstacle) bool {
	return slices.ContainsFunc(t.obstacles, func(o Obstacle) bool {
		fails := o.Package == mended.Package && !o.barsDeparture() && !o.strands()
		return !before.hasAny([]obstacleKey{o.key()}) && (o.stage < mended.stage || o.stage == mended.stage && fails)
	})
}

// look notes where the packages are at the end of a stage, and what is wrong there.
func (p *player) look(ctx context.Context) error {
	state, err := p.session.State(ctx)
	if err != nil {
		return err
	}
	positions, explanations := p.positionsIn(state.Objects), explain.State(state).ExplainAll(p.setup.Namespace)
	p.positions, p.troubles = append(p.positions, positions), append(p.troubles, nil)
	var found []Obstacle
	for _, e := range explanations {
		if o, troubled := p.troubleIn(e); troubled {
			found = append(found, o)
		}
	}
	if p.stage < len(p.stages)-1 {
		found = append(found, p.barsToDeparture(state, positions)...)
		p.noteUnseen(positions)
	} else if slices.ContainsFunc(slices.Collect(maps.Values(positions)), func(at position) bool { return at.waits }) {
		p.notes = append(p.notes, "At the end a plan is waiting for approval. The move does not need it, and it was not played.")
	}
	for _, alike := range grouping.By(found, Obstacle.key) {
		o := alike[0]
		o.Platform, o.stage, o.suspects = p.stages[p.stage].Platform.String(), p.stage, suspectsOf(o.Package, explanations)
		if o.barsDeparture() {
			p.obstacles = append(p.obstacles, o)
		} else {
			p.troubles[p.stage] = append(p.troubles[p.stage], o)
		}
	}
	return nil
}

// suspectsOf names the other packages that are cited in why a package is stuck.
func suspectsOf(pkg string, explanations []explain.Explanation) []string {
	for _, e := range explanations {
		if e.Package == pkg && e.Stuck {
			return slices.DeleteFunc(e.Packages(), func(other string) bool { return other == pkg })
		}
	}
	return nil
}

func (p *player) barsToDeparture(state whatif.State, positions map[string]position) (bars []Obstacle) {
	on, next := p.stages[p.stage].Platform, p.stages[p.stage+1].Platform
	for _, obj := range state.Objects {
		if limited, found := maxversion.Of(obj); found && p.holdsAt(p.stage, limited) {
			bars = append(bars, Obstacle{Package: limited.Package, Kind: Limited, Text: fmt.Sprintf("%s, so it blocks the upgrade from %s.", limited, on.Title())})
		}
	}
	for _, pkg := range slices.Sorted(maps.Keys(positions)) {
		if used := p.removedAPIs(p.stage, positions[pkg].bundle); len(used) > 0 {
			text := fmt.Sprintf("%s uses %s, which %s no longer serves.", positions[pkg].bundle.Name, english.And(used), next.Title())
			bars = append(bars, Obstacle{Package: pkg, Kind: RemovedAPI, Text: text})
		}
	}
	return bars
}

func (s *search) holdsAt(stage int, limited maxversion.Limited) bool {
	return s.stages[stage].Platform.IsOpenShift() && limited.Holds(s.stages[stage].Platform)
}

// troubleIn finds a failure, or an operator that no edge leads on from. One that waits or is held back is in no trouble.
func (p *player) troubleIn(e explain.Explanation) (Obstacle, bool) {
	if !e.Stuck {
		return Obstacle{}, false
	}
	failures := []explain.Kind{explain.NoCatalog, explain.NoPackage, explain.NoChannel, explain.InstallFailed, explain.OperatorGroups, explain.Unresolvable}
	at := slices.IndexFunc(e.Causes, func(c explain.Cause) bool {
		strands := Obstacle{Kind: c.Kind}.strands() && versions.Compare(c.Bundle.Version, c.By.Version) > 0
		return strands || slices.Contains(failures, c.Kind) || e.Message != "" && c.Kind != explain.AwaitingApproval && slices.Contains(explain.Faults(), c.Kind)
	})
	if at < 0 && e.Message == "" {
		return Obstacle{}, false
	}
	o := Obstacle{Package: e.Package, Kind: explain.Unresolvable, Text: "OLM says: " + e.Message}
	if at >= 0 {
		o.Package, o.Kind, o.Text = cmp.Or(e.Causes[at].Bundle.Package, e.Package), e.Causes[at].Kind, e.Causes[at].String()
	}
	if o.Kind == explain.InstallFailed && p.setup.API == cluster.V1 {
		o.Text += " OLM says: " + e.Message
	}
	o.Text = "On " + p.stages[p.stage].Platform.Title() + ", " + o.Text
	return o, true
}

// finish makes obstacles of the troubles that last to the end, and notes of the others.
func (p *player) finish(o *whatif.Outcome) {
	if p.outcome = o; o.Loop != nil {
		on := p.stages[p.stage].Platform
		p.troubles = append(p.troubles[:p.stage], []Obstacle{{
			Package: o.Loop.Bundles[0].Package, Kind: explain.BackwardEdge, Platform: on.String(), stage: p.stage,
			Text: fmt.Sprintf("On %s there is an %v.", on.Title(), o.Loop),
		}})
	}
	for stage, troubles := range p.troubles {
		for _, trouble := range troubles {
			lasts := !slices.ContainsFunc(p.troubles[stage:], func(later []Obstacle) bool { return !slices.ContainsFunc(later, trouble.isLike) })
			switch {
			case stage > 0 && slices.ContainsFunc(p.troubles[stage-1], trouble.isLike):
			case stage == 0 && trouble.strands():
				p.notes = append(p.notes, trouble.Text+" That is so already, and does not count against the move.")
			case !lasts:
				p.notes = append(p.notes, trouble.Text+" That does not last to the end.")
			default:
				p.obstacles = append(p.obstacles, trouble)
			}
		}
	}
	slices.SortStableFunc(p.obstacles, func(a, b Obstacle) int {
		return cmp.Or(cmp.Compare(a.stage, b.stage), order.TrueLast(a.barsDeparture(), b.barsDeparture()))
	})
}

// removedAPIs names those that a bundle ships or says that it needs, and that the platform after a stage drops. OLM
// lets such a cluster be upgraded, but could not install the bundle there, and the operator may well fail.
func (s *search) removedAPIs(stage int, bundle *catalogs.Bundle) (names []string) {
	if bundle == nil || len(s.removed[stage]) == 0 {
		return nil
	}
	var used []schema.GroupVersionKind
	if manifests, err := bundle.Manifests(); err == nil { // One that cannot be read fails its install.
		for _, obj := range manifests.Others {
			used = append(used, obj.GroupVersionKind())
		}
		for _, api := range s.request(bundle.Package).CSVOf(bundle, manifests).Spec.NativeAPIs {
			used = append(used, schema.GroupVersionKind(api))
		}
	}
	for _, gvk := range s.removed[stage] {
		if slices.Contains(used, gvk) {
			names = append(names, gvk.GroupVersion().String()+"/"+gvk.Kind)
		}
	}
	return names
}

// noteUnseen says whose manifests could not be searched for the APIs that the next platform drops.
func (p *player) noteUnseen(positions map[string]position) {
	if len(p.removed[p.stage]) == 0 {
		return
	}
	for _, at := range positions {
		if at.bundle == nil {
			continue
		}
		if manifests, err := at.bundle.Manifests(); err == nil && manifests.Synthesized {
			p.notes = append(p.notes, fmt.Sprintf("Not checked: whether bundles with no manifests in the catalog ship an API that %s no longer serves.", p.stages[p.stage+1].Platform.Title()))
			return
		}
	}
}
