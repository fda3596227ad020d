// Package walk follows an operator from one resolution to the next until it rests, fails or comes round again. It
// asks the resolvers directly, so every bundle that they choose is taken to work.
package walk

import (
	"errors"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Catalog is one of the visible catalogs. All are global, so none needs a namespace.
type Catalog = cluster.Source

// OLM is the resolver of one API, with the catalogs that it sees.
type OLM struct {
	API      cluster.API
	Catalogs []Catalog
}

// Operator is an automatic Subscription or an extension, with what it has installed.
type Operator struct {
	Catalog, Package, Channel string
	// Start is the bundle to install first, or nil for the best.
	Start *catalogs.Bundle
	// Bundle is nil until one is installed.
	Bundle *catalogs.Bundle

	// generatedAs is the name that OLM gave to a dependency's Subscription.
	generatedAs string
	// properties is the annotation on the installed CSV.
	properties string
}

// State is a namespace between two resolutions: the operator that is followed, then what it has brought in.
type State []Operator

// Followed is the operator that the user asked for.
func (s State) Followed() Operator { return s[0] }

// Bundles are those of a state in which all is installed, in its order.
func (s State) Bundles() []*catalogs.Bundle {
	bundles := make([]*catalogs.Bundle, len(s))
	for i, operator := range s {
		bundles[i] = operator.Bundle
	}
	return bundles
}

// Hop is one way in which a resolution can end.
type Hop struct {
	// To is the same state as before if nothing moves, and nil after an error.
	To  State
	Err error
	// Chance is the answers that lead to this hop, where others would lead elsewhere.
	Chance []chance.Answer
}

// Hops resolves once, in every way that chance allows. The error is a limit of this program, and none of OLM's.
func (o OLM) Hops(from State) ([]Hop, error) {
	resolve := o.resolveV0
	if o.API == cluster.V1 {
		resolve = o.resolveV1
	}
	var hops []Hop
	err := chance.Each(func(chooser *chance.Chooser) error {
		to, err := resolve(from, chooser)
		if _, pastLimit := errors.AsType[*olmv0.LimitError](err); pastLimit {
			return err
		}
		hops = append(hops, Hop{To: to, Err: err, Chance: chooser.Answers()})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return hops, nil
}

// Package returns the package that an operator follows, or nil if its catalog lacks it.
func (o OLM) Package(operator Operator) *catalogs.Package {
	for _, catalog := range o.Catalogs {
		if catalog.Name == operator.Catalog {
			return catalog.Content.Package(operator.Package)
		}
	}
	return nil
}

// Channel returns the channel that an operator follows, or nil if its catalog lacks it.
func (o OLM) Channel(operator Operator) *catalogs.Channel {
	if pkg := o.Package(operator); pkg != nil {
		return pkg.Channel(operator.Channel)
	}
	return nil
}

// Compare orders bundles by version.
func Compare(a, b *catalogs.Bundle) int { return versions.Compare(a.Version, b.Version) }
