package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/grammar"
	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Input is a step as a scenario writes it.
type Input struct {
	Text      string
	Table     [][]string
	DocString *string
	// Block is the line of the When that this step is, or follows on from with And. It is 0 for any other step.
	Block int
	// UnderThen says that the step is a Then, or follows on from one.
	UnderThen bool
	// Values fill the user's own variables, by name.
	Values map[string]string
	// Start is the version that "every version" stands for in this run of the scenario.
	Start string
}

// call is one use of a step: its arguments, and the world that it acts on.
type call struct {
	*World
	ctx    context.Context
	step   *Step
	text   string
	values []argument
	rows   [][]string
	doc    string
	block  int
	start  string
	// variables are the user's own.
	variables variables.Values
	// unset is the fault of the first variable that has no value, and was taken as plain text.
	unset error
	// placed says that the step names its namespace.
	placed bool
	// symbolicTable says that the table had a symbolic version.
	symbolicTable bool
	// explained is the package whose standing the step has asked the cause of.
	explained string
	// linting says that the step is only being checked.
	linting bool
}

type argument struct{ name, value string }

// arg returns an argument, which is empty if its clause was left out.
func (c *call) arg(name string) string {
	value, _ := c.optional(name)
	return value
}

func (c *call) optional(name string) (string, bool) {
	for _, a := range c.values {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

// set gives a value to an argument that the step left out.
func (c *call) set(name, value string) {
	c.values = append(slices.DeleteFunc(c.values, func(a argument) bool { return a.name == name }), argument{name, value})
}

// clause is an optional argument. It tells an empty one, as in `on channel ""`, from one that was left out.
type clause struct {
	value string
	given bool
}

func (c *call) clause(name string) clause {
	value, given := c.optional(name)
	return clause{value, given}
}

// endsWith reports whether the step has a last clause that takes no argument.
func (c *call) endsWith(words string) bool { return strings.HasSuffix(c.text, words) }

// bind reads a step's arguments, passes each through expand, and checks them.
func (s *Step) bind(input Input, expand func(string) (string, error)) (*call, error) {
	if err := s.checkAttachment(input); err != nil {
		return nil, err
	}
	c := &call{step: s, text: s.vocabulary.Wording(input.Text), block: input.Block, start: input.Start, variables: input.Values}
	expand = c.variables.Before(expand)
	// A message or a manifest may have a ${...} of its own.
	expandAll := func(text string) (string, error) {
		if err := c.requireSet(text); err != nil {
			return "", err
		}
		return expand(text)
	}
	spans := s.pattern.FindStringSubmatchIndex(c.text)
	if spans == nil {
		return nil, s.vocabulary.Undefined(input.Text)
	}
	for i, name := range s.pattern.SubexpNames() {
		if name == "" || spans[2*i] < 0 {
			continue
		}
		read := expandAll
		if name == "TEXT" || name == "M" {
			read = expand
		}
		value, err := read(strings.ReplaceAll(c.text[spans[2*i]:spans[2*i+1]], `\"`, `"`))
		if value = plainArgument(name, value); err == nil {
			err = s.checkArgument(name, value)
		}
		if err != nil {
			return nil, cmp.Or(c.unset, err)
		}
		c.values = append(c.values, argument{name, value})
	}
	var err error
	for i, row := range input.Table {
		row = slices.Clone(row)
		for j := range row {
			if row[j], err = expandAll(row[j]); err != nil {
				return nil, atRow(i, err)
			}
		}
		c.rows = append(c.rows, row)
	}
	plainCells(c.rows)
	if input.DocString != nil {
		c.doc, err = expand(*input.DocString)
	}
	return c, err
}

func (s *Step) checkAttachment(input Input) error {
	switch {
	case s.takes == aTable && input.Table == nil:
		return errors.New("this step needs a table under it")
	case s.takes == aDocString && input.DocString == nil:
		return errors.New(`this step needs a doc string under it, between two lines of """`)
	case s.takes == aDocString && strings.TrimSpace(*input.DocString) == "":
		return errors.New("the doc string is empty")
	case input.Table != nil && input.DocString != nil:
		return errors.New("this step has both a table and a doc string, and would read only one")
	case s.takes == nothing && (input.Table != nil || input.DocString != nil):
		return errors.New("this step takes no table or doc string")
	}
	return nil
}

// checkArgument knows each placeholder by its name in the phrases.
func (s *Step) checkArgument(name, value string) error {
	switch name {
	case "V", "OLD":
		if s.starts && value == everyVersion || grammar.IsBundleName(value) {
			return nil
		}
		return checkVersionOrSymbol(value)
	case "RANGE":
		if isSymbolic(value) {
			return checkVersionOrSymbol(value)
		}
	case "NUMBER":
		if _, err := strconv.ParseInt(value, 10, 32); err != nil {
			return fmt.Errorf("%s is not a whole number that fits in 32 bits", value)
		}
	case "STATUS":
		return checkWord("condition status", value, "True", "False", "Unknown")
	case "STATE":
		return checkSubscriptionState(cmp.Or(value, " "))
	case "PHASE":
		return s.checkPhase(value)
	case "RELEASE":
		_, err := s.release(value)
		return err
	case "CAUSE":
		return checkWord("cause", value, explain.Faults()...)
	case "CHOICE":
		return s.checkChoice(value)
	case "TEXT":
		if strings.TrimSpace(value) == "" {
			return errors.New("the text is empty, and every message contains the empty text")
		}
	case "CH", "LIST", "SELECTOR", "VALUE", "R", "M":
		// OLM gives an empty one a meaning, or refuses it in its own words.
	default:
		if strings.TrimSpace(value) == "" {
			return fmt.Errorf("%q is empty in: %s", name, s.Phrase)
		}
		if unfilled := placeholder.FindString(value); unfilled != "" {
			return fmt.Errorf("%s is a placeholder that no Examples table fills in", unfilled)
		}
	}
	return nil
}

var placeholder = regexp.MustCompile(`<\pL[^<>]*>`)

// checkChoice checks the argument of a phrase's "A|B" or "V, V, ...".
func (s *Step) checkChoice(value string) error {
	for _, quoted := range quotedText.FindAllString(s.Phrase, -1) {
		if choices := strings.Split(strings.Trim(quoted, `"`), "|"); len(choices) > 1 {
			return checkWord("value", value, choices...)
		}
	}
	list := splitList(value)
	if len(list) == 0 {
		return errors.New("the list of versions is empty")
	}
	for _, version := range list {
		if err := checkVersionOrSymbol(version); err != nil {
			return err
		}
	}
	return nil
}

// on makes a step's work of two parts: finding what it is about, and acting on that.
func on[T any](find func(*call) (T, error), act func(*call, T) error) func(*call) error {
	return func(c *call) error {
		found, err := find(c)
		if err != nil {
			return err
		}
		return act(c, found)
	}
}

// each returns a text for each item.
func each[T any](items []T, text func(T) string) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = text(item)
	}
	return list
}

func splitList(list string) []string { return usertext.List(list, ",;") }
