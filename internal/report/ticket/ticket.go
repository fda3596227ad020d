// Package ticket words the answers about a fleet as the tables of a change ticket. Clusters whose rows are the same
// in every table are shown once.
package ticket

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
)

// view is a table that has some rows for each cluster.
type view struct {
	heading string
	columns []string
	rowsOf  func(*fleet.Cluster) [][]string
	// forTicket keeps it off the terminal.
	forTicket bool
}

// tabulate makes a table of each view that has rows, and then one that says which clusters are alike.
func tabulate(f *fleet.Fleet, views ...view) []report.Table {
	type shown struct {
		name string
		rows [][][]string
	}
	clusters := make([]shown, len(f.Clusters))
	for i, c := range f.Clusters {
		clusters[i].name = c.Name
		for _, v := range views {
			clusters[i].rows = append(clusters[i].rows, v.rowsOf(c))
		}
	}
	tables := make([]report.Table, len(views)+1)
	for i, v := range views {
		tables[i] = report.Table{Table: render.Table{Heading: v.heading, Columns: append([]string{"Cluster"}, v.columns...)}, ForTicket: v.forTicket}
	}
	legend := &tables[len(views)]
	legend.Table = render.Table{Heading: "Clusters that are alike", Columns: []string{"Shown as", "Clusters"}}
	for _, alike := range grouping.By(clusters, func(c shown) string { return fmt.Sprintf("%q", c.rows) }) {
		label := alike[0].name
		if len(alike) > 1 {
			names := make([]string, len(alike))
			for i, c := range alike {
				names[i] = c.name
			}
			label = fmt.Sprintf("%s +%d", label, len(alike)-1)
			legend.Rows = append(legend.Rows, []string{label, english.And(names)})
		}
		for i, rows := range alike[0].rows {
			for _, row := range rows {
				tables[i].Rows = append(tables[i].Rows, append([]string{label}, row...))
			}
		}
	}
	for i := range tables {
		t := &tables[i].Table
		*t = t.Without(func(column int) bool {
			return !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[column] != "" })
		})
	}
	return slices.DeleteFunc(tables, func(t report.Table) bool { return len(t.Rows) == 0 })
}

// Where names a namespace and its clusters, as far as they have names.
func Where(namespace string, clusters []string) string {
	var parts []string
	if namespace != "" {
		parts = append(parts, "namespace "+namespace)
	}
	if clusters[0] != "" {
		parts = append(parts, english.Noun(len(clusters), "cluster")+" "+clusters[0])
	}
	if len(clusters) > 1 {
		parts = append(parts, fmt.Sprintf("and %d more", len(clusters)-1))
	}
	return strings.Replace(strings.Join(parts, " of "), " of and", " and", 1)
}

// At says in an outcome's heading where it holds, and lists its clusters if the heading has no room for them.
func At(o report.Outcome, namespace string, clusters []string) report.Outcome {
	if o.Heading = heading(Where(namespace, clusters), o.Heading); len(clusters) > 1 {
		o.Sections = append(o.Sections, render.Section{Heading: "Clusters:", Lines: clusters, Most: mostClusters})
	}
	return o
}

// mostClusters is how many of them a terminal shows.
const mostClusters = 5

// Place is the JSON of where a record holds. Both fields are left out for a cluster or namespace with no name.
type Place struct {
	Clusters  []string `json:"clusters,omitempty"`
	Namespace string   `json:"namespace,omitempty"`
}

// PlaceOf is for a namespace that the given clusters have.
func PlaceOf(namespace string, clusters []string) Place {
	if clusters[0] == "" {
		clusters = nil
	}
	return Place{clusters, namespace}
}

// mergedNotes gives each note once, with the namespaces that it is about.
func mergedNotes(f *fleet.Fleet, notesOf func(*fleet.Namespace) []string) []string {
	type noted struct{ text, namespace string }
	var all []noted
	for _, n := range f.Namespaces {
		for _, text := range notesOf(n) {
			all = append(all, noted{text, n.Name})
		}
	}
	var notes []string
	for _, same := range grouping.By(all, func(n noted) string { return n.text }) {
		var names []string
		for _, n := range same {
			if n.namespace != "" && !slices.Contains(names, n.namespace) {
				names = append(names, n.namespace)
			}
		}
		if notes = append(notes, same[0].text); len(names) > 0 && f.Only() == nil {
			notes[len(notes)-1] += " [" + english.And(names) + "]"
		}
	}
	return append(notes, f.Notes...)
}

// The endings of a namespace that has a fault, and of its clusters.
const (
	notChecked    = "not checked"
	notAllChecked = "not all checked"
)

// Unchecked is the outcome of a namespace that has a fault.
func Unchecked(n *fleet.Namespace, fault error) report.Outcome {
	return At(report.Outcome{
		Heading: notChecked, Status: render.Skipped, Sections: []render.Section{{Lines: []string{fault.Error()}}},
		Record: struct {
			Place
			Ending string `json:"verdict"`
			Error  string `json:"error"`
		}{PlaceOf(n.Name, n.Clusters), notChecked, fault.Error()},
	}, n.Name, n.Clusters)
}

func heading(where, ending string) string {
	if where == "" {
		return ending
	}
	return "In " + where + ", " + ending
}

// tally counts the clusters by their endings, as in "3 clusters: 2 resolve, 1 held back".
func tally(f *fleet.Fleet, endingOf func(*fleet.Cluster) string) string {
	if f.Clusters[0].Name == "" {
		return english.Count(len(f.Namespaces), "namespace") + ": " + endingOf(f.Clusters[0])
	}
	var counts []string
	for _, same := range grouping.By(f.Clusters, endingOf) {
		counts = append(counts, fmt.Sprintf("%s (%d)", endingOf(same[0]), len(same)))
	}
	return english.Count(len(f.Clusters), "cluster") + ": " + strings.Join(counts, ", ")
}
