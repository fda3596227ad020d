package steps_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/catalogs/images"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/runtest"
	"github.com/olmspec/olmspec/runner"
	"github.com/olmspec/olmspec/steps"
)

// scenario puts steps after the examples' Background, with the paths in them pointed at testdata.
func scenario(t *testing.T, api cluster.API, text string) string {
	t.Helper()
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range []string{"wiki-catalog.yaml", "app-subscription.yaml"} {
		text = strings.ReplaceAll(text, `"`+file, `"`+filepath.ToSlash(filepath.Join(testdata, file)))
	}
	return fmt.Sprintf("Feature: f\nBackground:\n%s\n@olm:%s\nScenario: s\n%s\n", steps.ExampleBackground, api, text)
}

func serveWikiCatalog(t *testing.T) (reference string) {
	t.Helper()
	var registry images.Registry
	host, stop, err := registry.Listen(nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stop() })
	wiki, err := new(catalogs.Library).Load("testdata/wiki-catalog.yaml", "")
	if err != nil {
		t.Fatal(err)
	}
	image, err := images.Builder{Repository: host}.Catalog("wiki", wiki)
	if err != nil {
		t.Fatal(err)
	}
	registry.Add(image)
	return image.Reference
}

func TestEveryExamplePassesAndUsesItsStep(t *testing.T) {
	reference := serveWikiCatalog(t)
	for _, step := range steps.Standard().Steps() {
		t.Run(step.Phrase, func(t *testing.T) {
			example := strings.ReplaceAll(step.Example, "registry.example.com/wiki-catalog:v1", reference)
			runtest.MustPass(t, scenario(t, step.APIs[0], example), runner.Options{})
			if !slices.Contains(stepsIn(example), step) {
				t.Error("the example does not use the step")
			}
		})
	}
}

func stepsIn(gherkin string) []*steps.Step {
	var found []*steps.Step
	for line := range strings.Lines(gherkin) {
		_, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if step := steps.Standard().Match(text); step != nil {
			found = append(found, step)
		}
	}
	return found
}
