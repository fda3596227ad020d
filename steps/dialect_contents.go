package steps

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
)

// maxCRDFields keeps a LargeCRD near the size that etcd accepts.
const maxCRDFields = 50_000

// bundleContents is the last column of the dialect's catalog table.
type bundleContents struct {
	crd, deployment, configMap, badImage bool
	extraFields                          int
	installModes                         []v1alpha1.InstallModeType
	registry                             string
}

// parseContents ignores unknown words, as upstream does. Property(...) is among them: it goes into the bundle
// image alone, and so never affects resolution.
func parseContents(cell string) (bundleContents, error) {
	contents := bundleContents{registry: "registry.olmspec.invalid"}
	if strings.EqualFold(cell, "BadImage") {
		contents.crd, contents.deployment, contents.badImage = true, true, true
		return contents, nil
	}
	for token := range strings.SplitSeq(cell, ",") {
		word, detail, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(token), ")"), "(")
		switch word {
		case "CRD":
			contents.crd = true
		case "Deployment":
			contents.deployment = true
		case "ConfigMap":
			contents.configMap = true
		case "InstallMode":
			contents.installModes = append(contents.installModes, v1alpha1.InstallModeType(detail))
		case "ClusterRegistry":
			contents.registry = detail
		case "LargeCRD":
			count, err := strconv.Atoi(detail)
			if err != nil || count < 1 || count > maxCRDFields {
				return contents, fmt.Errorf("LargeCRD takes a number of fields from 1 to the limit of %d, not %q", maxCRDFields, detail)
			}
			contents.crd, contents.extraFields = true, count
		}
	}
	if contents.installModes == nil {
		contents.installModes = []v1alpha1.InstallModeType{v1alpha1.InstallModeTypeAllNamespaces, v1alpha1.InstallModeTypeSingleNamespace}
	}
	return contents, nil
}

// manifests have the names that upstream's scenarios refer to. Their content is that of a table's bundle, whose
// operator runs on every back end.
func (b bundleContents) manifests(pkg, version string) ([]object.Object, error) {
	const group = "e2e-" + scenarioID + ".e2e.operatorframework.io"
	row := catalogs.Row{Package: pkg, Version: version}
	if b.crd {
		row.Provides = group + "/v1/E2ETest"
	}
	catalog, err := catalogs.FromRows([]catalogs.Row{row})
	if err != nil {
		return nil, err
	}
	standIn, err := catalog.Package(pkg).Bundles[0].Manifests()
	if err != nil {
		return nil, err
	}
	csv := standIn.CSV.DeepCopy()
	manifests := []object.Object{csv}
	csv.Spec.InstallModes = nil
	for _, mode := range b.installModes {
		csv.Spec.InstallModes = append(csv.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: true})
	}
	if b.crd {
		crd := b.definition(standIn.CRDs[0].DeepCopy())
		csv.Spec.CustomResourceDefinitions.Owned[0].Name = crd.Name
		manifests = append(manifests, crd)
	}
	if strategy := &csv.Spec.InstallStrategy.StrategySpec; b.deployment {
		manifests = append(manifests, b.nameOperator(strategy)...)
	} else {
		*strategy = v1alpha1.StrategyDetailsDeployment{}
	}
	if b.configMap {
		const name = "test-configmap-" + scenarioID
		manifests = append(manifests, configMap(name, map[string]string{"name": name, "version": version}))
	}
	return manifests, nil
}

func (b bundleContents) definition(crd *apiextensionsv1.CustomResourceDefinition) *apiextensionsv1.CustomResourceDefinition {
	type properties = map[string]apiextensionsv1.JSONSchemaProps
	crd.Spec.Names.Plural = "e2e-" + scenarioID + "tests"
	crd.Name = crd.Spec.Names.Plural + "." + crd.Spec.Group
	fields := properties{"testField": {Type: "string"}}
	for i := range b.extraFields {
		fields[fmt.Sprintf("field%04d", i)] = apiextensionsv1.JSONSchemaProps{Type: "string"}
	}
	crd.Spec.Versions[0].Schema.OpenAPIV3Schema = &apiextensionsv1.JSONSchemaProps{
		Type: "object", Properties: properties{"spec": {Type: "object", Properties: fields}},
	}
	return crd
}

// nameOperator renames the Deployment and its account, and returns the manifests that go with them.
func (b bundleContents) nameOperator(strategy *v1alpha1.StrategyDetailsDeployment) []object.Object {
	const name, account = "test-operator-" + scenarioID, "bundle-manager-" + scenarioID
	operator := &strategy.DeploymentSpecs[0]
	operator.Name = name
	operator.Spec.Template.Spec.ServiceAccountName = account
	strategy.Permissions[0].ServiceAccountName = account
	if b.badImage {
		metav1.SetMetaDataAnnotation(&operator.Spec.Template.ObjectMeta, catalogs.NeverReadyAnnotation, "true")
	}
	return []object.Object{
		configMap("httpd-script-"+scenarioID, nil),
		&networkingv1.NetworkPolicy{
			TypeMeta:   metav1.TypeMeta{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
			ObjectMeta: metav1.ObjectMeta{Name: name + "-network-policy"},
			Spec:       networkingv1.NetworkPolicySpec{PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}},
		},
	}
}

func configMap(name string, data map[string]string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: object.ConfigMap.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Data:       data,
	}
}
