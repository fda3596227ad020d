package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/versions"
)

// Remedy is a repair that was tried in the simulator, and worked.
type Remedy struct {
	Actions []Action `json:"actions"`
	// Result is the version that the package ends at. It is empty if the remedy gives the package up.
	Result string `json:"result"`
	// SideEffects are what becomes of other packages.
	SideEffects []Effect `json:"sideEffects,omitempty"`
	Risk        Risk     `json:"risk"`

	pkg string
}

// Effect is a change to an installed package. From is empty for an install, and To for a removal.
type Effect struct {
	Package string `json:"package"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
}

// Risk ranks remedies by the worst that they do.
type Risk int

// The risks, from the least.
const (
	// Routine actions let OLM do what it was asked to.
	Routine Risk = iota
	// Reconfigures changes what is asked for, or which catalogs are read.
	Reconfigures
	// Interrupts stops an operator for a while.
	Interrupts
	// Unsupported goes where no upgrade edge leads, such as to an older version.
	Unsupported
	// Removes leaves the cluster without an operator, or without its upgrades.
	Removes
)

func (r Risk) String() string {
	return [...]string{"routine", "reconfigures", "interrupts", "unsupported", "removes"}[r]
}

// MarshalText gives the risk's name.
func (r Risk) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// String says what to do, and what comes of it.
func (r Remedy) String() string {
	actions := make([]string, len(r.Actions))
	for i, action := range r.Actions {
		actions[i] = action.Text
	}
	outcome := []string{r.pkg + " ends at " + r.Result}
	if r.Result == "" {
		outcome[0] = "the rest resolves without " + r.pkg
	}
	for _, effect := range r.SideEffects {
		outcome = append(outcome, effect.String())
	}
	return strings.Join(slices.Compact(actions), ", then ") + ": " + strings.Join(outcome, "; ") + "."
}

func (e Effect) String() string {
	switch {
	case e.From == "":
		return fmt.Sprintf("%s %s is installed", e.Package, e.To)
	case e.To == "":
		return fmt.Sprintf("%s %s is removed", e.Package, e.From)
	case versions.Compare(e.To, e.From) < 0:
		return fmt.Sprintf("%s goes down from %s to %s", e.Package, e.From, e.To)
	}
	return fmt.Sprintf("%s goes from %s to %s", e.Package, e.From, e.To)
}

// installed gives each package's bundle in a namespace, or on OLM v1 in the cluster.
func (s State) installed(namespace string) map[string]cluster.Bundle {
	bundles := map[string]cluster.Bundle{}
	for _, obj := range s.Objects {
		if bundle, ok := cluster.InstalledBy(obj); ok && obj.GetNamespace() == namespace {
			bundles[bundle.Package] = bundle
		}
	}
	return bundles
}

// remedy sums up what the actions made of the state.
func (s State) remedy(q Question, actions []Action, after State) Remedy {
	was, is := s.installed(q.Namespace), after.installed(q.Namespace)
	r := Remedy{Actions: actions, Result: is[q.Package].Version, pkg: q.Package}
	for _, action := range actions {
		r.Risk = max(r.Risk, action.risk)
	}
	for pkg, bundle := range is {
		if _, known := was[pkg]; !known && pkg != q.Package {
			r.SideEffects = append(r.SideEffects, Effect{Package: pkg, To: bundle.Version})
		}
	}
	for pkg, bundle := range was {
		effect := Effect{Package: pkg, From: bundle.Version, To: is[pkg].Version}
		if effect.To == "" {
			r.Risk = Removes
		} else if versions.Compare(effect.To, effect.From) < 0 {
			r.Risk = max(r.Risk, Unsupported)
		}
		if pkg != q.Package && effect.From != effect.To {
			r.SideEffects = append(r.SideEffects, effect)
		}
	}
	if !slices.Contains(after.Requested(q.Namespace), q.Package) {
		r.Risk = Removes
	}
	slices.SortFunc(r.SideEffects, func(a, b Effect) int { return cmp.Compare(a.Package, b.Package) })
	return r
}

func safestFirst(a, b Remedy) int {
	return cmp.Or(cmp.Compare(a.Risk, b.Risk), len(a.SideEffects)-len(b.SideEffects), len(a.Actions)-len(b.Actions), versions.Compare(b.Result, a.Result))
}
