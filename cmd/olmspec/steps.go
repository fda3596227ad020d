package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/steps"
)

func stepsCommand() *cobra.Command {
	var markdown bool
	var dialect string
	cmd := &cobra.Command{
		Use:   "steps [WORD...]",
		Short: "List the steps, or those that mention a word",
		RunE: func(cmd *cobra.Command, words []string) error {
			vocabulary, err := steps.Dialect(dialect)
			if err != nil {
				return err
			}
			word := strings.ToLower(strings.Join(words, " "))
			chosen := slices.DeleteFunc(slices.Clone(vocabulary.Steps()), func(step *steps.Step) bool {
				return !strings.Contains(strings.ToLower(step.Topic+"\n"+step.Phrase+"\n"+step.Help), word)
			})
			switch {
			case len(chosen) == 0:
				return fmt.Errorf("no step mentions %q", word)
			case dialect != "":
				writePhrases(cmd.OutOrStdout(), chosen)
			case markdown:
				writeStepsPage(cmd.OutOrStdout(), chosen)
			default:
				writeSteps(cmd.OutOrStdout(), chosen)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&markdown, "markdown", false, "write the manual's page")
	addDialectFlag(cmd, &dialect)
	cmd.MarkFlagsMutuallyExclusive("markdown", "dialect")
	return cmd
}

// writePhrases serves a dialect, whose examples are its own project's features.
func writePhrases(w io.Writer, list []*steps.Step) {
	for _, step := range list {
		fmt.Fprintf(w, "%s\n    %s\n", step.Phrase, step.Help)
	}
}

func writeSteps(w io.Writer, list []*steps.Step) {
	for i, step := range list {
		if i == 0 || step.Topic != list[i-1].Topic {
			fmt.Fprintf(w, "%s\n\n", strings.ToUpper(step.Topic))
		}
		fmt.Fprintf(w, "  %s\n    %s\n    APIs: %s\n\n%s\n\n", step.Phrase, step.Help, english.Join(step.APIs, ", "), indent(step.Example, "      "))
	}
	fmt.Fprintf(w, "The examples start from:\n\n%s\n", indent(steps.ExampleBackground, "      "))
}

func writeStepsPage(w io.Writer, list []*steps.Step) {
	fmt.Fprintf(w, "<!-- Written by \"make docs\" from the declarations in steps/. -->\n# Steps\n\n"+
		"`[...]` is an optional clause, and [the wording may vary](wording.md). Any keyword (`Given`, `When`, `Then`, `And`, `But`) goes\n"+
		"with any step. [Writing scenarios](scenarios.md) has the rules that all steps share. `olmspec steps WORD` searches this page.\n\n"+
		"Each example passes under the first API listed, after this Background:\n\n```gherkin\n%s\n```\n", steps.ExampleBackground)
	for i, step := range list {
		if i == 0 || step.Topic != list[i-1].Topic {
			fmt.Fprintf(w, "\n## %s\n", step.Topic)
		}
		fmt.Fprintf(w, "\n### `%s`\n\n%s APIs: %s.\n\n```gherkin\n%s\n```\n", step.Phrase, step.Help, english.Join(step.APIs, ", "), step.Example)
	}
}

func indent(text, prefix string) string { return prefix + strings.ReplaceAll(text, "\n", "\n"+prefix) }
