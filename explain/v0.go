package explain

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// V0 explains one resolution of OLM v0. To learn why upgrades stopped, give it the problem in which they did.
func V0(problem olmv0.Problem, q Question) Explanation { return resolveV0(problem).explain(q) }

// resolutionV0 is a problem and its outcome, which answers for every package of the namespace.
type resolutionV0 struct {
	olmv0.Problem
	decision olmv0.Decision
	err      error
}

func resolveV0(problem olmv0.Problem) resolutionV0 {
	problem.Chooser = nil
	decision, err := olmv0.Resolve(problem)
	return resolutionV0{problem, decision, err}
}

func (r resolutionV0) explain(q Question) Explanation {
	e := r.explainFirstOutcome(q)
	if backtracking, ok := r.decision.Backtracking(); ok && backtracking.Varies {
		e.Causes = append(e.Causes, Cause{Kind: Erratic, Bundle: r.bundle(backtracking.From)})
	}
	return e
}

func (r resolutionV0) explainFirstOutcome(q Question) Explanation {
	q.Namespace = r.Namespace
	e := Explanation{Question: q, Goal: q.Version}
	if r.err != nil {
		e.Stuck, e.Message, e.Causes = true, r.err.Error(), r.whyFailed(q.Package)
		return e
	}
	verdicts := r.decision.Verdicts(q.Package)
	chosen, ok := find(verdicts, func(v olmv0.Verdict) bool { return v.Reason == olmv0.Chosen })
	if !ok {
		chosen, ok = r.overlooked(q.Package)
	}
	if !ok {
		e.Stuck, e.Causes = true, r.whyAbsent(q, verdicts)
		return e
	}
	e.Causes = r.whyChosen(chosen)
	if q.namesBundle() && q.admits(r.bundle(chosen.Ref)) {
		return e
	}
	goal, ok := r.goal(q, chosen, verdicts)
	switch {
	case ok:
		e.Goal = goal.Version
		obstacles := r.whyNot(goal, chosen, verdicts)
		// With no obstacle, OLM is still on its way to the goal.
		if e.Stuck = q.namesBundle() || len(obstacles) > 0; !q.namesBundle() && chosen.Installed() {
			e.Causes = append(e.Causes, Cause{Kind: Behind, Bundle: r.bundle(goal.Ref), By: r.bundle(chosen.Ref)})
		}
		e.Causes = append(e.Causes, obstacles...)
	case q.namesBundle():
		e.Stuck, e.Causes = true, append(e.Causes, noVersion(q, versionsIn(verdicts)))
	default:
		if newest := best(verdicts, nil); versions.Compare(newest.Version, chosen.Version) > 0 {
			e.Causes = append(e.Causes, r.causesOf(newest)...)
		}
	}
	if len(e.Causes) == 0 {
		e.Causes = []Cause{{Kind: Next, Bundle: r.bundle(chosen.Ref)}}
	}
	return e
}

// overlooked makes up a verdict for an installed CSV. Under some variants the resolver does not see it, and gives none.
func (r resolutionV0) overlooked(pkg string) (olmv0.Verdict, bool) {
	for _, sub := range r.Subscriptions {
		if installed := r.installedFor(sub.Name); installed.Package == pkg && len(r.Variants) > 0 {
			ref := olmv0.Ref{Catalog: types.NamespacedName{Name: "@existing"}, Name: installed.Name, Package: pkg, Version: installed.Version}
			return olmv0.Verdict{Ref: ref, Reason: olmv0.Chosen, Subscription: sub.Name}, true
		}
	}
	return olmv0.Verdict{}, false
}

// goal is the verdict on the named bundle, or else on the head of the chosen bundle's channel, if that is another.
func (r resolutionV0) goal(q Question, chosen olmv0.Verdict, verdicts []olmv0.Verdict) (olmv0.Verdict, bool) {
	have := r.bundle(chosen.Ref)
	goal := best(verdicts, func(v olmv0.Verdict) bool {
		switch {
		case v.Installed():
			return false
		case q.namesBundle():
			return q.admits(r.bundle(v.Ref))
		}
		return v.Catalog.Name == r.followed(chosen).Catalog && v.Channel == have.Channel && v.Name != have.Name && r.isHead(r.bundle(v.Ref))
	})
	return goal, goal.Name != ""
}

// best picks the wanted verdict with the highest version. A version has one for each place that offers it, and the
// one that came closest to being chosen wins.
func best(verdicts []olmv0.Verdict, wanted func(olmv0.Verdict) bool) olmv0.Verdict {
	// The reasons for never being a candidate, from the nearest miss. Any other reason is nearer still.
	misses := []olmv0.Reason{olmv0.Unsuitable, olmv0.OtherChannel, olmv0.OtherCatalog, olmv0.NotWanted}
	var picked olmv0.Verdict
	for _, v := range verdicts {
		if (wanted == nil || wanted(v)) && (picked.Name == "" || cmp.Or(versions.Compare(v.Version, picked.Version), slices.Index(misses, picked.Reason)-slices.Index(misses, v.Reason)) > 0) {
			picked = v
		}
	}
	return picked
}

func (r resolutionV0) whyChosen(chosen olmv0.Verdict) []Cause {
	var causes []Cause
	bundle := r.bundle(chosen.Ref)
	if chosen.Requirer.Name != "" {
		causes = append(causes, Cause{Kind: Required, Bundle: bundle, By: r.bundle(chosen.Requirer), ByNeeds: need(chosen.Requirement)})
	} else if origin, ok := r.asDependency(bundle.Package); ok {
		causes = append(causes, origin.why(bundle))
	}
	switch followed := r.followed(chosen); {
	case !chosen.Installed() && chosen.Subscription != "":
		causes = append(causes, Cause{Kind: Next, Bundle: bundle, By: r.installedFor(chosen.Subscription)})
	case r.isHead(followed):
		causes = append(causes, Cause{Kind: Head, Bundle: followed})
	case chosen.Installed() && chosen.Subscription == "":
		causes = append(causes, r.orphan(Bundle{}, chosen.Ref))
	}
	return causes
}

// whyNot says what stands between the chosen bundle and the goal, which may be several hops away.
func (r resolutionV0) whyNot(goal, chosen olmv0.Verdict, verdicts []olmv0.Verdict) []Cause {
	if origin, ok := r.asDependency(goal.Package); ok && (goal.Reason == olmv0.OtherCatalog || goal.Reason == olmv0.OtherChannel) {
		if causes := origin.whyNot(goal.Ref); causes != nil {
			return causes
		}
	}
	if goal.Reason == olmv0.NotWanted && chosen.Subscription != "" {
		goal.Reason, goal.By = olmv0.NoEdge, chosen.Ref // A variant drops a Subscription that has nowhere to go.
	}
	ahead := versions.Compare(goal.Version, chosen.Version) > 0 || r.isHead(r.bundle(goal.Ref))
	if !ahead || goal.Reason != olmv0.NoEdge && goal.Reason != olmv0.NotStartingCSV && (!chosen.Installed() || len(goal.Constraints) == 0) {
		return r.causesOf(goal)
	}
	if !chosen.Installed() {
		return nil // OLM is on its way.
	}
	var blocked []Cause
	for _, hop := range slices.Backward(slices.SortedStableFunc(slices.Values(verdicts), func(a, b olmv0.Verdict) int { return versions.Compare(a.Version, b.Version) })) {
		if (hop.HasEdge || hop.Ref == goal.Ref) && len(hop.Constraints) > 0 {
			blocked = append(blocked, r.causesOf(hop)...)
		}
	}
	if blocked != nil {
		return newestOfEach(blocked)
	}
	ignored := func(v olmv0.Verdict) bool {
		return v.HasEdge && (v.Reason == olmv0.Skipped || v.Reason == olmv0.OffChain)
	}
	if hop := best(verdicts, ignored); hop.Name != "" {
		return r.causesOf(hop)
	}
	return r.causesOf(goal)
}

// whyAbsent is for a package of which nothing is chosen.
func (r resolutionV0) whyAbsent(q Question, verdicts []olmv0.Verdict) []Cause {
	if len(verdicts) == 0 {
		return []Cause{{Kind: NoPackage, Bundle: Bundle{Package: q.Package}}}
	}
	wanted := func(v olmv0.Verdict) bool { return v.Reason != olmv0.NotWanted && q.admits(r.bundle(v.Ref)) }
	if v := best(verdicts, wanted); v.Name != "" {
		return r.causesOf(v)
	}
	// Another provider may have taken its place, and be installed by now.
	for _, sub := range r.Subscriptions {
		if origin, ok := r.asDependency(cluster.RequestedPackage(sub)); ok {
			if v := best(origin.decision.Verdicts(q.Package), wanted); v.Name != "" {
				return origin.causesOf(v)
			}
		}
	}
	return []Cause{{Kind: NotRequested, Bundle: Bundle{Package: q.Package}}}
}

func versionsIn(verdicts []olmv0.Verdict) []string {
	var versions []string
	for _, v := range verdicts {
		if !v.Installed() {
			versions = append(versions, v.Version)
		}
	}
	return inOrder(versions)
}

func inOrder(list []string) []string {
	slices.SortFunc(list, func(a, b string) int { return cmp.Or(versions.Compare(a, b), cmp.Compare(a, b)) })
	return slices.Compact(list)
}

func noVersion(q Question, versions []string) Cause {
	return Cause{Kind: NoVersion, Bundle: Bundle{Package: q.Package, Version: q.Version, Catalog: q.Catalog}, Others: versions}
}

func find[T any](items []T, wanted func(T) bool) (found T, ok bool) {
	if at := slices.IndexFunc(items, wanted); at >= 0 {
		return items[at], true
	}
	return found, false
}
