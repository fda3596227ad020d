package fleet

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/english"
)

// noteDoubts says what is amiss with a cluster as a whole, which the outcome of no namespace shows.
func (f *Fleet) noteDoubts() {
	var bare []string
	for _, c := range f.Clusters {
		if c.LacksRequests() != nil {
			bare = append(bare, c.title())
		}
		if both := c.underBothOLMs(); len(both) > 0 {
			f.Notes = append(f.Notes, fmt.Sprintf("Not checked: in %s, both OLMs are asked for %s. Each was played alone, and together they may contend for the same objects.",
				c.title(), english.And(both)))
		}
	}
	if len(bare) > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Not checked: the upgrades and channels of %s, where the files have CSVs but no Subscription.", english.And(bare)))
	}
}

// underBothOLMs names the packages that a cluster has on OLM v0, and as an extension too.
func (c *Cluster) underBothOLMs() []string {
	under := map[cluster.API][]string{}
	for _, n := range c.Namespaces {
		if n.Input != nil {
			under[n.Input.API] = append(under[n.Input.API], n.Input.Packages()...)
		}
	}
	return slices.DeleteFunc(under[cluster.V1], func(pkg string) bool { return !slices.Contains(under[cluster.V0], pkg) })
}
