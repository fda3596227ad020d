package world

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Feature writes a scenario that builds the world and expects the outcome of one resolution in it.
//
// Steps cannot set a status, so the CSVs are first installed bare from a staging catalog. A Subscription that
// cannot be satisfied then holds resolution off while they get their properties and the true catalogs appear.
// Manual approval keeps the result in a plan.
func (w World) Feature(expected oracle.Outcome) string {
	s := &script{}
	s.WriteString("Feature: A generated world\n\n")
	for _, gap := range w.Inexpressible() {
		fmt.Fprintf(s, "  # The steps fall short of the world: %s.\n", gap)
	}
	s.WriteString("  Scenario: The resolver does as upstream's does\n")
	w.stage(s)
	for _, c := range w.Catalogs {
		c.write(s)
	}
	for _, csv := range w.CSVs {
		csv.writeProperties(s)
	}
	for _, subscription := range w.Subscriptions {
		spec := w.subscription(subscription).Spec
		source := strings.Replace(spec.CatalogSourceNamespace, Namespace, "${NAMESPACE}", 1)
		s.apply("Subscription", subscription.Name, "", fmt.Sprintf(
			"spec: {name: %s, channel: %q, source: %q, sourceNamespace: %q, startingCSV: %q, installPlanApproval: Manual}",
			spec.Package, spec.Channel, spec.CatalogSource, source, spec.StartingCSV))
	}
	s.step(`And I delete catalog "staging"`)
	s.step(`When I delete subscription "gate"`)
	expect(s, expected)
	return s.String()
}

// Inexpressible lists what the world has that Feature cannot set up.
func (w World) Inexpressible() []string {
	var gaps []string
	for _, c := range w.Catalogs {
		if content, err := c.content(); err != nil || content.Validate() != nil {
			gaps = append(gaps, "opm would not serve catalog "+c.Name)
		}
	}
	for _, csv := range w.CSVs {
		if csv.Unannotated {
			gaps = append(gaps, bundleName(csv.Package, csv.Version)+" has no properties annotation")
		}
		if csv.ReplacesVersion != "" {
			gaps = append(gaps, fmt.Sprintf("%s is %s, and replaces %s", bundleName(csv.Package, csv.Version), csv.Phase, csv.ReplacesVersion))
		}
	}
	for _, s := range w.Subscriptions {
		if s.PlannedVersion != "" {
			gaps = append(gaps, fmt.Sprintf("subscription %s has a plan for version %s", s.Name, s.PlannedVersion))
		}
		if s.InstalledVersion != "" && (s.Name != s.Package || !slices.ContainsFunc(w.CSVs, func(c CSV) bool { return slices.Contains(w.ownersOf(c), s) })) {
			gaps = append(gaps, fmt.Sprintf("subscription %s has installed version %s", s.Name, s.InstalledVersion))
		}
	}
	return gaps
}

func (w World) stage(s *script) {
	rows := []catalogs.Row{{Package: "gate", Version: "1.0.0", Requires: "nothing"}}
	for _, csv := range w.CSVs {
		rows = append(rows, catalogs.Row{Package: csv.Package, Version: csv.Version, Channel: csv.Version})
	}
	s.step(`Given a catalog "staging" with bundles:`)
	s.bundles(rows)
	for _, csv := range w.CSVs {
		s.step(`And I subscribe to %q on channel %q`, csv.Package, csv.Version)
		if len(w.ownersOf(csv)) == 0 {
			s.step(`And I delete subscription %q`, csv.Package)
		}
	}
	s.step(`And I subscribe to "gate"`)
}

func (c Catalog) write(s *script) {
	s.step(`And a catalog %q with bundles:`, c.Name)
	s.bundles(c.Rows)
	for _, p := range c.Properties {
		s.step(`And %q at %q in catalog %q has property %q:`, p.Package, p.Version, c.Name, p.Type)
		s.docString(p.Value)
	}
	if c.Priority != 0 {
		s.step(`And catalog %q has priority %d`, c.Name, c.Priority)
	}
	if c.Local {
		s.step(`And catalog %q is local to the namespace`, c.Name)
	}
	if c.Unreachable {
		s.step(`And catalog %q is unreachable`, c.Name)
	}
}

func (c CSV) writeProperties(s *script) {
	c.Unannotated = false
	csv, err := c.object()
	if err != nil {
		panic(err) // The world was resolved, so it can be built.
	}
	s.apply("ClusterServiceVersion", csv.Name, fmt.Sprintf(", annotations: {%s: %q}", olmv0.PropertiesAnnotation, csv.Annotations[olmv0.PropertiesAnnotation]), "")
}

func expect(s *script, outcome oracle.Outcome) {
	switch {
	case outcome.Failure != "":
		s.step("Then resolution fails")
		s.step("# %s", strings.ReplaceAll(outcome.Message, "\n", " "))
	case !slices.ContainsFunc(outcome.Installs, func(i oracle.Install) bool { return len(i.Moves) > 0 }):
		s.step("Then resolution succeeds")
		s.step("And no install plan is pending")
	default:
		s.step("Then the pending install plan contains:")
		rows := [][]string{{"name"}}
		for _, install := range outcome.Installs {
			rows = append(rows, []string{install.Name})
		}
		s.table(rows)
	}
	s.step("# Upstream: %s", outcome)
}
