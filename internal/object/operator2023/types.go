// Package operator2023 declares the Operator and BundleDeployment kinds as they were in 2023. No module that
// works with today's Kubernetes libraries has them.
package operator2023

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Operator asks for a package to be installed.
type Operator struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   OperatorSpec   `json:"spec,omitzero"`
	Status OperatorStatus `json:"status,omitzero"`
}

// OperatorSpec narrows the package's bundles.
type OperatorSpec struct {
	PackageName string `json:"packageName,omitempty"`
	Version     string `json:"version,omitempty"`
	Channel     string `json:"channel,omitempty"`
}

// OperatorStatus reports on resolution and installation.
type OperatorStatus struct {
	ResolvedBundleResource  string             `json:"resolvedBundleResource,omitempty"`
	InstalledBundleResource string             `json:"installedBundleResource,omitempty"`
	Conditions              []metav1.Condition `json:"conditions,omitempty"`
}

// DeepCopyObject implements runtime.Object.
func (o *Operator) DeepCopyObject() runtime.Object {
	clone := *o
	clone.ObjectMeta = *o.DeepCopy()
	clone.Status.Conditions = slices.Clone(o.Status.Conditions)
	return &clone
}

// BundleDeployment asks rukpak to install one bundle image.
type BundleDeployment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Spec   BundleDeploymentSpec   `json:"spec"`
	Status BundleDeploymentStatus `json:"status,omitzero"`
}

// BundleDeploymentSpec names the provisioner that installs, and the bundle.
type BundleDeploymentSpec struct {
	ProvisionerClassName string         `json:"provisionerClassName"`
	Template             BundleTemplate `json:"template"`
	// Config is for the Helm provisioner. It is never edited in place, so copies share it.
	Config *runtime.RawExtension `json:"config,omitempty"`
}

// BundleTemplate describes the Bundle to unpack.
type BundleTemplate struct {
	Metadata TemplateMetadata `json:"metadata,omitzero"`
	Spec     BundleSpec       `json:"spec"`
}

// TemplateMetadata is given to the Bundle. It is never edited in place, so copies share it.
type TemplateMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// BundleSpec names the provisioner that unpacks, and the source.
type BundleSpec struct {
	ProvisionerClassName string       `json:"provisionerClassName"`
	Source               BundleSource `json:"source"`
}

// BundleSource is where a bundle comes from.
type BundleSource struct {
	Type  string      `json:"type"`
	Image ImageSource `json:"image,omitzero"`
	// The other sources are declared so that they can be told from unknown fields. Copies share them.
	Git        *runtime.RawExtension  `json:"git,omitempty"`
	HTTP       *runtime.RawExtension  `json:"http,omitempty"`
	Upload     *runtime.RawExtension  `json:"upload,omitempty"`
	ConfigMaps []runtime.RawExtension `json:"configMaps,omitempty"`
}

// ImageSource is a bundle image.
type ImageSource struct {
	Ref        string `json:"ref"`
	PullSecret string `json:"pullSecret,omitempty"`
}

// BundleDeploymentStatus reports on unpacking and installation.
type BundleDeploymentStatus struct {
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
	ActiveBundle       string             `json:"activeBundle,omitempty"`
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
}

// DeepCopyObject implements runtime.Object.
func (d *BundleDeployment) DeepCopyObject() runtime.Object {
	clone := *d
	clone.ObjectMeta = *d.DeepCopy()
	clone.Status.Conditions = slices.Clone(d.Status.Conditions)
	return &clone
}
