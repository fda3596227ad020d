package dryrun

import (
	"context"
	"fmt"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Remedies may cost twice what the outcome did, or else leastRemedyWork, in writes to the simulated clusters.
const leastRemedyWork = 20_000

// Run is Play, and also answers the user's questions and looks for remedies.
func (in *Input) Run(ctx context.Context, api cluster.API) (*Outcome, error) {
	counting, played := whatif.WithBudget(ctx, math.MaxInt)
	o, err := in.Play(counting, api)
	if err != nil {
		return nil, err
	}
	ctx, search := whatif.WithBudget(ctx, max(2*played.Spent, leastRemedyWork))
	if err = o.advise(ctx, in.questions); search.Refused {
		o.Notes = append(o.Notes, "The search for remedies stopped at its limit. Fewer packages in one run leave it more room.")
	}
	return o, err
}

// Play says where one OLM ends, and why. It is safe for concurrent use.
func (in *Input) Play(ctx context.Context, api cluster.API) (*Outcome, error) {
	setup, notes := in.SetupFor(api)
	o, err := worstOutcome(ctx, setup)
	switch {
	case err != nil:
	case len(in.Groups) > 0 && api == cluster.V1:
		notes = append(notes, "Passed over: the OperatorGroup, which OLM v1 does not read.")
	case len(in.Groups) == 0 && o.played.UnsupportedGroup():
		notes = append(notes, OwnGroupNote)
		setup.Groups = append(setup.Groups, whatif.Group(o.played.Namespace))
		o, err = worstOutcome(ctx, setup)
	case len(in.Groups) == 0 && api == cluster.V0 && in.fromFiles:
		notes = append(notes, "The files have no OperatorGroup, so the namespace is taken to have one that targets all namespaces.")
	}
	if err != nil {
		return nil, err
	}
	o.Notes = slices.Concat(in.notes, notes, o.Notes)
	return o, nil
}

// OwnGroupNote is for a namespace whose OperatorGroup is not known, and cannot be the usual one.
const OwnGroupNote = "The OperatorGroup targets its own namespace, since not every operator here can watch all namespaces."

// HasQuestions says that Run would answer some --why-not.
func (in *Input) HasQuestions() bool { return len(in.questions) > 0 }

// SetupFor gives the requests to one OLM. On v1 a Subscription becomes the extension that behaves most like it.
//
// Upstream: operator-framework/library-olm, specs/20260821-migration-v0-to-v1/requirements.md, R4 and R7.
func (in *Input) SetupFor(api cluster.API) (setup whatif.Setup, notes []string) {
	setup = in.Setup
	if setup.API = api; api != cluster.V1 {
		return setup, nil
	}
	setup.Requests = slices.Clone(setup.Requests)
	for i, r := range setup.Requests {
		p, written := in.Home(r.Package, r.Catalog).Content.Package(r.Package), in.writtenAs[r.Package]
		if p == nil || written == object.ClusterExtension {
			continue
		}
		r = new(*r)
		if setup.Requests[i] = r; written == object.Subscription {
			notes = append(notes, keepChannel(r, p)...)
		}
		if start := startOf(in.Requests[i], p); r.Manual && r.Version == "" && start != "" {
			r.Version, r.Manual, r.StartingCSV = start, false, ""
			notes = append(notes, fmt.Sprintf("An extension has no approvals, so %s is pinned to %s. To upgrade it, change that version.", r.Package, start))
		}
	}
	return setup, notes
}

// keepChannel has the extension for a Subscription follow the same channel, if an extension can name it.
func keepChannel(r *whatif.Request, p *catalogs.Package) (notes []string) {
	channel := append(slices.Clone(r.Channels), p.DefaultChannel)[0]
	switch {
	case !ExtensionCanName(channel):
		r.Channels = nil
		return []string{fmt.Sprintf("An extension cannot name the channel %q, which is no DNS name, so on OLM v1 %s follows every channel.", channel, r.Package)}
	case len(r.Channels) == 0:
		r.Channels = []string{channel}
		return []string{fmt.Sprintf("An extension with no channel follows them all, so %s is given the default one, %q.", r.Package, channel)}
	}
	return nil
}

// ExtensionCanName is false for a channel such as "Fast", which a catalog may have and OLM v1's CRD refuses.
func ExtensionCanName(channel string) bool { return len(validation.IsDNS1123Subdomain(channel)) == 0 }

// startOf is the version that a Subscription has, or would install first. It is empty if its channel is missing.
func startOf(r *whatif.Request, p *catalogs.Package) string {
	if r.Installed != nil {
		return r.Installed.Version
	}
	names := []string{r.StartingCSV}
	if channel := p.Channel(append(slices.Clone(r.Channels), p.DefaultChannel)[0]); channel != nil {
		names = append(names, channel.Heads()...)
	}
	for _, name := range names {
		if bundle := p.Bundle(name); bundle != nil {
			return bundle.Version
		}
	}
	return ""
}
