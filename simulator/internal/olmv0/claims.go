package olmv0

import (
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// claims is the APIs that each OperatorGroup holds, as Kind.version.group. Groups whose namespaces overlap
// cannot hold the same one.
type claims struct {
	groups []*operatorsv1.OperatorGroup
	held   map[types.UID]sets.Set[string]
}

// standing says who holds a CSV's APIs: its own OperatorGroup, an overlapping one, both or neither.
type standing int

const (
	held     standing = iota // by its own group alone
	free                     // its own group lacks some, and no other holds any
	taken                    // its own group lacks some, and another holds some
	disputed                 // by its own group, and some by another too
)

func (o *OLM) readClaims() *claims {
	c := &claims{groups: store.List[*operatorsv1.OperatorGroup](o.Store, ""), held: map[types.UID]sets.Set[string]{}}
	for _, group := range c.groups {
		list := strings.ReplaceAll(group.Annotations[operatorsv1.OperatorGroupProvidedAPIsAnnotationKey], " ", "")
		c.held[group.UID] = sets.New(strings.Split(list, ",")...).Delete("")
	}
	return c
}

// Upstream: pkg/controller/operators/olm/groups.go, ReconcileAPIIntersection.
func (c *claims) standingOf(csv *serviceVersion, group *operatorsv1.OperatorGroup) standing {
	apis := providedAPIs(csv)
	ours := c.held[group.UID].HasAll(apis...)
	theirs := slices.ContainsFunc(c.groups, func(other *operatorsv1.OperatorGroup) bool {
		return other.UID != group.UID && c.held[other.UID].HasAny(apis...) && overlap(group, other)
	})
	switch {
	case ours && theirs:
		return disputed
	case theirs:
		return taken
	case ours:
		return held
	default:
		return free
	}
}

// claimant is a CSV that belongs to an OperatorGroup and provides APIs, which it must claim for that group.
type claimant struct {
	csv   *serviceVersion
	group *operatorsv1.OperatorGroup
}

// settleClaims drops the claims on APIs that no CSV provides any more, lets each CSV claim or give up its APIs, and writes
// the outcome to the groups.
//
// Upstream: pkg/controller/operators/olm/operatorgroup.go, pruneProvidedAPIs.
func (o *OLM) settleClaims(c *claims, tenants []*tenant) {
	var claimants []claimant
	provided := map[string]sets.Set[string]{}
	for _, t := range tenants {
		apis := sets.Set[string]{}
		for _, csv := range t.csvs {
			own := providedAPIs(csv)
			apis.Insert(own...)
			if len(own) == 0 {
				continue
			}
			if _, barred := t.membershipGate(csv); !barred && !t.groups[0].Spec.StaticProvidedAPIs {
				claimants = append(claimants, claimant{csv, t.groups[0]})
			}
		}
		provided[t.csvs[0].Namespace] = apis
	}
	changed := sets.Set[types.UID]{}
	for _, group := range c.groups {
		for api := range c.held[group.UID] {
			if !group.Spec.StaticProvidedAPIs && !provided[group.Namespace].Has(api) {
				c.held[group.UID].Delete(api)
				changed.Insert(group.UID)
			}
		}
	}
	for _, next := range claimants {
		for v := c.standingOf(next.csv, next.group); v == free || v == disputed; v = c.standingOf(next.csv, next.group) {
			first := o.firstToAct(c, next, v, claimants)
			if v == free {
				c.held[first.group.UID].Insert(providedAPIs(first.csv)...)
			} else {
				c.held[first.group.UID].Delete(providedAPIs(first.csv)...)
			}
			changed.Insert(first.group.UID)
		}
	}
	for _, group := range c.groups {
		if changed.Has(group.UID) {
			claimed := object.ShallowCopy(group)
			list := strings.Join(sets.List(c.held[group.UID]), ",")
			claimed.Annotations = labels.Merge(group.Annotations, labels.Set{operatorsv1.OperatorGroupProvidedAPIsAnnotationKey: list})
			o.Store.Put(claimed)
		}
	}
}

// firstToAct settles the race between CSVs of overlapping groups that would all claim, or all give up, one API.
func (o *OLM) firstToAct(c *claims, one claimant, v standing, all []claimant) claimant {
	apis := sets.New(providedAPIs(one.csv)...)
	rivals := []claimant{one}
	for _, other := range all {
		if other.group.UID != one.group.UID && overlap(one.group, other.group) && apis.HasAny(providedAPIs(other.csv)...) && c.standingOf(other.csv, other.group) == v {
			rivals = append(rivals, other)
		}
	}
	names := make([]string, len(rivals))
	for i, rival := range rivals {
		names[i] = rival.csv.Name + " in " + rival.csv.Namespace
	}
	question := "the first to claim its APIs"
	if v == disputed {
		question = "the first to give up its APIs"
	}
	return rivals[o.Chooser.Choose(question, names)]
}

// overlap counts a group's own namespace among its targets.
//
// Upstream: pkg/controller/operators/olm/groups.go, GroupIntersection.
func overlap(a, b *operatorsv1.OperatorGroup) bool {
	if len(a.Status.Namespaces) == 0 || len(b.Status.Namespaces) == 0 {
		return false
	}
	inB := func(namespace string) bool { return namespace == b.Namespace || covers(b.Status.Namespaces, namespace) }
	return a.Status.Namespaces[0] == metav1.NamespaceAll || inB(a.Namespace) || slices.ContainsFunc(a.Status.Namespaces, inB)
}

func covers(targets []string, namespace string) bool {
	return slices.Contains(targets, metav1.NamespaceAll) || slices.Contains(targets, namespace)
}

func providedAPIs(csv *serviceVersion) []string {
	var apis []string
	for _, crd := range csv.Spec.CustomResourceDefinitions.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		apis = append(apis, crd.Kind+"."+crd.Version+"."+group)
	}
	for _, api := range csv.Spec.APIServiceDefinitions.Owned {
		apis = append(apis, api.Kind+"."+api.Version+"."+api.Group)
	}
	return apis
}
