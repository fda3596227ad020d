package explain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
)

// remedy sums up a trial that cured the state, and judges its risk by every install on the way.
func (s State) remedy(e Explanation, t trial) Remedy {
	was, is := s.installed(e.Namespace), t.end.installed(e.Namespace)
	r := Remedy{Actions: t.actions, Result: is[e.Package].Version, OffEdge: s.offEdge(e.Namespace, t), pkg: e.Package}
	for _, action := range t.actions {
		r.Risk = max(r.Risk, action.risk)
	}
	if len(r.OffEdge) > 0 {
		r.Risk = max(r.Risk, Unsupported)
	}
	for pkg, bundle := range is {
		if _, known := was[pkg]; !known && pkg != e.Package {
			r.SideEffects = append(r.SideEffects, Effect{Package: pkg, To: bundle.Version})
		}
	}
	for pkg, bundle := range was {
		effect := Effect{Package: pkg, From: bundle.Version, To: is[pkg].Version}
		if effect.To == "" {
			r.Risk = Removes
		}
		if pkg != e.Package && effect.From != effect.To {
			r.SideEffects = append(r.SideEffects, effect)
		}
	}
	slices.SortFunc(r.SideEffects, func(a, b Effect) int { return cmp.Compare(a.Package, b.Package) })
	still := t.end.Requested(e.Namespace)
	if !slices.Contains(still, e.Package) {
		r.Risk = Removes
	}
	r.stays = r.Risk < Interrupts && maps.Equal(was, is)
	// No move mends what a plan fails on. If its bundle installs in a trial, the simulator lacks what made it fail.
	if c := e.Culprit(); c.Kind == InstallFailed && c.Object.Kind == object.InstallPlan &&
		slices.ContainsFunc(t.installs, func(b cluster.Bundle) bool { return b.Name == c.Bundle.Name }) {
		r.First = "mend the error of " + c.Object.String() + ", which the simulator cannot check"
	}
	return r
}

// installed gives each package's bundle in a namespace, or on OLM v1 in the cluster.
func (s State) installed(namespace string) map[string]cluster.Bundle {
	bundles := map[string]cluster.Bundle{}
	for _, obj := range s.Objects {
		if bundle, ok := cluster.InstalledBy(obj); ok && obj.GetNamespace() == namespace {
			bundles[bundle.Package] = bundle
		}
	}
	return bundles
}

// offEdge lists a trial's installs that lower a package's version, or that no edge leads to from the version before.
func (s State) offEdge(namespace string, t trial) []Effect {
	last := map[string]cluster.Bundle{}
	// An operator that has failed may have run, and left its data behind.
	for _, csv := range objectsOf[*v1alpha1.ClusterServiceVersion](s, namespace) {
		if bundle := cluster.BundleOf(csv); !csv.IsCopied() && csv.Status.Phase == v1alpha1.CSVPhaseFailed {
			last[bundle.Package] = bundle
		}
	}
	maps.Copy(last, s.installed(namespace))
	var hops []Effect
	for _, to := range t.installs {
		if s.API == cluster.V0 && to.Place != namespace {
			continue
		}
		from, known := last[to.Package]
		if order := versions.Compare(to.Version, from.Version); known && (order < 0 || order > 0 && !t.end.hasEdge(from, to)) {
			hops = append(hops, Effect{Package: to.Package, From: from.Version, To: to.Version})
		}
		last[to.Package] = to
	}
	return hops
}

func (s State) hasEdge(from, to cluster.Bundle) bool {
	return slices.ContainsFunc(s.Sources, func(source cluster.Source) bool {
		_, kind := edgeBetween(source, from, to)
		return kind != ""
	})
}

// edgeBetween finds an edge in any channel of a catalog. Its kind is empty if there is none.
func edgeBetween(source cluster.Source, from, to cluster.Bundle) (catalogs.Entry, edge.Kind) {
	if source.Content == nil || source.Content.Package(to.Package) == nil {
		return catalogs.Entry{}, ""
	}
	for _, channel := range source.Content.Package(to.Package).Channels {
		entry, _ := find(channel.Entries, func(e catalogs.Entry) bool { return e.Name == to.Name })
		if kind := edge.Into(entry)(from.Name, from.Version); kind != "" {
			return entry, kind
		}
	}
	return catalogs.Entry{}, ""
}

func safestFirst(a, b Remedy) int {
	return cmp.Or(cmp.Compare(a.Risk, b.Risk), len(a.SideEffects)-len(b.SideEffects), len(a.Actions)-len(b.Actions), versions.Compare(b.Result, a.Result))
}
