package images

import (
	"bytes"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Registry is an http.Handler from which images can be pulled, under whatever host name reaches it. It builds each
// at its first pull, and takes no pushes. The zero value is ready, and safe for concurrent use.
type Registry struct {
	mu sync.Mutex
	// tagged is by PATH:TAG.
	tagged map[string]*offer
	// built has manifests, configurations and layers.
	built map[v1.Hash]object
}

type offer struct {
	Image
	digest v1.Hash
}

type object struct {
	mediaType types.MediaType
	size      int64
	open      func() (io.ReadCloser, error)
}

var errUnknown = errors.New("the registry has no such image")

// Add offers images.
func (r *Registry) Add(images ...Image) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.tagged == nil {
		r.tagged, r.built = map[string]*offer{}, map[v1.Hash]object{}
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
	w.Header().Set("Docker-Distribution-API-Version", "registry/2.0")
	route, isAPI := strings.CutPrefix(path.Clean(request.URL.Path)+"/", "/v2/")
	kindDir, name := path.Split(strings.TrimSuffix(route, "/"))
	repository, kind := path.Dir(path.Clean(kindDir)), path.Base(kindDir)
	switch {
	case request.Method != http.MethodGet && request.Method != http.MethodHead:
		refuse(w, http.StatusMethodNotAllowed, "UNSUPPORTED", errors.New("the registry is read-only"))
	case isAPI && route == "":
	case isAPI && kind == "manifests":
		r.send(w, request, repository, name, "MANIFEST_UNKNOWN")
	case isAPI && kind == "blobs":
		r.send(w, request, repository, name, "BLOB_UNKNOWN")
	default:
		refuse(w, http.StatusNotFound, "NAME_UNKNOWN", errUnknown)
	}
}

func (r *Registry) send(w http.ResponseWriter, request *http.Request, repository, name, unknownCode string) {
	digest, found, err := r.find(repository, name)
	var content io.ReadCloser = http.NoBody
	if err == nil && request.Method == http.MethodGet {
		content, err = found.open()
	}
	if err != nil {
		// Not 500, which clients retry: building would fail again.
		refuse(w, http.StatusNotFound, unknownCode, err)
		return
	}
	defer content.Close()
	w.Header().Set("Content-Type", string(found.mediaType))
	w.Header().Set("Content-Length", strconv.FormatInt(found.size, 10))
	w.Header().Set("Docker-Content-Digest", digest.String())
	_, _ = io.Copy(w, content) // The client sees a short body.
}

func refuse(w http.ResponseWriter, status int, code string, cause error) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(map[string][]map[string]string{"errors": {{"code": code, "message": cause.Error()}}})
}

// find takes a digest or a tag.
func (r *Registry) find(repository, name string) (v1.Hash, object, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	digest, _ := v1.NewHash(name)
	if offered := r.tagged[repository+":"+name]; offered != nil {
		if offered.digest == (v1.Hash{}) {
			built, err := offered.build()
			if err == nil {
				offered.digest, err = r.store(built)
			}
			if err != nil {
				return digest, object{}, fmt.Errorf("building %s: %w", offered.Reference, err)
			}
		}
		digest = offered.digest
	}
	found, ok := r.built[digest]
	if !ok {
		return digest, found, errUnknown
	}
	return digest, found, nil
}

// store makes an image or index, and all that it refers to, available by digest.
func (r *Registry) store(built remote.Taggable) (digest v1.Hash, err error) {
	switch built := built.(type) {
	case v1.ImageIndex:
		err = r.storeChildren(built)
	case v1.Image:
		err = r.storeBlobs(built)
	}
	if err != nil {
		return digest, err
	}
	descriptor, err := partial.Descriptor(built.(partial.Describable))
	if err != nil {
		return digest, err
	}
	r.built[descriptor.Digest] = object{descriptor.MediaType, descriptor.Size, readerOf(built.RawManifest)}
	return descriptor.Digest, nil
}

func (r *Registry) storeChildren(index v1.ImageIndex) error {
	children, err := partial.FindImages(index, func(v1.Descriptor) bool { return true })
	for _, child := range children {
		if _, err := r.store(child); err != nil {
			return err
		}
	}
	return err
}

func (r *Registry) storeBlobs(image v1.Image) error {
	manifest, err := image.Manifest()
	if err != nil {
		return err
	}
	r.built[manifest.Config.Digest] = object{manifest.Config.MediaType, manifest.Config.Size, readerOf(image.RawConfigFile)}
	for _, descriptor := range manifest.Layers {
		layer, err := image.LayerByDigest(descriptor.Digest)
		if err != nil {
			return err
		}
		r.built[descriptor.Digest] = object{descriptor.MediaType, descriptor.Size, layer.Compressed}
	}
	return nil
}

func readerOf(content func() ([]byte, error)) func() (io.ReadCloser, error) {
	return func() (io.ReadCloser, error) {
		text, err := content()
		return io.NopCloser(bytes.NewReader(text)), err
	}
}
