package explain

import (
	"cmp"
	"slices"
	"sync"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// extensionFor finds a package's extension. If there are several, one with nothing installed is the one in trouble.
func (s State) extensionFor(pkg string) *ocv1.ClusterExtension {
	var found *ocv1.ClusterExtension
	for _, ext := range objectsOf[*ocv1.ClusterExtension](s, "") {
		if pkg != "" && cluster.RequestedPackage(ext) == pkg && (found == nil || ext.Status.Install == nil) {
			found = ext
		}
	}
	return found
}

func (s State) explainExtension(q Question) Explanation {
	q.Namespace = ""
	ext := s.extensionFor(q.Package)
	if ext == nil {
		return Explanation{Question: q, Stuck: true, Goal: q.Version, Causes: []Cause{{Kind: NotRequested, Bundle: Bundle{Package: q.Package}}}}
	}
	e := V1(s.problemOf(ext), q)
	for i, c := range e.Causes {
		if c.Object.Name == "" {
			e.Causes[i].Object = object.RefTo(ext)
		}
	}
	e.Message = ""
	progress, reported := cluster.ConditionsOf(ext).Find(ocv1.TypeProgressing)
	if !reported || progress.Reason == ocv1.ReasonSucceeded {
		return e
	}
	e.Message = progress.Message
	if chosen := e.Causes[0]; chosen.Kind == Next || chosen.Kind == Highest {
		failure := Cause{Kind: InstallFailed, Bundle: chosen.Bundle, Object: object.RefTo(ext), Detail: "unable to install it (" + progress.Reason + ")"}
		if conflict, ok := s.takenCRD(ext, chosen.Bundle); ok {
			failure = conflict
		}
		e.Stuck, e.Causes = true, []Cause{failure}
	}
	return e
}

func (s State) problemOf(ext *ocv1.ClusterExtension) olmv1.Problem {
	p := problem.V1(*ext.Spec.Source.Catalog, nil, s.Sources)
	if p.Variants = s.Variants; ext.Status.Install != nil {
		p.Installed = &ext.Status.Install.Bundle
	}
	return p
}

// ownerLabel names the extension that an object belongs to.
const ownerLabel = "olm.operatorframework.io/owner-name"

// takenCRD finds another extension that has a CRD which the chosen bundle has too.
func (s State) takenCRD(ext *ocv1.ClusterExtension, chosen Bundle) (Cause, bool) {
	wanted := sync.OnceValue(func() []string { return s.crdsOf(chosen) })
	for _, other := range objectsOf[*ocv1.ClusterExtension](s, "") {
		installed, ok := cluster.InstalledBy(other)
		if !ok || other == ext {
			continue
		}
		rival := located(installed)
		rival.Installed = true
		owned := s.crdsOf(rival)
		for _, crd := range objectsOf[*apiextensionsv1.CustomResourceDefinition](s, "") {
			if crd.Labels[ownerLabel] == other.Name {
				owned = append(owned, crd.Name)
			}
		}
		if name, taken := find(wanted(), func(name string) bool { return slices.Contains(owned, name) }); taken {
			return Cause{Kind: APIConflict, Bundle: chosen, By: rival, Object: object.RefTo(other), Detail: "the CRD " + name}, true
		}
	}
	return Cause{}, false
}

// crdsOf names the CRDs of a bundle, as far as a catalog has it.
func (s State) crdsOf(b Bundle) []string {
	var names []string
	for _, source := range s.Sources {
		if source.Content == nil {
			continue
		}
		if bundle, err := source.Content.Find(b.Package, b.Version); err == nil {
			manifests, _ := bundle.Manifests() // Unreadable ones claim nothing.
			for _, crd := range cmp.Or(manifests, &catalogs.Manifests{}).CRDs {
				names = append(names, crd.Name)
			}
		}
	}
	return names
}
