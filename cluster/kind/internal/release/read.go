package release

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/usertext"
)

const downloadLimit = 5 * time.Minute

// Read returns the objects of manifests, each a file or a URL, in order.
func Read(ctx context.Context, manifests []string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for _, place := range manifests {
		text, err := fetch(ctx, place)
		if err != nil {
			return nil, err
		}
		documents, err := manifest.Parse(place, text)
		if err != nil {
			return nil, err
		}
		for _, document := range documents {
			objects = append(objects, document.Object)
		}
	}
	return objects, nil
}

// Check reads the manifests that are files, so that a fault in one is known before a cluster is made.
func Check(ctx context.Context, manifests []string) error {
	_, err := Read(ctx, slices.DeleteFunc(slices.Clone(manifests), isURL))
	return err
}

func isURL(place string) bool {
	return strings.HasPrefix(place, "https://") || strings.HasPrefix(place, "http://")
}

func fetch(ctx context.Context, place string) ([]byte, error) {
	if !isURL(place) {
		return usertext.ReadFile(place, manifest.MaxFileSize)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, place, nil)
	if err != nil {
		return nil, err
	}
	response, err := (&http.Client{Timeout: downloadLimit}).Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", place, response.Status)
	}
	text, err := io.ReadAll(usertext.Decode(http.MaxBytesReader(nil, response.Body, manifest.MaxFileSize)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	return text, nil
}
