package tov1

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"github.com/operator-framework/operator-registry/alpha/property"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Rule is upstream's name for a check, such as "C4".
type Rule string

// RulesNote tells a report's reader whose names those are.
const RulesNote = "Rules C1 to C10 and the --acknowledge flags are those of OLM's migration tool, operator-framework/library-olm."

// check returns why the rule stops an operator, if it does. known is false if it could not be wholly checked.
type check func(*subject) (stop string, known bool)

var rules = []struct {
	name Rule
	// asks is what has to be looked up where the files do not say.
	asks, override string
	check          check
}{
	{"C1", "which namespaces the OperatorGroup targets", "--acknowledge-watch-scope-change", (*subject).watchesSome},
	{"C1a", "whether the CSV supports all namespaces", "", (*subject).cannotWatchAll},
	{"C2", "whether the CSV has dependencies", "", (*subject).hasDependencies},
	{"C3", "whether the CSV owns APIServices", "", (*subject).ownsAPIServices},
	{"C4", "whether the OperatorCondition has conditions", "--acknowledge-operator-condition", (*subject).usesCondition},
	{"C5", "whether the installed RBAC grants OLM v0's APIs and not v1's", "--acknowledge-olmv0-api-access", (*subject).usesV0APIs},
	{"C6", "whether the OperatorGroup names a service account", "--acknowledge-scoped-serviceaccount", (*subject).isScoped},
	{"C7", "whether a ClusterCatalog serves this catalog, under the same name", "", (*subject).isInNoCatalog},
	{"C8", "whether the CSV and the Subscription are at rest", "--acknowledge-not-steady-state", (*subject).isUnsteady},
	{"C9", "whether OLM made the Subscription for a dependency", "", (*subject).isDependency},
	{"C10", "whether the CatalogSource has an image", "", (*subject).hasNoImage},
}

// Rules lists them in order.
func Rules() (names []Rule) {
	for _, rule := range rules {
		names = append(names, rule.name)
	}
	return names
}

// Asks is what has to be looked up on the cluster for a rule that was not checked.
func (r Rule) Asks() string { return rules[slices.Index(Rules(), r)].asks }

func (s *subject) applyRules() {
	if s.Version == "" {
		s.Stops = append(s.Stops, Stop{Text: "OLM v0 does not install it, so there is nothing to move."})
		return
	}
	if s.request != nil && s.request.IsOrphan() {
		s.Stops = append(s.Stops, Stop{Text: "Its CSV has no Subscription to make an extension from."})
		return
	}
	for _, rule := range rules {
		if stop, known := rule.check(s); stop != "" {
			s.Stops = append(s.Stops, Stop{rule.name, stop, rule.override})
		} else if !known {
			s.Unchecked = append(s.Unchecked, rule.name)
		}
	}
	// Where it is the only channel, an extension that names none follows it.
	if channel := s.onV0.Channel; channel != "" && !dryrun.ExtensionCanName(channel) && len(s.onV0.Content.ChannelNames()) > 1 {
		s.Stops = append(s.Stops, Stop{Text: fmt.Sprintf("An extension cannot name its channel %q, which is no DNS name.", channel)})
	}
}

func (s *subject) watchesSome() (string, bool) {
	for _, group := range s.in.Groups {
		if targets := group.Spec.TargetNamespaces; len(targets) > 0 {
			return fmt.Sprintf("It watches only %s, and would watch all namespaces.", english.And(targets)), true
		} else if selector := group.Spec.Selector; selector != nil && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0 {
			return "It watches the namespaces that a selector picks, and would watch them all.", true
		}
	}
	return "", len(s.in.Groups) > 0
}

func (s *subject) cannotWatchAll() (string, bool) {
	if s.csv != nil && !slices.Contains(s.csv.Spec.InstallModes, v1alpha1.InstallMode{Type: v1alpha1.InstallModeTypeAllNamespaces, Supported: true}) {
		return "It does not support the install mode AllNamespaces.", true
	}
	return "", s.csv != nil
}

// declared is the value of a property that provides or requires a package or an API.
type declared struct{ PackageName, VersionRange, Group, Version, Kind string }

func (s *subject) properties() []catalogs.Property {
	if r := s.request; r != nil && r.Installed != nil && len(r.Installed.Properties) > 0 {
		return r.Installed.Properties
	}
	return cmp.Or(s.bundle, &catalogs.Bundle{}).Properties
}

func (s *subject) declares(types ...string) (all []declared) {
	for _, p := range s.properties() {
		if slices.Contains(types, p.Type) {
			var value declared
			_ = json.Unmarshal(p.Value, &value) // One that is malformed is still declared.
			all = append(all, value)
		}
	}
	return all
}

func (s *subject) needs(other *subject) bool {
	return slices.ContainsFunc(s.declares(property.TypePackageRequired, property.TypeGVKRequired), func(d declared) bool {
		return d.PackageName == other.Package || slices.Contains(other.declares(property.TypeGVK), d)
	})
}

func (s *subject) hasDependencies() (string, bool) {
	var needed []string
	for _, d := range s.declares(property.TypePackageRequired, property.TypeGVKRequired) {
		needed = append(needed, cmp.Or(d.PackageName, d.Group+"/"+d.Version+"/"+d.Kind))
	}
	if len(needed) > 0 {
		return fmt.Sprintf("It needs %s, and OLM v1 resolves no dependencies.", english.And(needed)), true
	}
	return "", len(s.properties()) > 0
}

func (s *subject) ownsAPIServices() (string, bool) {
	if s.csv != nil && len(s.csv.Spec.APIServiceDefinitions.Owned) > 0 {
		return "It owns an APIService, which OLM v1 does not install.", true
	}
	return "", s.csv != nil
}

func (s *subject) usesCondition() (stop string, known bool) {
	if s.request == nil || s.request.Installed == nil {
		return "", false
	}
	name := cmp.Or(s.request.Installed.Name, cmp.Or(s.bundle, &catalogs.Bundle{}).Name)
	for _, condition := range object.Those[*operatorsv2.OperatorCondition](s.in.Stated) {
		if known = known || condition.Name == name; condition.Name == name && len(condition.Status.Conditions) > 0 {
			stop = "It reports through its OperatorCondition, which OLM v1 does not have."
		}
	}
	return stop, known
}

// usesV0APIs goes by the bundle's own RBAC. It is never known, since a cluster may grant more.
func (s *subject) usesV0APIs() (string, bool) {
	var v0, v1 bool
	for _, rule := range s.policyRules() {
		v1 = v1 || slices.Contains(rule.APIGroups, object.ClusterExtension.Group) || slices.Contains(rule.APIGroups, rbacv1.APIGroupAll)
		v0 = v0 || slices.Contains(rule.APIGroups, object.Subscription.Group) && slices.ContainsFunc(rule.Resources, func(resource string) bool {
			return slices.Contains([]string{rbacv1.ResourceAll, "subscriptions", "installplans", "clusterserviceversions", "catalogsources"}, resource)
		})
	}
	if v0 && !v1 {
		return "Its RBAC grants OLM v0's APIs and not v1's, so it may rely on them.", true
	}
	return "", false
}

func (s *subject) policyRules() (all []rbacv1.PolicyRule) {
	if s.csv != nil {
		strategy := s.csv.Spec.InstallStrategy.StrategySpec
		for _, permission := range slices.Concat(strategy.Permissions, strategy.ClusterPermissions) {
			all = append(all, permission.Rules...)
		}
	}
	if s.bundle == nil {
		return all
	}
	manifests, _ := s.bundle.Manifests() // One that cannot be read fails its install.
	for _, obj := range cmp.Or(manifests, &catalogs.Manifests{}).Others {
		var role rbacv1.Role
		if obj.GroupVersionKind().Group == rbacv1.GroupName && runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &role) == nil {
			all = append(all, role.Rules...)
		}
	}
	return all
}

func (s *subject) isScoped() (string, bool) {
	groups := object.Those[*operatorsv1.OperatorGroup](s.in.Stated)
	for _, group := range groups {
		if account := group.Spec.ServiceAccountName; account != "" {
			return fmt.Sprintf("It is installed as the service account %q, and would be with OLM v1's own rights.", account), true
		}
	}
	return "", len(groups) > 0
}

// isInNoCatalog is never known, since the catalogs that were given stand for CatalogSources.
func (s *subject) isInNoCatalog() (string, bool) {
	if s.onV0.Content == nil {
		return "Its catalog does not have the package.", true
	}
	return "", false
}

// isUnsteady need not look at a CSV that has failed or is pending, for which the whole namespace is refused.
func (s *subject) isUnsteady() (string, bool) {
	var state v1alpha1.SubscriptionState
	var phase v1alpha1.ClusterServiceVersionPhase
	if s.sub != nil {
		state = s.sub.Status.State
	}
	if r := s.request; r != nil && r.Installed != nil && r.Installed.CSV != nil {
		phase = r.Installed.CSV.Status.Phase
	}
	switch {
	case state != "" && state != v1alpha1.SubscriptionStateAtLatest && state != v1alpha1.SubscriptionStateUpgradePending:
		return fmt.Sprintf("Its Subscription is in the state %s.", state), true
	case phase != "" && phase != v1alpha1.CSVPhaseSucceeded:
		return fmt.Sprintf("Its CSV is in the phase %s.", phase), true
	}
	return "", state != "" && phase != ""
}

func (s *subject) isDependency() (string, bool) {
	if s.request == nil || s.sub != nil && s.sub.Annotations["olm.generated-by"] != "" {
		return fmt.Sprintf("OLM v0 installed it for %s, and would do so again.", cmp.Or(s.onV0.NeededBy, "another operator")), true
	}
	return "", s.sub != nil
}

func (s *subject) hasNoImage() (string, bool) {
	for _, catalog := range object.Those[*v1alpha1.CatalogSource](s.in.Stated) {
		if s.sub == nil || catalog.Name != s.sub.Spec.CatalogSource || catalog.Namespace != s.sub.Spec.CatalogSourceNamespace {
			continue
		}
		if catalog.Spec.SourceType != v1alpha1.SourceTypeGrpc || catalog.Spec.Image == "" {
			return fmt.Sprintf("CatalogSource %q is not served from an image, as a ClusterCatalog has to be.", catalog.Name), true
		}
		return "", true
	}
	return "", false
}
