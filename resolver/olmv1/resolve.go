package olmv1

import (
	"cmp"
	"slices"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// Resolve chooses a bundle. The error is the message of the extension's Progressing condition, unless it is a
// *CrashError.
func Resolve(problem Problem) (Decision, error) {
	r := resolution{Problem: problem}
	return r.run()
}

// FallsBack reports whether a failed resolution leaves the extension healthy on its installed bundle: no catalog
// is left for it, and it asks for no other version. The versions are compared as text.
// Upstream: internal/operator-controller/controllers/clusterextension_reconcile_steps.go, handleResolutionError.
func FallsBack(problem Problem) bool {
	if problem.Installed == nil || problem.Request.Version != "" && problem.Request.Version != problem.Installed.Version {
		return false
	}
	selector, err := selectorOf(problem.Request)
	return err == nil && !slices.ContainsFunc(problem.Catalogs, func(c Catalog) bool { return selector.Matches(c.Labels) })
}

// resolution is one run over a problem.
type resolution struct {
	Problem
	filter filter
	// record is called with each bundle's Verdict. It is nil unless an explanation is wanted.
	record func(Verdict)
}

// candidate is a bundle that passed the filters.
type candidate struct {
	Offer
	version    version
	deprecated bool
	priority   int32
	pkg        *catalogs.Package
}

// run has each catalog nominate its best bundle, and then chooses among those nominees.
// Upstream: internal/operator-controller/resolve/catalog.go, CatalogResolver.Resolve.
func (r *resolution) run() (Decision, error) {
	var err error
	if r.filter, err = newFilter(r.Request, r.Installed); err != nil {
		return Decision{}, err
	}
	searched, err := r.searchedCatalogs()
	if err != nil {
		return Decision{}, err
	}
	var nominees []candidate
	for _, catalog := range searched {
		candidates, err := r.candidatesIn(catalog)
		if err != nil {
			return Decision{}, err
		}
		if len(candidates) > 0 {
			nominees = append(nominees, r.nominate(candidates))
		}
	}
	if len(nominees) == 0 {
		return Decision{}, r.noSingleBundle(nil)
	}
	nominees = r.dropDeprecated(nominees)
	winner, ok := r.byPriority(nominees)
	if !ok {
		return Decision{}, r.noSingleBundle(nominees)
	}
	if err := r.accept(winner); err != nil {
		return Decision{}, err
	}
	return Decision{Offer: winner.Offer, Deprecations: r.deprecations(nominees, winner)}, nil
}

// searchedCatalogs lists, by name, the catalogs that are selected and available. All of them must be served.
// Upstream: internal/operator-controller/resolve/catalog.go, CatalogWalker.
func (r *resolution) searchedCatalogs() ([]Catalog, error) {
	searched := make([]Catalog, 0, len(r.Catalogs))
	var down []string
	all := slices.Clone(r.Catalogs)
	slices.SortFunc(all, func(a, b Catalog) int { return cmp.Compare(a.Name, b.Name) })
	for _, catalog := range all {
		switch {
		case !r.filter.selector.Matches(catalog.Labels):
			r.loseAll(catalog, CatalogNotSelected, Offer{})
		case catalog.Unavailable:
			r.loseAll(catalog, CatalogUnavailable, Offer{})
		case catalog.Content == nil:
			down = append(down, catalog.Name)
		default:
			searched = append(searched, catalog)
		}
	}
	if len(down) == 0 {
		return searched, nil
	}
	culprit := down[r.Chooser.ChooseOnce("the unserved catalog that is read first", down)]
	for _, catalog := range searched {
		r.loseAll(catalog, OtherCatalogDown, Offer{Catalog: culprit})
	}
	return nil, notServed(r.Request.PackageName, culprit)
}

// dropDeprecated comes before priority: any nominee that is not deprecated beats all that are.
// Upstream: internal/operator-controller/resolve/catalog.go, CatalogResolver.Resolve.
func (r *resolution) dropDeprecated(nominees []candidate) []candidate {
	i := slices.IndexFunc(nominees, func(c candidate) bool { return !c.deprecated })
	if i < 0 {
		return nominees
	}
	rival := nominees[i].Offer
	return slices.DeleteFunc(nominees, func(c candidate) bool {
		if c.deprecated {
			r.note(c.Offer, Deprecated, rival)
		}
		return c.deprecated
	})
}

// byPriority never compares versions, and finds no winner if the highest priority is shared.
// Upstream: internal/operator-controller/resolve/catalog.go, CatalogResolver.Resolve.
func (r *resolution) byPriority(nominees []candidate) (winner candidate, ok bool) {
	slices.SortStableFunc(nominees, func(a, b candidate) int { return cmp.Compare(b.priority, a.priority) })
	winner = nominees[0]
	tied := len(nominees) > 1 && nominees[1].priority == winner.priority
	if tied {
		r.note(winner.Offer, SamePriority, nominees[1].Offer)
	}
	for _, other := range nominees[1:] {
		if other.priority == winner.priority {
			r.note(other.Offer, SamePriority, winner.Offer)
		} else {
			r.note(other.Offer, LowerPriority, winner.Offer)
		}
	}
	return winner, !tied
}

// accept refuses a winner that cannot be installed. The runner-up is not tried.
// Upstream: internal/operator-controller/resolve/validation.go, NoDependencyValidation.
func (r *resolution) accept(winner candidate) error {
	if winner.version.err != nil {
		r.note(winner.Offer, InvalidVersion, Offer{})
		return unreadableVersion(winner.Bundle, winner.version.err)
	}
	for _, p := range winner.Bundle.Properties {
		if p.Type == property.TypePackageRequired || p.Type == property.TypeGVKRequired || p.Type == property.TypeConstraint {
			r.note(winner.Offer, HasDependency, Offer{})
			return unsupportedDependency(winner.Bundle, p.Type)
		}
	}
	r.note(winner.Offer, Chosen, Offer{})
	return nil
}
