package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// Action is one change to a cluster.
type Action struct {
	// Text says what to do. The actions of one move, such as a reinstall, share it.
	Text string `json:"text"`
	// Command does it in a POSIX shell. It is a comment where no command can.
	Command string `json:"command"`
	// Step does it in a scenario that works in the namespace. It has no keyword, and DocString may go under it.
	Step      string `json:"step"`
	DocString string `json:"docString,omitempty"`

	risk Risk
	// target is the object that is changed. At most one of the rest is set; with none, it is deleted.
	target  object.Ref
	patch   []byte
	create  object.Object
	publish *cluster.Source
	// approve is for the plan that the target, a Subscription, is waiting for by then.
	approve bool
	// waits says that the plans of the actions before have to be approved first.
	waits bool
}

// Apply carries out the action on a cluster that has the state's objects and catalogs. It does not settle.
func (a Action) Apply(ctx context.Context, c cluster.Cluster) error {
	var err error
	switch {
	case a.approve:
		_, err = cluster.ApproveNext(ctx, c, a.target.Namespace)
	case a.publish != nil:
		err = c.Publish(ctx, *a.publish)
	case a.create != nil:
		_, err = c.Apply(ctx, a.create)
	case a.patch != nil:
		_, err = c.Patch(ctx, a.target, a.patch)
	default:
		err = c.Delete(ctx, a.target)
	}
	return err
}

// Creates names the object that the action creates. It is the zero value for any other action.
func (a Action) Creates() object.Ref {
	if a.create == nil {
		return object.Ref{}
	}
	return a.target
}

// sources gives the catalogs as they are after the action.
func (a Action) sources(api cluster.API, before []cluster.Source) []cluster.Source {
	after := slices.DeleteFunc(slices.Clone(before), func(s cluster.Source) bool { return s.Ref(api) == a.target })
	if a.publish != nil {
		after = append(after, *a.publish)
	}
	return after
}

func deletion(text string, risk Risk, target object.Ref) Action {
	return Action{
		Text: text, risk: risk, target: target,
		Command: kubectl("delete", target), Step: scenariotext.Step("I delete "+target.Kind.Kind+" %s", target.Name),
	}
}

// patch sets the field at a dotted path. A nil value removes it.
func patch[T any](text string, risk Risk, target object.Ref, path string, value T) Action {
	document := string(object.PatchAt(path, []byte(encode(value))))
	return Action{
		Text: text, risk: risk, target: target, patch: []byte(document),
		Command: kubectl("patch", target) + " --type merge -p " + shellescape.Quote(document),
		Step:    scenariotext.Step("I patch "+target.Kind.Kind+" %s with:", target.Name), DocString: document,
	}
}

// creation's step leaves the namespace to the scenario.
func creation[Spec any](text string, risk Risk, obj object.Object, spec Spec) Action {
	target := object.RefTo(obj)
	document := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%s},"spec":%s}`,
		target.Kind.GroupVersion(), target.Kind.Kind, encode(target.Name), encode(spec))
	return Action{
		Text: text, risk: risk, target: target, create: obj,
		Command: "printf %s " + shellescape.Quote(document) + " | kubectl apply" + inNamespace(target) + " -f -",
		Step:    "I apply:", DocString: document,
	}
}

// saying gives the action a plainer step.
func (a Action) saying(phrase string, args ...string) Action {
	a.Step, a.DocString = scenariotext.Step(phrase, args...), ""
	return a
}

// encode is for strings and the types of Kubernetes objects, which always encode.
func encode[T any](value T) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}

// kubectl names the resource in full, since other projects have Subscriptions too.
func kubectl(verb string, target object.Ref) string {
	return fmt.Sprintf("kubectl %s %s%s", verb, shellescape.Quote(target.Kind.Plural+"."+target.Kind.Group+"/"+target.Name), inNamespace(target))
}

func inNamespace(target object.Ref) string {
	if target.Namespace == "" {
		return ""
	}
	return " -n " + shellescape.Quote(target.Namespace)
}
