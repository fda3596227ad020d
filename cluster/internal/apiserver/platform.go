// Package apiserver asks and prepares a real API server, outside any scenario.
package apiserver

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/internal/platform"
)

// PlatformOf asks a cluster for its versions. It only reads.
func PlatformOf(ctx context.Context, config *rest.Config) (platform.Platform, error) {
	finder, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return platform.Platform{}, err
	}
	kubernetes, err := finder.ServerVersion()
	if err != nil {
		return platform.Platform{}, fmt.Errorf("asking the cluster at %s for its version: %w", config.Host, err)
	}
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return platform.Platform{}, err
	}
	var openShift string
	versions := schema.GroupVersionResource{Group: "config.openshift.io", Version: "v1", Resource: "clusterversions"}
	if found, err := client.Resource(versions).Get(ctx, "version", metav1.GetOptions{}); err == nil {
		openShift, _, _ = unstructured.NestedString(found.Object, "status", "desired", "version")
	} else if !apierrors.IsNotFound(err) {
		return platform.Platform{}, fmt.Errorf("asking whether the cluster at %s is OpenShift: %w", config.Host, err)
	}
	return platform.Found(kubernetes.GitVersion, openShift)
}
