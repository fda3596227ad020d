package admission

import (
	"errors"
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
)

type fields = map[string]any

// edits are the values to try in each field of a valid object. Any field may also be null or absent.
type edits map[string]*rapid.Generator[any]

func among(values ...any) *rapid.Generator[any] { return rapid.SampledFrom(values) }

// joined makes text of up to limit pieces.
func joined(limit int, pieces ...string) *rapid.Generator[any] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, limit), func(parts []string) any { return strings.Join(parts, "") })
}

func (e edits) apply(t *rapid.T, valid fields) *unstructured.Unstructured {
	obj := (&unstructured.Unstructured{Object: valid}).DeepCopy()
	for _, path := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(e))), 0, 3).Draw(t, "paths") {
		keys := strings.Split(path, ".")
		// Setting a field below a null one fails, and leaves the object as it was.
		switch rapid.IntRange(0, 9).Draw(t, "edit") {
		case 8:
			unstructured.RemoveNestedField(obj.Object, keys...)
		case 9:
			_ = unstructured.SetNestedField(obj.Object, nil, keys...)
		default:
			_ = unstructured.SetNestedField(obj.Object, e[path].Draw(t, path), keys...)
		}
	}
	return obj
}

func typed[T object.Object](t *rapid.T, obj fields) T {
	converted, err := object.TypedStrictly(&unstructured.Unstructured{Object: obj})
	must(t, err)
	return converted.(T)
}

func faultsIn(err error) []string {
	var lines []string
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		for _, cause := range status.Status().Details.Causes {
			lines = append(lines, cause.Field+": "+cause.Message)
		}
	}
	slices.Sort(lines)
	return lines
}

// checkOften runs more cases than rapid's default, unless a number was asked for.
func checkOften(t *testing.T, property func(*rapid.T)) {
	checks := flag.Lookup("rapid.checks")
	if checks.Value.String() == checks.DefValue {
		must(t, checks.Value.Set("3000"))
	}
	rapid.Check(t, property)
}

func validExtension() fields {
	return fields{"apiVersion": "olm.operatorframework.io/v1", "kind": "ClusterExtension", "metadata": fields{"name": "demo"}, "spec": fields{
		"namespace": "demo", "source": fields{"sourceType": "Catalog", "catalog": fields{"packageName": "demo"}},
	}}
}

func validCatalog() fields {
	return fields{"apiVersion": "olm.operatorframework.io/v1", "kind": "ClusterCatalog", "metadata": fields{"name": "demo"}, "spec": fields{
		"source": fields{"type": "Image", "image": fields{"ref": "example.com/demo:v1"}},
	}}
}

func agreeOnExtensions(t *testing.T, changes edits, gates ...gate.Gate) {
	channel := "standard"
	if len(gates) > 0 {
		channel = "experimental"
	}
	upstream := loadJudge(t, "operator-controller", channel, "clusterextensions")
	checkOften(t, func(t *rapid.T) {
		var old *ocv1.ClusterExtension
		before, faults := upstream.admit(nil, changes.apply(t, validExtension()).Object)
		if len(faults) == 0 && rapid.Bool().Draw(t, "update") {
			old = typed[*ocv1.ClusterExtension](t, before)
		} else {
			before = nil
		}
		sent := changes.apply(t, validExtension())
		stored, want := upstream.admit(before, sent.Object)
		ext := typed[*ocv1.ClusterExtension](t, sent.Object)
		_, err := Extension(old, ext, sent, gates)
		if diff := cmp.Diff(want, faultsIn(err)); diff != "" {
			t.Fatalf("faults of %v (-upstream +ours):\n%s", sent.Object["spec"], diff)
		}
		if diff := cmp.Diff(typed[*ocv1.ClusterExtension](t, stored).Spec, ext.Spec); err == nil && diff != "" {
			t.Fatalf("defaults (-upstream +ours):\n%s", diff)
		}
	})
}

func TestExtensionsAreJudgedAsByUpstreamsCRD(t *testing.T) {
	names := rapid.OneOf(among("other", "a.b", strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 253), strings.Repeat("a", 254), strings.Repeat("é", 63)), joined(4, "a", "0", "-", ".", "A", "_"))
	empty := among(fields{})
	agreeOnExtensions(t, edits{
		"spec": empty, "spec.source": empty, "spec.source.catalog": empty, "spec.serviceAccount": empty,
		"spec.install": empty, "spec.install.preflight": empty, "spec.install.preflight.crdUpgradeSafety": empty,
		"spec.namespace": names, "spec.serviceAccount.name": names, "spec.source.catalog.packageName": names,
		"spec.source.sourceType":                              among("Catalog", "Git", ""),
		"spec.install.preflight.crdUpgradeSafety.enforcement": among("None", "Strict", "none", ""),
		"spec.source.catalog.upgradeConstraintPolicy":         among("CatalogProvided", "SelfCertified", "Ignore", ""),
		"spec.source.catalog.version":                         among("1.0.0", "", "latest", "1.0.0-"+strings.Repeat("a", 58), "1.0.0-"+strings.Repeat("a", 59)),
		"spec.source.catalog.channels": rapid.OneOf(rapid.SliceOfN(names, 0, 2).AsAny(),
			among(slices.Repeat([]any{"a"}, 256), slices.Repeat([]any{"a"}, 257))),
		"spec.source.catalog.selector.matchExpressions": rapid.SliceOfN(among(fields{}, fields{"key": "a"}, fields{"operator": "In"}, fields{"key": "", "operator": "Near"}), 0, 2).AsAny(),
	})
}

func TestConfigsAreJudgedAsByUpstreamsExperimentalCRD(t *testing.T) {
	agreeOnExtensions(t, edits{
		"spec.config":            among(fields{}, fields{"configType": "Inline", "inline": fields{"a": "b"}}),
		"spec.config.configType": among("Inline", "Secret", ""),
		"spec.config.inline":     among(fields{}, fields{"watchNamespace": "a"}, "text", true, int64(1), []any{}),
	}, gate.DeploymentConfig)
}

func TestVersionRangesAreJudgedAsByUpstreamsCRD(t *testing.T) {
	const part = `(0|1|12|01|x|X|\*|\*\]|\|)`
	const comparison = `(|=|==|!=|>|<=|=>|=<|~|~>|\^) ?v?` + part + `(\.` + part + `){0,3}(|-rc\.1|-|\+b-2|-a\+b\.)`
	agreeOnExtensions(t, edits{"spec.source.catalog.version": rapid.OneOf(
		rapid.StringMatching(` ?`+comparison+` ?`).AsAny(),
		rapid.StringMatching(`1\.0\.0( |,|, | ,| \|\| |\|\|| - |)`+comparison).AsAny(),
	)})
}

func TestCatalogsAreJudgedAsByUpstreamsCRD(t *testing.T) {
	upstream := loadJudge(t, "catalogd", "standard", "clustercatalogs")
	empty := among(fields{})
	changes := edits{
		"spec": empty, "spec.source": empty, "spec.source.image": empty,
		"spec.availabilityMode":                 among("Available", "Unavailable", "Off", ""),
		"spec.priority":                         among(int64(-1), int64(1<<31-1), int64(1<<31), int64(-1<<31), int64(-1<<31-1)),
		"spec.source.type":                      among("Image", "Git", ""),
		"spec.source.image.pollIntervalMinutes": among(int64(0), int64(1), int64(-5)),
		"spec.source.image.ref": joined(7, "example.com", "/demo", ":v1", "@sha256:", strings.Repeat("a", 31), "a", ":5000",
			"/", ":", "@", "-", "_", ".", "Z", "1", strings.Repeat("b", 126), strings.Repeat("c", 990)),
	}
	agree := func(changes edits) func(*rapid.T) {
		return func(t *rapid.T) {
			sent := changes.apply(t, validCatalog())
			stored, want := upstream.admit(nil, sent.Object)
			catalog := typed[*ocv1.ClusterCatalog](t, sent.Object)
			err := Catalog(catalog, sent)
			if diff := cmp.Diff(want, faultsIn(err)); diff != "" {
				t.Fatalf("faults of %v (-upstream +ours):\n%s", sent.Object["spec"], diff)
			}
			if diff := cmp.Diff(typed[*ocv1.ClusterCatalog](t, stored).Spec, catalog.Spec); err == nil && diff != "" {
				t.Fatalf("defaults (-upstream +ours):\n%s", diff)
			}
		}
	}
	checkOften(t, agree(changes))
	checkOften(t, agree(edits{"spec.source.image.ref": changes["spec.source.image.ref"]}))
}

func TestTheWarningIsThatOfUpstreamsPolicy(t *testing.T) {
	policy := string(upstreamFile(t, "templates/validatingadmissionpolicy-clusterextension-serviceaccount-deprecated.yml"))
	_, message, _ := strings.Cut(accountWarning, ": ")
	if !strings.Contains(policy, `message: "`+message+`"`) || !strings.Contains(policy, "name: "+strings.Trim(accountPolicy, "'")) {
		t.Errorf("the warning %q does not come from this policy:\n%s", accountWarning, policy)
	}
}

func TestExperimentalFieldsAreRefusedAsSuch(t *testing.T) {
	for _, spec := range []ocv1.ClusterExtensionSpec{{Config: &ocv1.ClusterExtensionConfig{}}, {ProgressDeadlineMinutes: 10}} {
		_, err := Extension(nil, &ocv1.ClusterExtension{Spec: spec}, nil, nil)
		if !apierrors.IsBadRequest(err) || !strings.Contains(err.Error(), "experimental feature set") {
			t.Errorf("%+v: got %v", spec, err)
		}
	}
}
