package feature

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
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

var (
	parseError    = regexp.MustCompile(`(?m)^\((\d+):\d+\): (.*)$`)
	unescapedBars = regexp.MustCompile(`[^|]*[^|\\]\|\|[^|]*`)
)

// explainParseError rewords the parser's first complaint; the later ones mostly follow from it.
func (r *reader) explainParseError(err error) {
	parts := parseError.FindStringSubmatch(err.Error())
	if parts == nil {
		r.fault(0, err)
		return
	}
	number, _ := strconv.Atoi(parts[1])
	line, complaint := r.line(number), parts[2]
	switch {
	case strings.Contains(complaint, "inconsistent cell count"):
		r.explainCellCount(number)
	case strings.Contains(complaint, "unexpected end of file"):
		r.fault(min(number, len(r.lines)), errors.New(`the file ends too soon: a doc string lacks its closing """, or tags have no scenario under them`))
	case !strings.HasPrefix(complaint, "expected:"):
		r.fault(number, errors.New(complaint))
	case r.slipIn(line) != nil:
		r.fault(number, r.slipIn(line))
	case !strings.Contains(complaint, "#FeatureLine"):
		r.fault(number, fmt.Errorf("%q is not Gherkin that can stand here; is a keyword misspelt?", line))
	default:
		r.fault(number, fmt.Errorf(`%q comes before the "Feature:" line`, line))
	}
}

func (r *reader) explainCellCount(number int) {
	// The parser compares with the first row, which may be the one at fault.
	for row := number; strings.HasPrefix(r.line(row), "|"); row-- {
		if cell := unescapedBars.FindString(r.line(row)); cell != "" {
			r.fault(row, fmt.Errorf(`the || in "%s" splits the cell; write \|\|`, strings.TrimSpace(cell)))
			return
		}
		r.checkRow(row)
	}
	if len(r.faults) == 0 {
		r.fault(number, errors.New("the row has another number of cells than the table's first"))
	}
}
