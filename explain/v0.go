package explain

import (
	"cmp"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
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
	q.Namespace = r.Namespace
	e := Explanation{Question: q, Goal: q.Version}
	if r.err != nil {
		e.Stuck, e.Message, e.Causes = true, r.err.Error(), r.whyFailed(q.Package)
		return e
	}
	verdicts := r.decision.Verdicts(q.Package)
	chosen, ok := find(verdicts, func(v olmv0.Verdict) bool { return v.Reason == olmv0.Chosen })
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
		e.Stuck, e.Goal = true, goal.Version
		e.Causes = append(e.Causes, r.whyNot(goal, chosen, verdicts)...)
		// A newer version is no goal if OLM is on its way there.
		e.Stuck = q.namesBundle() || e.Culprit().Kind != Next || chosen.Requirer.Name != "" && len(goal.Constraints) > 0
	case q.namesBundle():
		e.Stuck, e.Causes = true, append(e.Causes, noVersion(q, versionsIn(verdicts)))
	default:
		if newest := best(verdicts, nil); compareVersions(newest.Version, chosen.Version) > 0 {
			e.Causes = append(e.Causes, r.causesOf(newest, verdicts)...)
		}
	}
	if len(e.Causes) == 0 {
		e.Causes = []Cause{{Kind: Next, Bundle: r.bundle(chosen.Ref)}}
	}
	return e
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

// best picks, among the wanted verdicts, the highest version, where it came closest to being chosen.
func best(verdicts []olmv0.Verdict, wanted func(olmv0.Verdict) bool) olmv0.Verdict {
	closeness := func(v olmv0.Verdict) int {
		if at := slices.Index([]olmv0.Reason{olmv0.NotWanted, olmv0.OtherCatalog, olmv0.OtherChannel, olmv0.Unsuitable}, v.Reason); at >= 0 {
			return at
		}
		return 4
	}
	var picked olmv0.Verdict
	for _, v := range verdicts {
		if (wanted == nil || wanted(v)) && (picked.Name == "" || cmp.Or(compareVersions(v.Version, picked.Version), closeness(v)-closeness(picked)) > 0) {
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
	ahead := compareVersions(goal.Version, chosen.Version) > 0 || r.isHead(r.bundle(goal.Ref))
	if !ahead || goal.Reason != olmv0.NoEdge && goal.Reason != olmv0.NotStartingCSV {
		return r.causesOf(goal, verdicts)
	}
	if !chosen.Installed() {
		return nil // OLM is on its way.
	}
	if hop := best(verdicts, func(v olmv0.Verdict) bool { return v.HasEdge && len(v.Constraints) > 0 }); hop.Name != "" {
		return r.causesOf(hop, verdicts)
	}
	ignored := func(v olmv0.Verdict) bool {
		return v.HasEdge && (v.Reason == olmv0.Skipped || v.Reason == olmv0.OffChain)
	}
	if hop := best(verdicts, ignored); hop.Name != "" {
		return r.causesOf(hop, verdicts)
	}
	return r.causesOf(goal, verdicts)
}

// whyAbsent is for a package of which nothing is chosen.
func (r resolutionV0) whyAbsent(q Question, verdicts []olmv0.Verdict) []Cause {
	if len(verdicts) == 0 {
		return []Cause{{Kind: NoPackage, Bundle: Bundle{Package: q.Package}}}
	}
	wanted := func(v olmv0.Verdict) bool { return v.Reason != olmv0.NotWanted && q.admits(r.bundle(v.Ref)) }
	if v := best(verdicts, wanted); v.Name != "" {
		return r.causesOf(v, verdicts)
	}
	// Another provider may have taken its place, and be installed by now.
	for _, sub := range r.Subscriptions {
		if origin, ok := r.asDependency(cluster.RequestedPackage(sub)); ok {
			verdicts := origin.decision.Verdicts(q.Package)
			if v := best(verdicts, wanted); v.Name != "" {
				return origin.causesOf(v, verdicts)
			}
		}
	}
	return []Cause{{Kind: NotRequested, Bundle: Bundle{Package: q.Package}}}
}

// bundle fills in, for an installed CSV, where it came from and which channel it follows.
func (r resolutionV0) bundle(ref olmv0.Ref) Bundle {
	b := Bundle{Package: ref.Package, Version: ref.Version, Name: ref.Name, Catalog: ref.Catalog.Name, Channel: ref.Channel}
	if !ref.Installed() {
		return b
	}
	b.Installed, b.Catalog = true, ""
	if csv, ok := find(r.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool { return csv.Name == ref.Name }); ok {
		found := cluster.BundleOf(csv)
		b.Package, b.Catalog = cmp.Or(b.Package, found.Package), found.Catalog
	}
	if sub, ok := find(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Spec != nil && s.Status.InstalledCSV == ref.Name }); ok {
		b.Catalog, b.Channel = cmp.Or(b.Catalog, sub.Spec.CatalogSource), sub.Spec.Channel
		if p := r.packageIn(sub.Spec.CatalogSource, b.Package); p != nil {
			b.Channel = cmp.Or(b.Channel, p.DefaultChannel)
		}
	}
	return b
}

// followed is the chosen bundle in the catalog from which its upgrades come.
func (r resolutionV0) followed(chosen olmv0.Verdict) Bundle {
	b := r.bundle(chosen.Ref)
	if sub := r.subscription(chosen.Subscription); sub != nil {
		b.Catalog = cmp.Or(sub.Spec.CatalogSource, b.Catalog)
	}
	return b
}

func (r resolutionV0) isHead(b Bundle) bool {
	p := r.packageIn(b.Catalog, b.Package)
	return p != nil && p.Channel(b.Channel) != nil && slices.Contains(p.Channel(b.Channel).Heads(), b.Name)
}

func (r resolutionV0) packageIn(catalog, pkg string) *catalogs.Package {
	for _, c := range r.Catalogs {
		if c.Name == catalog && c.Content != nil && c.Content.Package(pkg) != nil {
			return c.Content.Package(pkg)
		}
	}
	return nil
}

func (r resolutionV0) subscription(name string) *v1alpha1.Subscription {
	sub, _ := find(r.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Name == name && s.Spec != nil })
	return sub
}

func (r resolutionV0) subscriptionRef(name string) object.Ref {
	return object.Subscription.Ref(r.Namespace, name)
}

// installedFor is a Subscription's installed CSV, or the zero Bundle.
func (r resolutionV0) installedFor(subscription string) Bundle {
	sub := r.subscription(subscription)
	for _, csv := range r.CSVs {
		if sub != nil && csv.Name == sub.Status.InstalledCSV {
			return Bundle{Package: sub.Spec.Package, Version: csv.Spec.Version.String(), Name: csv.Name, Installed: true}
		}
	}
	return Bundle{}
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

func inOrder(versions []string) []string {
	slices.SortFunc(versions, func(a, b string) int { return cmp.Or(compareVersions(a, b), cmp.Compare(a, b)) })
	return slices.Compact(versions)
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
