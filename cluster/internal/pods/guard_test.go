package pods

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

func TestNoBundleOverwritesTheObjectsOfASharedCluster(t *testing.T) {
	names := map[string]string{"customresourcedefinitions": "ovens.kiln.example.com", "clusterroles": "view"}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion": "meta.k8s.io/v1", "kind": "PartialObjectMetadataList", "items": [{"metadata": {"name": %q}}]}`, names[path.Base(r.URL.Path)])
	}))
	defer server.Close()
	guardOn := func(api cluster.API) *guard {
		g, err := newGuard(t.Context(), &rest.Config{Host: server.URL}, api, nil)
		if err != nil {
			t.Fatal(err)
		}
		return g
	}
	for _, c := range []struct {
		api           cluster.API
		kind, refusal string
	}{
		{cluster.V0, "Oven", "own CustomResourceDefinition ovens.kiln.example.com"},
		{cluster.V0, "Tray", "<nil>"},
		{cluster.V1, "Oven", "<nil>"},
	} {
		content, err := catalogs.FromRows([]catalogs.Row{{Package: "kiln", Version: "1.0.0", Provides: "kiln.example.com/v1/" + c.kind}})
		if err != nil {
			t.Fatal(err)
		}
		if err := guardOn(c.api).check("main", content); !strings.Contains(fmt.Sprint(err), c.refusal) {
			t.Errorf("%+v: %v", c, err)
		}
	}
	for kind, refused := range map[string]bool{"ClusterRole": true, "Role": false} {
		shipped := &unstructured.Unstructured{Object: map[string]any{"kind": kind, "metadata": map[string]any{"name": "view"}}}
		if _, found := guardOn(cluster.V0).overwritten(&catalogs.Manifests{Others: []*unstructured.Unstructured{shipped}}); found != refused {
			t.Errorf("a %s named view: refused is %v", kind, found)
		}
	}
}
