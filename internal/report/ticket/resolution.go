package ticket

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Resolution words where a fleet ends. inFull words one outcome with its explanations.
func Resolution(r *fleet.Resolution, inFull func(*dryrun.Outcome) report.Outcome) *report.Outcomes {
	w := resolution{Resolution: r}
	outcomes, alone := &report.Outcomes{}, r.Only() != nil
	for _, n := range r.Namespaces {
		if fault := r.Answers[n].Fault; fault != nil {
			outcomes.Each = append(outcomes.Each, Unchecked(n, fault))
		}
		for _, o := range r.Answers[n].Value.Each {
			if w.namesOLM = w.namesOLM || o.OLM != cluster.V0; alone {
				o.Notes = slices.Concat(r.Notes, o.Notes)
			}
			outcomes.Each = append(outcomes.Each, w.placed(n, o, inFull(o)))
		}
	}
	w.clashes = addClashes(outcomes, r.Clashes)
	outcomes.Tables = tabulate(r.Fleet,
		view{"Operators", append([]string{"Namespace", "OLM"}, operatorColumns...), w.operators, alone},
		view{"Approvals, in order", []string{"Namespace", "Number", "Approve the plan of"}, w.approvals, true},
		view{"The move to OLM v1", []string{"Namespace", "Operator", "Version", "Result", "What stops it"}, w.movers, false})
	w.addMigration(outcomes)
	if alone {
		var headings []string
		for _, o := range outcomes.Each {
			headings = append(headings, o.Heading)
		}
		outcomes.Summary = strings.Join(headings, "; ")
		return outcomes
	}
	outcomes.Summary, outcomes.Summarised = tally(r.Fleet, w.ending), true
	outcomes.Notes = append(outcomes.Notes, mergedNotes(r.Fleet, w.notes)...)
	return outcomes
}

type resolution struct {
	*fleet.Resolution
	clashes  clashes
	namesOLM bool
}

// placed says where an outcome holds. In a fleet, the tables say all there is to say of one that resolves.
func (w *resolution) placed(n *fleet.Namespace, o *dryrun.Outcome, worded report.Outcome) report.Outcome {
	worded.Record = struct {
		Place
		*dryrun.Outcome
	}{PlaceOf(n.Name, n.Clusters), o}
	if w.Only() == nil {
		worded.Quiet = isQuiet(n, o)
		return At(worded, n.Name, n.Clusters)
	}
	return worded
}

func isQuiet(n *fleet.Namespace, o *dryrun.Outcome) bool {
	return o.Ending == dryrun.Resolves && !n.Input.HasQuestions()
}

var operatorColumns = []string{"Operator", "Channel", "Is", "Ends", "Hops", "Approvals", "Blocked by"}

func operatorCells(p dryrun.Package, blockedBy string) []string {
	return []string{p.Name, p.Channel, cmp.Or(p.Installed, "-"), cmp.Or(p.Version, "-"), strconv.Itoa(max(len(p.Path)-1, 0)), strconv.Itoa(p.Approvals), blockedBy}
}

func uncheckedCells() []string { return []string{"?", "", "?", "?", "?", "?", notChecked} }

func (w *resolution) operators(c *fleet.Cluster) (rows [][]string) {
	for _, n := range c.Namespaces {
		if w.Answers[n].Fault != nil {
			rows = append(rows, append([]string{n.Name, ""}, uncheckedCells()...))
		}
		for _, o := range w.Answers[n].Value.Each {
			var olm string
			if w.namesOLM {
				olm = string(o.OLM)
			}
			for _, p := range o.Packages {
				rows = append(rows, append([]string{n.Name, olm}, operatorCells(p, w.blocker(c, n, o.OLM, p))...))
			}
		}
	}
	return rows
}

// blocker is a cause's name, with the other package if the cause lies there.
func (w *resolution) blocker(c *fleet.Cluster, n *fleet.Namespace, api cluster.API, p dryrun.Package) string {
	if cause := p.BlockedBy; cause != nil {
		for _, other := range []string{cause.Bundle.Package, cause.By.Package} {
			if other != "" && other != p.Name {
				return string(cause.Kind) + " (" + other + ")"
			}
		}
		return string(cause.Kind)
	}
	if api != cluster.V0 {
		return ""
	}
	return w.clashes.blocker(c, n, p.Name)
}

func (w *resolution) approvals(c *fleet.Cluster) (rows [][]string) {
	for _, n := range c.Namespaces {
		for _, o := range w.Answers[n].Value.Each {
			for _, plan := range o.Plans {
				if plan.NeedsApproval {
					rows = append(rows, []string{n.Name, strconv.Itoa(len(rows) + 1), strings.Join(plan.Bundles, ", ")})
				}
			}
		}
	}
	return rows
}

// ending is the worst of a cluster's.
func (w *resolution) ending(c *fleet.Cluster) string {
	worst := dryrun.Resolves
	if len(w.clashes[c.Name]) > 0 {
		worst = dryrun.Fails
	}
	for _, n := range c.Namespaces {
		if w.Answers[n].Fault != nil {
			return notAllChecked
		}
		for _, o := range w.Answers[n].Value.Each {
			if o.Ending.Severity() > worst.Severity() {
				worst = o.Ending
			}
		}
	}
	return string(worst)
}

// notes are those of the outcomes that are not shown in full.
func (w *resolution) notes(n *fleet.Namespace) (notes []string) {
	for _, o := range w.Answers[n].Value.Each {
		if isQuiet(n, o) {
			notes = append(notes, o.Notes...)
		}
	}
	return notes
}
