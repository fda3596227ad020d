// Package node stands in for the kubelet and the workload controllers. It runs nothing, and gives Deployments and
// OLM's unpack Jobs the outcome that they would have had.
package node

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
)

// Pull returns the files in a bundle image's manifests folder, by name.
type Pull func(image string) (map[string][]byte, error)

// Node is the running stand-in.
type Node struct {
	client  kubernetes.Interface
	pull    Pull
	stop    context.CancelFunc
	running sync.WaitGroup
	err     atomic.Pointer[error]
}

// Start watches a cluster until Stop.
func Start(config *rest.Config, pull Pull) (*Node, error) {
	client, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(logr.NewContext(context.Background(), logr.Discard()))
	n := &Node{client: client, pull: pull, stop: stop}
	follow(ctx, n, client.AppsV1().RESTClient(), "deployments", &appsv1.Deployment{}, n.rollOut)
	follow(ctx, n, client.BatchV1().RESTClient(), "jobs", &batchv1.Job{}, n.unpack)
	return n, nil
}

// Stop ends the watches.
func (n *Node) Stop() {
	n.stop()
	n.running.Wait()
}

// Err returns the first failure to write an outcome.
func (n *Node) Err() error {
	if err := n.err.Load(); err != nil {
		return *err
	}
	return nil
}

func follow[T object.Object](ctx context.Context, n *Node, api cache.Getter, resource string, example T, finish func(context.Context, T) error) {
	handle := func(obj any) {
		// After a conflict comes another event.
		if err := finish(ctx, obj.(T)); err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) {
			n.err.CompareAndSwap(nil, new(fmt.Errorf("standing in for the kubelet with %s %q: %w", resource, obj.(T).GetName(), err)))
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(api, resource, metav1.NamespaceAll, fields.Everything()),
		ObjectType:    example,
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: handle, UpdateFunc: func(_, obj any) { handle(obj) }},
	})
	n.running.Go(func() { informer.RunWithContext(ctx) })
}

func (n *Node) rollOut(ctx context.Context, deployment *appsv1.Deployment) error {
	if deployment.Status.ObservedGeneration == deployment.Generation {
		return nil
	}
	deployment = deployment.DeepCopy()
	deployment.Status = rollout.FinalStatus(deployment)
	_, err := n.client.AppsV1().Deployments(deployment.Namespace).UpdateStatus(ctx, deployment, metav1.UpdateOptions{})
	return err
}
