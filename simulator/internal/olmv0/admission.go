package olmv0

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

// Admit implements world.OLM with the required fields, enums and defaults of OLM's CRDs. The CRDs themselves take
// longer to parse than a hundred scenarios take to run.
//
// Upstream: api crds/operators.coreos.com_*.yaml, openAPIV3Schema.
func (o *OLM) Admit(_, obj object.Object, fields kube.Fields) ([]string, error) {
	kind := object.KindOf(obj)
	if kind == object.PackageManifest {
		return nil, apierrors.NewMethodNotSupported(kind.Resource().GroupResource(), "create")
	}
	var faults field.ErrorList
	if fields != nil {
		for _, path := range requiredFields(kind) {
			faults = append(faults, missing(fields.Object, nil, strings.Split(path, "."))...)
		}
	}
	spec := field.NewPath("spec")
	switch obj := obj.(type) {
	case *v1alpha1.Subscription:
		if obj.Spec == nil && fields == nil {
			faults = append(faults, field.Required(spec, ""))
		}
	case *v1alpha1.CatalogSource:
		o.DoubtCatalogImage(obj.Spec.Image)
	case *operatorsv1.OperatorGroup:
		obj.Spec.UpgradeStrategy = cmp.Or(obj.Spec.UpgradeStrategy, operatorsv1.UpgradeStrategyDefault)
		faults = append(faults, oneOf(spec.Child("upgradeStrategy"), obj.Spec.UpgradeStrategy,
			operatorsv1.UpgradeStrategyDefault, operatorsv1.UpgradeStrategyUnsafeFailForward)...)
	case *operatorsv2.OperatorCondition:
		faults = append(faults, conditionFaults(spec.Child("conditions"), obj.Spec.Conditions)...)
		faults = append(faults, conditionFaults(spec.Child("overrides"), obj.Spec.Overrides)...)
	case *serviceVersion:
		for i, webhook := range obj.Spec.WebhookDefinitions {
			faults = append(faults, oneOf(spec.Child("webhookdefinitions").Index(i).Child("type"), webhook.Type,
				v1alpha1.ValidatingAdmissionWebhook, v1alpha1.MutatingAdmissionWebhook, v1alpha1.ConversionWebhook)...)
		}
	}
	if len(faults) > 0 {
		return nil, apierrors.NewInvalid(kind.GroupKind(), obj.GetName(), faults)
	}
	return nil, nil
}

// requiredFields lists the fields that must be there if their parent is. A path leads through lists.
func requiredFields(kind object.Kind) []string {
	switch kind {
	case object.Subscription:
		return []string{"spec", "spec.name", "spec.source", "spec.sourceNamespace"}
	case object.InstallPlan:
		return []string{"spec", "spec.approval", "spec.approved", "spec.clusterServiceVersionNames"}
	case object.CatalogSource:
		return []string{"spec", "spec.sourceType", "spec.icon.base64data", "spec.icon.mediatype"}
	case object.OperatorGroup:
		return under("spec.selector.matchExpressions", "key", "operator")
	case object.OperatorCondition:
		return slices.Concat(
			under("spec.conditions", "lastTransitionTime", "message", "reason", "status", "type"),
			under("spec.overrides", "message", "reason", "status", "type"))
	case object.ClusterServiceVersion:
		return slices.Concat(
			[]string{"spec", "spec.displayName", "spec.install", "spec.install.strategy", "spec.install.spec.deployments"},
			under("spec.install.spec.deployments", "name", "spec", "spec.selector", "spec.template"),
			under("spec.install.spec.permissions", "rules", "rules.verbs", "serviceAccountName"),
			under("spec.install.spec.clusterPermissions", "rules", "rules.verbs", "serviceAccountName"),
			under("spec.customresourcedefinitions.owned", "kind", "name", "version"),
			under("spec.customresourcedefinitions.required", "kind", "name", "version"),
			under("spec.apiservicedefinitions.owned", "group", "kind", "name", "version"),
			under("spec.apiservicedefinitions.required", "group", "kind", "name", "version"),
			under("spec.installModes", "supported", "type"),
			under("spec.nativeAPIs", "group", "kind", "version"),
			under("spec.webhookdefinitions", "admissionReviewVersions", "generateName", "sideEffects", "type"))
	default:
		return nil
	}
}

func under(parent string, names ...string) []string {
	for i, name := range names {
		names[i] = parent + "." + name
	}
	return names
}

// missing follows a path through decoded JSON.
func missing(value any, at *field.Path, path []string) field.ErrorList {
	var faults field.ErrorList
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			faults = append(faults, missing(item, at.Index(i), path)...)
		}
	case map[string]any:
		if len(path) > 1 {
			return missing(value[path[0]], at.Child(path[0]), path[1:])
		}
		if value[path[0]] == nil {
			faults = append(faults, field.Required(at.Child(path[0]), ""))
		}
	}
	return faults
}

var reasonPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$`) })

func conditionFaults(at *field.Path, conditions []metav1.Condition) field.ErrorList {
	var faults field.ErrorList
	for i, condition := range conditions {
		faults = append(faults, oneOf(at.Index(i).Child("status"), condition.Status,
			metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown)...)
		if !reasonPattern().MatchString(condition.Reason) {
			reason := at.Index(i).Child("reason")
			faults = append(faults, field.Invalid(reason, condition.Reason, fmt.Sprintf("%s in body should match '%s'", reason, reasonPattern())))
		}
	}
	return faults
}

func oneOf[T ~string](at *field.Path, value T, allowed ...T) field.ErrorList {
	if slices.Contains(allowed, value) {
		return nil
	}
	return field.ErrorList{field.NotSupported(at, string(value), allowed)}
}
