package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// V1 explains one resolution of OLM v1. To learn why upgrades stopped, give it the problem in which they did.
func V1(problem olmv1.Problem, q Question) Explanation {
	problem.Chooser, q.Package, q.Namespace = nil, problem.Request.PackageName, ""
	verdicts, err := olmv1.Explain(problem)
	r := resolutionV1{problem, verdicts}
	e := Explanation{Question: q, Goal: q.Version}
	if err != nil {
		e.Stuck, e.Message, e.Causes = true, err.Error(), r.whyFailed(err)
		return e
	}
	chosen, _ := find(verdicts, func(v olmv1.Verdict) bool { return v.Reason == olmv1.Chosen })
	have := r.bundle(chosen.Offer)
	e.Causes = []Cause{{Kind: Highest, Bundle: have}}
	if !have.Installed {
		e.Causes = []Cause{{Kind: Next, Bundle: have, By: r.installed()}}
	}
	if have.Installed {
		r.verdicts = r.asFirstInstall(chosen)
	}
	if q.namesBundle() {
		if e.Stuck = !q.admits(have); !e.Stuck {
			return e
		}
		if goal, ok := r.best(func(v olmv1.Verdict) bool { return q.admits(r.bundle(v.Offer)) }); ok {
			e.Causes = append(e.Causes, r.causeOf(goal))
		} else {
			e.Causes = append(e.Causes, noVersion(q, r.versions()))
		}
		return e
	}
	newer := func(v olmv1.Verdict) bool { return versions.Compare(v.Bundle.Version, have.Version) > 0 }
	if goal, ok := r.best(func(v olmv1.Verdict) bool { return newer(v) && v.Reason == olmv1.NoEdge }); ok && have.Installed {
		e.Stuck, e.Goal, e.Causes = true, goal.Bundle.Version, []Cause{r.causeOf(goal)}
	} else if goal, ok := r.best(newer); ok && (have.Installed || goal.Reason != olmv1.NoEdge) {
		e.Causes = append(e.Causes, r.causeOf(goal))
	}
	return e
}

type resolutionV1 struct {
	olmv1.Problem
	verdicts []olmv1.Verdict
}

// asFirstInstall gives the verdicts of a first install if that picks the installed bundle too. Then it is
// preference that decides, and the edges are beside the point.
func (r resolutionV1) asFirstInstall(chosen olmv1.Verdict) []olmv1.Verdict {
	r.Installed = nil
	if verdicts, err := olmv1.Explain(r.Problem); err == nil && slices.Contains(verdicts, chosen) {
		return verdicts
	}
	return r.verdicts
}

// best picks the wanted verdict with the highest version. A version has one for each place that offers it, and the
// one that came closest to being chosen wins.
func (r resolutionV1) best(wanted func(olmv1.Verdict) bool) (olmv1.Verdict, bool) {
	among := slices.DeleteFunc(slices.Clone(r.verdicts), func(v olmv1.Verdict) bool { return !wanted(v) })
	if len(among) == 0 {
		return olmv1.Verdict{}, false
	}
	return slices.MaxFunc(among, func(a, b olmv1.Verdict) int {
		return cmp.Or(versions.Compare(a.Bundle.Version, b.Bundle.Version), cmp.Compare(a.Reason, b.Reason))
	}), true
}

// whyFailed explains the bundle that passed the most filters before it was dropped.
func (r resolutionV1) whyFailed(err error) []Cause {
	for _, c := range r.Catalogs {
		if c.Content == nil && strings.Contains(err.Error(), "catalog "+quote(c.Name)+" is not being served") {
			return []Cause{{Kind: CatalogDown, Object: object.ClusterCatalog.Ref("", c.Name), Detail: c.Name}}
		}
	}
	if !slices.ContainsFunc(r.Catalogs, func(c olmv1.Catalog) bool { return r.packageIn(c.Name) != nil }) {
		return []Cause{{Kind: NoPackage, Bundle: Bundle{Package: r.Request.PackageName}}}
	}
	if len(r.verdicts) == 0 {
		return []Cause{{Kind: Unresolvable, Detail: err.Error()}}
	}
	furthest := slices.MaxFunc(r.verdicts, func(a, b olmv1.Verdict) int { return cmp.Compare(a.Reason, b.Reason) }).Reason
	v, _ := r.best(func(v olmv1.Verdict) bool { return v.Reason == furthest })
	c := r.causeOf(v)
	switch furthest {
	case olmv1.OutsideChannels:
		c = Cause{Kind: NoChannel, Bundle: Bundle{Package: c.Bundle.Package, Catalog: v.Catalog, Channel: c.Detail}, Others: r.packageIn(v.Catalog).ChannelNames()}
	case olmv1.OutsideRange:
		c = Cause{Kind: NoVersion, Bundle: Bundle{Package: c.Bundle.Package, Version: c.Detail, Channel: r.channels()}, Others: r.versions()}
	case olmv1.LowerVersion, olmv1.SameVersion, olmv1.LowerPriority:
		c = Cause{Kind: Unresolvable, Detail: err.Error()}
	}
	return []Cause{c}
}

func (r resolutionV1) causeOf(v olmv1.Verdict) Cause {
	c := Cause{Bundle: r.bundle(v.Offer), By: r.bundle(v.Rival)}
	switch v.Reason {
	case olmv1.CatalogNotSelected:
		c.Kind, c.Detail = OutsideCatalog, "has a selector that does not match it"
	case olmv1.CatalogUnavailable:
		c.Kind, c.Object, c.Detail = OutsideCatalog, object.ClusterCatalog.Ref("", v.Catalog), "is set to Unavailable"
	case olmv1.OutsideChannels:
		c.Kind, c.Detail, c.Others = OutsideChannel, r.channels(), whatif.ChannelsWith(r.packageIn(v.Catalog), v.Bundle.Name)
	case olmv1.OutsideRange:
		c.Kind, c.Detail = OutsideRange, r.Request.Version
	case olmv1.NoEdge:
		c.Kind, c.By, c.Bundle.Channel = NoEdge, r.installed(), r.channels()
	case olmv1.InstalledIsKept:
		c.Kind, c.Detail = LostOnOrder, "is installed already"
	case olmv1.Deprecated:
		c.Kind = Deprecated
	case olmv1.LowerVersion:
		c.Kind, c.Detail = LostOnOrder, "has a higher version"
	case olmv1.SameVersion:
		c.Kind = LostByChance
	case olmv1.LowerPriority:
		c.Kind = LostOnPriority
	case olmv1.SamePriority:
		c.Kind = Tie
	case olmv1.HasDependency:
		c.Kind = HasDependency
	default:
		c.Kind, c.Detail = Unresolvable, v.String()
	}
	return c
}

func (r resolutionV1) bundle(o olmv1.Offer) Bundle {
	if o.Bundle == nil {
		return Bundle{}
	}
	installed := r.Installed != nil && r.Installed.Name == o.Bundle.Name
	return Bundle{Package: o.Bundle.Package, Version: o.Bundle.Version, Name: o.Bundle.Name, Catalog: o.Catalog, Installed: installed}
}

func (r resolutionV1) installed() Bundle {
	if r.Installed == nil {
		return Bundle{}
	}
	return Bundle{Package: r.Request.PackageName, Version: r.Installed.Version, Name: r.Installed.Name, Installed: true}
}

func (r resolutionV1) channels() string { return strings.Join(r.Request.Channels, ", ") }

// versions lists the versions in the requested channels of the catalogs that the extension reads.
func (r resolutionV1) versions() []string {
	var versions []string
	for _, v := range r.verdicts {
		if v.Reason == olmv1.Chosen || v.Reason > olmv1.OutsideChannels {
			versions = append(versions, v.Bundle.Version)
		}
	}
	return inOrder(versions)
}

func (r resolutionV1) packageIn(catalog string) *catalogs.Package {
	if c, ok := find(r.Catalogs, func(c olmv1.Catalog) bool { return c.Name == catalog }); ok && c.Content != nil {
		return c.Content.Package(r.Request.PackageName)
	}
	return nil
}
