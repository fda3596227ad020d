package olmv0

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/render"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// certificate stands in for all that OLM issues. The API server asks only that a CRD's parses. It has no key.
const certificate = `-----BEGIN CERTIFICATE-----
MIIBOjCB7aADAgECAhRRPKBhdixThlKuE5NndZ4aB8utWDAFBgMrZXAwEzERMA8G
A1UEAwwIc3RhbmQtaW4wHhcNMjYxMjMxMTA0NzI1WhcNMjcwMTAxMTA0NzI1WjAT
MREwDwYDVQQDDAhzdGFuZC1pbjAqMAUGAytlcAMhACBKC1GFbIWY+aPnhyO/Zvyv
oAgE+GLDHyWHFGbfP9Djo1MwUTAdBgNVHQ4EFgQUmklGY6H3RaCLekPZ6SDLFtkY
hYgwHwYDVR0jBBgwFoAUmklGY6H3RaCLekPZ6SDLFtkYhYgwDwYDVR0TAQH/BAUw
AwEB/zAFBgMrZXADQQCEadTR7Bw4EfMV2u9xJCECv/2baWdlMAOTztktiJbk51L3
RS18vqve7Bpm96yuv2UgjzdpvNKG+TaoqfiQnBcL
-----END CERTIFICATE-----
`

// authorityKey is in each Secret that OLM issues.
const authorityKey = "olmCAKey"

func encodedCertificate() string { return base64.StdEncoding.EncodeToString([]byte(certificate)) }

func serviceName(deployment string) string { return deployment + "-service" }

func secretName(deployment string) string { return serviceName(deployment) + "-cert" }

// servedObject is something that a CSV has written for a Deployment that serves webhooks or APIs.
type servedObject struct {
	csv        types.UID
	generation int64
	ref        object.Ref
}

// portsOf lists the ports at which one of a CSV's Deployments serves APIs and webhooks.
//
// Upstream: pkg/controller/install/certresources.go, getServicePorts.
func (o *OLM) portsOf(csv *serviceVersion, deployment string) (ports []corev1.ServicePort) {
	add := func(endpoint v1alpha1.WebhookDescription) {
		if port := render.ServicePort(endpoint); endpoint.DeploymentName == deployment && !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	for _, api := range o.aggregatedAPIs(csv) {
		add(v1alpha1.WebhookDescription{DeploymentName: api.DeploymentName, ContainerPort: api.ContainerPort})
	}
	for _, webhook := range csv.Spec.WebhookDefinitions {
		add(webhook)
	}
	return ports
}

// provideCertificates gives a Service, a certificate and rights to each Deployment that serves something. It returns
// the specs of all of the CSV's Deployments, with the certificate mounted in those.
//
// Upstream: pkg/controller/install/certresources.go, installCertRequirementsForDeployment.
func (o *OLM) provideCertificates(as kube.Account, csv *serviceVersion) ([]v1alpha1.StrategyDeploymentSpec, error) {
	specs := slices.Clone(csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs)
	for i := range specs {
		spec := &specs[i]
		ports := o.portsOf(csv, spec.Name)
		if len(ports) == 0 {
			continue
		}
		mountCertificate(&spec.Spec.Template, secretName(spec.Name))
		service := o.serviceFor(csv, spec, ports)
		if err := cmp.Or(as.May(object.RefTo(service), "patch"), repeatedPort(service, ports)); err != nil {
			return nil, err
		}
		for _, obj := range append([]object.Object{service}, credentialsFor(csv, spec)...) {
			if err := o.writeOnce(as, csv, obj); err != nil {
				return nil, err
			}
		}
	}
	return specs, nil
}

// writeOnce keeps two CSVs that fail over and over from taking an object from each other for ever: the names of the
// bindings outside their namespaces may be the same.
func (o *OLM) writeOnce(as kube.Account, csv *serviceVersion, obj object.Object) (err error) {
	written := servedObject{csv.UID, csv.Generation, object.RefTo(obj)}
	switch ref := written.ref; {
	case o.served.Has(written) && o.Store.Find(ref) != nil:
		if ref.Namespace == csv.Namespace && (ref.Kind == object.Role || ref.Kind == object.RoleBinding) {
			err = as.MayWrite(obj, "get", "patch") // OLM patches these on every attempt.
		}
	case ref.Kind == object.Secret && isIssued(o.Store.Find(ref)):
		// Upstream does not patch a certificate that is still good. It creates the next one when this has gone.
		if err = as.MayWrite(obj, "create"); err == nil {
			err = o.Server.Write(obj)
		}
	case ref.Kind == object.Service || ref.Namespace != csv.Namespace:
		err = as.Apply(obj)
	default:
		err = as.Write(obj, "patch")
	}
	if err == nil {
		o.served.Insert(written)
	}
	return err
}

func isIssued(secret object.Object) bool {
	return secret != nil && kube.HasKey(secret, authorityKey)
}

// serviceFor lays OLM's fields over a Service of the same name, such as one that the bundle ships.
func (o *OLM) serviceFor(csv *serviceVersion, spec *v1alpha1.StrategyDeploymentSpec, ports []corev1.ServicePort) *corev1.Service {
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: serviceName(spec.Name), Namespace: csv.Namespace}}
	if old := store.Get[*corev1.Service](o.Store, csv.Namespace, service.Name); old != nil {
		service = object.ShallowCopy(old)
	}
	service.Labels = labels.Merge(service.Labels, labels.Set{managedLabel: "true"})
	service.OwnerReferences = append(slices.DeleteFunc(slices.Clone(service.OwnerReferences), func(owner metav1.OwnerReference) bool {
		return owner.Kind == v1alpha1.ClusterServiceVersionKind
	}), ownerReference(csv))
	service.Spec.Ports = append(slices.DeleteFunc(slices.Clone(service.Spec.Ports), func(old corev1.ServicePort) bool {
		olmsOwn := old.Name == strconv.Itoa(int(old.Port))
		return olmsOwn || slices.ContainsFunc(ports, func(port corev1.ServicePort) bool { return port.Port == old.Port })
	}), ports...)
	if spec.Spec.Selector != nil {
		service.Spec.Selector = spec.Spec.Selector.MatchLabels
	}
	return service
}

// repeatedPort is server-side apply's refusal of one port with two targets.
func repeatedPort(service *corev1.Service, ports []corev1.ServicePort) error {
	for i, port := range ports {
		if slices.ContainsFunc(ports[:i], func(earlier corev1.ServicePort) bool { return earlier.Port == port.Port }) {
			return fmt.Errorf(`failed to create typed patch object (%s/%s; /v1, Kind=Service): .spec.ports: duplicate entries for key [port=%d,protocol="TCP"]`,
				service.Namespace, service.Name, port.Port)
		}
	}
	return nil
}

// credentialsFor lists the Secret, the right to read it, and the rights to check who is calling. On an upgrade,
// upstream lets the Secret go with the old CSV and then makes another. Here the new CSV takes it over.
func credentialsFor(csv *serviceVersion, spec *v1alpha1.StrategyDeploymentSpec) []object.Object {
	managed, service := labels.Set{managedLabel: "true"}, serviceName(spec.Name)
	owned := metav1.ObjectMeta{Name: secretName(spec.Name), Namespace: csv.Namespace, Labels: managed, OwnerReferences: []metav1.OwnerReference{ownerReference(csv)}}
	secret := untyped(object.Secret, owned, map[string]any{
		"type": string(corev1.SecretTypeTLS),
		"data": map[string]any{corev1.TLSCertKey: encodedCertificate(), corev1.TLSPrivateKeyKey: "", authorityKey: encodedCertificate()},
	})
	account := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: spec.Spec.Template.Spec.ServiceAccountName, Namespace: csv.Namespace}}
	return []object.Object{
		secret,
		&rbacv1.Role{ObjectMeta: owned, Rules: []rbacv1.PolicyRule{
			{Verbs: []string{"get"}, APIGroups: []string{""}, Resources: []string{object.Secret.Plural}, ResourceNames: []string{owned.Name}},
		}},
		&rbacv1.RoleBinding{ObjectMeta: owned, Subjects: account, RoleRef: roleRef(object.Role, owned.Name)},
		&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: service + "-" + kube.AuthDelegator, Labels: ownerLabels(csv)},
			Subjects:   account, RoleRef: roleRef(object.ClusterRole, kube.AuthDelegator),
		},
		&rbacv1.RoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: service + "-auth-reader", Namespace: metav1.NamespaceSystem, Labels: managed},
			Subjects:   account, RoleRef: roleRef(object.Role, kube.AuthReader),
		},
	}
}

// untyped makes an object of a kind that has no Go type here. It takes the fields over.
func untyped(kind object.Kind, metadata metav1.ObjectMeta, fields map[string]any) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: fields}
	obj.SetGroupVersionKind(kind.GroupVersionKind)
	obj.SetName(metadata.Name)
	obj.SetGenerateName(metadata.GenerateName)
	obj.SetNamespace(metadata.Namespace)
	obj.SetLabels(metadata.Labels)
	obj.SetAnnotations(metadata.Annotations)
	obj.SetOwnerReferences(metadata.OwnerReferences)
	return obj
}

// mountCertificate edits a pod template, and nothing that it shares.
//
// Upstream: pkg/controller/install/certresources.go, AddDefaultCertVolumeAndVolumeMounts.
func mountCertificate(template *corev1.PodTemplateSpec, secret string) {
	pod := &template.Spec
	template.Annotations = labels.Merge(template.Annotations, labels.Set{"olmcahash": "stand-in"})
	pod.ServiceAccountName = cmp.Or(pod.ServiceAccountName, defaultAccount)
	pod.Volumes, pod.Containers = slices.Clone(pod.Volumes), slices.Clone(pod.Containers)
	for _, place := range []struct{ volume, folder, file string }{
		{"apiservice-cert", "/apiserver.local.config/certificates", "apiserver"},
		{"webhook-cert", "/tmp/k8s-webhook-server/serving-certs", "tls"},
	} {
		volume := corev1.Volume{Name: place.volume, VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
			SecretName: secret,
			Items:      []corev1.KeyToPath{{Key: corev1.TLSCertKey, Path: place.file + ".crt"}, {Key: corev1.TLSPrivateKeyKey, Path: place.file + ".key"}},
		}}}
		if i := slices.IndexFunc(pod.Volumes, func(own corev1.Volume) bool { return own.Name == volume.Name }); i >= 0 {
			pod.Volumes[i] = volume
		} else {
			pod.Volumes = append(pod.Volumes, volume)
		}
		for i := range pod.Containers {
			pod.Containers[i].VolumeMounts = withMount(pod.Containers[i].VolumeMounts, corev1.VolumeMount{Name: place.volume, MountPath: place.folder})
		}
	}
}

// withMount keeps a container's own mount of the same name, and replaces one at the same path.
func withMount(mounts []corev1.VolumeMount, mount corev1.VolumeMount) []corev1.VolumeMount {
	mounts = slices.Clone(mounts)
	i := slices.IndexFunc(mounts, func(own corev1.VolumeMount) bool { return own.Name == mount.Name || own.MountPath == mount.MountPath })
	if i < 0 {
		return append(mounts, mount)
	} else if mounts[i].Name != mount.Name {
		mounts[i] = mount
	}
	return mounts
}

// lacksCertificate reports whether a Deployment that serves something is without its Secret.
//
// Upstream: pkg/controller/install/certresources.go, ShouldRotateCerts.
func (o *OLM) lacksCertificate(csv *serviceVersion) bool {
	return o.servesSomething(csv) && slices.ContainsFunc(render.DeploymentNames(csv), func(name string) bool {
		return o.Store.Find(object.Secret.Ref(csv.Namespace, secretName(name))) == nil && len(o.portsOf(csv, name)) > 0
	})
}

// servesSomething reports whether a CSV has webhooks or APIServices to look after. Those of a CSV that was found
// at work are taken to be there.
func (o *OLM) servesSomething(csv *serviceVersion) bool {
	return csv.HasCAResources() && !o.foundAtWork.Has(csv.UID)
}
