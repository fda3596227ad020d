package survey

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
	"github.com/olmspec/olmspec/internal/survey/internal/walk"
)

// passage is a hop in a channel, or with no from the install that a path begins with.
type passage struct {
	api           cluster.API
	origin, on    platform.Platform
	channel, left string
	from, to      install.Digest
}

// narrow leaves the journeys that can end differently than in their world's Base, and the same ones of that.
//
// A release adds a hop at the end of every path. The start just before that hop tries it. An older one brings nothing
// but what its earlier hops left on the cluster, and that only matters to a hop which does not keep the shape.
func narrow(ctx context.Context, packages []*packageSurvey, journeys []journey) []journey {
	passages := map[*World]map[passage]bool{}
	for _, p := range packages {
		if p.Base != nil && p.inBase == nil {
			if passages[p.Base] == nil {
				passages[p.Base] = map[passage]bool{}
			}
			p.inBase = passages[p.Base]
		}
	}
	seen := map[*walk.Node]bool{}
	for _, j := range journeys {
		if known := passages[j.World]; known != nil {
			for _, first := range j.beginnings() {
				known[j.entrance(first.Next)] = true
				j.record(first.Next, known, seen)
			}
		}
	}
	type startIn struct {
		world *World
		api   cluster.API
		startName
	}
	wanted, risks := map[startIn]bool{}, &risks{map[*walk.Node]bool{}, map[stretch]bool{}, map[hopIn]bool{}}
	journeys = slices.DeleteFunc(journeys, func(j journey) bool {
		if j.Base == nil {
			return false
		}
		reached := j.isDefaultInstall() || j.isReached(ctx, risks)
		if reached {
			wanted[startIn{j.Base, j.now.API, j.name()}] = true
		}
		return !reached
	})
	return slices.DeleteFunc(journeys, func(j journey) bool {
		return passages[j.World] != nil && !j.isDefaultInstall() && !wanted[startIn{j.World, j.now.API, j.name()}]
	})
}

// isDefaultInstall marks the start that tells whether the package runs at all, and which add-ons it needs.
func (j journey) isDefaultInstall() bool {
	return j.start.bundle == nil && j.channel == j.now.Package(j.request()).DefaultChannel
}

func (j journey) entrance(n *walk.Node) passage {
	p := passage{api: j.now.API, origin: j.Platform, on: j.Platform, channel: j.channel, left: j.start.from, to: j.bench.DigestOf(n.State.Bundles())}
	if j.start.origin != nil {
		p.origin = j.start.origin.platform
	}
	return p
}

func (s *survey) passage(from, to *walk.Node) passage {
	return passage{api: s.now.API, on: s.Platform, channel: s.channel, from: s.bench.DigestOf(from.State.Bundles()), to: s.bench.DigestOf(to.State.Bundles())}
}

func (s *survey) record(n *walk.Node, known map[passage]bool, seen map[*walk.Node]bool) {
	if seen[n] {
		return
	}
	seen[n] = true
	for _, hop := range n.Moves() {
		known[s.passage(n, hop.Next)] = true
		s.record(hop.Next, known, seen)
	}
}

func (j journey) isReached(ctx context.Context, r *risks) bool {
	return slices.ContainsFunc(j.beginnings(), func(first walk.Edge) bool {
		n := first.Next
		takesDetour := !j.start.plain() && len(n.Moves()) == 0 && !j.arrived(n.State)
		return takesDetour || !j.of.inBase[j.entrance(n)] || r.isLastBeforeNews(ctx, j.survey, n) || r.ahead(j.survey, stretch{node: n})
	})
}

// isLastBeforeNews is true of a state whose next hop is new, or which the states between it and a new hop cannot stand in for.
func (r *risks) isLastBeforeNews(ctx context.Context, s *survey, n *walk.Node) bool {
	if _, known := r.last[n]; !known {
		r.last[n] = false // A loop ends here.
		r.last[n] = slices.ContainsFunc(n.Moves(), func(hop walk.Edge) bool {
			return !s.of.inBase[s.passage(n, hop.Next)] || r.isLastBeforeNews(ctx, s, hop.Next) && !s.standsIn(ctx, hop.Next, n)
		})
	}
	return r.last[n]
}

// standsIn reports whether a fresh install of a state is as good as an upgrade to it. It is not if that install fails, or
// if OLM v1 may have written no release for the upgrade, which it does not where the objects stay the same.
func (s *survey) standsIn(ctx context.Context, n, before *walk.Node) bool {
	for _, mode := range s.modesOf(n) {
		empty := install.Empty(install.Setting{API: s.now.API, Mode: mode, AddOns: s.Assume}, s.Platform)
		if _, outcome, err := s.bench.Advance(ctx, empty, n.State.Bundles()); err != nil || !outcome.Works() {
			return false
		}
	}
	was, wasErr := before.State.Followed().Bundle.Manifests()
	is, err := n.State.Followed().Bundle.Manifests()
	return s.now.API != cluster.V1 || wasErr == nil && err == nil &&
		(is.Synthesized || !reflect.DeepEqual(was.CSV.Spec.InstallStrategy, is.CSV.Spec.InstallStrategy))
}

// stretch is what lies ahead of a state. changed says that a new hop has led there.
type stretch struct {
	node    *walk.Node
	changed bool
}

type hopIn struct {
	view     *view
	from, to install.Digest
}

// risks remembers on which stretches, and in which hops, the past of a cluster can make a difference.
type risks struct {
	last      map[*walk.Node]bool
	stretches map[stretch]bool
	hops      map[hopIn]bool
}

func (r *risks) ahead(s *survey, here stretch) bool {
	if risky, known := r.stretches[here]; known {
		return risky
	}
	r.stretches[here] = false // A loop ends here.
	r.stretches[here] = slices.ContainsFunc(here.node.Moves(), func(hop walk.Edge) bool {
		p := s.passage(here.node, hop.Next)
		changed := here.changed || !s.of.inBase[p]
		return changed && r.inHop(s, p, here.node.State, hop.Next.State) || r.ahead(s, stretch{hop.Next, changed})
	})
	return r.stretches[here]
}

func (r *risks) inHop(s *survey, p passage, from, to walk.State) bool {
	key := hopIn{s.view, p.from, p.to}
	if _, known := r.hops[key]; !known {
		r.hops[key] = slices.ContainsFunc(to, func(next walk.Operator) bool {
			i := slices.IndexFunc(from, func(o walk.Operator) bool { return o.Package == next.Package })
			return i < 0 || !s.bench.Same(from[i].Bundle, next.Bundle) && !keepsShape(from[i].Bundle, next.Bundle, s.everyBundleOf(next.Package))
		})
	}
	return r.hops[key]
}

// everyBundleOf lists a package's bundles in all editions.
func (v *view) everyBundleOf(pkg string) []*catalogs.Bundle {
	sources := v.now.Catalogs
	for _, e := range v.earlier {
		sources = slices.Concat(sources, e.Catalogs)
	}
	var bundles []*catalogs.Bundle
	for _, source := range sources {
		if p := source.Content.Package(pkg); p != nil {
			bundles = append(bundles, p.Bundles...)
		}
	}
	return bundles
}

// keepsShape is true of an upgrade that drops no version of a CRD, which may be stored, and brings no object that an
// earlier release may have left behind. A role is no risk, since all of it can be changed.
func keepsShape(from, to *catalogs.Bundle, all []*catalogs.Bundle) bool {
	was, wasErr := from.Manifests()
	is, err := to.Manifests()
	if wasErr != nil || err != nil || was.Synthesized != is.Synthesized {
		return false
	}
	for _, crd := range is.CRDs {
		i := slices.IndexFunc(was.CRDs, func(old *apiextensionsv1.CustomResourceDefinition) bool { return old.Name == crd.Name })
		isDropped := func(old apiextensionsv1.CustomResourceDefinitionVersion) bool { return !hasVersion(crd, old.Name) }
		// A CRD that was left behind may have the new one's name, or clash with one of its other names.
		hadKind := func(b *catalogs.Bundle) bool {
			return walk.Compare(b, to) < 0 && slices.ContainsFunc(kindsOf(b, crd.Spec.Group), func(kind string) bool { return !slices.Contains(kindsOf(from, crd.Spec.Group), kind) })
		}
		if i >= 0 && slices.ContainsFunc(was.CRDs[i].Spec.Versions, isDropped) || i < 0 && slices.ContainsFunc(all, hadKind) {
			return false
		}
	}
	return !slices.ContainsFunc(is.Others, func(o *unstructured.Unstructured) bool {
		isSame := func(old *unstructured.Unstructured) bool {
			return old.GetKind() == o.GetKind() && old.GetName() == o.GetName()
		}
		// A CRD that is among the others is of v1beta1, and its versions are not compared.
		return o.GetKind() == "CustomResourceDefinition" || o.GetKind() != "ClusterRole" && o.GetKind() != "Role" && !slices.ContainsFunc(was.Others, isSame)
	})
}

func hasVersion(crd *apiextensionsv1.CustomResourceDefinition, name string) bool {
	return slices.ContainsFunc(crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool { return v.Name == name })
}

// kindsOf lists the kinds of an API group that a bundle provides.
func kindsOf(b *catalogs.Bundle, group string) (kinds []string) {
	for _, p := range b.Properties {
		var api struct{ Group, Kind string }
		if p.Type == "olm.gvk" && json.Unmarshal(p.Value, &api) == nil && api.Group == group {
			kinds = append(kinds, api.Kind)
		}
	}
	return kinds
}
