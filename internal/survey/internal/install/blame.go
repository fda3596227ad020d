package install

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// Manifest is the place in a bundle that a failure comes from, as far as that can be told.
type Manifest struct {
	Bundle     *catalogs.Bundle
	Kind, Name string
	// Field is a path with dots, such as spec.versions.0.name.
	Field string
}

const (
	modesField       = "spec.installModes"
	webhooksField    = "spec.webhookdefinitions"
	servicesField    = "spec.apiservicedefinitions"
	definitionsField = "spec.customresourcedefinitions"
	deploymentsField = "spec.install.spec.deployments"
)

func inCSV(bundle *catalogs.Bundle, field string) Manifest {
	return Manifest{Bundle: bundle, Kind: v1alpha1.ClusterServiceVersionKind, Name: bundle.Name, Field: field}
}

// blamePlan takes the first step that is not done. One for no manifest of the bundle is for the CSV's permissions.
func blamePlan(plan *v1alpha1.InstallPlan, step *Step, message string) Manifest {
	at := slices.IndexFunc(plan.Status.Plan, func(s *v1alpha1.Step) bool {
		return s.Status != v1alpha1.StepStatusCreated && s.Status != v1alpha1.StepStatusPresent && s.Status != v1alpha1.StepStatusWaitingForAPI
	})
	if at < 0 {
		return inCSV(step.To[0], "")
	}
	failed := plan.Status.Plan[at]
	bundle := cmp.Or(named(step.To, failed.Resolving), step.To[0])
	m := Manifest{Bundle: bundle, Kind: strings.TrimPrefix(failed.Resource.Kind, "Bundle"), Name: failed.Resource.Name}
	if m.Kind != v1alpha1.ClusterServiceVersionKind && !slices.Contains(besideCSV(bundle), m) {
		if strings.HasPrefix(m.Kind, "Cluster") {
			return inCSV(bundle, "spec.install.spec.clusterPermissions")
		}
		return inCSV(bundle, "spec.install.spec.permissions")
	}
	m.Field = fieldIn(message)
	return m
}

func blameCSV(csv *v1alpha1.ClusterServiceVersion, bundle *catalogs.Bundle) Manifest {
	if unmet := unmetRequirements(csv); len(unmet) > 0 {
		return inCSV(bundle, cmp.Or(map[string]string{
			v1alpha1.ClusterServiceVersionKind: "spec.minKubeVersion", object.CustomResourceDefinition.Kind: definitionsField,
			"APIService": servicesField, object.ServiceAccount.Kind: "spec.install.spec",
		}[unmet[0].Kind], "spec.nativeAPIs"))
	}
	switch csv.Status.Reason {
	case v1alpha1.CSVReasonUnsupportedOperatorGroup, v1alpha1.CSVReasonInvalidInstallModes:
		return inCSV(bundle, modesField)
	case v1alpha1.CSVReasonInvalidWebhookDescription:
		return inCSV(bundle, webhooksField)
	case v1alpha1.CSVReasonOwnerConflict:
		return inCSV(bundle, definitionsField)
	}
	return blameMessage(bundle, csv.Status.Message)
}

// refused finds the first object that an error of Helm's, OLM v1's or the API server's is about.
var refused = regexp.MustCompile(`cannot patch "(?P<name>[^"]+)" with kind (?P<kind>\w+)` +
	`|(?P<kind>[A-Z]\w+)(?:\.[a-z0-9.]+)? "(?P<name>[^"]+)" is (?:invalid|forbidden)` +
	`|(?P<kind>CRD) "(?P<name>[^"]+)"` +
	`|(?P<kind>[A-Z]\w+) '(?P<name>[^']+)' already exists` +
	`|objects in "(?P<kind>[A-Z]\w+) (?P<name>[^"]+)"` +
	`|resource "(?P<name>[^"]+)" with kind "(?P<kind>\w+)"` +
	`|not found for name: "(?P<name>[^"]+)" .*?no matches for kind "(?P<kind>\w+)"`)

// blameMessage goes by the object that a message names, or else by the part of the CSV that it speaks of.
func blameMessage(bundle *catalogs.Bundle, message string) Manifest {
	m := Manifest{Bundle: bundle}
	if strings.Contains(message, `"manifests/`) { // It is about a file or folder that is no manifest.
		return m
	}
	for i, text := range refused.FindStringSubmatch(message) {
		if part := refused.SubexpNames()[i]; part == "kind" && text != "" {
			m.Kind = strings.Replace(text, "CRD", object.CustomResourceDefinition.Kind, 1)
		} else if part == "name" && text != "" {
			m.Name = text
		}
	}
	if slices.Contains(besideCSV(bundle), m) {
		m.Field = fieldIn(message)
		return m
	}
	content, _ := bundle.Manifests() // The step has read them.
	for i, deployment := range content.CSV.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		if m.Kind == object.Deployment.Kind && m.Name == deployment.Name {
			return inCSV(bundle, strings.TrimSuffix(deploymentsField+"."+strconv.Itoa(i)+"."+strings.TrimPrefix(fieldIn(message), "metadata."), "."))
		}
	}
	for _, topic := range [][2]string{
		{"install mode", modesField}, {"webhook", webhooksField}, {"apiservice", servicesField}, {"owned custom resource", definitionsField},
		{"deployment", deploymentsField}, {"role", "spec.install.spec"},
	} {
		if strings.Contains(strings.ToLower(message), topic[0]) {
			return inCSV(bundle, topic[1])
		}
	}
	return inCSV(bundle, "")
}

func besideCSV(bundle *catalogs.Bundle) []Manifest {
	content, _ := bundle.Manifests() // The step has read them.
	var all []Manifest
	for _, crd := range content.CRDs {
		all = append(all, Manifest{Bundle: bundle, Kind: object.CustomResourceDefinition.Kind, Name: crd.Name})
	}
	for _, other := range content.Others {
		all = append(all, Manifest{Bundle: bundle, Kind: other.GetKind(), Name: other.GetName()})
	}
	return all
}

var (
	invalidField = regexp.MustCompile(`is invalid: \[?([a-z][\w.\[\]/-]*): `)
	subscripts   = strings.NewReplacer("[", ".", "]", "")
)

// fieldIn reads the path of the first field that a refusal is about.
func fieldIn(message string) string {
	match := invalidField.FindStringSubmatch(message)
	switch {
	case strings.Contains(message, "stored version") || strings.Contains(message, "storedVersions"):
		return "spec.versions"
	case match != nil:
		// The API server moves a schema that all versions share out of them.
		return subscripts.Replace(strings.Replace(match[1], "spec.validation.", "spec.versions[0].schema.", 1))
	case strings.Contains(message, ": scope: "):
		return "spec.scope"
	case strings.Contains(message, "for CRD"):
		return "spec.versions"
	case strings.Contains(message, "not found on the cluster") || strings.Contains(message, "no matches for kind"):
		return "apiVersion"
	}
	return ""
}
