package ticket

import (
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// clashes are the certain ones, by cluster.
type clashes map[string][]*fleet.Clash

// addClashes makes an outcome of each that is certain, and a note of any other.
func addClashes(outcomes *report.Outcomes, all []*fleet.Clash) clashes {
	certain := clashes{}
	for _, clash := range all {
		if clash.Certain {
			outcomes.Each = append(outcomes.Each, clashOutcome(clash))
			for _, name := range clash.Clusters {
				certain[name] = append(certain[name], clash)
			}
		} else if !slices.Contains(outcomes.Notes, clash.Text) {
			outcomes.Notes = append(outcomes.Notes, clash.Text)
		}
	}
	return certain
}

func clashOutcome(clash *fleet.Clash) report.Outcome {
	place := PlaceOf(clash.Between[1].Name, clash.Clusters)
	return At(report.Outcome{
		Heading: "OLM v0: " + string(dryrun.Fails), Status: render.Failed,
		Sections: []render.Section{{Heading: "Why:", Lines: []string{clash.Text}}},
		Record: struct {
			Place
			*dryrun.Outcome
		}{place, &dryrun.Outcome{OLM: cluster.V0, Ending: dryrun.Fails, Packages: []dryrun.Package{}, Notes: []string{clash.Text}}},
	}, place.Namespace, clash.Clusters)
}

// blocker is empty for a package that is in no clash.
func (all clashes) blocker(c *fleet.Cluster, n *fleet.Namespace, pkg string) string {
	for _, clash := range all[c.Name] {
		if at := slices.Index(clash.Between[:], n); at >= 0 && slices.Contains(clash.Packages, pkg) {
			return "api-conflict (namespace " + clash.Between[1-at].Name + ")"
		}
	}
	return ""
}
