package images

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/catalogs"
)

const (
	manifestsDir     = "manifests/"
	annotationPrefix = "operators.operatorframework.io.bundle."
)

// bundleFiles returns a bundle as a registry+v1 folder.
func (b Builder) bundleFiles(catalog string, pkg *catalogs.Package, bundle *catalogs.Bundle) (fileSet, error) {
	manifests, err := b.manifests(catalog, bundle)
	if err != nil {
		return nil, err
	}
	files := fileSet{}
	for i, m := range manifests {
		// The number keeps objects with one name apart, and the manifests in their order.
		files[fmt.Sprintf("%s%03d-%.100s.%s.json", manifestsDir, i, keepOnly(m.name, ".-"), pathPart(m.kind))] = m.json
	}
	files["metadata/annotations.yaml"], err = yaml.Marshal(map[string]map[string]string{"annotations": bundleAnnotations(pkg, bundle)})
	return files, err
}

func bundleAnnotations(pkg *catalogs.Package, bundle *catalogs.Bundle) map[string]string {
	var channels []string
	for _, channel := range pkg.Channels {
		if slices.ContainsFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == bundle.Name }) {
			channels = append(channels, channel.Name)
		}
	}
	return map[string]string{
		annotationPrefix + "mediatype.v1":       "registry+v1",
		annotationPrefix + "manifests.v1":       manifestsDir,
		annotationPrefix + "metadata.v1":        "metadata/",
		annotationPrefix + "package.v1":         pkg.Name,
		annotationPrefix + "channels.v1":        strings.Join(channels, ","),
		annotationPrefix + "channel.default.v1": pkg.DefaultChannel,
	}
}

type manifest struct {
	name, kind string
	json       []byte
}

// manifests returns a bundle's objects as a cluster is to get them.
func (b Builder) manifests(catalog string, bundle *catalogs.Bundle) ([]manifest, error) {
	content, err := bundle.Manifests()
	if err != nil {
		return nil, err
	}
	csv := content.CSV.DeepCopy()
	for key, value := range b.csvAnnotations(catalog, bundle) {
		metav1.SetMetaDataAnnotation(&csv.ObjectMeta, key, value)
	}
	for i := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		b.adapt(&csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[i].Spec)
	}
	var manifests []manifest
	add := func(object metav1.Object, kind string) {
		text, failed := json.Marshal(object)
		manifests, err = append(manifests, manifest{object.GetName(), kind, text}), cmp.Or(err, failed)
	}
	add(csv, v1alpha1.ClusterServiceVersionKind)
	for _, crd := range content.CRDs {
		add(crd, crd.Kind)
	}
	for _, other := range content.Others {
		add(other, other.GetKind())
	}
	return manifests, err
}

func (b Builder) adapt(deployment *appsv1.DeploymentSpec) {
	pod := &deployment.Template.Spec
	if !b.KeepOperators || slices.ContainsFunc(pod.Containers, func(c corev1.Container) bool { return c.Image == catalogs.OperatorImage }) {
		runStandIn(pod, b.operatorImage())
	}
	if metav1.HasAnnotation(deployment.Template.ObjectMeta, catalogs.NeverReadyAnnotation) && len(pod.Containers) > 0 {
		deployment.MinReadySeconds = 0
		deployment.ProgressDeadlineSeconds = new(max(1, int32(cmp.Or(b.ProgressDeadline, 5*time.Second).Seconds())))
		pod.Containers[0].ReadinessProbe = &corev1.Probe{
			ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromInt32(1)}},
		}
	}
}

// runStandIn drops what only the true operator could satisfy: its commands, probes, mounts and secrets.
func runStandIn(pod *corev1.PodSpec, image string) {
	pod.InitContainers, pod.Volumes, pod.TerminationGracePeriodSeconds = nil, nil, new(int64(1))
	for i, c := range pod.Containers {
		env := slices.DeleteFunc(c.Env, func(v corev1.EnvVar) bool { return v.ValueFrom != nil && v.ValueFrom.FieldRef == nil })
		pod.Containers[i] = corev1.Container{Name: c.Name, Image: image, Ports: c.Ports, Env: env, SecurityContext: c.SecurityContext}
	}
}
