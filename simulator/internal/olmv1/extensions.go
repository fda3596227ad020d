package olmv1

import (
	"cmp"
	"slices"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/olmspec/olmspec/simulator/internal/helm"
	"github.com/olmspec/olmspec/simulator/internal/store"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// extensionController decides which ClusterExtensions get a pass, and in which order. Deleting one needs no pass:
// garbage collection takes all that it owns.
type extensionController struct {
	world    *world.World
	catalogd *catalogd
	memory   map[types.UID]*extension
	// idleAt is the store's revision when there was last nothing to write.
	idleAt int
}

// extension is what operator-controller keeps of a ClusterExtension outside the object.
type extension struct {
	release *helm.Release
	// installed is the bundle of the deployed release, or nil. Resolution starts from it, not from the status.
	installed *choice
	// unpacked is the last bundle that was rendered.
	unpacked unpacked

	// What the last pass saw and came to.
	seen          *ocv1.ClusterExtension
	catalogEvents int
	retrying      bool
}

func (c *extensionController) reconcile() error {
	start := c.world.Store.Revision()
	if start == c.idleAt {
		return nil
	}
	var passes []*pass
	for _, ext := range inOrderOfCreation(store.List[*ocv1.ClusterExtension](c.world.Store, "")) {
		if memory := c.memoryOf(ext); c.isDue(ext, memory) {
			p := &pass{world: c.world, ext: ext, memory: memory}
			if err := p.prepare(c.catalogd.view); err != nil {
				return err
			}
			passes = slices.Insert(passes, c.turn(p, passes), p)
		}
	}
	for i, p := range passes {
		if slices.ContainsFunc(passes[:i], p.competesWith) {
			// What its dry run saw is out of date.
			p = &pass{world: c.world, ext: p.ext, memory: p.memory}
			if err := p.prepare(c.catalogd.view); err != nil {
				return err
			}
		}
		p.finish()
		p.memory.seen, p.memory.catalogEvents, p.memory.retrying = p.ext, c.catalogd.events, p.failure != nil
	}
	c.idleAt = start
	return nil
}

// inOrderOfCreation is the order of upstream's work queue. The store's UIDs count up.
func inOrderOfCreation(extensions []*ocv1.ClusterExtension) []*ocv1.ClusterExtension {
	slices.SortFunc(extensions, func(a, b *ocv1.ClusterExtension) int {
		return cmp.Or(cmp.Compare(len(a.UID), len(b.UID)), cmp.Compare(a.UID, b.UID))
	})
	return extensions
}

func (c *extensionController) memoryOf(ext *ocv1.ClusterExtension) *extension {
	if c.memory[ext.UID] == nil {
		c.memory[ext.UID] = &extension{release: helm.NewRelease(c.world, ext.Name, ext.Spec.Namespace)}
	}
	return c.memory[ext.UID]
}

// isDue lists upstream's triggers. An extension's own status write is one, which is how it climbs edge after edge.
//
// Upstream: internal/operator-controller/controllers/clusterextension_controller.go, SetupWithManager.
func (c *extensionController) isDue(ext *ocv1.ClusterExtension, memory *extension) bool {
	return memory.retrying || ext != memory.seen || c.catalogd.events != memory.catalogEvents || memory.release.Drifted()
}

// turn returns the index at which a pass goes among the others, which matters if two are about to claim the same object. A new
// extension goes last. One that was waiting is retried on a timer, so chance decides.
func (c *extensionController) turn(p *pass, others []*pass) int {
	rival := slices.IndexFunc(others, p.competesWith)
	if rival >= 0 && p.memory.seen != nil &&
		c.world.Chooser.ChooseOnce("the extension that is applied first", []string{others[rival].ext.Name, p.ext.Name}) == 1 {
		return rival
	}
	return len(others)
}
