package main

import (
	"path/filepath"
	"regexp"
	"testing"
)

func TestTheStepReferenceIsCurrent(t *testing.T) {
	if olmspec(t, "steps", "--markdown").output != contentOf(t, "../../docs/steps.md") {
		t.Error(`docs/steps.md is out of date; run "make docs"`)
	}
}

func TestStepsCanBeSearched(t *testing.T) {
	olmspec(t, "steps", "Priority").expect(t, 0, `catalog "C" has priority N`, "APIs: v0, v1")
	olmspec(t, "steps", "zebra").expect(t, 2, `no step mentions "zebra"`)
}

var wholeFeature = regexp.MustCompile("(?s)```gherkin\n((?:@[^\n]*\n)?Feature:.*?)```")

// The step reference's examples are run by the tests of package steps.
func TestEveryFeatureInTheManualPasses(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	var texts []string
	for _, page := range append(pages, "../../README.md") {
		for _, block := range wholeFeature.FindAllStringSubmatch(contentOf(t, page), -1) {
			texts = append(texts, block[1])
		}
	}
	if len(texts) == 0 {
		t.Fatal("the manual has no feature")
	}
	for _, text := range texts {
		inFolderWith(t, "features/a.feature", text)
		olmspec(t, "run", "--prove").expect(t, 0)
	}
}
