package olmv0

import (
	"slices"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/index"
	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// Verdict is what became of an entry or an installed CSV, and why.
type Verdict struct {
	Ref
	Reason Reason
	// By is the other party, where the Reason names one.
	By Ref
	// Subscription is the one that decided on the package. If there is none, Requirer's requirement did.
	Subscription string
	Requirer     Ref
	// Requirement is the one that the Reason is about, if any.
	Requirement Requirement
	// HasEdge says that an edge leads to the entry from the Subscription's installed CSV.
	HasEdge bool
	// Constraints cannot all hold if the entry is chosen. They are set for the reasons from Deprecated on.
	Constraints []Constraint
}

// Reason tells verdicts apart.
type Reason string

// The reasons for an entry that was chosen, or was never a candidate.
const (
	Chosen         Reason = "chosen"           // it is to be installed, or stays installed
	NotWanted      Reason = "not-wanted"       // no Subscription or chosen bundle asks for it
	OtherCatalog   Reason = "other-catalog"    // the Subscription names another catalog
	OtherChannel   Reason = "other-channel"    // the Subscription names another channel
	NotStartingCSV Reason = "not-starting-csv" // the Subscription starts at another bundle
	Skipped        Reason = "skipped"          // the entry By skips it
	OffChain       Reason = "off-chain"        // no chain of replaces leads to it from the channel's head
	NoEdge         Reason = "no-edge"          // no edge leads to it from the installed CSV By
	Unsuitable     Reason = "unsuitable"       // it does not meet the Requirement
)

// The reasons for a candidate that lost to the entry By.
const (
	LostToInstalled       Reason = "lost-to-installed"
	LostToUpgrade         Reason = "lost-to-upgrade"
	LostToRequirerCatalog Reason = "lost-to-requirer-catalog"
	LostOnPriority        Reason = "lost-on-priority"
	LostToLocalCatalog    Reason = "lost-to-local-catalog"
	LostOnCatalogName     Reason = "lost-on-catalog-name"
	LostToDefaultChannel  Reason = "lost-to-default-channel"
	LostOnPackageName     Reason = "lost-on-package-name"
	LostOnChannelName     Reason = "lost-on-channel-name"
	LostOnChannelOrder    Reason = "lost-on-channel-order"
	// Preempted is for a better candidate: By had been picked for another need, or by chance.
	Preempted Reason = "preempted"
	// Overlooked is for a candidate that OLM went past when it backtracked from the entry By.
	Overlooked Reason = "overlooked"
)

// The reasons for a candidate that ranks above the winner but cannot be part of a solution.
const (
	Deprecated       Reason = "deprecated"        // it has the olm.deprecated property
	HeldBack         Reason = "held-back"         // the dependent By has a Requirement that it does not meet
	APIConflict      Reason = "api-conflict"      // it, or what it needs, provides an API that By provides
	PackageConflict  Reason = "package-conflict"  // it needs a bundle of a package in which By is chosen
	UnmetRequirement Reason = "unmet-requirement" // nothing usable meets a Requirement of By: itself, or what it needs
)

// Verdicts judges a package's installed CSVs, and then its entries in every catalog: by catalog, channel and name.
// Resolve keeps nothing for this, so the work is done here.
func (d Decision) Verdicts(pkg string) []Verdict {
	r := d.resolution
	if r == nil {
		return nil
	}
	var verdicts []Verdict
	for _, csv := range r.installed {
		if csv.Package == pkg {
			verdicts = append(verdicts, r.judge(located{r.existing, csv.Entry}, nil))
		}
	}
	for _, s := range r.sources {
		for _, channel := range s.index.Channels(pkg) {
			for _, e := range channel.Entries {
				verdicts = append(verdicts, r.judge(located{s, e}, channel))
			}
		}
	}
	return verdicts
}

// judge says what became of an entry. Of several demands on it, it reports one for which the entry was a candidate.
func (r *resolution) judge(l located, channel *index.Channel) Verdict {
	n := r.nodeOf[l]
	demands := r.demandsOn(l)
	if len(demands) == 0 {
		if n != nil && slices.Contains(r.picks, n.id) {
			return Verdict{Ref: l.ref(), Reason: Chosen}
		}
		return Verdict{Ref: l.ref(), Reason: NotWanted}
	}
	offered := slices.IndexFunc(demands, func(d demand) bool {
		return n != nil && slices.Contains(r.model.OfferedIn(n.id), d.offer)
	})
	d := demands[max(offered, 0)]
	v := Verdict{Ref: l.ref()}
	if q := d.from.request; q != nil {
		v.Subscription, v.HasEdge = q.name, q.current != nil && l.entry.Upgrades(q.current.Operator)
	} else {
		v.Requirer, v.Requirement = d.from.ref(), publish(d.requirement)
	}
	switch {
	case n != nil && slices.Contains(r.picks, n.id):
		v.Reason = Chosen
	case offered >= 0:
		r.judgeCandidate(&v, n, d)
	default:
		v.Reason, v.By = r.whyNotOffered(l, channel, d)
	}
	return v
}

// demandsOn returns the Subscriptions to the entry's package, or else the requirements that concern it.
func (r *resolution) demandsOn(l located) []demand {
	var subscriptions, requirements []demand
	for _, v := range r.picks {
		from := r.nodes[v]
		if q := from.request; q != nil {
			if q.spec.Package == l.entry.Package {
				subscriptions = append(subscriptions, demand{from: from, offer: r.model.Needs(v)[0]})
			}
			continue
		}
		for _, d := range r.demandsOf(from) {
			winner := r.winner(d.offer)
			if winner != nil && winner.entry.Package == l.entry.Package || index.NewJudge(d.requirement).Passes(l.entry.Operator) {
				requirements = append(requirements, d)
			}
		}
	}
	if len(subscriptions) > 0 {
		return subscriptions
	}
	return requirements
}

// winner is the first of an offer's candidates to have been picked, or nil.
func (r *resolution) winner(o solve.Offer) *node {
	at := slices.IndexFunc(r.picks, func(v solve.Var) bool { return slices.Contains(r.model.OfferedIn(v), o) })
	if at < 0 {
		return nil
	}
	return r.nodes[r.picks[at]]
}

func (r *resolution) whyNotOffered(l located, channel *index.Channel, d demand) (Reason, Ref) {
	q := d.from.request
	switch {
	case q == nil && !index.NewJudge(d.requirement).Passes(l.entry.Operator):
		return Unsuitable, Ref{}
	case channel == nil:
		return NotWanted, Ref{}
	case q != nil && !allowsCatalog(q.spec, l.source):
		return OtherCatalog, Ref{}
	case q != nil && !allowsChannel(q.spec, channel.Name):
		return OtherChannel, Ref{}
	case q != nil && q.startingCSV() != "":
		return NotStartingCSV, Ref{}
	}
	for _, e := range channel.Entries {
		if slices.Contains(e.Skips, l.entry.Name) {
			return Skipped, located{l.source, e}.ref()
		}
	}
	if order, _ := channel.Order(); !slices.Contains(order, l.entry) {
		return OffChain, Ref{}
	}
	if q != nil && q.current != nil {
		return NoEdge, located{r.existing, q.current.Entry}.ref()
	}
	return OtherChannel, Ref{} // A variant looks only at default channels.
}
