// Package tov1 says which of a namespace's operators can move from OLM v0 to v1, and writes their ClusterExtensions.
//
// Upstream: operator-framework/library-olm at 050ec1f, specs/20260821-migration-v0-to-v1/requirements.md. The rules
// have the names that R3 gives them there, and the extensions follow R4, R6 and R7.
package tov1

import (
	"cmp"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Operator is one that OLM v0 manages.
type Operator struct {
	Package string `json:"package"`
	// Version is the one that would move: the installed one, or else the one at which OLM v0 would come to rest.
	Version string `json:"version"`
	Stops   []Stop `json:"stops,omitempty"`
	// Unchecked are the rules that the files say too little for.
	Unchecked []Rule         `json:"unchecked,omitempty"`
	Notes     usertext.Notes `json:"notes,omitempty"`
	// Extension is nil for a dependency, and for a CSV that has no Subscription.
	Extension *ocv1.ClusterExtension `json:"-"`
}

// Stop is a reason why an operator cannot move as it is.
type Stop struct {
	// Rule is empty for a reason that is not among upstream's, such as that the simulated OLM v1 refuses the bundle.
	Rule Rule   `json:"rule,omitempty"`
	Text string `json:"text"`
	// Override is the flag by which upstream's tool accepts the change. It is empty if there is none.
	Override string `json:"override,omitempty"`
}

// Ending sums up an operator's stops.
type Ending string

// The endings.
const (
	CanMove      Ending = "can move"
	WithOverride Ending = "needs an override"
	CannotMove   Ending = "cannot move"
)

// Ending is CannotMove if any stop has no override.
func (o *Operator) Ending() Ending {
	switch {
	case slices.ContainsFunc(o.Stops, func(s Stop) bool { return s.Override == "" }):
		return CannotMove
	case len(o.Stops) > 0:
		return WithOverride
	}
	return CanMove
}

// subject is an operator while it is judged. Each pointer is nil where that is not known.
type subject struct {
	Operator
	in      *dryrun.Input
	onV0    dryrun.Package
	request *whatif.Request
	sub     *v1alpha1.Subscription
	bundle  *catalogs.Bundle
	csv     *v1alpha1.ClusterServiceVersion
}

// Judge goes through the packages of a namespace's outcome on OLM v0, but for those that are extensions already.
func Judge(in *dryrun.Input, v0, v1 *dryrun.Outcome) []*Operator {
	asExtensions, _ := in.SetupFor(cluster.V1)
	var subjects []*subject
	for _, p := range v0.Packages {
		if requestIn[*ocv1.ClusterExtension](in, p.Name) == nil {
			subjects = append(subjects, newSubject(in, asExtensions, p))
		}
	}
	operators := make([]*Operator, len(subjects))
	for i, s := range subjects {
		s.applyRules()
		s.tryOnV1(v1)
		s.noteChanges(subjects)
		if s.request != nil && !s.request.IsOrphan() {
			s.Extension = s.extension(asExtensions)
		}
		operators[i] = new(s.Operator)
	}
	return operators
}

func newSubject(in *dryrun.Input, asExtensions whatif.Setup, p dryrun.Package) *subject {
	s := &subject{Operator: Operator{Package: p.Name, Version: cmp.Or(p.Installed, p.Version)}, in: in, onV0: p, sub: requestIn[*v1alpha1.Subscription](in, p.Name)}
	own := &whatif.Request{}
	if at := slices.Index(in.Packages(), p.Name); at >= 0 {
		s.request, own = asExtensions.Requests[at], in.Requests[at]
		if s.bundle = in.Known(own); own.Manual && len(p.Path) > 0 {
			s.Version = p.Path[0]
		}
	}
	if s.bundle == nil && p.Content != nil && own.Installed == nil {
		s.bundle = p.Content.BundleAt(s.Version)
	}
	if own.Installed != nil && own.Installed.CSV != nil && len(own.Installed.CSV.Spec.InstallModes) > 0 {
		s.csv = own.Installed.CSV
	} else if s.bundle != nil && s.bundle.HasInstallModes() {
		if manifests, err := s.bundle.Manifests(); err == nil { // One that cannot be read fails its install.
			s.csv = manifests.CSV
		}
	}
	return s
}

// requestIn finds the manifest that asks for a package, or is nil.
func requestIn[T object.Object](in *dryrun.Input, pkg string) (none T) {
	for _, request := range object.Those[T](in.Stated) {
		if cluster.RequestedPackage(request) == pkg {
			return request
		}
	}
	return none
}

// tryOnV1 adds what the simulator found that the rules do not ask about.
func (s *subject) tryOnV1(v1 *dryrun.Outcome) {
	at := slices.IndexFunc(v1.Packages, func(p dryrun.Package) bool { return p.Name == s.Package })
	if at < 0 || s.Ending() == CannotMove {
		return
	}
	why, hasError := "no cause was found.", false
	for _, answer := range v1.Explanations {
		if answer.Package == s.Package && answer.Stuck {
			why = answer.Culprit().String()
			if answer.Message != "" {
				why, hasError = why+" OLM says: "+answer.Message, true
			}
		}
	}
	switch p := v1.Packages[at]; {
	case p.Version == "":
		s.Stops = append(s.Stops, Stop{Text: "OLM v1 does not install it: " + why})
	case hasError: // The installed version was only put there to start from, and need not be one that the extension can get.
		s.Stops = append(s.Stops, Stop{Text: "Its extension would fail: " + why})
	case p.BlockedBy != nil:
		s.Notes.Addf("After the move, %s", why)
	case p.Version != s.Version && p.Version != s.onV0.Version:
		s.Notes.Addf("After the move, %s goes to %s, where OLM v0 would end at %s.", s.Package, p.Version, cmp.Or(s.onV0.Version, s.Version))
	}
}

// noteChanges says what the move changes without stopping it.
func (s *subject) noteChanges(all []*subject) {
	if s.Ending() == CannotMove {
		return
	}
	for _, other := range all {
		if other != s && other.needs(s) {
			s.Notes.Addf("%s needs %s. OLM v0 does not see extensions, and would install it again.", other.Package, s.Package)
		}
	}
	if s.request != nil && s.request.Version == "" && slices.ContainsFunc(s.in.Requests, func(r *whatif.Request) bool { return r.Manual }) {
		s.Notes.Addf("%s waits for approvals now, since another Subscription in its namespace is manual. As an extension it upgrades by itself.", s.Package)
	}
	for _, group := range s.in.Groups {
		if group.Spec.UpgradeStrategy == operatorsv1.UpgradeStrategyUnsafeFailForward || group.Spec.StaticProvidedAPIs {
			s.Notes.Addf("OLM v1 has nothing for the upgradeStrategy or staticProvidedAPIs of OperatorGroup %q.", group.Name)
		}
	}
}
