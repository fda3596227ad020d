package scenariotext_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/runner"
)

func sample(t *testing.T) *catalogs.Catalog {
	t.Helper()
	content, err := catalogs.FromRows([]catalogs.Row{
		{Package: "app", Version: "1.0.0", Channel: "old"},
		{Package: "app", Version: "1.10.0", Channel: "stable, fast", Default: "yes", SkipRange: "<1.0.0 || 1.0.0", Requires: "example.com/v1/Table"},
		{Package: "db", Version: "2.0.0", Name: "database.2", Provides: "example.com/v1/Table"},
		{Package: "wiki", Version: "1.0.0"},
	})
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func featureFor(content *catalogs.Catalog) string {
	s := &scenariotext.Scenario{Name: "Two\nlines"}
	s.Catalogs(scenariotext.Cut([]cluster.Source{{Name: "main", Content: content, Priority: 3}}, "app")...)
	s.When(phrase.Subscribe.With("app", "", "", "", false))
	s.Then(phrase.InstalledAt.With("app", "1.10.0", ""))
	s.Then(phrase.InstalledAt.With("db", "2.0.0", ""))
	return scenariotext.Feature("Sample", s)
}

func TestACatalogIsCutDownToATable(t *testing.T) {
	text := featureFor(sample(t))
	if diff := cmp.Diff(`Feature: Sample

  Scenario: Two lines
    Given a catalog "main" with bundles:
      | package | version | name       | channel      | default | skipRange         | provides             | requires             |
      | app     | 1.0.0   |            | old          |         |                   |                      |                      |
      | app     | 1.10.0  |            | stable, fast | yes     | <1.0.0 \|\| 1.0.0 |                      | example.com/v1/Table |
      | db      | 2.0.0   | database.2 | stable       |         |                   | example.com/v1/Table |                      |
    And catalog "main" has priority 3
    When I subscribe to "app"
    Then "app" is installed at "1.10.0"
    And "db" is installed at "2.0.0"
`, text); diff != "" {
		t.Error(diff)
	}
	runtest.MustPass(t, text, runner.Options{})
}

func TestWhatATableCannotStateIsWrittenOut(t *testing.T) {
	content, err := sample(t).WithDeprecation("db", catalogs.Deprecation{Schema: catalogs.SchemaPackage, Message: "Gone \"\"\" soon.\nReally."})
	if err != nil {
		t.Fatal(err)
	}
	text := featureFor(content)
	if !strings.Contains(text, "with content:") || strings.Contains(text, "wiki") {
		t.Error(text)
	}
	runtest.MustPass(t, text, runner.Options{})
	restated, err := scenariotext.Restate([]cluster.Source{{Content: content}})
	if err != nil || !slices.Equal(restated[0].Content.Package("db").Deprecations, content.Package("db").Deprecations) {
		t.Errorf("the deprecation was lost (error %v)", err)
	}
}
