package dryrun

import (
	"bytes"
	"reflect"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/whatif"
)

// story writes the steps that do what the engine did to reach the outcome.
func (o *Outcome) story(patches []csvPatch) (*scenariotext.Scenario, error) {
	s := &scenariotext.Scenario{}
	s.Platform(o.setup.Platform, nil)
	if err := o.tellGroups(s); err != nil {
		return nil, err
	}
	for i, action := range o.played.Actions {
		switch name := action.Target.Name; {
		case action.Publish != nil:
			tellCatalogs(s, action.Publish, i > 0, patches)
		case action.Apply != nil:
			if err := o.tellRequests(s, action.Apply); err != nil {
				return nil, err
			}
		case action.Approve:
			s.And(phrase.ApprovePlan.With(name))
		case action.Patch == nil:
			s.And(phrase.DeleteSubscription.With(name))
		case bytes.Contains(action.Patch, []byte(`"startingCSV":`)):
			s.And(phrase.Patch.With(action.Target.Kind.Kind, name))
			s.DocString(string(action.Patch))
		case o.OLM == cluster.V0:
			s.And(phrase.SetApproval.With(name, "Manual"))
		default:
			s.And(phrase.SetVersion.With(name, o.request(name).Version))
		}
	}
	return s, nil
}

func (o *Outcome) tellGroups(s *scenariotext.Scenario) error {
	groups := o.setup.Groups
	if len(groups) == 0 || len(groups) == 1 && reflect.DeepEqual(groups[0], whatif.Group()) {
		return nil
	}
	if len(groups) == 1 && reflect.DeepEqual(groups[0], whatif.Group(whatif.DefaultNamespace)) {
		s.Given(phrase.TargetOwnNamespace)
		return nil
	}
	return tellManifests(s, s.Given, groups)
}

func (o *Outcome) request(name string) *whatif.Request {
	return o.setup.Requests[slices.IndexFunc(o.setup.Requests, func(r *whatif.Request) bool { return r.Name == name })]
}

func tellCatalogs(s *scenariotext.Scenario, sources []cluster.Source, swap bool, patches []csvPatch) {
	if !swap {
		s.Catalogs(sources...)
	}
	for _, source := range sources {
		if swap {
			s.ReplaceCatalog(source.Name, source.Content)
		}
		for _, patch := range patches {
			if _, err := source.Content.Find(patch.pkg, patch.version); err == nil && patch.catalog == source.Name {
				s.And(phrase.CSVPatched.With(patch.pkg, patch.version, source.Name))
				s.DocString(patch.text)
			}
		}
	}
}

func (o *Outcome) tellRequests(s *scenariotext.Scenario, objects []object.Object) error {
	first, tell := o.request(objects[0].GetName()), s.When
	if first.Installed != nil {
		tell = s.Given
	}
	if step := stepFor(objects[0], first); step != "" && len(objects) == 1 {
		tell(step)
		return nil
	}
	return tellManifests(s, tell, objects)
}

func tellManifests[T object.Object](s *scenariotext.Scenario, tell func(string), objects []T) error {
	manifests := make([]string, len(objects))
	for i, obj := range objects {
		u, err := object.Unstructured(obj)
		if err != nil {
			return err
		}
		delete(u.Object, "status")
		u.SetNamespace("")
		text, err := yaml.Marshal(u.Object)
		if err != nil {
			return err
		}
		manifests[i] = strings.ReplaceAll(string(text), whatif.DefaultNamespace, "${NAMESPACE}")
	}
	tell(phrase.Apply)
	s.DocString(strings.Join(manifests, "---\n"))
	return nil
}

// stepFor is the step that makes a request's object, or empty if only its manifest can.
func stepFor(obj object.Object, r *whatif.Request) string {
	if sub, ok := obj.(*v1alpha1.Subscription); ok {
		if r.Name != r.Package || r.CatalogNamespace != "" || sub.Spec.StartingCSV != "" && r.StartingCSV != "" {
			return ""
		}
		var start string
		if sub.Spec.StartingCSV != "" {
			start = r.Version
		}
		return phrase.Subscribe.With(r.Package, sub.Spec.Channel, sub.Spec.CatalogSource, start, sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual)
	}
	if r.Extension.Config != nil || r.Extension.Install != nil {
		return ""
	}
	var name string
	if r.Name != r.Package {
		name = r.Name
	}
	version := obj.(*ocv1.ClusterExtension).Spec.Source.Catalog.Version
	return phrase.InstallExtension.With(r.Package, name, version, strings.Join(r.Channels, ", "), r.Catalog, r.Policy)
}
