package dryrun

import (
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/whatif"
)

// story writes the steps that do what the engine did to reach the outcome.
func (o *Outcome) story(patches []csvPatch) (*scenariotext.Scenario, error) {
	s := &scenariotext.Scenario{}
	if o.setup.OwnNamespace {
		s.Given("the operator group targets its own namespace")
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
			s.And("I approve the install plan of %s", name)
		case action.Patch == nil:
			s.And("I delete subscription %s", name)
		case o.OLM == cluster.V0:
			s.And("I set the approval of subscription %s to %s", name, "Manual")
		default:
			s.And("I set the version of extension %s to %s", name, o.request(name).Version)
		}
	}
	return s, nil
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
				s.And("%s at %s in catalog %s has its CSV patched with:", patch.pkg, patch.version, source.Name)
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
		manifests[i] = strings.ReplaceAll(string(text), "namespace: "+o.played.Namespace, "namespace: ${NAMESPACE}")
	}
	tell("I apply:")
	s.DocString(strings.Join(manifests, "---\n"))
	return nil
}

// stepFor is the step that makes a request's object, or empty if only its manifest can.
func stepFor(obj object.Object, r *whatif.Request) string {
	if sub, ok := obj.(*v1alpha1.Subscription); ok {
		if r.Name != r.Package || sub.Spec.StartingCSV != "" && r.StartingCSV != "" {
			return ""
		}
		step := scenariotext.Step("I subscribe to %s on channel %s from catalog %s", r.Package, sub.Spec.Channel, sub.Spec.CatalogSource)
		if sub.Spec.StartingCSV != "" {
			step += scenariotext.Step(" starting at %s", r.Version)
		}
		if sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual {
			step += " with manual approval"
		}
		return step
	}
	step := scenariotext.Step("I install extension %s", r.Package)
	if r.Name != r.Package {
		step += scenariotext.Step(" as %s", r.Name)
	}
	for _, clause := range [][2]string{
		{" at version %s", obj.(*ocv1.ClusterExtension).Spec.Source.Catalog.Version}, {" on channel %s", strings.Join(r.Channels, ", ")},
		{" from catalog %s", r.Catalog}, {" with policy %s", r.Policy},
	} {
		if clause[1] != "" {
			step += scenariotext.Step(clause[0], clause[1])
		}
	}
	return step
}
