package platform

import (
	_ "embed"
	"iter"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	utilversion "k8s.io/apimachinery/pkg/util/version"

	"github.com/olmspec/olmspec/internal/object"
)

// API is a kind that a platform serves, in one version.
type API struct {
	object.Kind
	Server Server
	// since and removed are releases of Kubernetes, or of OpenShift for its own APIs. removed may be zero.
	since, removed release
}

// Server is what serves an API.
type Server string

// The servers. All but Kubernetes' own are OpenShift's.
const (
	BuiltIn    Server = ""
	Aggregated Server = "aggregated"
	CRD        Server = "CRD"
)

var (
	//go:embed kubernetes.tsv
	kubernetesTable string
	//go:embed openshift.tsv
	openShiftTable string
)

var allAPIs = sync.OnceValue(func() []API {
	var apis []API
	for line := range strings.Lines(kubernetesTable + openShiftTable) {
		if !strings.HasPrefix(line, "#") {
			apis = append(apis, parseRow(strings.Fields(line)))
		}
	}
	return apis
})

// apisByKind and definitionNames spare the simulator a scan of the tables for each object that it writes.
var (
	apisByKind = sync.OnceValue(func() map[schema.GroupVersionKind][]API {
		index := map[schema.GroupVersionKind][]API{}
		for _, api := range allAPIs() {
			index[api.GroupVersionKind] = append(index[api.GroupVersionKind], api)
		}
		return index
	})
	definitionNames = sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, api := range allAPIs() {
			if api.Server == CRD {
				names[api.Name()] = true
			}
		}
		return names
	})
)

func parseRow(cells []string) API {
	api := API{
		Kind:  object.Kind{GroupVersionKind: schema.FromAPIVersionAndKind(cells[2], cells[3]), Plural: cells[4], Namespaced: cells[5] == "Namespaced"},
		since: releaseOf(utilversion.MustParseGeneric(cells[0])),
	}
	if cells[1] != "-" {
		api.removed = releaseOf(utilversion.MustParseGeneric(cells[1]))
	}
	if len(cells) > 6 {
		api.Server = Server(cells[6])
	}
	return api
}

// APIs yields what p serves without any add-on, and without OLM's own kinds.
func (p Platform) APIs() iter.Seq[API] {
	p = p.filled()
	return func(yield func(API) bool) {
		for _, api := range allAPIs() {
			if p.serves(api) && !yield(api) {
				return
			}
		}
	}
}

func (p Platform) serves(api API) bool {
	at, first := p.kubernetes, firstKubernetes
	if api.Server != BuiltIn {
		if !p.IsOpenShift() {
			return false
		}
		at, first = p.openShift.asOpenShift4(), firstOpenShift
	}
	return (api.since == first || !at.before(api.since)) && (api.removed == release{} || at.before(api.removed))
}

// Find returns the API of a kind, if p serves it in that version.
func (p Platform) Find(gvk schema.GroupVersionKind) (API, bool) {
	for _, api := range apisByKind()[gvk] {
		if p.filled().serves(api) {
			return api, true
		}
	}
	return API{}, false
}

// RemovedIn lists the APIs that p serves, and a later release does not.
func (p Platform) RemovedIn(later Platform) (removed []schema.GroupVersionKind) {
	later = later.filled()
	for api := range p.APIs() {
		if !later.serves(api) {
			removed = append(removed, api.GroupVersionKind)
		}
	}
	return removed
}

// Knows reports whether any platform serves a kind in that version.
func Knows(gvk schema.GroupVersionKind) bool { return len(apisByKind()[gvk]) > 0 }

// KnowsDefinition reports whether any platform comes with the named CRD.
func KnowsDefinition(name string) bool { return definitionNames()[name] }

// Describe returns a kind's plural and scope as any platform has them, or else as most CRDs do.
func Describe(gvk schema.GroupVersionKind) API {
	for _, api := range allAPIs() {
		if api.GroupKind() == gvk.GroupKind() {
			api.Version = gvk.Version
			return api
		}
	}
	return API{Kind: object.Guess(gvk, true), Server: CRD}
}
