package tagexpr_test

import (
	"testing"

	"github.com/olmspec/olmspec/runner/internal/tagexpr"
)

func TestExpressions(t *testing.T) {
	tags := []string{"@a", "@olm:v1", "@x(y)"}
	for expression, want := range map[string]bool{
		"": true, "@a": true, "@b": false, "@olm:v1": true, "not @a": false, "not not @a": true, `@x\(y\)`: true,
		"@a or @b and @c": true, "(@a or @b) and @c": false, "not @b and @a": true, "not(@b or @a)": false,
	} {
		test, err := tagexpr.Parse(expression)
		if err != nil || test(tags) != want {
			t.Errorf("%q: error %v, or a result other than %t", expression, err, want)
		}
	}
}

func TestBadExpressions(t *testing.T) {
	for _, expression := range []string{"a", "@a,", "@a,@b", "~@a", "@a && @b", "@a @b", "@a and", "(@a", "not", "not not", "()"} {
		if _, err := tagexpr.Parse(expression); err == nil {
			t.Errorf("%q was accepted", expression)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("not (@a or @b) and @c")
	f.Fuzz(func(t *testing.T, expression string) {
		test, err := tagexpr.Parse(expression)
		if err != nil {
			return
		}
		if negated, err := tagexpr.Parse("not (" + expression + " )"); err == nil && negated([]string{"@a"}) == test([]string{"@a"}) {
			t.Errorf("%q equals its negation", expression)
		}
	})
}
