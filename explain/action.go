package explain

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/whatif"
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

	risk   Risk
	change whatif.Action
	// waits says that the plans of the actions before have to be approved first.
	waits bool
	// until names the bundle after which the plans that this action leads to are no longer approved.
	until string
}

// Apply carries out the action on a cluster that has the state's objects and catalogs. It does not settle.
func (a Action) Apply(ctx context.Context, c cluster.Cluster) error {
	return a.change.Write(ctx, c)
}

// Target names the object that the action creates, changes or deletes.
func (a Action) Target() object.Ref { return a.change.Target }

// Creates names the object that the action creates. It is the zero value for any other action.
func (a Action) Creates() object.Ref {
	if a.change.Apply == nil {
		return object.Ref{}
	}
	return a.change.Target
}

// doing is an action that one kubectl command carries out.
func doing(text string, risk Risk, change whatif.Action) Action {
	return Action{Text: text, Command: change.Command(), risk: risk, change: change}
}

func deletion(text string, risk Risk, target object.Ref) Action {
	return doing(text, risk, whatif.Action{Target: target}).saying(phrase.Delete.With(target.Kind.Kind, target.Name))
}

// patch sets the field at a dotted path. A nil value removes it.
func patch[T any](text string, risk Risk, target object.Ref, path string, value T) Action {
	document := object.PatchAt(path, []byte(encode(value)))
	action := doing(text, risk, whatif.Action{Target: target, Patch: document})
	action.Step, action.DocString = phrase.Patch.With(target.Kind.Kind, target.Name), string(document)
	return action
}

// creation applies a new object. The manifest names no namespace: the command has -n, and a scenario has its own.
func creation[Spec any](text string, risk Risk, obj object.Object, spec Spec) Action {
	target := object.RefTo(obj)
	document := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%s},"spec":%s}`,
		target.Kind.GroupVersion(), target.Kind.Kind, encode(target.Name), encode(spec))
	return Action{
		Text: text, risk: risk, change: whatif.Action{Target: target, Apply: []object.Object{obj}},
		Command: "printf %s " + shellescape.Quote(document) + " | kubectl apply" + whatif.NamespaceFlag(target) + " -f -",
		Step:    phrase.Apply, DocString: document,
	}
}

// saying replaces the action's generic step, such as a patch, with one made for it.
func (a Action) saying(step string) Action {
	a.Step, a.DocString = step, ""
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
