package olmv0

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"

	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/replay"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// Resolve decides what to install. An *UnsatisfiableError is what OLM reports as ConstraintsNotSatisfiable. A
// *LimitError is this program's refusal, which OLM would not report. Any other error is an ErrorPreventedResolution.
func Resolve(p Problem) (Decision, error) {
	r := newResolution(p)
	if err := r.build(); errors.Is(err, index.ErrLimit) {
		return Decision{}, &LimitError{err}
	} else if err != nil {
		return Decision{}, err
	}
	var err error
	r.picks, err = r.pick()
	switch {
	case errors.Is(err, solve.ErrUnsatisfiable):
		return Decision{}, &UnsatisfiableError{Constraints: r.describe(r.model.Core())}
	case errors.Is(err, replay.ErrUnpredictable):
		return Decision{}, &LimitError{fmt.Errorf("what OLM installs in namespace %s cannot be predicted: its solver backtracks from %s, "+
			"and a flaw then makes it skip, drop or add bundles in %w. Remove the conflict that rules that bundle out", p.Namespace, r.hopeless.entry.Name, err)}
	case err != nil:
		return Decision{}, &LimitError{fmt.Errorf("what OLM installs in namespace %s depends on chance, in %w", p.Namespace, err)}
	}
	installs, err := r.installs(r.picks)
	if err != nil {
		return Decision{Rare: r.rare}, err
	}
	return Decision{Installs: installs, Rare: r.rare, resolution: r}, nil
}

// LimitError says that the problem is past one of the stated limits.
type LimitError struct{ cause error }

func (e *LimitError) Error() string { return e.cause.Error() }

// Unpredictable says that OLM itself is erratic here: it backtracks, and then has too many outcomes to list.
func (e *LimitError) Unpredictable() bool { return errors.Is(e.cause, replay.ErrUnpredictable) }

// resolution is the working state of one call to Resolve. It holds only what the Subscriptions and CSVs can reach.
type resolution struct {
	Problem
	// sources are the catalogs in order of preference. The installed CSVs are a source of their own.
	sources   []*source
	existing  *source
	installed []*installedCSV

	model solve.Problem
	// nodes and exclusions say what the model's variables and groups stand for.
	nodes      []*node
	exclusions []exclusion
	nodeOf     map[located]*node
	offers     map[offerKey]offer
	celCost    uint64
	picks      []solve.Var
	// hopeless is a bundle that upstream picks and then has to take back, if there is one.
	hopeless *node
	rare     bool
}

// source is a catalog with its index.
type source struct {
	Catalog
	index index.Catalog
}

// existingName is upstream's name for the installed CSVs, taken as a catalog.
const existingName = "@existing"

// Upstream: pkg/controller/registry/resolver/cache/cache.go, sortableSnapshots.Less.
func newResolution(p Problem) *resolution {
	p.Subscriptions = slices.SortedFunc(slices.Values(p.Subscriptions), func(a, b *v1alpha1.Subscription) int {
		return strings.Compare(a.Name, b.Name)
	})
	r := &resolution{
		Problem:  p,
		existing: &source{Catalog: Catalog{Name: existingName, Namespace: p.Namespace}, index: index.Of(nil)},
		nodeOf:   map[located]*node{},
		offers:   map[offerKey]offer{},
	}
	for _, c := range p.Catalogs {
		if c.Err != nil {
			c.Content = nil
		}
		r.sources = append(r.sources, &source{Catalog: c, index: index.Of(c.Content)})
	}
	slices.SortFunc(r.sources, func(a, b *source) int {
		return cmp.Or(
			cmp.Compare(b.Priority, a.Priority),
			order.TrueLast(b.Namespace == p.Namespace, a.Namespace == p.Namespace),
			strings.Compare(a.Name, b.Name),
		)
	})
	return r
}

// build states the constraints. Its errors come in upstream's order of precedence.
// Upstream: pkg/controller/registry/resolver/resolver.go, Resolver.Resolve.
func (r *resolution) build() error {
	r.installed, r.existing.Err = r.readInstalled()
	if err := r.addInstalled(); err != nil {
		return err
	}
	var faults []error
	for _, s := range append([]*source{r.existing}, r.sources...) {
		if s.Err != nil {
			faults = append(faults, fmt.Errorf("error using catalogsource %s/%s: %w", s.Namespace, s.Name, s.Err))
		}
	}
	if len(faults) > 0 {
		return utilerrors.NewAggregate(faults)
	}
	for _, subscription := range r.Subscriptions {
		faults = append(faults, r.addSubscription(subscription))
	}
	if err := utilerrors.NewAggregate(faults); err != nil {
		return err
	}
	r.addInvariants()
	return nil
}

// addInstalled adds the installed CSVs. One that no Subscription owns has to stay.
// Upstream: pkg/controller/registry/resolver/variable_types.go, NewBundleVariableFromOperator.
func (r *resolution) addInstalled() error {
	var nodes []*node
	for _, csv := range r.installed {
		if csv.owner != nil && r.Variants.Has(variant.HiddenSubscribedCSVs) {
			continue
		}
		csv.node = r.node(located{r.existing, csv.Entry})
		if csv.owner == nil {
			r.model.Anchor(csv.node.id)
		}
		nodes = append(nodes, csv.node)
	}
	if r.Variants.Has(variant.UnknownInstalledPackage) {
		return nil // Their requirements count only if another requirement leads to them.
	}
	return r.expand(nodes...)
}
