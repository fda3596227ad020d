package explain

import (
	"cmp"
	"strings"

	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// causesOf turns the verdict on a bundle that was not chosen into causes.
func (r resolutionV0) causesOf(v olmv0.Verdict) []Cause {
	if len(v.Constraints) > 0 {
		return r.conflicts(v.Constraints, v.Ref)
	}
	c := Cause{Bundle: r.bundle(v.Ref), By: r.bundle(v.By)}
	sub := r.subscription(v.Subscription)
	if sub != nil {
		c.Object = r.subscriptionRef(sub.Name)
	}
	switch {
	case v.Reason == olmv0.NotWanted:
		c.Kind = NotRequested
	case v.Reason == olmv0.OtherCatalog:
		c.Kind, c.Detail = OutsideCatalog, "follows catalog "+quote(sub.Spec.CatalogSource)
	case v.Reason == olmv0.OtherChannel:
		if c.Kind, c.Others = OutsideChannel, whatif.ChannelsWith(r.packageIn(v.Catalog.Name, v.Package), v.Name); sub != nil {
			c.Detail = sub.Spec.Channel
		}
	case v.Reason == olmv0.NotStartingCSV:
		c.Kind, c.Detail = OutsideRange, "its startingCSV "+sub.Spec.StartingCSV
	case v.Reason == olmv0.Overlooked:
		c.Kind = Overlooked
	case v.Reason == olmv0.NoEdge:
		c.Kind = NoEdge
	case v.Reason == olmv0.Unsuitable:
		c.Kind, c.By, c.ByNeeds = HeldBack, r.bundle(v.Requirer), need(v.Requirement)
	case (v.Reason == olmv0.Skipped || v.Reason == olmv0.OffChain) && v.HasEdge:
		c.Kind, c.Detail, c.By = SkippedEdge, v.By.Version, r.installedFor(v.Subscription)
	case v.Reason == olmv0.Skipped || v.Reason == olmv0.OffChain:
		c.Kind = Skipped
	default:
		c.Kind, c.Detail = r.preference(v.Reason)
	}
	return []Cause{c}
}

// preference names the rule by which one candidate beat another.
func (r resolutionV0) preference(reason olmv0.Reason) (Kind, string) {
	byCatalog := reason == olmv0.LostOnPriority || reason == olmv0.LostOnCatalogName || reason == olmv0.LostToLocalCatalog
	if r.Variants.Has(variant.ArbitraryCatalogOrder) && (byCatalog || reason == olmv0.LostToRequirerCatalog) ||
		r.Variants.Has(variant.RequirerCatalogThenArbitrary) && byCatalog {
		return LostByChance, ""
	}
	if rule, known := preferences[reason]; known {
		return rule.Kind, rule.Detail
	}
	return LostOnOrder, "was picked first, for another requirement or by chance"
}

var preferences = map[olmv0.Reason]Cause{
	olmv0.LostOnPriority:        {Kind: LostOnPriority},
	olmv0.LostOnCatalogName:     {Kind: LostOnName, Detail: "catalog"},
	olmv0.LostOnPackageName:     {Kind: LostOnName, Detail: "package"},
	olmv0.LostOnChannelName:     {Kind: LostOnName, Detail: "channel"},
	olmv0.LostToInstalled:       {Kind: LostOnOrder, Detail: "is installed already"},
	olmv0.LostToUpgrade:         {Kind: LostOnOrder, Detail: "is an upgrade"},
	olmv0.LostToRequirerCatalog: {Kind: LostOnOrder, Detail: "is in the catalog of the bundle that needs it"},
	olmv0.LostToLocalCatalog:    {Kind: LostOnOrder, Detail: "is in a catalog of the namespace itself"},
	olmv0.LostToDefaultChannel:  {Kind: LostOnOrder, Detail: "is in a default channel"},
	olmv0.LostOnChannelOrder:    {Kind: LostOnOrder, Detail: "is nearer the head of the channel"},
}

// need words a requirement briefly.
func need(r olmv0.Requirement) string {
	switch {
	case r.Package != "" && r.Range == ">=0.0.0":
		return r.Package
	case r.Package != "":
		return r.Package + " " + r.Range
	case r.API.Kind != "":
		return "the API " + strings.TrimPrefix(r.API.Group+"/"+r.API.Version+"/"+r.API.Kind, "/")
	}
	return "an operator " + cmp.Or(r.Text, "of some kind")
}
