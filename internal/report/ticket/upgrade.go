package ticket

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/fleet/move"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
)

// The endings of a move.
const (
	canMove    = "can move"
	cannotMove = "cannot move"
)

// Upgrade words the order of work for a fleet's platform.
func Upgrade(u *fleet.Upgrade) *report.Outcomes {
	w, outcomes := upgrade{Upgrade: u}, &report.Outcomes{Summarised: true}
	for _, n := range u.Namespaces {
		if answer := u.Answers[n]; answer.Fault != nil {
			outcomes.Each = append(outcomes.Each, Unchecked(n, answer.Fault))
		} else {
			outcomes.Each = append(outcomes.Each, planOutcome(n, answer.Value.Plan))
		}
	}
	w.clashes = addClashes(outcomes, u.Clashes)
	outcomes.Summary = "To " + u.Platform.Title() + ", " + tally(u.Fleet, w.ending)
	outcomes.Tables = tabulate(u.Fleet,
		view{heading: "Operators", columns: append([]string{"Namespace"}, operatorColumns...), rowsOf: w.operators},
		view{heading: "Order of work", columns: []string{"Step", "Namespace", "What", "Why", report.TicketColumn}, rowsOf: w.work})
	outcomes.Notes = append(outcomes.Notes, mergedNotes(u.Fleet, func(n *fleet.Namespace) []string {
		if u.Answers[n].Fault != nil {
			return nil
		}
		return u.Answers[n].Value.Notes
	})...)
	return outcomes
}

type upgrade struct {
	*fleet.Upgrade
	clashes clashes
}

// planOutcome is quiet even if there is no way, since the order of work says where it stops.
func planOutcome(n *fleet.Namespace, plan *move.Plan) report.Outcome {
	ending, status := canMove, render.Passed
	var obstacles, work []string
	for _, o := range plan.Obstacles {
		ending, status, obstacles = cannotMove, render.Failed, append(obstacles, o.Text)
	}
	for _, step := range plan.Steps {
		for _, task := range step.Work {
			work = append(work, fmt.Sprintf("# On %s, %s.", step.Title, task.Text), task.Command)
		}
	}
	return At(report.Outcome{
		Heading: "the operators " + ending, Status: status, Quiet: true,
		Sections: []render.Section{{Heading: "Why:", Lines: obstacles}, {Heading: "Work:", Lines: work, Fixed: true}, {Heading: "Notes:", Lines: plan.Notes}},
		Record: struct {
			Place
			Ending string `json:"verdict"`
			*move.Plan
		}{PlaceOf(n.Name, n.Clusters), ending, plan},
	}, n.Name, n.Clusters)
}

func (w upgrade) ending(c *fleet.Cluster) string {
	ending := canMove
	for _, n := range c.Namespaces {
		if w.Answers[n].Fault != nil {
			return notAllChecked
		} else if len(w.Answers[n].Value.Obstacles) > 0 || len(w.clashes[c.Name]) > 0 {
			ending = cannotMove
		}
	}
	return ending
}

func (w upgrade) operators(c *fleet.Cluster) (rows [][]string) {
	for _, n := range c.Namespaces {
		if w.Answers[n].Fault != nil {
			rows = append(rows, append([]string{n.Name}, uncheckedCells()...))
			continue
		}
		plan := w.Answers[n].Value
		for _, p := range plan.Packages {
			blocker := w.clashes.blocker(c, n, p.Name)
			if at := slices.IndexFunc(plan.Obstacles, func(o move.Obstacle) bool { return o.Package == p.Name }); at >= 0 {
				blocker = string(plan.Obstacles[at].Kind)
			}
			rows = append(rows, append([]string{n.Name}, operatorCells(p, blocker)...))
		}
	}
	return rows
}

// worklist is the order of work of one cluster.
type worklist struct {
	rows  [][]string
	tasks int
}

// The marks of the rows that are no task.
const (
	byItself = "wait"
	blocked  = "STOP"
)

func (l *worklist) add(mark, namespace, what, why, command string) {
	if mark == "" {
		l.tasks++
		mark = strconv.Itoa(l.tasks)
	}
	l.rows = append(l.rows, []string{mark, namespace, what, why, command})
}

// work puts the steps of a cluster's namespaces side by side, since they all have the same platforms.
func (w upgrade) work(c *fleet.Cluster) [][]string {
	var list worklist
	var steps []move.Step
	planned := slices.DeleteFunc(slices.Clone(c.Namespaces), func(n *fleet.Namespace) bool { return w.Answers[n].Fault != nil })
	for _, n := range planned {
		if own := w.Answers[n].Value.Steps; len(own) > len(steps) {
			steps = own
		}
	}
	for _, n := range c.Namespaces {
		if fault := w.Answers[n].Fault; fault != nil {
			list.add(blocked, n.Name, notChecked, fault.Error(), "")
		}
	}
	for _, clash := range w.clashes[c.Name] {
		list.add(blocked, clash.Between[1].Name, "no way was found for "+english.And(clash.Packages), clash.Text, "")
	}
	for i := range max(len(steps), 1) {
		for _, n := range planned {
			list.addObstacles(n.Name, w.Answers[n].Value.Obstacles, i)
		}
		if i > 0 {
			list.add("", "", "upgrade the cluster to "+steps[i].Title+w.catalogsOn(steps[i].Platform), "", "")
		}
		// A loop ends a namespace's steps early.
		planned = slices.DeleteFunc(planned, func(n *fleet.Namespace) bool { return i >= len(w.Answers[n].Value.Steps) })
		for _, n := range planned {
			list.addHops(n.Name, w.Answers[n].Value.Steps[i].ByItself, nil)
		}
		for _, n := range planned {
			list.addTasks(n.Name, w.Answers[n].Value.Steps[i].Work)
		}
	}
	return list.rows
}

func (w upgrade) catalogsOn(platform string) string {
	var names []string
	for _, change := range w.Changes {
		if change.From.String() == platform {
			names = append(names, change.Catalog)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ", with its " + english.Noun(len(names), "catalog") + " " + english.And(names)
}

func (l *worklist) addObstacles(namespace string, obstacles []move.Obstacle, step int) {
	for _, o := range obstacles {
		if o.Before() == step {
			l.add(blocked, namespace, "no way was found for "+o.Package, o.Text, "")
		}
	}
}

// addTasks gives a reason once for the tasks that share it.
func (l *worklist) addTasks(namespace string, tasks []move.Task) {
	for i, task := range tasks {
		if i > 0 && task.Why == tasks[i-1].Why {
			task.Why = ""
		}
		l.add("", namespace, task.Text, task.Why, task.Command)
		l.addHops(namespace, task.Then, task.Approves)
	}
}

// addHops leaves out what goes without saying after an approval.
func (l *worklist) addHops(namespace string, all []move.Hops, approved []string) {
	for _, hops := range all {
		if approved == nil || len(hops.Through) > 1 {
			l.add(byItself, namespace, hops.String()+" by itself", "", "")
		}
	}
}
