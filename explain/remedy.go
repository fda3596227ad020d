package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/versions"
)

// Remedy is a repair that was tried in the simulator, and worked.
type Remedy struct {
	Actions []Action `json:"actions"`
	// Result is the version that the package ends at. It is empty if the remedy gives the package up.
	Result string `json:"result"`
	// SideEffects are what becomes of other packages.
	SideEffects []Effect `json:"sideEffects,omitempty"`
	// OffEdge are the installs on the way that lower a version, or that no upgrade edge leads to.
	OffEdge []Effect `json:"offEdge,omitempty"`
	Risk    Risk     `json:"risk"`
	// First is what the user has to do before the actions, where the simulator cannot.
	First string `json:"first,omitempty"`

	pkg string
	// stays says that the remedy ends an error, and changes no version.
	stays bool
}

// Effect is a change to an installed package. From is empty for an install, and To for a removal.
type Effect struct {
	Package string `json:"package"`
	From    string `json:"from,omitempty"`
	To      string `json:"to,omitempty"`
}

// Risk ranks remedies by the worst that they do, at any point on their way.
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
	var actions []string
	if r.First != "" {
		actions = append(actions, r.First)
	}
	for _, action := range r.Actions {
		actions = append(actions, action.Text)
	}
	outcome := []string{r.pkg + " ends at " + r.Result}
	if r.Result == "" {
		outcome[0] = "the rest resolves without " + r.pkg
	} else if r.stays {
		outcome[0] = r.pkg + " stays at " + r.Result + " and resolves again"
	}
	for _, effect := range r.SideEffects {
		outcome = append(outcome, effect.String())
	}
	for _, hop := range r.OffEdge {
		if versions.Compare(hop.To, hop.From) > 0 {
			outcome = append(outcome, fmt.Sprintf("no edge leads from %s %s to %s", hop.Package, hop.From, hop.To))
		} else if hop.Package == r.pkg && hop.To == r.Result {
			outcome = append(outcome, hop.String())
		} else if !slices.Contains(r.SideEffects, hop) {
			outcome = append(outcome, "on the way "+hop.String())
		}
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
