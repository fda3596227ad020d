package explain

import (
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

// extensionFor prefers, of several for one package, one that has nothing installed.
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
		e.Stuck, e.Causes = true, []Cause{failure}
	}
	return e
}

func (s State) problemOf(ext *ocv1.ClusterExtension) olmv1.Problem {
	problem := olmv1.Problem{Request: *ext.Spec.Source.Catalog, Variants: s.Variants}
	if ext.Status.Install != nil {
		problem.Installed = &ext.Status.Install.Bundle
	}
	for _, source := range s.Sources {
		catalog := olmv1.Catalog{
			Name: source.Name, Priority: int32(source.Priority), Unavailable: source.Unavailable,
			Labels: labels.Merge(source.Labels, labels.Set{ocv1.MetadataNameLabel: source.Name}),
		}
		if source.Reach != cluster.Unreachable {
			catalog.Content = source.Content
		}
		problem.Catalogs = append(problem.Catalogs, catalog)
	}
	return problem
}
