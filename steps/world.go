package steps

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/gate"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/variant"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Setting is what a scenario is given besides its cluster.
type Setting struct {
	API cluster.API
	// Variants are those in force on the cluster. Only explanations read them.
	Variants variant.Set
	// Platform and Gates are those that the cluster was opened with. An upgrade of the cluster moves Platform on.
	Platform platform.Platform
	Gates    gate.Set
	// Dir is the feature file's folder, where relative paths start.
	Dir     string
	Library *catalogs.Library
	// Overlay stands in for files of manifests.
	Overlay usertext.Overlay
	// Opening, if set, is told of each file, folder or image before a step reads it. It may be called concurrently.
	Opening func(place string)
	// Opened, if set, is told of each catalog that a step reads from a place. It may be called concurrently.
	Opened func(opened source.Opened, overlay bool)
	// Script is all the steps of the scenario, if they are known. A name that several use is not taken for a slip.
	Script []Input
	// Warn, if set, is told of each doubt about the running step.
	Warn func(Warning)
}

// World is the state of one run of one scenario.
type World struct {
	Setting
	cluster cluster.Cluster
	session *whatif.Session

	// namespace is the real name of the one that steps work in, and namespaces are those of all so far.
	namespace  string
	namespaces []string
	shelf      catalogShelf
	applied    []object.Ref
	seen       sightings
	// failures are the failed resolutions that assertions have met.
	failures map[object.Ref]*metFailure
	// customKinds outlive their CRDs, so that a scenario can assert that their objects are gone.
	customKinds []object.Kind

	// upgraded says that a step has tried to upgrade the cluster.
	upgraded bool

	changes  []cluster.Change
	last     lastChange
	lastWhen lastWhen
	// messages are those of whatever was asserted just before, and nil if that had none.
	messages []string
	dialect  dialectState
}

// lastWhen is the last When that changed the cluster. Of several with no assertion between them, it is the first.
type lastWhen struct {
	// installs is how many came before it.
	line, installs int
	// open says that no assertion has followed it yet.
	open bool
}

// lastChange is what assertions can ask about the last step that changed the cluster.
type lastChange struct {
	happened        bool
	installedBefore []object.Object
	// installedBeforeBlock is from before the When that the step follows on from, whose line is block.
	installedBeforeBlock []object.Object
	block                int
	warnings             []string
	// excused is the step's error, if the next step asserts on it.
	excused error
}

// NewWorld gives a scenario its first namespace on an empty cluster.
func NewWorld(ctx context.Context, c cluster.Cluster, setting Setting) (*World, error) {
	w := &World{Setting: setting, cluster: c, session: &whatif.Session{Cluster: c}}
	_, err := w.enterNamespace(ctx, mainNamespace)
	return w, err
}

// Perform carries out one step. next is the step after it, or nil: catalog steps are published when their run
// ends, and a loop or a rejection fails a step unless the next one asserts on it.
func (w *World) Perform(ctx context.Context, step *Step, input Input, next *Step) error {
	if err := step.checkUse(w.API, input); err != nil {
		return err
	}
	c, err := step.bind(input, w.expanderFor(step))
	if err != nil {
		return err
	}
	c.World, c.ctx = w, ctx
	if !step.readsMessage {
		w.messages = nil
	}
	c.doubtUnset(*cmp.Or(input.DocString, new("")))
	return c.blameUnset(c.inNamedNamespace(func() error { return c.perform(next) }))
}

func (c *call) perform(next *Step) error {
	if err := c.resolveSymbols(); err != nil {
		return err
	}
	switch c.step.role {
	case action:
		return c.change((*call).act, next)
	case catalogEdit:
		if ended, err := c.editCatalog(next); err != nil || !ended {
			return err
		}
		return c.change((*call).publishCatalogs, next)
	case assertion:
		c.lastWhen.open = false
		return c.assert()
	default:
		return c.step.run(c)
	}
}

// Foreign is called before a step of the user's own that may change the cluster, and Settle after it.
func (w *World) Foreign(ctx context.Context) error {
	w.messages = nil
	return w.beginChange(ctx)
}

// Cluster returns the scenario's cluster.
func (w *World) Cluster() cluster.Cluster { return w.cluster }

// Namespace is the real name of the one being worked in.
func (w *World) Namespace() string { return w.namespace }

// Drain returns the cluster's changes since the last call.
func (w *World) Drain() []cluster.Change {
	changes := w.changes
	w.changes = nil
	return changes
}

// Settled reports whether the cluster is at rest. After an upgrade loop or a timeout it is not.
func (w *World) Settled() bool { return !w.session.Moving }

// Namespaces lists the real names of those that the scenario has worked in.
func (w *World) Namespaces() []string { return w.namespaces }

// Installed lists what is installed, as "package version".
func (w *World) Installed(ctx context.Context) ([]string, error) {
	bundles, err := (&call{World: w, ctx: ctx}).installed()
	list := make([]string, len(bundles))
	for i, bundle := range bundles {
		list[i] = bundle.Package + " " + bundle.Version
	}
	slices.Sort(list)
	return list, err
}

func (w *World) beginChange(ctx context.Context) error {
	before, err := w.cluster.List(ctx, w.API.InstallKind(), "")
	w.last = lastChange{happened: true, installedBefore: before}
	return err
}

func (c *call) change(write func(*call) error, next *Step) error {
	earlier := c.last
	if err := c.beginChange(c.ctx); err != nil {
		return err
	}
	c.last.block, c.last.installedBeforeBlock = c.block, c.last.installedBefore
	if c.block != 0 && c.block == earlier.block {
		c.last.installedBeforeBlock = earlier.installedBeforeBlock
	}
	if c.block != 0 && c.block != c.lastWhen.line && !c.lastWhen.open {
		c.lastWhen = lastWhen{line: c.block, installs: len(c.session.History.Installs), open: true}
	}
	excuse := func(err error) error {
		if err != nil && next != nil && (next.excuses != nil && next.excuses(err) || next.Asserts() && isShortfall(err)) {
			c.last.excused = err
			return nil
		}
		return err
	}
	if err := excuse(write(c)); err != nil {
		return err
	}
	return excuse(c.Settle(c.ctx))
}

// Settle waits for OLM, and records what it did.
func (w *World) Settle(ctx context.Context) error {
	installs := len(w.session.History.Installs)
	changes, err := w.session.Settle(ctx)
	for _, change := range changes {
		w.noteDefinition(change.After)
		w.seen.noteChange(change)
		w.seen.noteUninstall(w.API, change, installs)
	}
	w.changes = append(w.changes, changes...)
	return err
}

func (w *World) path(relative string) string {
	if filepath.IsAbs(relative) {
		return relative
	}
	return filepath.Join(w.Dir, filepath.FromSlash(relative))
}
