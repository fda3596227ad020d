package apiserver

import (
	"context"
	"encoding/json"
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/operator-framework/api/crds"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/testenv"
)

type manifest = *unstructured.Unstructured

// namespace is where every namespaced object goes.
const namespace = "default"

// server is the API server of a local control plane.
type server struct {
	t      *testing.T
	client rest.Interface
	// deleted has the paths of the objects that may still be on their way out.
	deleted map[string]bool
}

// startServer uses a plane with OLM v1, whose controllers pay no heed to the objects here.
func startServer(t *testing.T) *server {
	if testing.Short() {
		t.Skip("needs a real API server")
	}
	if err := local.Check(cluster.V1); err != nil {
		testenv.Missing(t, err.Error())
	}
	backend := &local.Backend{}
	t.Cleanup(func() { must(t, backend.Close(context.WithoutCancel(t.Context()))) })
	opened, err := backend.Open(t.Context(), cluster.Options{API: cluster.V1})
	must(t, err)
	client, err := rest.UnversionedRESTClientFor(dynamic.ConfigFor(opened.(interface{ REST() *rest.Config }).REST()))
	must(t, err)
	s := &server{t: t, client: client, deleted: map[string]bool{}}
	csvs := unstructuredOf(t, crds.ClusterServiceVersion())
	must(t, s.store(object.CustomResourceDefinition, csvs))
	s.awaitServed(object.ClusterServiceVersion)
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// unstructuredOf is what a Go client sends of an object.
func unstructuredOf(t *testing.T, obj object.Object) manifest {
	sent, err := object.Unstructured(obj)
	must(t, err)
	return sent
}

func pathOf(kind object.Kind, name string) string {
	root := path.Join("/apis", kind.Group, kind.Version)
	if kind.Group == "" {
		root = "/api/v1"
	}
	if kind.Namespaced {
		root += "/namespaces/" + namespace
	}
	return path.Join(root, kind.Plural, name)
}

const (
	dryRun  = true
	forReal = false
)

// send returns the JSON of what is stored, or would be.
func (s *server) send(method, path string, obj manifest, dry bool) ([]byte, error) {
	request := s.client.Verb(method).AbsPath(path).MaxRetries(0)
	if obj != nil {
		body, err := json.Marshal(obj.Object)
		must(s.t, err)
		request.Body(body)
	}
	if dry {
		request.Param("dryRun", "All")
	}
	result := request.Do(s.t.Context())
	body, _ := result.Raw()
	return body, result.Error()
}

// tryCreate takes "already exists" for a yes, since the API server validates first.
func (s *server) tryCreate(kind object.Kind, obj manifest) ([]byte, error) {
	// OLM sends a CSV from its Go type, which fills in some required fields.
	if kind == object.ClusterServiceVersion {
		if typed, err := object.Typed(obj); err == nil {
			obj = unstructuredOf(s.t, typed)
		}
	}
	stored, err := s.send(http.MethodPost, pathOf(kind, ""), obj, dryRun)
	if apierrors.IsAlreadyExists(err) {
		return nil, nil
	}
	return stored, err
}

// store creates an object, and waits until a CRD is established, from when on its names cannot change. One with a
// placeholder for its conversion webhook's certificate never is.
func (s *server) store(kind object.Kind, obj manifest) (err error) {
	at := pathOf(kind, obj.GetName())
	s.await(at+" to be gone", func() bool {
		_, err = s.send(http.MethodPost, pathOf(kind, ""), obj, forReal)
		return !apierrors.IsAlreadyExists(err) || !s.deleted[at]
	})
	if err == nil && kind == object.CustomResourceDefinition {
		s.await(at+" to be established", func() bool {
			for _, condition := range s.read(at).Status.Conditions {
				if condition.Type == "Established" && (condition.Status == "True" || condition.Reason == "InvalidCABundle") {
					return true
				}
			}
			return false
		})
	}
	return err
}

func (s *server) update(kind object.Kind, obj manifest, dry bool) (err error) {
	at, next := pathOf(kind, obj.GetName()), obj.DeepCopy()
	s.await(at+" to hold still", func() bool {
		next.SetResourceVersion(s.read(at).Metadata.ResourceVersion)
		_, err = s.send(http.MethodPut, at, next, dry)
		return !apierrors.IsConflict(err)
	})
	return err
}

func (s *server) remove(kind object.Kind, name string) {
	at := pathOf(kind, name)
	s.deleted[at] = true
	_, err := s.send(http.MethodDelete, at, nil, forReal)
	must(s.t, err)
}

type header struct {
	Metadata struct{ ResourceVersion string }
	Status   struct {
		Conditions []struct{ Type, Status, Reason string }
	}
}

func (s *server) read(path string) (found header) {
	body, err := s.send(http.MethodGet, path, nil, forReal)
	must(s.t, err)
	must(s.t, json.Unmarshal(body, &found))
	return found
}

func (s *server) awaitServed(kind object.Kind) {
	s.await(kind.Kind+" to be served", func() bool {
		_, err := s.send(http.MethodGet, pathOf(kind, ""), nil, forReal)
		return err == nil
	})
}

func (s *server) await(what string, done func() bool) {
	err := wait.PollUntilContextTimeout(s.t.Context(), 50*time.Millisecond, 2*time.Minute, true, func(context.Context) (bool, error) { return done(), nil })
	if err != nil {
		s.t.Fatalf("waiting for %s: %v", what, err)
	}
}
