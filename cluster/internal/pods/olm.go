// Package pods is what the back ends share whose OLM runs as pods: finding it, reading its logs, and serving it
// catalogs as images.
package pods

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// Program is one of OLM's, by the name of its file.
type Program string

// OLM v0's programs, and v1's.
const (
	OLM                Program = "olm"
	Catalog            Program = "catalog"
	Catalogd           Program = "catalogd"
	OperatorController Program = "operator-controller"
)

// Programs lists what serves an API, the resolver first. It fails for an API that no real OLM has.
func Programs(api cluster.API) ([]Program, error) {
	switch api {
	case cluster.V0:
		return []Program{Catalog, OLM}, nil
	case cluster.V1:
		return []Program{OperatorController, Catalogd}, nil
	default:
		return nil, fmt.Errorf("OLM API %q runs on the simulator only", api)
	}
}

// ProgramOf says which of OLM's programs a container runs, if any.
func ProgramOf(container corev1.Container) Program {
	if len(container.Command) == 0 {
		return ""
	}
	program := Program(path.Base(container.Command[0]))
	if !slices.Contains([]Program{OLM, Catalog, Catalogd, OperatorController}, program) {
		return ""
	}
	return program
}

// Installation is one generation of OLM on a cluster.
type Installation struct {
	// Version is such as "0.46.0", or empty if the cluster does not tell.
	Version string
	// CatalogNamespace is where OLM v0 finds global catalogs.
	CatalogNamespace string

	api       cluster.API
	rest      *rest.Config
	client    kubernetes.Interface
	workloads []workload
}

type workload struct {
	deployment *appsv1.Deployment
	container  corev1.Container
}

// Find looks for OLM among a cluster's Deployments. It only reads.
func Find(ctx context.Context, config *rest.Config, api cluster.API) (*Installation, error) {
	programs, err := Programs(api)
	if err != nil {
		return nil, err
	}
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	deployments, err := client.AppsV1().Deployments("").List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, fmt.Errorf("looking for OLM on the cluster at %s: %w", config.Host, err)
	}
	found := &Installation{api: api, rest: config, client: client}
	for _, program := range programs {
		w, ok := workloadOf(program, deployments.Items)
		if !ok {
			return nil, fmt.Errorf("the cluster at %s has no OLM %s: no Deployment runs %q", config.Host, api, program)
		}
		found.workloads = append(found.workloads, w)
	}
	resolver := found.workloads[0]
	found.Version = VersionOf(resolver.container.Image)
	if api == cluster.V0 {
		found.CatalogNamespace = flagValue(resolver.container.Args, "--namespace")
		if found.Version == "" {
			found.Version, err = packageServerVersion(ctx, config, resolver.deployment.Namespace)
		}
	}
	return found, err
}

func workloadOf(program Program, deployments []appsv1.Deployment) (workload, bool) {
	for i := range deployments {
		for _, container := range deployments[i].Spec.Template.Spec.Containers {
			if ProgramOf(container) == program {
				return workload{deployment: &deployments[i], container: container}, true
			}
		}
	}
	return workload{}, false
}

// VersionOf reads the release in an image's tag, if there is one.
func VersionOf(image string) string {
	image, _, _ = strings.Cut(image, "@")
	_, tag, _ := strings.Cut(path.Base(image), ":")
	return Release(tag)
}

// Release returns a version without its "v", or nothing for a text that names no release.
func Release(text string) string {
	version, err := semver.Parse(strings.TrimPrefix(text, "v"))
	if err != nil || version.Major+version.Minor == 0 { // OpenShift's builds call themselves 0.0.1-snapshot
		return ""
	}
	return version.String()
}

// packageServerVersion serves OLM v0's releases, which name their image by digest.
func packageServerVersion(ctx context.Context, config *rest.Config, namespace string) (string, error) {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return "", err
	}
	csv, err := client.Resource(object.ClusterServiceVersion.Resource()).Namespace(namespace).Get(ctx, "packageserver", metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	version, _, err := unstructured.NestedString(csv.Object, "spec", "version")
	return Release(version), err
}

func flagValue(args []string, flag string) (value string) {
	for i, arg := range args {
		if joined, ok := strings.CutPrefix(arg, flag+"="); ok {
			value = joined
		} else if arg == flag && i+1 < len(args) {
			value = args[i+1]
		}
	}
	return value
}
