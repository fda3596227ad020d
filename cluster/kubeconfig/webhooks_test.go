package kubeconfig

import (
	"archive/tar"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
	discoveryv2 "k8s.io/api/apidiscovery/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/image"
	"github.com/olmspec/olmspec/internal/object"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// busyCluster has OLM v1 and somebody's CRD. It takes no write, so a scenario gets as far as pushing its images.
func busyCluster(t *testing.T) (kubeconfig string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		const deployment = `{"metadata": {"name": "d", "uid": "1"}, "spec": {"template": {"spec": {"containers": [{"command": [%q]}]}}}}`
		switch {
		case r.URL.Query().Get("watch") != "":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case r.Method != http.MethodGet:
			http.Error(w, "read-only", http.StatusForbidden)
		case r.URL.Path == "/api" || r.URL.Path == "/apis":
			w.Header().Set("Content-Type", discovery.AcceptV2)
			_ = json.NewEncoder(w).Encode(servedKinds(r.URL.Path == "/api"))
		case strings.Contains(r.Header.Get("Accept"), "PartialObjectMetadataList"):
			fmt.Fprint(w, `{"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadataList", "metadata": {"resourceVersion": "1"},
				"items": [{"metadata": {"name": "theirs.example.com", "uid": "2"}}]}`)
		case r.URL.Path == "/apis/apps/v1/deployments":
			fmt.Fprintf(w, `{"apiVersion": "apps/v1", "kind": "DeploymentList", "items": [`+deployment+`,`+deployment+`]}`, "/operator-controller", "/catalogd")
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	kubeconfig = filepath.Join(t.TempDir(), "config")
	must(0, os.WriteFile(kubeconfig, fmt.Appendf(nil,
		"{current-context: c, clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}", server.URL), 0o600))
	return kubeconfig
}

func servedKinds(core bool) (list discoveryv2.APIGroupDiscoveryList) {
	for _, kinds := range [][]object.Kind{
		{object.Namespace}, {object.Job}, {object.Deployment}, {object.CustomResourceDefinition}, {object.ClusterExtension, object.ClusterCatalog},
	} {
		version := discoveryv2.APIVersionDiscovery{Version: kinds[0].Version}
		for _, kind := range kinds {
			version.Resources = append(version.Resources, discoveryv2.APIResourceDiscovery{Resource: kind.Plural, ResponseKind: new(metav1.GroupVersionKind(kind.GroupVersionKind))})
		}
		if group := kinds[0].Group; core == (group == "") {
			list.Items = append(list.Items, discoveryv2.APIGroupDiscovery{ObjectMeta: metav1.ObjectMeta{Name: group}, Versions: []discoveryv2.APIVersionDiscovery{version}})
		}
	}
	return list
}

// publish returns the manifests of a bundle as they were pushed, if they were, and all that the back end had to say.
func publish(t *testing.T, csvPatch string, allow bool) (manifests, said string) {
	t.Helper()
	store := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer store.Close()
	backend := must(New(Config{Path: busyCluster(t), Registry: store.Listener.Addr().String(), AllowWebhooks: allow}))
	opened := must(backend.Open(t.Context(), cluster.Options{API: cluster.V1, Warn: func(message string) { said += message }}))
	defer opened.(*scenario).Abandon()

	content := must(must(catalogs.FromRows([]catalogs.Row{{Package: "kiln", Version: "1.0.0"}})).WithCSVPatch("kiln", "1.0.0", []byte(csvPatch)))
	said += fmt.Sprint(opened.Publish(t.Context(), cluster.Source{Name: "main", Content: content}))
	if pushed, err := images.Pull(t.Context(), opened.Site().BundleImage("main", must(content.Find("kiln", "1.0.0")))); err == nil {
		must(0, image.Files(pushed)(func(_ *tar.Header, file io.Reader) error {
			text, err := io.ReadAll(file)
			manifests += string(text)
			return err
		}))
	}
	return manifests, said
}

func TestNoBundleBlocksOtherPeoplesRequestsUnlessAllowed(t *testing.T) {
	webhook := func(fields string) string {
		return "spec: {webhookdefinitions: [{generateName: a.kiln.example.com, " + fields + "}]}"
	}
	const apiService = "spec: {apiservicedefinitions: {owned: [{group: kiln.example.com, version: v1, kind: Firing, name: firings}]}}"
	for _, c := range []struct {
		patch string
		allow bool
		// pushed is empty if the bundle must not reach the registry.
		pushed, said string
	}{
		{webhook("type: ValidatingAdmissionWebhook, failurePolicy: Fail"), false, `"failurePolicy":"Ignore"`, "webhooks of kiln get failurePolicy Ignore"},
		{webhook("type: MutatingAdmissionWebhook"), false, `"failurePolicy":"Ignore"`, "--allow-webhooks"},
		{webhook("type: MutatingAdmissionWebhook, failurePolicy: Fial"), false, `"failurePolicy":"Fial"`, ""},
		{webhook("type: ValidatingAdmissionWebhook, failurePolicy: Fail"), true, `"failurePolicy":"Fail"`, ""},
		{webhook("type: ConversionWebhook, conversionCRDs: [firings.kiln.example.com]"), false, "ConversionWebhook", ""},
		{webhook("type: ConversionWebhook, conversionCRDs: [theirs.example.com]"), false, "", "the cluster's own CRD theirs.example.com"},
		{apiService, false, "", "has the API service v1.kiln.example.com"},
		{apiService, true, `"kind":"Firing"`, ""},
	} {
		manifests, said := publish(t, c.patch, c.allow)
		if !strings.Contains(manifests, c.pushed) || (manifests == "") != (c.pushed == "") || !strings.Contains(said, c.said) {
			t.Errorf("%+v:\npushed %s\nsaid %s", c, manifests, said)
		}
	}
}
