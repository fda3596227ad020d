package world

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Feature writes a scenario that builds the world and expects the outcome of one resolution in it.
//
// Steps cannot set a status, so the CSVs are first installed bare from a staging catalog. A Subscription that
// cannot be satisfied then holds resolution off while they get their properties and the true catalogs appear.
// Manual approval keeps the result in a plan.
func (w World) Feature(expected oracle.Outcome) string {
	s := &scenariotext.Scenario{Name: "The resolver does as upstream's does"}
	for _, gap := range w.Inexpressible() {
		s.Comment("The steps fall short of the world: " + gap + ".")
	}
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
		apply(s, "Subscription", subscription.Name, "", fmt.Sprintf(
			"spec: {name: %s, channel: %q, source: %q, sourceNamespace: %q, startingCSV: %q, installPlanApproval: Manual}",
			spec.Package, spec.Channel, spec.CatalogSource, source, spec.StartingCSV))
	}
	s.And(phrase.DeleteCatalog.With("staging"))
	s.When(phrase.DeleteSubscription.With("gate"))
	expect(s, expected)
	return scenariotext.Feature("A generated world", s)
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

func (w World) stage(s *scenariotext.Scenario) {
	rows := []catalogs.Row{{Package: "gate", Version: "1.0.0", Requires: "nothing"}}
	for _, csv := range w.CSVs {
		rows = append(rows, catalogs.Row{Package: csv.Package, Version: csv.Version, Channel: csv.Version})
	}
	s.Given(phrase.CatalogWithBundles.With("staging"))
	s.Bundles(rows)
	for _, csv := range w.CSVs {
		s.And(phrase.Subscribe.With(csv.Package, csv.Version, "", "", false))
		if len(w.ownersOf(csv)) == 0 {
			s.And(phrase.DeleteSubscription.With(csv.Package))
		}
	}
	s.And(phrase.Subscribe.With("gate", "", "", "", false))
}

func (c Catalog) write(s *scenariotext.Scenario) {
	s.And(phrase.CatalogWithBundles.With(c.Name))
	s.Bundles(c.Rows)
	for _, p := range c.Properties {
		s.And(phrase.Property.With(p.Package, p.Version, c.Name, p.Type))
		s.DocString(strings.TrimSpace(p.Value))
	}
	if c.Priority != 0 {
		s.And(phrase.Priority.With(c.Name, strconv.Itoa(c.Priority)))
	}
	if c.Local {
		s.And(phrase.Local.With(c.Name))
	}
	if c.Unreachable {
		s.And(phrase.Unreachable.With(c.Name))
	}
}

func (c CSV) writeProperties(s *scenariotext.Scenario) {
	c.Unannotated = false
	csv, err := c.object()
	if err != nil {
		panic(err) // The world was resolved, so it can be built.
	}
	apply(s, "ClusterServiceVersion", csv.Name, fmt.Sprintf(", annotations: {%s: %q}", olmv0.PropertiesAnnotation, csv.Annotations[olmv0.PropertiesAnnotation]), "")
}

func apply(s *scenariotext.Scenario, kind, name, moreMetadata, body string) {
	s.And(phrase.Apply)
	s.DocString(fmt.Sprintf("apiVersion: operators.coreos.com/v1alpha1\nkind: %s\nmetadata: {name: %s, namespace: \"${NAMESPACE}\"%s}\n%s",
		kind, name, moreMetadata, body))
}

func expect(s *scenariotext.Scenario, outcome oracle.Outcome) {
	switch {
	case outcome.Failure != "":
		s.Then(phrase.ResolutionFails.With(""))
		s.Comment(outcome.Message)
	case !slices.ContainsFunc(outcome.Installs, func(i oracle.Install) bool { return len(i.Moves) > 0 }):
		s.Then(phrase.ResolutionSucceeds)
		s.Then(phrase.NoPendingPlan)
	default:
		s.Then(phrase.PendingPlan)
		rows := [][]string{{"name"}}
		for _, install := range outcome.Installs {
			rows = append(rows, []string{install.Name})
		}
		s.Table(rows)
	}
	s.Comment(fmt.Sprintf("Upstream: %s", outcome))
}
