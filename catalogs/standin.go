package catalogs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/lib/version"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	opm "github.com/operator-framework/operator-registry/alpha/property"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// OperatorImage is the placeholder that the Deployments of table bundles and synthesized bundles run.
const OperatorImage = "operators.olmspec.invalid/operator:v1"

// versionAnnotation makes each version's pods differ. OLM v1 records no upgrade between equal manifests.
const versionAnnotation = "olmspec.dev/version"

// tableManifests makes the content that a row describes.
func (b *Bundle) tableManifests() (*Manifests, error) {
	provided, err := valuesOf[gvkValue](b.Properties, opm.TypeGVK)
	if err != nil {
		return nil, err
	}
	required, err := valuesOf[gvkValue](b.Properties, opm.TypeGVKRequired)
	if err != nil {
		return nil, err
	}
	m := &Manifests{CSV: b.standInCSV(b.Package)}
	for _, api := range provided {
		m.own(api.description())
	}
	for _, api := range required {
		m.CSV.Spec.CustomResourceDefinitions.Required = append(m.CSV.Spec.CustomResourceDefinitions.Required, api.description())
	}
	return m, nil
}

// csvMetadata is the part of an olm.csv.metadata property that bears on an install.
type csvMetadata struct {
	InstallModes   []v1alpha1.InstallMode       `json:"installModes"`
	MinKubeVersion string                       `json:"minKubeVersion"`
	CRDs           struct{ Owned []apiSummary } `json:"crdDescriptions"`
	APIServices    struct{ Owned []apiSummary } `json:"apiServiceDefinitions"`
}

// synthesize makes content from properties, and from the value of olm.csv.metadata if there is one. The CSV requires
// no CRDs, because a provider's true CRD names may be unknown.
func (b *Bundle) synthesize(metadata *csvMetadata) (*Manifests, error) {
	provided, err := valuesOf[gvkValue](b.Properties, opm.TypeGVK)
	if err != nil {
		return nil, err
	}
	// The true bundle of a later version may name its Deployment after the package, and a selector cannot change.
	deployment := fmt.Sprintf("%.54s-stand-in", b.Package)
	m := &Manifests{CSV: b.standInCSV(deployment), Synthesized: true}
	if metadata == nil {
		metadata = new(csvMetadata)
	}
	if m.ModesGuessed = len(metadata.InstallModes) == 0; !m.ModesGuessed {
		m.CSV.Spec.InstallModes = metadata.InstallModes
	}
	m.CSV.Spec.MinKubeVersion = metadata.MinKubeVersion
	served := map[gvkValue]bool{}
	for _, service := range metadata.APIServices.Owned {
		served[service.gvk()] = true
		m.CSV.Spec.APIServiceDefinitions.Owned = append(m.CSV.Spec.APIServiceDefinitions.Owned, v1alpha1.APIServiceDescription{
			Name: service.Name, Group: service.Group, Version: service.Version, Kind: service.Kind, DeploymentName: deployment,
		})
	}
	for _, api := range provided {
		if served[api] || !isCustomGroup(api.Group) {
			continue
		}
		served[api] = true
		description := api.description()
		for _, owned := range metadata.CRDs.Owned {
			if owned.Kind == api.Kind && groupOfCRD(owned.Name) == api.Group {
				description.Name = owned.Name
			}
		}
		m.own(description)
	}
	return m, nil
}

func (api gvkValue) description() v1alpha1.CRDDescription {
	return v1alpha1.CRDDescription{Name: strings.ToLower(api.Kind) + "s." + api.Group, Version: api.Version, Kind: api.Kind}
}

func groupOfCRD(name string) string {
	_, group, _ := strings.Cut(name, ".")
	return group
}

// own adds an API to the CSV and to its CRD, as the stored version.
func (m *Manifests) own(api v1alpha1.CRDDescription) {
	m.CSV.Spec.CustomResourceDefinitions.Owned = append(m.CSV.Spec.CustomResourceDefinitions.Owned, api)
	i := slices.IndexFunc(m.CRDs, func(crd *apiextensionsv1.CustomResourceDefinition) bool { return crd.Name == api.Name })
	if i < 0 {
		i, m.CRDs = len(m.CRDs), append(m.CRDs, standInCRD(api))
	}
	spec := &m.CRDs[i].Spec
	for j := range spec.Versions {
		spec.Versions[j].Storage = false
	}
	anything := &apiextensionsv1.JSONSchemaProps{Type: "object", XPreserveUnknownFields: new(true)}
	spec.Versions = append(spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{
		Name: api.Version, Served: true, Storage: true,
		Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: anything},
	})
}

func standInCRD(api v1alpha1.CRDDescription) *apiextensionsv1.CustomResourceDefinition {
	plural, group, _ := strings.Cut(api.Name, ".")
	crd := &apiextensionsv1.CustomResourceDefinition{
		TypeMeta:   metav1.TypeMeta{APIVersion: apiextensionsv1.SchemeGroupVersion.String(), Kind: kindCRD},
		ObjectMeta: metav1.ObjectMeta{Name: api.Name},
		Spec: apiextensionsv1.CustomResourceDefinitionSpec{
			Group: group,
			Scope: apiextensionsv1.NamespaceScoped,
			Names: apiextensionsv1.CustomResourceDefinitionNames{
				Plural: plural, Singular: strings.ToLower(api.Kind), Kind: api.Kind, ListKind: api.Kind + "List",
			},
		},
	}
	// The API server refuses a CRD in one of Kubernetes' own groups without this.
	if strings.HasSuffix("."+group, ".k8s.io") || strings.HasSuffix("."+group, ".kubernetes.io") {
		crd.Annotations = map[string]string{apiextensionsv1.KubeAPIApprovedAnnotation: "unapproved, a stand-in"}
	}
	return crd
}

const kindCRD = "CustomResourceDefinition"

// standInCSV supports every install mode. Its service account is named after the package.
func (b *Bundle) standInCSV(deployment string) *v1alpha1.ClusterServiceVersion {
	parsed, _ := semver.ParseTolerant(b.Version) // A bad version is for Validate and the resolvers to report.
	return &v1alpha1.ClusterServiceVersion{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.ClusterServiceVersionAPIVersion, Kind: v1alpha1.ClusterServiceVersionKind},
		ObjectMeta: metav1.ObjectMeta{Name: b.Name},
		Spec: v1alpha1.ClusterServiceVersionSpec{
			DisplayName: b.Package,
			Version:     version.OperatorVersion{Version: parsed},
			InstallModes: []v1alpha1.InstallMode{
				{Type: v1alpha1.InstallModeTypeOwnNamespace, Supported: true},
				{Type: v1alpha1.InstallModeTypeSingleNamespace, Supported: true},
				{Type: v1alpha1.InstallModeTypeMultiNamespace, Supported: true},
				{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true},
			},
			InstallStrategy: v1alpha1.NamedInstallStrategy{
				StrategyName: v1alpha1.InstallStrategyNameDeployment,
				StrategySpec: v1alpha1.StrategyDetailsDeployment{
					DeploymentSpecs: []v1alpha1.StrategyDeploymentSpec{{Name: deployment, Spec: b.standInDeployment()}},
					Permissions: []v1alpha1.StrategyDeploymentPermissions{{
						ServiceAccountName: b.Package,
						Rules:              []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"get"}}},
					}},
				},
			},
		},
	}
}

// standInDeployment meets the restricted pod security standard.
func (b *Bundle) standInDeployment() appsv1.DeploymentSpec {
	labels := map[string]string{"app.kubernetes.io/name": b.Package}
	return appsv1.DeploymentSpec{
		Replicas: new(int32(1)),
		Selector: &metav1.LabelSelector{MatchLabels: labels},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: labels, Annotations: map[string]string{versionAnnotation: b.Version}},
			Spec: corev1.PodSpec{
				ServiceAccountName:            b.Package,
				TerminationGracePeriodSeconds: new(int64(1)),
				Containers: []corev1.Container{{
					Name:  "operator",
					Image: OperatorImage,
					SecurityContext: &corev1.SecurityContext{
						RunAsNonRoot:             new(true),
						AllowPrivilegeEscalation: new(false),
						Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
						SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
					},
				}},
			},
		},
	}
}

// StandInCRDs makes CRDs that serve the described APIs, and accept any content.
func StandInCRDs(apis []v1alpha1.CRDDescription) []*apiextensionsv1.CustomResourceDefinition {
	m := &Manifests{CSV: &v1alpha1.ClusterServiceVersion{}}
	for _, api := range apis {
		m.own(api)
	}
	return m.CRDs
}
