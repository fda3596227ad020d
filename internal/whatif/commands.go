package whatif

import (
	"fmt"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/internal/object"
)

// Command does an approval, a discard, a patch or a deletion in a POSIX shell.
func (a Action) Command() string {
	switch {
	case a.Approve:
		return onPlanOf(a.Target, "patch") + ` --type merge -p '{"spec":{"approved":true}}'`
	case a.Discard:
		return onPlanOf(a.Target, "delete")
	case a.Patch != nil:
		return Kubectl("patch", a.Target) + " --type merge -p " + shellescape.Quote(string(a.Patch))
	}
	return Kubectl("delete", a.Target)
}

// Kubectl names the resource in full, since other projects have Subscriptions too.
func Kubectl(verb string, target object.Ref) string {
	return fmt.Sprintf("kubectl %s %s%s", verb, shellescape.Quote(target.Kind.Plural+"."+target.Kind.Group+"/"+target.Name), NamespaceFlag(target))
}

// NamespaceFlag starts with a space, and is empty for an object that has no namespace.
func NamespaceFlag(target object.Ref) string {
	if target.Namespace == "" {
		return ""
	}
	return " -n " + shellescape.Quote(target.Namespace)
}

// onPlanOf is a command on the plan that a Subscription has when the command is run.
func onPlanOf(sub object.Ref, verb string) string {
	return fmt.Sprintf(`kubectl %s installplans.operators.coreos.com "$(%s -o jsonpath={.status.installPlanRef.name})"%s`, verb, Kubectl("get", sub), NamespaceFlag(sub))
}
