package kubeconfig

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/olmspec/olmspec/cluster"
)

// apiServer has OLM v0 as its releases install it, and no v1.
func apiServer(t *testing.T, calls *atomic.Int32) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		calls.Add(1)
		w.Header().Set("Content-Type", "application/json")
		switch r.Method + " " + r.URL.Path {
		case "GET /apis/apps/v1/deployments":
			const deployment = `{"metadata": {"namespace": "system"}, "spec": {"template": {"spec": {"containers": [
				{"command": [%q], "args": ["--namespace", "marketplace"], "image": "olm@sha256:0123"}]}}}}`
			fmt.Fprintf(w, `{"items": [`+deployment+`,`+deployment+`]}`, "/bin/olm", "/bin/catalog")
		case "GET /apis/operators.coreos.com/v1alpha1/namespaces/system/clusterserviceversions/packageserver":
			fmt.Fprint(w, `{"apiVersion": "operators.coreos.com/v1alpha1", "kind": "ClusterServiceVersion", "spec": {"version": "0.41.0"}}`)
		default:
			t.Errorf("unexpected %s %s", r.Method, r.URL)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// userKubeconfig makes a file the user's own. Its current context must never be called.
func userKubeconfig(t *testing.T) (path string, currentCalls *atomic.Int32) {
	t.Helper()
	currentCalls = &atomic.Int32{}
	path = filepath.Join(t.TempDir(), "config")
	text := fmt.Sprintf(`
current-context: production
clusters: [{name: production, cluster: {server: %q}}, {name: test, cluster: {server: %q}}]
contexts:
- {name: production, context: {cluster: production}}
- {name: test, context: {cluster: test}}
- {name: dangling, context: {cluster: gone}}
`, apiServer(t, currentCalls), apiServer(t, &atomic.Int32{}))
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", path)
	return path, currentCalls
}

func TestNewRefusesToGuess(t *testing.T) {
	path, calls := userKubeconfig(t)
	empty := filepath.Join(t.TempDir(), "empty")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	const registry = "registry.invalid/team"
	for want, config := range map[string]Config{
		"the current context is never assumed": {Registry: registry},
		"name a repository with --registry":    {Path: path},
		`--registry "team" is not`:             {Path: path, Registry: "team"},
		`--registry "https://r.invalid" is no`: {Path: path, Registry: "https://r.invalid"},
		`did you mean "test"`:                  {Context: "tesst", Registry: registry},
		`context "dangling"`:                   {Context: "dangling", Registry: registry},
		"has no current context":               {Path: empty, Registry: registry},
		"reading the kubeconfig":               {Path: empty + "-absent", Registry: registry},
	} {
		if _, err := New(config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", config, err, want)
		}
	}
	if calls.Load() > 0 {
		t.Error("the current context was called")
	}
}

func TestOLMIsFoundOnTheNamedContext(t *testing.T) {
	_, calls := userKubeconfig(t)
	backend, err := New(Config{Context: "test", Registry: "registry.invalid/"})
	if err != nil {
		t.Fatal(err)
	}
	if version, err := backend.OLMVersion(t.Context(), cluster.V0); version != "0.41.0" || err != nil {
		t.Fatalf("got %q, %v", version, err)
	}
	if got := backend.olm[cluster.V0].CatalogNamespace; got != "marketplace" {
		t.Errorf("global catalogs are in %q", got)
	}
	// The second would wait for ever if a failure kept its turn.
	for range 2 {
		if _, err := backend.Open(t.Context(), cluster.Options{API: cluster.V1}); err == nil || !strings.Contains(err.Error(), "has no OLM v1") {
			t.Errorf("got %v", err)
		}
	}
	if calls.Load() > 0 {
		t.Error("the current context was called")
	}
}

func TestAnOIDCLoginIsUsed(t *testing.T) {
	token := "e30." + base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`)) + ".signature"
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"items": []}`)
	}))
	defer server.Close()
	path := filepath.Join(t.TempDir(), "config")
	must(0, os.WriteFile(path, fmt.Appendf(nil, `
current-context: c
clusters: [{name: c, cluster: {server: %q, insecure-skip-tls-verify: true}}]
contexts: [{name: c, context: {cluster: c, user: u}}]
users: [{name: u, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %[1]q, client-id: kube, id-token: %q}}}}]
`, server.URL, token), 0o600))
	if _, err := must(New(Config{Path: path, Registry: "registry.invalid"})).OLMVersion(t.Context(), cluster.V0); !strings.Contains(fmt.Sprint(err), "has no OLM v0") {
		t.Errorf("got %v, want the cluster's answer", err)
	}
}
