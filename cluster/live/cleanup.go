package live

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/olmspec/olmspec/internal/object"
)

// Close removes what the scenario made, and what OLM made for it. After an error the cluster may hold leftovers.
func (c *Cluster) Close(ctx context.Context) error {
	defer c.feed.close()
	if err := c.clean(ctx); err != nil {
		return fmt.Errorf("cleaning up after the scenario: %w", err)
	}
	return nil
}

// Abandon is Close for a cluster that is about to be destroyed: it removes nothing.
func (c *Cluster) Abandon() { c.feed.close() }

func (c *Cluster) clean(ctx context.Context) error {
	// OLM may be in the middle of an install, so this goes on until a quiet cluster has nothing left.
	for {
		removed, err := c.removeInstalled(ctx)
		if err != nil {
			return err
		}
		if !removed {
			break
		}
		if err := c.awaitRemovals(ctx); err != nil {
			return err
		}
	}
	var errs []error
	for _, ref := range slices.Backward(c.made) {
		_, err := c.remove(ctx, ref)
		errs = append(errs, err)
	}
	for _, ref := range c.made {
		if !c.disposable(ref) {
			errs = append(errs, c.awaitGone(ctx, ref))
		}
	}
	return errors.Join(append(errs, c.awaitRemovals(ctx))...)
}

// disposable reports whether ref is a namespace whose name will not be used again. It takes seconds to go.
func (c *Cluster) disposable(ref object.Ref) bool {
	return ref.Kind == object.Namespace && strings.HasPrefix(ref.Name, c.site.Namespace(""))
}

func (c *Cluster) removeInstalled(ctx context.Context) (removed bool, _ error) {
	if err := c.absorbAll(ctx); err != nil {
		return false, err
	}
	refs, err := c.olm.installed(ctx)
	if err != nil {
		return false, err
	}
	for _, ref := range refs {
		found, err := c.remove(ctx, ref)
		if err != nil {
			return false, err
		}
		removed = removed || found
	}
	return removed, nil
}

// awaitRemovals gives OLM and the garbage collector time to remove what depended on the removed objects.
func (c *Cluster) awaitRemovals(ctx context.Context) error {
	c.journal.beginStep()
	c.closing = true
	_, err := c.awaitQuiet(ctx, lull(), false)
	return err
}

func (c *Cluster) absorbAll(ctx context.Context) error {
	for {
		if loop, err := c.absorb(ctx); loop == nil {
			return err
		}
	}
}

// remove deletes an object if it exists and is the scenario's, and reports whether it did.
func (c *Cluster) remove(ctx context.Context, ref object.Ref) (bool, error) {
	err := c.Delete(ctx, ref)
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) || isForeign(err) {
		return false, nil
	}
	return err == nil, err
}

func (c *Cluster) awaitGone(ctx context.Context, ref object.Ref) error {
	return c.await(ctx, ref, func(ctx context.Context) (string, error) {
		obj, err := c.own(ctx, ref)
		if apierrors.IsNotFound(err) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		if obj.GetDeletionTimestamp() == nil {
			return "", nil // something else has made one of that name
		}
		return fmt.Sprintf("it is still being deleted, with finalizers %v", obj.GetFinalizers()), nil
	})
}

func isForeign(err error) bool {
	_, foreign := errors.AsType[*foreignError](err)
	return foreign
}
