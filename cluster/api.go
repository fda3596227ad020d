package cluster

import (
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/variant"
)

// API is a generation of OLM, by the name that an @olm: tag gives it.
type API string

// The generations.
const (
	V0          API = "v0"
	V1          API = "v1"
	April2023   API = "2023-04"
	October2023 API = "2023-10"
)

// APIs lists every generation.
func APIs() []API { return []API{V0, V1, April2023, October2023} }

// ParseAPI finds the generation with the given name.
func ParseAPI(name string) (API, error) { return suggest.Pick("OLM API", name, APIs()) }

// Is2023 reports whether the API is one of those with Operators and BundleDeployments.
func (a API) Is2023() bool { return a == April2023 || a == October2023 }

// RequestKind is the kind by which a user asks for a package.
func (a API) RequestKind() object.Kind {
	switch a {
	case V0:
		return object.Subscription
	case V1:
		return object.ClusterExtension
	default:
		return object.Operator
	}
}

// InstallKind is the kind that says which bundle is installed.
func (a API) InstallKind() object.Kind {
	switch a {
	case V0:
		return object.ClusterServiceVersion
	case V1:
		return object.ClusterExtension
	default:
		return object.BundleDeployment
	}
}

// Serves reports whether a cluster with this OLM knows the kind, which is one of object.KnownKinds.
func (a API) Serves(kind object.Kind) bool {
	switch kind {
	case object.CatalogSource:
		return a != V1
	case object.Subscription, object.InstallPlan, object.ClusterServiceVersion, object.OperatorGroup, object.OperatorCondition, object.PackageManifest:
		return a == V0
	case object.ClusterCatalog, object.ClusterExtension:
		return a == V1
	case object.Operator, object.BundleDeployment:
		return a.Is2023()
	default:
		return true
	}
}

// Knows reports whether the variant means anything under this API.
func (a API) Knows(v variant.Variant) bool {
	switch v {
	case variant.KeepInstalledVersion:
		return a != V0
	case variant.RefuseForeignBundleDeployment:
		return a.Is2023()
	default:
		return a == V0
	}
}
