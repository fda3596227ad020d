package olmv0

import (
	"slices"

	"github.com/olmspec/olmspec/resolver/olmv0/internal/solve"
)

// judgeCandidate says why a candidate for a demand was not picked.
func (r *resolution) judgeCandidate(v *Verdict, n *node, d demand) {
	winner, candidates := r.winner(d.offer), r.model.Candidates(d.offer)
	if winner != nil && slices.Index(candidates, n.id) > slices.Index(candidates, winner.id) {
		v.Reason, v.By = r.whyOutranked(n, winner, d), winner.ref()
		return
	}
	core := r.model.Core(n.id)
	if core == nil && winner != nil {
		earlier := r.picks[:slices.Index(r.picks, winner.id)]
		core = r.model.Core(append(slices.Clone(earlier), n.id)...)
	}
	if core == nil && r.hopeless != nil && (winner == nil || !r.servesAnother(winner, d)) {
		v.Reason, v.By = Overlooked, r.hopeless.ref()
		return
	}
	if core == nil {
		v.Reason, v.By = Preempted, winner.ref()
		return
	}
	own := solve.Constraint{Kind: solve.Assumed, Var: n.id}
	v.Constraints = r.describe(slices.DeleteFunc(core, func(c solve.Constraint) bool { return c == own }))
	r.blame(v)
}

// servesAnother reports whether the winner meets a need of the picks other than the demand.
func (r *resolution) servesAnother(winner *node, d demand) bool {
	return slices.ContainsFunc(r.picks, func(v solve.Var) bool {
		return slices.ContainsFunc(r.model.Needs(v), func(o solve.Offer) bool {
			return o != d.offer && slices.Contains(r.model.OfferedIn(winner.id), o)
		})
	})
}

// whyOutranked names the first rule of preference that tells the two apart.
func (r *resolution) whyOutranked(loser, winner *node, d demand) Reason {
	switch w, l := winner.source, loser.source; {
	case winner.installed():
		return LostToInstalled
	case loser.installed():
		return LostToUpgrade
	case w == l:
	case w == d.from.source:
		return LostToRequirerCatalog
	case w.Priority != l.Priority:
		return LostOnPriority
	case w.Namespace != l.Namespace:
		return LostToLocalCatalog
	default:
		return LostOnCatalogName
	}
	switch w, l := winner.entry, loser.entry; {
	case w.Default != l.Default:
		return LostToDefaultChannel
	case w.Package != l.Package:
		return LostOnPackageName
	case w.Channel != l.Channel:
		return LostOnChannelName
	}
	return LostOnChannelOrder
}

// blame sets the Reason from the one of the Verdict's constraints that a user would look at first.
func (r *resolution) blame(v *Verdict) {
	find := func(wanted func(Constraint) bool) (Constraint, bool) {
		if at := slices.IndexFunc(v.Constraints, wanted); at >= 0 {
			return v.Constraints[at], true
		}
		return Constraint{}, false
	}
	own, _ := find(func(c Constraint) bool { return c.Kind == BundleRequires && c.Bundle == v.Ref })
	v.Requirement = own.Requirement
	if _, ok := find(func(c Constraint) bool { return c.Kind == BundleDeprecated && c.Bundle == v.Ref }); ok {
		v.Reason = Deprecated
	} else if c, ok := r.dependentIn(v); ok {
		v.Reason, v.By, v.Requirement = HeldBack, c.Bundle, c.Requirement
	} else if c, ok := find(func(c Constraint) bool { return c.Kind == OnePerAPI }); ok {
		v.Reason, v.By = APIConflict, r.rival(v.Ref, c)
	} else if c, ok := find(func(c Constraint) bool { return c.Kind == OnePerPackage || c.Kind == ReplacesInstalled }); ok {
		v.Reason, v.By = PackageConflict, r.rival(v.Ref, c)
	} else if c, ok := find(func(c Constraint) bool { return c.Kind == BundleRequires && len(c.Entries) == 0 }); ok {
		v.Reason, v.By, v.Requirement = UnmetRequirement, c.Bundle, c.Requirement
	} else {
		v.Reason, v.By = UnmetRequirement, v.Ref
	}
}

// dependentIn finds a requirement of a chosen bundle that other versions of the verdict's package meet.
func (r *resolution) dependentIn(v *Verdict) (Constraint, bool) {
	for _, c := range v.Constraints {
		if c.Kind == BundleRequires && c.Bundle.Package != v.Package && r.chosen(c.Bundle) && !slices.Contains(c.Entries, v.Ref) &&
			slices.ContainsFunc(c.Entries, func(e Ref) bool { return e.Package == v.Package }) {
			return c, true
		}
	}
	return Constraint{}, false
}

// rival picks the other party to a conflict: one that was chosen, if possible, and of another package.
func (r *resolution) rival(loser Ref, conflict Constraint) Ref {
	best, bestScore := loser, 0
	for _, e := range conflict.Entries {
		score := 1
		if e.Package != loser.Package {
			score += 2
		}
		if r.chosen(e) {
			score++
		}
		if e != loser && score > bestScore {
			best, bestScore = e, score
		}
	}
	return best
}

func (r *resolution) chosen(ref Ref) bool {
	return slices.ContainsFunc(r.picks, func(v solve.Var) bool {
		n := r.nodes[v]
		return n.request == nil && n.entry.Name == ref.Name && n.ref() == ref
	})
}
