package release

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/cluster/internal/pods"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
)

// Edits are what a cluster needs changed in a release. An empty image leaves the manifest's.
type Edits struct {
	OLMImage, OPMImage                     string
	CatalogdImage, OperatorControllerImage string
	// RegistryCertificate is what OLM v1 must trust in order to pull catalogs and bundles.
	RegistryCertificate []byte
}

// Adapt returns the objects to apply. It leaves out the public catalogs, which would take part in every
// resolution, puts a CRD in the place of the package server, and does cert-manager's work.
func Adapt(objects []*unstructured.Unstructured, edits Edits) ([]*unstructured.Unstructured, error) {
	var adapted []*unstructured.Unstructured
	for _, obj := range objects {
		switch obj.GetKind() {
		case object.CatalogSource.Kind, object.ClusterCatalog.Kind:
		case object.ClusterServiceVersion.Kind:
			adapted = append(adapted, platform.PackageServerCRD())
		case object.Deployment.Kind:
			deployment, err := edits.deployment(obj)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", object.RefTo(obj), err)
			}
			adapted = append(adapted, deployment)
		default:
			adapted = append(adapted, obj.DeepCopy())
		}
	}
	return issueCertificates(adapted, edits.RegistryCertificate)
}

// Version returns the release of OLM that manifests install, or nothing if they do not tell.
func Version(objects []*unstructured.Unstructured) (version string) {
	for _, obj := range objects {
		typed, _ := object.Typed(obj) // the API server reports what is malformed
		switch typed := typed.(type) {
		case *appsv1.Deployment:
			for _, container := range typed.Spec.Template.Spec.Containers {
				if pods.ProgramOf(container) != "" {
					version = cmp.Or(pods.VersionOf(container.Image), version)
				}
			}
		case *v1alpha1.ClusterServiceVersion: // OLM v0 names its image by digest, but has the package server's CSV
			version = cmp.Or(version, pods.Release(typed.Spec.Version.String()))
		}
	}
	return version
}

func (e Edits) deployment(obj *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	deployment := &appsv1.Deployment{}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, deployment); err != nil {
		return nil, err
	}
	containers := deployment.Spec.Template.Spec.Containers
	for i := range containers {
		if program := pods.ProgramOf(containers[i]); program != "" {
			e.container(program, &containers[i])
			deployment.Spec.Replicas, deployment.Spec.MinReadySeconds = new(int32(1)), 0
		}
	}
	return object.Unstructured(deployment)
}

func (e Edits) container(program pods.Program, container *corev1.Container) {
	image := map[pods.Program]string{
		pods.OLM: e.OLMImage, pods.Catalog: e.OLMImage, pods.Catalogd: e.CatalogdImage, pods.OperatorController: e.OperatorControllerImage,
	}[program]
	if image != "" {
		container.Image, container.ImagePullPolicy = image, corev1.PullIfNotPresent
	}
	if program == pods.Catalog { // of two flags with one name, the last counts
		container.Args = append(container.Args, "--util-image="+container.Image)
		if e.OPMImage != "" {
			container.Args = append(container.Args, "--opmImage="+e.OPMImage)
		}
	}

	// On a busy machine a lost lease or a late probe would restart OLM in the middle of a scenario.
	container.Args = slices.DeleteFunc(container.Args, func(arg string) bool { return arg == "--leader-elect" })
	container.LivenessProbe = nil
	if probe := container.ReadinessProbe; probe != nil {
		probe.InitialDelaySeconds, probe.PeriodSeconds, probe.TimeoutSeconds, probe.FailureThreshold = 0, 2, 10, 30
	}
}
