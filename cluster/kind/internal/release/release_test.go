package release

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/cert"
)

const v0Manifest = `# Shaped like a release of OLM v0.
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: catalog-operator, namespace: olm}
spec:
  template:
    spec:
      containers:
      - name: catalog-operator
        command: [/bin/catalog]
        args: [--namespace, olm, --util-image, "example.com/olm@sha256:0123"]
        image: example.com/olm@sha256:0123
        livenessProbe: {httpGet: {port: 8080}}
---
apiVersion: operators.coreos.com/v1alpha1
kind: ClusterServiceVersion
metadata: {name: packageserver, namespace: olm}
spec: {version: 0.41.0}
---
apiVersion: operators.coreos.com/v1alpha1
kind: CatalogSource
metadata: {name: public, namespace: olm}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func saved(t *testing.T, text string) []string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "olm.yaml")
	must(0, os.WriteFile(path, []byte(text), 0o600))
	return []string{path}
}

func all[T any](objects []*unstructured.Unstructured, kind string) (found []T) {
	for _, obj := range objects {
		if obj.GetKind() == kind {
			var typed T
			must(0, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &typed))
			found = append(found, typed)
		}
	}
	return found
}

func TestV0KeepsItsImageUnlessToldAndLosesItsCatalog(t *testing.T) {
	objects := must(Read(t.Context(), saved(t, v0Manifest)))
	if got := Version(objects); got != "0.41.0" {
		t.Errorf("version = %q", got)
	}
	for override, want := range map[string]string{"": "example.com/olm@sha256:0123", "mine:dev": "mine:dev"} {
		adapted := must(Adapt(objects, Edits{OLMImage: override, OPMImage: "opm:1"}))
		if len(adapted) != 2 {
			t.Fatalf("%d objects are left, want only the Deployment and a CRD for the package server", len(adapted))
		}
		container := all[appsv1.Deployment](adapted, "Deployment")[0].Spec.Template.Spec.Containers[0]
		if diff := cmp.Diff([]string{"--util-image=" + want, "--opmImage=opm:1"}, container.Args[4:]); diff != "" {
			t.Error(diff)
		}
		if container.Image != want || container.LivenessProbe != nil {
			t.Errorf("image %q, liveness probe %v", container.Image, container.LivenessProbe)
		}
	}
}

// A release of OLM v1 is the manifest in its module, with the version in place of "devel".
func TestV1ReleaseNeedsNoCertManager(t *testing.T) {
	dir := must(exec.Command("go", "list", "-f", "{{.Module.Dir}}", "github.com/operator-framework/operator-controller/api/v1").Output())
	manifest := must(os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "manifests", "standard.yaml")))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(strings.ReplaceAll(string(manifest), ":devel", ":v1.11.0")))
	}))
	defer server.Close()
	registry, _, err := cert.GenerateSelfSignedCertKey("192.0.2.1", nil, nil)
	if err != nil {
		t.Fatal(err)
	}

	objects := must(Read(t.Context(), []string{server.URL}))
	if got := Version(objects); got != "1.11.0" {
		t.Errorf("version = %q", got)
	}
	adapted := must(Adapt(objects, Edits{CatalogdImage: "mine:dev", RegistryCertificate: registry}))
	var webhookAuthorities []byte
	for _, obj := range adapted {
		if obj.GetKind() == "" || obj.GroupVersionKind().Group == "cert-manager.io" {
			t.Errorf("%s %q cannot be applied", obj.GroupVersionKind(), obj.GetName())
		}
		if webhooks, _, _ := unstructured.NestedSlice(obj.Object, "webhooks"); len(webhooks) > 0 {
			bundle, _, _ := unstructured.NestedString(webhooks[0].(map[string]any), "clientConfig", "caBundle")
			webhookAuthorities = must(base64.StdEncoding.DecodeString(bundle))
		}
	}

	secrets := all[corev1.Secret](adapted, "Secret")
	var images []string
	mounted := map[string]map[string][]byte{}
	for _, deployment := range all[appsv1.Deployment](adapted, "Deployment") {
		pod := deployment.Spec.Template.Spec
		images = append(images, pod.Containers[0].Image)
		for _, volume := range pod.Volumes {
			if volume.Secret == nil {
				continue
			}
			i := slices.IndexFunc(secrets, func(s corev1.Secret) bool { return s.Name == volume.Secret.SecretName })
			if i < 0 {
				t.Fatalf("%s mounts %s, which nothing makes", deployment.Name, volume.Secret.SecretName)
			}
			must(tls.X509KeyPair(secrets[i].Data["tls.crt"], secrets[i].Data["tls.key"]))
			verify(t, secrets[i].Data["ca.crt"], registry, "192.0.2.1")
			mounted[deployment.Name] = secrets[i].Data
		}
	}
	if diff := cmp.Diff([]string{"mine:dev", "quay.io/operator-framework/operator-controller:v1.11.0"}, images); diff != "" {
		t.Error(diff)
	}
	catalogd := mounted["catalogd-controller-manager"]["tls.crt"]
	verify(t, webhookAuthorities, catalogd, "catalogd-service.olmv1-system.svc")
	verify(t, mounted["operator-controller-controller-manager"]["ca.crt"], catalogd, "catalogd-service.olmv1-system.svc")
}

func verify(t *testing.T, authorities, chain []byte, name string) {
	t.Helper()
	leaf, _ := pem.Decode(chain)
	options := x509.VerifyOptions{Roots: must(cert.NewPoolFromBytes(authorities)), DNSName: name}
	if _, err := must(x509.ParseCertificate(leaf.Bytes)).Verify(options); err != nil {
		t.Errorf("%s: %v", name, err)
	}
}

func TestReadTakesFilesAsTheyAreSaved(t *testing.T) {
	windows := saved(t, "\ufeff"+strings.ReplaceAll(v0Manifest, "\n", "\r\n"))
	if diff := cmp.Diff(must(Read(t.Context(), saved(t, v0Manifest))), must(Read(t.Context(), windows))); diff != "" {
		t.Error(diff)
	}
}

func TestReadNamesTheFault(t *testing.T) {
	const first = "apiVersion: v1\nkind: Namespace\nmetadata: {name: olm}\n---\n"
	for text, want := range map[string]string{
		"# nothing\n":                  "olm.yaml:1: there is no object",
		"<html>Not Found</html>":       "olm.yaml:1: the document is not a mapping",
		first + "kind: Namespace\n":    "olm.yaml:5: an object needs",
		first + "kind: a\n\tname: b\n": "olm.yaml:6: ",
	} {
		if err := Check(t.Context(), saved(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	if _, err := Read(t.Context(), []string{server.URL + "/olm.yaml"}); err == nil || !strings.HasSuffix(err.Error(), "/olm.yaml: 404 Not Found") {
		t.Errorf("got %v", err)
	}
}
