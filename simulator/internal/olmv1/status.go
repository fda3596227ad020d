package olmv1

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/cluster/maxversion"
	"github.com/olmspec/olmspec/internal/object"
)

// Upstream: internal/operator-controller/controllers/common_controller.go, setInstalledStatusFromRevisionStates.
func (p *pass) writeStatus() {
	ext := object.ShallowCopy(p.ext)
	ext.Finalizers = withFinalizers(ext.Finalizers,
		"olm.operatorframework.io/cleanup-unpack-cache", "olm.operatorframework.io/cleanup-contentmanager-cache")
	status := conditionsOf(ext, ext.Status.Conditions)
	installed := p.memory.installed
	if p.failure == nil {
		installed = p.resolved
	}
	switch {
	case errors.Is(p.failure, errInvalidReleaseName):
		status.set(ocv1.TypeInstalled, metav1.ConditionUnknown, ocv1.ReasonFailed, "release name is invalid: "+ext.Name)
	case installed == nil:
		p.setDeprecations(&status, nil)
		status.set(ocv1.TypeInstalled, metav1.ConditionFalse, ocv1.ReasonFailed, "No bundle installed")
	default:
		bundle := installed.Bundle
		p.setDeprecations(&status, bundle)
		status.set(ocv1.TypeInstalled, metav1.ConditionTrue, ocv1.ReasonSucceeded, "Installed bundle "+bundle.Image+" successfully")
		ext.Status.Install = &ocv1.ClusterExtensionInstallStatus{Bundle: ocv1.BundleMetadata{Name: bundle.Name, Version: bundle.Version}}
		if ext.Annotations[cluster.CatalogAnnotation] != installed.Catalog {
			ext.Annotations = labels.Merge(ext.Annotations, labels.Set{cluster.CatalogAnnotation: installed.Catalog})
		}
	}
	if p.memory.installed != nil {
		noteLimit(ext, p.memory.installed.Bundle)
	}
	p.setProgressing(&status)
	ext.Status.Conditions = status.list
	p.world.Store.Put(ext)
}

// noteLimit shows the olm.maxOpenShiftVersion of the bundle that the release was made from.
func noteLimit(ext *ocv1.ClusterExtension, released *catalogs.Bundle) {
	limit := maxversion.AnnotationFor(released)
	if ext.Annotations[maxversion.Annotation] != limit {
		if ext.Annotations = labels.Merge(ext.Annotations, labels.Set{maxversion.Annotation: limit}); limit == "" {
			delete(ext.Annotations, maxversion.Annotation)
		}
	}
}

// Upstream: internal/operator-controller/controllers/common_controller.go, setStatusProgressing.
func (p *pass) setProgressing(status *conditions) {
	if p.failure == nil {
		status.set(ocv1.TypeProgressing, metav1.ConditionTrue, ocv1.ReasonSucceeded, "Desired state reached")
		return
	}
	message := p.failure.Error()
	if p.resolved != nil {
		message = fmt.Sprintf("error for resolved bundle %q with version %q: %s", p.resolved.Bundle.Name, p.resolved.Bundle.Version, message)
	}
	if terminal, ok := errors.AsType[terminalError](p.failure); ok {
		status.set(ocv1.TypeProgressing, metav1.ConditionFalse, terminal.reason, message)
	} else {
		status.set(ocv1.TypeProgressing, metav1.ConditionTrue, ocv1.ReasonRetrying, message)
	}
}

// setDeprecations reports on the installed bundle, which may be nil, and not on one that is being attempted.
//
// Upstream: internal/operator-controller/controllers/clusterextension_controller.go, SetDeprecationStatus.
func (p *pass) setDeprecations(status *conditions, installed *catalogs.Bundle) {
	set := func(conditionType string, messages []string, otherwise string) {
		switch {
		case conditionType == ocv1.TypeBundleDeprecated && installed == nil:
			status.set(conditionType, metav1.ConditionUnknown, ocv1.ReasonAbsent, "no bundle installed yet")
		case !p.deprecationsKnown:
			status.set(conditionType, metav1.ConditionUnknown, ocv1.ReasonDeprecationStatusUnknown, "deprecation status unknown: catalog data unavailable")
		case len(messages) == 0:
			status.set(conditionType, metav1.ConditionFalse, ocv1.ReasonNotDeprecated, otherwise)
		default:
			status.set(conditionType, metav1.ConditionTrue, ocv1.ReasonDeprecated, strings.Join(messages, "\n"))
		}
	}
	var ofPackage, ofChannels, ofBundle []string
	for _, d := range p.deprecations {
		switch {
		case d.Schema == catalogs.SchemaPackage:
			ofPackage = append(ofPackage, d.Message)
		case d.Schema == catalogs.SchemaChannel:
			ofChannels = append(ofChannels, d.Message)
		case installed != nil && d.Name == installed.Name:
			ofBundle = append(ofBundle, d.Message)
		}
	}
	set(ocv1.TypeDeprecated, slices.Concat(ofPackage, ofChannels, ofBundle), "not deprecated")
	set(ocv1.TypePackageDeprecated, ofPackage, "package not deprecated")
	set(ocv1.TypeChannelDeprecated, ofChannels, "channel not deprecated")
	set(ocv1.TypeBundleDeprecated, ofBundle, "bundle not deprecated")
}
