package admission

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/olmspec/olmspec/internal/apicheck"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/simulator/internal/kube"
)

const (
	label = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`

	mustBeSubdomain = " must be a valid DNS1123 subdomain. It must contain only lowercase alphanumeric characters, " +
		"hyphens (-) or periods (.), start and end with an alphanumeric character, and be no longer than 253 characters"

	accountPolicy  = "'clusterextension-serviceaccount-deprecated'"
	accountWarning = "Validation failed for ValidatingAdmissionPolicy " + accountPolicy + " with binding " + accountPolicy +
		": spec.serviceAccount is deprecated, ignored, and will be removed in a future release. " +
		"The operator-controller's cluster-admin service account is used for all cluster interactions."
)

var (
	dnsLabel     = pattern(`^` + label + `$`)
	dnsSubdomain = pattern(`^` + label + `(\.` + label + `)*$`)
	versionRange = pattern(versions.RangePattern)
)

// Extension checks and defaults ext, which replaces old unless that is nil.
//
// Upstream: api/v1/clusterextension_types.go, ClusterExtensionSpec.
func Extension(old, ext *ocv1.ClusterExtension, sent kube.Fields, gates gate.Set) (warnings []string, err error) {
	r := review{sent: sent}
	if err := r.refuseExperimental(&ext.Spec, gates); err != nil {
		return nil, err
	}
	if sent != nil && !r.has("spec") {
		return nil, nil
	}
	var before ocv1.ClusterExtensionSpec
	if old != nil {
		before = old.Spec
	}
	if path, name := "spec.namespace", ext.Spec.Namespace; r.require(path) {
		r.maxLength(path, name, 63)
		r.immutable(path, before.Namespace, name, "namespace is immutable")
		r.rule(dnsLabel().MatchString(name), path, "string", "namespace must be a valid DNS1123 label")
	}
	account := ext.Spec.ServiceAccount.Name        //nolint:staticcheck // It is deprecated, and still validated.
	r.account(before.ServiceAccount.Name, account) //nolint:staticcheck // The same.
	if r.require("spec.source") {
		r.extensionSource(before.Source.Catalog, &ext.Spec.Source)
	}
	if ext.Spec.Install != nil {
		r.preflight(ext.Spec.Install.Preflight)
	}
	if ext.Spec.Config != nil {
		r.config(ext.Spec.Config)
	}
	if account != "" {
		warnings = []string{accountWarning}
	}
	return warnings, r.refusal(object.ClusterExtension, ext.Name)
}

// refuseExperimental answers as the standard CRD does under strict field validation, and says why.
func (r *review) refuseExperimental(spec *ocv1.ClusterExtensionSpec, gates gate.Set) error {
	var path, why string
	switch {
	case spec.Config != nil && len(gates) == 0:
		path, why = "spec.config", fmt.Sprintf("and needs the tag @gate:%s or @gate:%s", gate.SingleOwnNamespace, gate.DeploymentConfig)
	case spec.ProgressDeadlineMinutes != 0 || r.has("spec.progressDeadlineMinutes"):
		path, why = "spec.progressDeadlineMinutes", "which is not simulated"
	default:
		return nil
	}
	return apicheck.Undecodable(object.ClusterExtension,
		fmt.Errorf("strict decoding error: unknown field %q (it belongs to OLM's experimental feature set, %s)", path, why))
}

// config has the rules of the experimental CRD. What is inline is checked against the bundle, once there is one.
func (r *review) config(config *ocv1.ClusterExtensionConfig) {
	if path := "spec.config.configType"; r.require(path) {
		oneOf(r, path, config.ConfigType, ocv1.ClusterExtensionConfigTypeInline)
	}
	if path := "spec.config.inline"; config.Inline != nil {
		var inline any
		_ = json.Unmarshal(config.Inline.Raw, &inline) // It was decoded before.
		if fields, isObject := inline.(map[string]any); !isObject {
			found := jsonType(inline)
			r.schema = append(r.schema, field.TypeInvalid(field.NewPath(path), found, fmt.Sprintf("%s in body must be of type object: %q", path, found)))
		} else if len(fields) == 0 {
			r.invalid(path, 0, "should have at least 1 properties")
		}
	}
	r.rule(config.Inline != nil, "spec.config", "object", "inline is required when configType is Inline, and forbidden otherwise")
}

func jsonType(value any) string {
	switch value.(type) {
	case []any:
		return "array"
	case bool:
		return "boolean"
	case float64:
		return "integer"
	default:
		return "string"
	}
}

// immutable lets a field be set for the first time.
func (r *review) immutable(path, before, now, message string) {
	r.rule(before == "" || before == now, path, "string", message)
}

func (r *review) account(before, name string) {
	const parent, path = "spec.serviceAccount", "spec.serviceAccount.name"
	if name == "" && !r.has(path) {
		if r.has(parent) {
			r.invalid(parent, 0, "should have at least 1 properties")
		}
		return
	}
	if name == "" {
		r.invalid(path, name, "should be at least 1 chars long")
	}
	r.maxLength(path, name, 253)
	r.immutable(path, before, name, "name is immutable once set but may be cleared")
	r.rule(dnsSubdomain().MatchString(name), path, "string", "name"+mustBeSubdomain)
}

func (r *review) extensionSource(before *ocv1.CatalogFilter, source *ocv1.SourceConfig) {
	if path := "spec.source.sourceType"; r.require(path) {
		oneOf(r, path, source.SourceType, ocv1.SourceTypeCatalog)
	}
	r.rule(source.Catalog != nil, "spec.source", "object", "catalog is required when sourceType is Catalog, and forbidden otherwise")
	if source.Catalog == nil {
		return
	}
	filter := *source.Catalog
	source.Catalog = &filter
	if path := "spec.source.catalog.packageName"; r.require(path) {
		r.maxLength(path, filter.PackageName, 253)
		r.immutable(path, cmp.Or(before, &filter).PackageName, filter.PackageName, "packageName is immutable")
		r.rule(dnsSubdomain().MatchString(filter.PackageName), path, "string", "packageName"+mustBeSubdomain)
	}
	if path := "spec.source.catalog.version"; filter.Version != "" || r.has(path) {
		r.maxLength(path, filter.Version, 64)
		r.rule(versionRange().MatchString(filter.Version), path, "string", "invalid version expression")
	}
	if path := "spec.source.catalog.upgradeConstraintPolicy"; filter.UpgradeConstraintPolicy != "" || r.has(path) {
		oneOf(r, path, filter.UpgradeConstraintPolicy, ocv1.UpgradeConstraintPolicyCatalogProvided, ocv1.UpgradeConstraintPolicySelfCertified)
	} else {
		filter.UpgradeConstraintPolicy = ocv1.UpgradeConstraintPolicyCatalogProvided
	}
	r.channels(filter.Channels)
	r.selector()
}

func (r *review) channels(names []string) {
	const parent, limit = "spec.source.catalog.channels", 256
	if len(names) > limit {
		r.schema = append(r.schema, field.TooMany(field.NewPath(parent), len(names), limit))
	}
	for i, name := range names {
		path := parent + "[" + strconv.Itoa(i) + "]"
		r.maxLength(path, name, 253)
		r.rule(dnsSubdomain().MatchString(name), path, "string", "channels entries must be valid DNS1123 subdomains")
	}
}

// selector checks only the shape. What a selector means is checked when it is used.
func (r *review) selector() {
	const parent = "spec.source.catalog.selector.matchExpressions"
	expressions, _ := r.value(parent).([]any)
	for i, expression := range expressions {
		fields, _ := expression.(map[string]any)
		for _, name := range []string{"key", "operator"} {
			if fields[name] == nil {
				r.missing(fmt.Sprintf("%s[%d].%s", parent, i, name))
			}
		}
	}
}

func (r *review) preflight(preflight *ocv1.PreflightConfig) {
	const parent, path = "spec.install.preflight.crdUpgradeSafety", "spec.install.preflight.crdUpgradeSafety.enforcement"
	switch {
	case preflight == nil:
		r.rule(false, "spec.install", "object", "at least one of [preflight] are required when install is specified")
	case preflight.CRDUpgradeSafety == nil:
		r.missing(parent)
	case r.require(path):
		oneOf(r, path, preflight.CRDUpgradeSafety.Enforcement, ocv1.CRDUpgradeSafetyEnforcementNone, ocv1.CRDUpgradeSafetyEnforcementStrict)
	}
}
