package inventory

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/object"
)

// defaultGroup names the OperatorGroup that a policy makes if it states none and the namespace has none.
const defaultGroup = "policy-default"

var errTemplate = errors.New("it has a template, which only ACM can fill in; give what it makes of it, such as a dump of the managed cluster")

const policyGroup = "policy.open-cluster-management.io"

var policyKinds = []string{"Policy", "ConfigurationPolicy", "OperatorPolicy"}

func isPolicy(obj *unstructured.Unstructured) bool {
	return obj.GroupVersionKind().Group == policyGroup && slices.Contains(policyKinds, obj.GetKind())
}

// policySpec has the fields of ACM's Policy, ConfigurationPolicy and OperatorPolicy that say what they make.
type policySpec struct {
	Disabled          bool             `json:"disabled"`
	RemediationAction string           `json:"remediationAction"`
	ComplianceType    string           `json:"complianceType"`
	PolicyTemplates   []policyTemplate `json:"policy-templates"`
	ObjectTemplates   []policyTemplate `json:"object-templates"`
	RawTemplates      string           `json:"object-templates-raw"`

	Subscription    map[string]any `json:"subscription"`
	OperatorGroup   map[string]any `json:"operatorGroup"`
	UpgradeApproval string         `json:"upgradeApproval"`
	Versions        []string       `json:"versions"`
}

type policyTemplate struct {
	ComplianceType   string         `json:"complianceType"`
	ObjectDefinition map[string]any `json:"objectDefinition"`
}

func forbids(complianceType string) bool { return strings.EqualFold(complianceType, "mustnothave") }

// takePolicy keeps what a policy of Advanced Cluster Management makes on a managed cluster, once it is enforced.
func (r *Reader) takePolicy(into *Part, at Document, policy *unstructured.Unstructured) error {
	name := fmt.Sprintf("%s %q", policy.GetKind(), policy.GetName())
	var fields struct {
		Spec policySpec `json:"spec"`
	}
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(policy.Object, &fields)
	switch spec := fields.Spec; {
	case err != nil:
	case spec.Disabled:
		r.passOver("a policy that is disabled", at.place())
	case forbids(spec.ComplianceType):
		r.passOver("an OperatorPolicy that forbids its operator", at.place())
	case policy.GetKind() == "OperatorPolicy":
		err = r.takeOperatorPolicy(into, at, name, spec)
	case spec.RawTemplates != "":
		r.passOver("a policy's object-templates-raw, which only ACM can fill in", at.place())
	default:
		err = r.takeTemplates(into, at, spec)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func (r *Reader) takeTemplates(into *Part, at Document, spec policySpec) error {
	for _, template := range append(spec.PolicyTemplates, spec.ObjectTemplates...) {
		obj := &unstructured.Unstructured{Object: template.ObjectDefinition}
		delete(obj.Object, "status") // It is what the policy waits for, and not what the cluster has.
		var err error
		switch kind := obj.GetKind(); {
		case isPolicy(obj):
			if spec.RemediationAction != "" { // A Policy's overrides those of its templates.
				err = unstructured.SetNestedField(obj.Object, spec.RemediationAction, "spec", "remediationAction")
			}
			err = cmp.Or(err, r.takePolicy(into, at, obj))
		case !isRead(obj) || kind == object.ClusterServiceVersion.Kind:
			r.passOverKind(at, obj)
		case forbids(template.ComplianceType) || kind == object.Subscription.Kind && obj.Object["spec"] == nil:
			r.passOver("a policy's "+kind+" that is only checked for", at.place())
		default:
			err = r.takeMade(into, at, obj)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Upstream: open-cluster-management-io/config-policy-controller, controllers/operatorpolicy_controller.go,
// buildSubscription, buildOperatorGroup and getApprovedCSVs.
func (r *Reader) takeOperatorPolicy(into *Part, at Document, name string, spec policySpec) error {
	pkg, _ := spec.Subscription["name"].(string)
	switch {
	case pkg == "":
		return errors.New("it needs a spec.subscription.name")
	case spec.Subscription["installPlanApproval"] != nil:
		return errors.New("installPlanApproval is prohibited in spec.subscription; use spec.upgradeApproval")
	case spec.UpgradeApproval != "Automatic" && spec.UpgradeApproval != "None":
		return fmt.Errorf(`spec.upgradeApproval is %q, and has to be "Automatic" or "None"`, spec.UpgradeApproval)
	case !strings.EqualFold(spec.RemediationAction, "enforce"):
		r.notes.AddOncef("An OperatorPolicy that only informs, and so installs nothing, is read as if it were enforced.")
	}
	namespace, _ := cmp.Or(spec.Subscription["namespace"], spec.OperatorGroup["namespace"]).(string)
	if namespace == "" {
		namespace = pkg
		r.notes.AddOncef("%s names no namespace, so %s is taken to have one to itself. ACM picks the one that the package suggests, or else a shared one.", name, pkg)
	}
	spec.Subscription["installPlanApproval"] = "Manual"
	if len(spec.Versions) > 0 {
		r.notes.AddOncef("%s approves only %s. Every other plan that is counted here waits until the list has it.", name, english.And(spec.Versions))
	} else if spec.UpgradeApproval == "Automatic" {
		spec.Subscription["installPlanApproval"] = "Automatic"
	}
	group, _ := spec.OperatorGroup["name"].(string)
	if spec.OperatorGroup != nil && group == "" {
		return errors.New("it needs a spec.operatorGroup.name")
	}
	delete(spec.OperatorGroup, "name")
	at.ByPolicy = true
	made := func(kind object.Kind, name string, fields map[string]any) error {
		delete(fields, "namespace")
		obj := &unstructured.Unstructured{Object: map[string]any{"spec": fields}}
		obj.SetGroupVersionKind(kind.GroupVersionKind)
		obj.SetName(name)
		obj.SetNamespace(namespace)
		return r.takeMade(into, at, obj)
	}
	return cmp.Or(made(object.Subscription, pkg, spec.Subscription), made(object.OperatorGroup, cmp.Or(group, defaultGroup), spec.OperatorGroup))
}

// takeMade refuses an object in which a template decides anything but a Subscription's spec.config.
func (r *Reader) takeMade(into *Part, at Document, obj *unstructured.Unstructured) error {
	decisive := obj.DeepCopy()
	unstructured.RemoveNestedField(decisive.Object, "spec", "config")
	text, err := json.Marshal([]any{obj.GetName(), obj.GetNamespace(), decisive.Object["spec"]})
	if err == nil && strings.Contains(string(text), "{{") {
		err = errTemplate
	}
	if err != nil {
		return fmt.Errorf("its %s: %w", obj.GetKind(), err)
	}
	return r.take(into, at, obj)
}
