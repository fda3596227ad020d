package chance_test

import (
	"slices"
	"testing"

	"github.com/olmspec/olmspec/internal/chance"
)

func TestEveryAlternativeIsVisitedOnce(t *testing.T) {
	run := func(c *chance.Chooser) string {
		letters, digits := []string{"a", "b", "c"}, []string{"1", "2"}
		outcome := letters[c.Choose("letter", letters)]
		if outcome != "b" {
			outcome += digits[c.Choose("digit", digits)]
		}
		return outcome
	}
	var outcomes []string
	for queue := []chance.Script{nil}; len(queue) > 0; queue = queue[1:] {
		chooser := chance.Replay(queue[0])
		outcomes = append(outcomes, run(chooser))
		queue = append(queue, chooser.Untried()...)
	}
	slices.Sort(outcomes)
	if want := []string{"a1", "a2", "b", "c1", "c2"}; !slices.Equal(outcomes, want) {
		t.Errorf("outcomes = %v, want %v", outcomes, want)
	}
}
