package runner

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/reports"
)

// keepShard drops the cases of the other shards. Cases are dealt out in turn, in an order that depends neither on
// the order of the paths nor on where the checkout is.
func (p *plan) keepShard() (*reports.Shard, error) {
	if p.Shard == "" {
		return nil, nil
	}
	shard, err := reports.ParseShard(p.Shard)
	if err != nil {
		return nil, err
	}
	ordered := slices.SortedStableFunc(slices.Values(p.cases), func(a, b *testCase) int {
		return cmp.Or(cmp.Compare(a.FullPath, b.FullPath), cmp.Compare(a.Line, b.Line), cmp.Compare(a.api, b.api))
	})
	shard.Total, shard.Run = len(ordered)+len(p.fileFailures()), p.digest(ordered)
	if shard.Index > 1 {
		p.fileWarnings = nil
	}
	mine := map[*testCase]bool{}
	for i := shard.Index - 1; i < len(ordered); i += shard.Count {
		mine[ordered[i]] = true
	}
	p.cases = slices.DeleteFunc(p.cases, func(c *testCase) bool { return !mine[c] })
	return &shard, nil
}

// digest covers what all shards of a run have in common.
func (p *plan) digest(cases []*testCase) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %v %v", p.RunID, p.Prove, p.sim != nil)
	if p.Strict {
		fmt.Fprint(hash, "strict")
	}
	if p.real != nil {
		fmt.Fprintf(hash, "%q", p.real.Name)
	}
	for _, name := range variables.Values(p.Values).Names() {
		fmt.Fprintf(hash, "%q=%q", name, p.Values[name])
	}
	for _, c := range cases {
		fmt.Fprint(hash, c.start)
		fmt.Fprintf(hash, "%q %d %q %q %q %q", filepath.Base(c.File), c.Line, c.Name, c.api, tagNames(c.Scenario), slices.Sorted(slices.Values(c.variants)))
		for _, step := range c.Steps {
			fmt.Fprintf(hash, "%q %q", step.Text, step.Table)
			if step.DocString != nil {
				fmt.Fprintf(hash, "%q", *step.DocString)
			}
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
