package images

import (
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

// Registry is an http.Handler from which images can be pulled, under whatever host name reaches it. It builds each
// at its first pull, and takes no pushes. The zero value is ready, and safe for concurrent use.
type Registry struct {
	mu sync.Mutex
	// tagged is by PATH:TAG.
	tagged map[string]*offer
	// store serves the images that have been built.
	store inProcess
}

type offer struct {
	Image
	stored bool
}

var errUnknown = errors.New("the registry has no such image")

// Add offers images.
func (r *Registry) Add(images ...Image) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tagged == nil {
		r.tagged, r.store = map[string]*offer{}, inProcess{registry.New(registry.Logger(log.New(io.Discard, "", 0)))}
	}
	for _, image := range images {
		if key := withoutHost(image.Reference); r.tagged[key] == nil {
			r.tagged[key] = &offer{Image: image}
		}
	}
}

// Manifests returns the files in manifests/ of a bundle image that was added, by their bare names.
func (r *Registry) Manifests(reference string) (map[string][]byte, error) {
	r.mu.Lock()
	offered := r.tagged[withoutHost(reference)]
	r.mu.Unlock()
	if offered == nil || offered.files == nil {
		return nil, fmt.Errorf("%s: %w", reference, errUnknown)
	}
	files, err := offered.files()
	manifests := map[string][]byte{}
	for file, content := range files {
		if name, ok := strings.CutPrefix(file, manifestsDir); ok {
			manifests[name] = content
		}
	}
	return manifests, err
}

func withoutHost(reference string) string {
	_, rest, _ := strings.Cut(reference, "/")
	return rest
}

// Listen serves on a free loopback port until stop is called: with TLS if there is a certificate, else plain HTTP.
func (r *Registry) Listen(certificate *tls.Certificate) (host string, stop func() error, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	if certificate != nil {
		listener = tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{*certificate}})
	}
	server := &http.Server{Handler: r, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().String(), server.Close, nil
}

// ServeHTTP answers the pull requests of the OCI distribution API.
func (r *Registry) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.Add() // Makes the zero value ready.
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		refuse(w, http.StatusMethodNotAllowed, "UNSUPPORTED", errors.New("the registry is read-only"))
	} else if err := r.prepare(request.Context(), request.URL.Path); err != nil {
		// Not 500, which clients retry: building would fail again.
		refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN", err)
	} else {
		r.store.ServeHTTP(w, request)
	}
}

func refuse(w http.ResponseWriter, status int, code string, cause error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string][]map[string]string{"errors": {{"code": code, "message": cause.Error()}}})
}

// prepare builds and stores an image when its tag is first asked for.
func (r *Registry) prepare(ctx context.Context, route string) error {
	repository, tag, found := strings.Cut(strings.TrimPrefix(route, "/v2/"), "/manifests/")
	r.mu.Lock()
	defer r.mu.Unlock()
	offered := r.tagged[repository+":"+tag]
	switch isDigest := strings.Contains(tag, ":"); {
	case !found || isDigest || offered != nil && offered.stored:
		return nil
	case offered == nil:
		return errUnknown
	}
	built, err := offered.build()
	if err == nil {
		var host name.Registry // The transport needs none.
		err = remote.Push(host.Repo(repository).Tag(tag), built, remote.WithContext(ctx), remote.WithTransport(r.store))
	}
	if offered.stored = err == nil; err != nil {
		return fmt.Errorf("building %s: %w", offered.Reference, err)
	}
	return nil
}

// inProcess is a transport that hands each request straight to a handler.
type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	received := request.Clone(request.Context())
	received.Body = cmp.Or[io.ReadCloser](request.Body, http.NoBody)
	defer received.Body.Close()
	h.ServeHTTP(recorder, received)
	response := recorder.Result()
	response.Request = request
	return response, nil
}
