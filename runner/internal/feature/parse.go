package feature

import (
	"bytes"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

func parseGherkin(text []byte) (*messages.GherkinDocument, error) {
	builder := &docStringJoiner{AstBuilder: gherkin.NewAstBuilder(func() string { return "" })}
	parser := gherkin.NewParser(builder)
	parser.StopAtFirstError(false)
	err := parser.Parse(gherkin.NewScanner(bytes.NewReader(text)), gherkin.NewLanguageMatcher(gherkin.DialectsBuiltin(), gherkin.DefaultDialect))
	return builder.GetGherkinDocument(), err
}

// docStringJoiner hands on a doc string's lines as one token. The builder would take quadratic time to join them.
type docStringJoiner struct {
	gherkin.AstBuilder
	inside bool
	lines  []string
}

func (j *docStringJoiner) Build(token *gherkin.Token) (bool, error) {
	switch {
	case j.inside && token.Type == gherkin.TokenTypeOther:
		j.lines = append(j.lines, token.Text)
		return true, nil
	case j.inside:
		joined := &gherkin.Token{Type: gherkin.TokenTypeOther, Location: token.Location, Text: strings.Join(j.lines, "\n")}
		j.inside, j.lines = false, nil
		if ok, err := j.AstBuilder.Build(joined); err != nil {
			return ok, err
		}
	default:
		j.inside = token.Type == gherkin.TokenTypeDocStringSeparator
	}
	return j.AstBuilder.Build(token)
}
