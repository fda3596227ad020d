package live

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// feed holds the watches' events until the scenario's goroutine takes them.
type feed struct {
	stop    context.CancelFunc
	watches sync.WaitGroup

	mu     sync.Mutex
	events []watch.Event
}

func (f *feed) next() (watch.Event, bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.events) == 0 {
		return watch.Event{}, false
	}
	event := f.events[0]
	f.events = f.events[1:]
	return event, true
}

func (f *feed) follow(events <-chan watch.Event) {
	for event := range events {
		f.mu.Lock()
		f.events = append(f.events, event)
		f.mu.Unlock()
	}
}

func (f *feed) close() {
	f.stop()
	f.watches.Wait()
}

func (c *Cluster) watchedKinds() []object.Kind {
	// An unpack Job may be the only sign that OLM v0 has moved on: the conditions that would say so can be stale.
	return slices.Concat(c.olm.kinds(), []object.Kind{object.Job, object.Deployment, object.CustomResourceDefinition, object.Namespace})
}

// watch notes what is there already, and follows every change from then on, until Close.
func (c *Cluster) watch(ctx context.Context) error {
	watching, stop := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), logr.Discard()))
	c.feed = &feed{stop: stop}
	for _, kind := range c.watchedKinds() {
		if err := c.watchKind(ctx, watching, kind); err != nil {
			c.feed.close()
			return err
		}
	}
	return nil
}

func (c *Cluster) watchKind(ctx, watching context.Context, kind object.Kind) error {
	present := &metav1.PartialObjectMetadataList{}
	present.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err := c.client.List(ctx, present); err != nil {
		return err
	}
	for _, obj := range present.Items {
		c.foreign.Insert(obj.UID)
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(watching, present.ResourceVersion, &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = "!" + v1alpha1.CopiedLabelKey
			return c.dynamic.Resource(kind.Resource()).Watch(ctx, options)
		},
	})
	if err != nil {
		return err
	}
	c.feed.watches.Go(func() { c.feed.follow(watcher.ResultChan()) })
	return nil
}

// absorb enters the events so far in the journal. It stops at the one that closes an upgrade loop.
func (c *Cluster) absorb(ctx context.Context) (*cluster.LoopError, error) {
	for event, ok := c.feed.next(); ok; event, ok = c.feed.next() {
		item, isObject := event.Object.(*unstructured.Unstructured)
		if event.Type == watch.Error || !isObject {
			return nil, fmt.Errorf("lost track of the cluster's changes: %w", apierrors.FromObject(event.Object))
		}
		if !c.sees(item) {
			continue
		}
		obj, err := c.typed(item)
		if err != nil {
			return nil, err
		}
		if retriesInVain(obj) {
			continue
		}
		skipped, err := c.olm.unreported(ctx, c.journal.last(obj.GetUID()), obj)
		if err != nil {
			return nil, err
		}
		var loop *cluster.LoopError
		for i, state := range skipped {
			loop = cmp.Or(loop, c.journal.enter(state, fmt.Sprint(i, " before ", obj.GetResourceVersion()), false))
		}
		if loop = cmp.Or(loop, c.journal.enter(obj, stateOf(item), event.Type == watch.Deleted)); loop != nil {
			return loop, nil
		}
	}
	return nil, nil
}

// caughtUp reports whether the journal knows the state of each of OLM's objects, for a watch may lag.
func (c *Cluster) caughtUp(ctx context.Context) (bool, error) {
	for _, kind := range c.olm.kinds() {
		items, err := c.list(ctx, kind, "")
		if err != nil {
			return false, err
		}
		items = slices.DeleteFunc(items, func(item *unstructured.Unstructured) bool {
			_, copied := item.GetLabels()[v1alpha1.CopiedLabelKey]
			return copied
		})
		if len(items) != len(c.journal.ofKind(kind)) {
			return false, nil
		}
		for _, item := range items {
			if !c.journal.knows(item.GetUID(), stateOf(item)) {
				return false, nil
			}
		}
	}
	return true, nil
}
