package explain

import (
	"cmp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// causesOf turns the verdict on a bundle that was not chosen into causes. all has every verdict on its package.
func (r resolutionV0) causesOf(v olmv0.Verdict, all []olmv0.Verdict) []Cause {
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
	case v.Reason == olmv0.OtherChannel && sub != nil:
		c.Kind, c.Detail, c.Others = OutsideChannel, sub.Spec.Channel, channelsOf(v.Ref, all)
	case v.Reason == olmv0.OtherChannel:
		c.Kind, c.Others = OutsideChannel, channelsOf(v.Ref, all)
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
	switch reason {
	case olmv0.LostOnPriority:
		return LostOnPriority, ""
	case olmv0.LostOnCatalogName:
		return LostOnName, "catalog"
	case olmv0.LostOnPackageName:
		return LostOnName, "package"
	case olmv0.LostOnChannelName:
		return LostOnName, "channel"
	case olmv0.LostToInstalled:
		return LostOnOrder, "is installed already"
	case olmv0.LostToUpgrade:
		return LostOnOrder, "is an upgrade"
	case olmv0.LostToRequirerCatalog:
		return LostOnOrder, "is in the catalog of the bundle that needs it"
	case olmv0.LostToLocalCatalog:
		return LostOnOrder, "is in a catalog of the namespace itself"
	case olmv0.LostToDefaultChannel:
		return LostOnOrder, "is in a default channel"
	case olmv0.LostOnChannelOrder:
		return LostOnOrder, "is nearer the head of the channel"
	default:
		return LostOnOrder, "was picked first, for another requirement or by chance"
	}
}

func channelsOf(ref olmv0.Ref, all []olmv0.Verdict) []string {
	var channels []string
	for _, v := range all {
		if v.Name == ref.Name && v.Catalog == ref.Catalog {
			channels = append(channels, v.Channel)
		}
	}
	slices.Sort(channels)
	return channels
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
