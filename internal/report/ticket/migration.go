package ticket

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/fleet/tov1"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/usertext"
)

func stopText(stop tov1.Stop) string {
	switch {
	case stop.Rule == "":
		return stop.Text
	case stop.Override == "":
		return fmt.Sprintf("%s (library-olm rule %s)", stop.Text, stop.Rule)
	}
	return fmt.Sprintf("%s (library-olm rule %s, or %s)", stop.Text, stop.Rule, stop.Override)
}

// movers has a row for each stop, or else for the operator.
func (w *resolution) movers(c *fleet.Cluster) (rows [][]string) {
	for _, m := range w.Movers(c) {
		cells := []string{m.Namespace.Name, m.Package, m.Version, string(m.Ending())}
		if len(m.Stops) == 0 {
			rows = append(rows, append(cells, ""))
		}
		for _, stop := range m.Stops {
			rows = append(rows, append(slices.Clip(cells), stopText(stop)))
		}
	}
	return rows
}

// addMigration adds each operator's record once, with the clusters that have it, and the notes on them all.
func (w *resolution) addMigration(outcomes *report.Outcomes) {
	type record struct {
		Place
		Ending tov1.Ending `json:"verdict"`
		*tov1.Operator
	}
	var all []record
	for _, c := range w.Clusters {
		for _, m := range w.Movers(c) {
			all = append(all, record{PlaceOf(m.Namespace.Name, []string{c.Name}), m.Ending(), m.Operator})
		}
	}
	if len(all) > 0 {
		outcomes.Notes = append(outcomes.Notes, tov1.RulesNote)
	}
	var notes []string
	unchecked := map[tov1.Rule][]string{}
	for _, same := range grouping.By(all, func(r record) *tov1.Operator { return r.Operator }) {
		first := same[0]
		for _, other := range same[1:] {
			first.Clusters = append(first.Clusters, other.Clusters...)
		}
		if outcomes.Migration = append(outcomes.Migration, first); first.Ending == tov1.CannotMove {
			continue
		}
		notes = append(notes, first.Notes...)
		for _, rule := range first.Unchecked {
			unchecked[rule] = append(unchecked[rule], first.Package)
		}
	}
	for _, rule := range tov1.Rules() {
		if packages := unchecked[rule]; len(packages) > 0 {
			outcomes.Notes = append(outcomes.Notes, fmt.Sprintf("Rule %s needs a live cluster: %s. [%s]", rule, rule.Asks(), english.And(slices.Compact(slices.Sorted(slices.Values(packages))))))
		}
	}
	for _, same := range grouping.By(notes, func(note string) string { return note }) {
		outcomes.Notes = append(outcomes.Notes, same[0])
	}
}

// ExtensionsHeader is the first line of the format "extensions", by which an earlier one is told from a user's manifests.
const ExtensionsHeader = "# ClusterExtensions, written by olmspec resolve.\n"

// WriteExtensions writes those of the operators that can move. One that needs an override is commented out.
func WriteExtensions(w io.Writer, r *fleet.Resolution) error {
	type written struct{ cluster, text string }
	clusters := make([]written, len(r.Clusters))
	for i, c := range r.Clusters {
		text, err := extensionsOf(r, c)
		if err != nil {
			return err
		}
		clusters[i] = written{c.Name, text}
	}
	text := ExtensionsHeader + Comment(
		"Applying one does not take an installed operator over from OLM v0: its Subscription and CSV have to go first.",
		"An OLM v1 that still requires spec.serviceAccount refuses these until you add one.", tov1.RulesNote)
	for _, alike := range grouping.By(clusters, func(c written) string { return c.text }) {
		var names []string
		for _, c := range alike {
			names = append(names, c.cluster)
		}
		if names[0] != "" {
			text += "\n" + Comment("Only for "+english.Noun(len(names), "cluster")+" "+english.And(names)+":")
		}
		text += alike[0].text
	}
	_, err := io.WriteString(w, text)
	return err
}

func extensionsOf(r *fleet.Resolution, c *fleet.Cluster) (string, error) {
	var text strings.Builder
	for _, n := range c.Namespaces {
		if fault := r.Answers[n].Fault; fault != nil {
			text.WriteString("\n" + Comment(heading(Where(n.Name, []string{""}), notChecked)+": "+fault.Error()))
		}
	}
	for _, m := range r.Movers(c) {
		lines := []string{strings.TrimSpace(m.Package+" "+m.Version) + " " + string(m.Ending()) + "."}
		for _, stop := range m.Stops {
			lines = append(lines, stopText(stop))
		}
		if m.Ending() == tov1.CannotMove {
			text.WriteString("\n" + Comment(lines...))
			continue
		}
		lines = append(lines, m.Notes...)
		for _, rule := range m.Unchecked {
			lines = append(lines, fmt.Sprintf("Not checked: %s (rule %s).", rule.Asks(), rule))
		}
		manifest, err := m.Manifest()
		if err != nil {
			return "", err
		}
		if manifest = "---\n" + manifest; m.Ending() == tov1.WithOverride {
			manifest = Comment(manifest)
		}
		text.WriteString("\n" + Comment(lines...) + manifest)
	}
	return text.String(), nil
}

// Comment makes YAML comments of texts, whatever they hold.
func Comment(texts ...string) string {
	var comment strings.Builder
	for _, line := range usertext.Lines(texts...) {
		comment.WriteString("# " + usertext.Printable(line) + "\n")
	}
	return comment.String()
}
