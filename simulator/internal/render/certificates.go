package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/object"
)

// endpoint names what serves one Deployment's webhooks.
type endpoint struct {
	namespace, service, certificate string
}

// Upstream: internal/operator-controller/rukpak/render/certprovider.go, CertProvisionerFor.
func endpointOf(deployment, namespace string) endpoint {
	service := suffixed(strings.ReplaceAll(deployment, ".", "-"), "service")
	return endpoint{namespace: namespace, service: service, certificate: suffixed(service, "cert")}
}

func (e endpoint) trustAnnotation() map[string]string {
	return map[string]string{object.CertManagerGroup + "/inject-ca-from": e.namespace + "/" + e.certificate}
}

// Upstream: internal/operator-controller/rukpak/render/certproviders/certmanager.go, AdditionalObjects.
func (e endpoint) certificateObjects() []object.Object {
	build := func(kind object.Kind, name string, spec map[string]any) object.Object {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": kind.GroupVersion().String(), "kind": kind.Kind,
			"metadata": map[string]any{"name": name, "namespace": e.namespace}, "spec": spec,
		}}
	}
	issuer, host := suffixed(e.certificate, "selfsigned-issuer"), e.service+"."+e.namespace
	return []object.Object{
		build(object.Issuer, issuer, map[string]any{"selfSigned": map[string]any{}}),
		build(object.Certificate, e.certificate, map[string]any{
			"secretName": e.certificate, "issuerRef": map[string]any{"name": issuer},
			"commonName": host, "dnsNames": []any{host, host + ".svc", host + ".svc.cluster.local"},
			"usages": []any{"server auth"}, "duration": "17520h0m0s", "renewBefore": "24h0m0s",
		}),
	}
}

// OverlongCommonName returns a Certificate's common name if X.509 has no room for it, and else nothing.
//
// Upstream: cert-manager internal/apis/certmanager/validation/certificate.go, ValidateCertificateSpec.
func OverlongCommonName(obj object.Object) string {
	if certificate, ok := obj.(*unstructured.Unstructured); ok && certificate.GroupVersionKind() == object.Certificate.GroupVersionKind {
		if name, _, _ := unstructured.NestedString(certificate.Object, "spec", "commonName"); len(name) > 64 {
			return name
		}
	}
	return ""
}

// mountCertificate puts the certificate at both paths where OLM v0 does, in place of any volume that is in the way.
//
// Upstream: internal/operator-controller/rukpak/render/registryv1/generators/generators.go,
// ensureCorrectDeploymentCertVolumes.
func (e endpoint) mountCertificate(pod *corev1.PodSpec) {
	mounts := []corev1.VolumeMount{
		{Name: "webhook-cert", MountPath: "/tmp/k8s-webhook-server/serving-certs"},
		{Name: "apiservice-cert", MountPath: "/apiserver.local.config/certificates"},
	}
	*pod = *pod.DeepCopy()
	displaced := map[string]bool{mounts[0].Name: true, mounts[1].Name: true}
	for _, container := range pod.Containers {
		for _, mount := range container.VolumeMounts {
			if mount.MountPath == mounts[0].MountPath || mount.MountPath == mounts[1].MountPath {
				displaced[mount.Name] = true
			}
		}
	}
	pod.Volumes = slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return displaced[v.Name] })
	pod.Volumes = append(pod.Volumes, e.volume(mounts[0].Name, "tls"), e.volume(mounts[1].Name, "apiserver"))
	for i, container := range pod.Containers {
		others := slices.DeleteFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return displaced[m.Name] })
		pod.Containers[i].VolumeMounts = slices.Concat(others, mounts)
	}
}

func (e endpoint) volume(name, fileStem string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
		SecretName: e.certificate,
		Items:      []corev1.KeyToPath{{Key: corev1.TLSCertKey, Path: fileStem + ".crt"}, {Key: corev1.TLSPrivateKeyKey, Path: fileStem + ".key"}},
	}}}
}
