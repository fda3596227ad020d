package survey

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	opm "github.com/operator-framework/operator-registry/alpha/property"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/fbc"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

// replayFailure adds the steps that lead to a failure. It returns the catalog of each, with the manifests, by its path
// in a folder beside the feature.
func replayFailure(scenario *scenariotext.Scenario, failure *install.Failure, folder string) (map[string]string, error) {
	files, trail := map[string]string{}, failure.Step.Trail()
	setScene(scenario, failure, trail[0])
	for i, step := range trail {
		bundle, path := step.To[0], fmt.Sprintf("%s/step-%d.json", folder, i+1)
		switch {
		case i == 0:
			scenario.Given(phrase.CatalogFrom.With(install.Catalog, path, ""))
			scenario.When(phrase.Follow.With(bundle.Package, install.Channel, "", ""))
		case !step.Moves():
			scenario.When(phrase.ReplacedFrom.With(install.Catalog, path, ""))
		case step.Platform.IsOpenShift():
			scenario.When(phrase.UpgradeToOpenShift.With(step.Platform.Version()))
			continue
		default:
			scenario.When(phrase.UpgradeToKubernetes.With(step.Platform.Version()))
			continue
		}
		var text strings.Builder
		packages := step.Offer().Packages()
		if step == failure.Step && failure.Unreleased {
			packages = []*catalogs.Package{joined(trail)}
		}
		if err := fbc.Write(&text, packages, withManifests); err != nil {
			return nil, err
		}
		if files[path] = text.String(); step != failure.Step {
			scenario.Then(phrase.InstalledAt.With(bundle.Package, bundle.Version, ""))
		}
	}
	assertFailure(scenario, failure)
	return files, nil
}

// joined has all the bundles of a trail on OLM v1, each replacing the one before.
func joined(trail []*install.Step) *catalogs.Package {
	channel := &catalogs.Channel{Name: install.Channel}
	p := &catalogs.Package{Name: trail[0].To[0].Package, DefaultChannel: channel.Name, Channels: []*catalogs.Channel{channel}}
	for _, step := range trail {
		if !step.Moves() {
			p.Bundles, channel.Entries = append(p.Bundles, step.To[0]), append(channel.Entries, step.Offer().Packages()[0].Channels[0].Entries...)
		}
	}
	return p
}

func setScene(scenario *scenariotext.Scenario, failure *install.Failure, first *install.Step) {
	scenario.Platform(first.Platform, nil)
	for _, kind := range failure.AddOns {
		scenario.Given(phrase.Serves.With(kind))
	}
	switch targets := install.Targets(failure.Mode); {
	case failure.Mode == v1alpha1.InstallModeTypeOwnNamespace:
		scenario.Given(phrase.TargetOwnNamespace)
	case len(targets) > 0:
		for _, name := range append(targets, install.Namespace) {
			scenario.Given(phrase.WorkIn.With(name))
		}
		scenario.Given(phrase.TargetNamespaces.With(strings.Join(targets, ", ")))
	}
}

func assertFailure(scenario *scenariotext.Scenario, failure *install.Failure) {
	step := failure.Step
	switch obj := failure.Object.(type) {
	case *v1alpha1.InstallPlan:
		scenario.Then(phrase.PlanPhase.With(step.To[0].Package, string(obj.Status.Phase)))
	case *v1alpha1.ClusterServiceVersion:
		bundle := cluster.BundleOf(obj)
		scenario.Then(phrase.CSVPhase.With(bundle.Package, bundle.Version, string(obj.Status.Phase), string(obj.Status.Reason)))
	case *ocv1.ClusterExtension:
		c, _ := cluster.ConditionsOf(obj).Find(ocv1.TypeProgressing)
		scenario.Then(phrase.Condition.With("extension", step.To[0].Package, c.Type, c.Status, c.Reason))
	default:
		if len(step.From) == 0 {
			scenario.Then(phrase.NotInstalled.With(step.To[0].Package))
		} else {
			scenario.Then(phrase.InstalledAt.With(step.From[0].Package, step.From[0].Version, ""))
		}
	}
}

// withManifests is an fbc.Locate. A bundle that has no true manifests keeps at least its stand-ins' install modes.
func withManifests(bundle *catalogs.Bundle) (string, []catalogs.Property, error) {
	m, err := bundle.Manifests()
	if err != nil {
		return "", nil, err
	}
	if m.Synthesized {
		value, err := json.Marshal(opm.CSVMetadata{InstallModes: m.CSV.Spec.InstallModes, MinKubeVersion: m.CSV.Spec.MinKubeVersion})
		return bundle.Image, []catalogs.Property{{Type: opm.TypeCSVMetadata, Value: value}}, err
	}
	objects := []runtime.Object{m.CSV}
	for _, crd := range m.CRDs {
		objects = append(objects, crd)
	}
	for _, other := range m.Others {
		objects = append(objects, other)
	}
	var properties []catalogs.Property
	for _, obj := range objects {
		text, err := json.Marshal(obj)
		if err != nil {
			return "", nil, err
		}
		properties = append(properties, catalogs.Property(opm.MustBuildBundleObject(text)))
	}
	return bundle.Image, properties, nil
}
