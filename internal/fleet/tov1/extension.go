package tov1

import (
	"cmp"
	"encoding/json"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// extension is the one that was played on OLM v1, with all spelled out that the Subscription left to OLM v0.
func (s *subject) extension(setup whatif.Setup) *ocv1.ClusterExtension {
	r := *s.request
	if r.Catalog = cmp.Or(r.Catalog, s.onV0.Catalog); len(r.Channels) == 0 && dryrun.ExtensionCanName(s.onV0.Channel) {
		r.Channels = []string{s.onV0.Channel}
	}
	if setup.Namespace == "" {
		setup.Namespace = s.Package
		s.Notes.Addf("No namespace is known for %s, so its extension has one of that name. --namespace names another.", s.Package)
	}
	if s.sub != nil && s.sub.Spec.Config != nil {
		config := *s.sub.Spec.Config
		config.Selector = nil // OLM v0 never read it, and v1 refuses it.

		inline, _ := json.Marshal(map[string]any{"deploymentConfig": config}) // It was read from JSON.
		r.Extension.Config = &ocv1.ClusterExtensionConfig{ConfigType: ocv1.ClusterExtensionConfigTypeInline, Inline: &apiextensionsv1.JSON{Raw: inline}}
		s.Notes.Addf("The spec.config of %s becomes a deploymentConfig, which needs OLM v1's feature gate for that, and was not played.", s.Package)
	}
	return setup.Extension(&r)
}

// Manifest is the operator's Extension, in YAML.
func (o *Operator) Manifest() (string, error) {
	u, err := object.Unstructured(o.Extension)
	if err != nil {
		return "", err
	}
	delete(u.Object, "status")
	text, err := yaml.Marshal(u.Object)
	return string(text), err
}
