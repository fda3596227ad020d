package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/grouping"
)

func (c *comparison) permissions(channel string, previous, head *catalogs.Bundle) {
	if c.before == nil || !previous.HasManifests() || !head.HasManifests() {
		return
	}
	was, wasErr := previous.Manifests()
	is, err := head.Manifests()
	if cmp.Or(wasErr, err) != nil {
		return // Its install says what is wrong.
	}
	added := addedGrants(was.CSV, is.CSV)
	if len(added) == 0 {
		return
	}
	field := "permissions"
	if added[0].clusterWide {
		field = "clusterPermissions"
	}
	c.add(widerPermissions, channel, head, finding{
		place: c.world.Manifest(head.Name, v1alpha1.ClusterServiceVersionKind, "",
			"spec", "install", "spec", field, strconv.Itoa(added[0].item), "rules", strconv.Itoa(added[0].rule)),
		headline: fmt.Sprintf("%s asks for more than %s had", head.Version, previous.Version), where: describeGrants(added),
		why: []string{"OLM v0 grants this with the upgrade, unasked. Where an installer's account is limited, as on OLM v1, the upgrade stops until it has the same rights."},
	})
}

// grant is one verb on one resource or URL, which a CSV asks for.
type grant struct {
	target
	verb string
	// The grant is in this rule of this item of the CSV's permissions.
	item, rule int
}

type target struct {
	clusterWide bool
	// name is empty for all objects of the resource.
	group, resource, name, url string
}

func grantsOf(csv *v1alpha1.ClusterServiceVersion) []grant {
	strategy := csv.Spec.InstallStrategy.StrategySpec
	return append(grantsIn(strategy.ClusterPermissions, true), grantsIn(strategy.Permissions, false)...)
}

func grantsIn(permissions []v1alpha1.StrategyDeploymentPermissions, clusterWide bool) []grant {
	var grants []grant
	for i, permission := range permissions {
		for j, rule := range permission.Rules {
			var targets []target
			for _, url := range rule.NonResourceURLs {
				targets = append(targets, target{clusterWide: clusterWide, url: url})
			}
			for _, group := range rule.APIGroups {
				targets = append(targets, targetsIn(target{clusterWide: clusterWide, group: group}, rule.Resources, rule.ResourceNames)...)
			}
			for _, t := range targets {
				for _, verb := range rule.Verbs {
					grants = append(grants, grant{t, verb, i, j})
				}
			}
		}
	}
	return grants
}

func targetsIn(t target, resources, names []string) []target {
	if len(names) == 0 {
		names = []string{""}
	}
	var targets []target
	for _, t.resource = range resources {
		for _, t.name = range names {
			targets = append(targets, t)
		}
	}
	return targets
}

// covers reports whether g allows all that other does.
func (g grant) covers(other grant) bool {
	fits := func(pattern, name string) bool { return pattern == name || pattern == "*" }
	if !fits(g.verb, other.verb) || other.clusterWide && !g.clusterWide {
		return false
	}
	if g.url != "" || other.url != "" {
		prefix, isPattern := strings.CutSuffix(g.url, "*")
		return other.url != "" && (g.url == other.url || isPattern && strings.HasPrefix(other.url, prefix))
	}
	_, subresource, _ := strings.Cut(other.resource, "/")
	return fits(g.group, other.group) && (fits(g.resource, other.resource) || g.resource == "*/"+subresource) && (g.name == "" || g.name == other.name)
}

// addedGrants lists what a CSV asks for beyond an earlier one. Rights to a kind that it newly owns are no news.
func addedGrants(before, now *v1alpha1.ClusterServiceVersion) []grant {
	owns := func(csv *v1alpha1.ClusterServiceVersion, g grant) bool {
		plural, _, _ := strings.Cut(g.resource, "/")
		return slices.ContainsFunc(csv.Spec.CustomResourceDefinitions.Owned, func(crd v1alpha1.CRDDescription) bool { return crd.Name == plural+"."+g.group })
	}
	had := grantsOf(before)
	return slices.DeleteFunc(grantsOf(now), func(g grant) bool {
		return owns(now, g) && !owns(before, g) || slices.ContainsFunc(had, func(old grant) bool { return old.covers(g) })
	})
}

// describeGrants has a line for each resource, such as "get, list on secrets, in the whole cluster".
func describeGrants(grants []grant) []string {
	var lines []string
	for _, same := range grouping.By(grants, func(g grant) target { return g.target }) {
		var verbs []string
		for _, g := range same {
			if !slices.Contains(verbs, g.verb) {
				verbs = append(verbs, g.verb)
			}
		}
		t := same[0].target
		line := fmt.Sprintf("%s on %s", strings.Join(verbs, ", "), cmp.Or(t.url, t.resource))
		if t.group != "" {
			line += " of " + t.group
		}
		if t.name != "" {
			line += " named " + t.name
		}
		if t.clusterWide {
			line += ", in the whole cluster"
		}
		lines = append(lines, line)
	}
	return lines
}
