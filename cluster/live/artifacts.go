package live

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/object"
)

// SaveArtifacts implements cluster.Inspectable. It writes objects.yaml, events.txt and the Host's logs, and saves
// what it can when some of that fails.
func (c *Cluster) SaveArtifacts(ctx context.Context, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	objects, objectsErr := c.objectsText(ctx)
	events, eventsErr := c.eventsText(ctx)
	return errors.Join(
		objectsErr, os.WriteFile(filepath.Join(dir, "objects.yaml"), objects, 0o644),
		eventsErr, os.WriteFile(filepath.Join(dir, "events.txt"), events, 0o644),
		c.config.Host.SaveLogs(ctx, dir),
	)
}

func (c *Cluster) objectsText(ctx context.Context) ([]byte, error) {
	var text []byte
	for _, kind := range c.watchedKinds() {
		items, err := c.list(ctx, kind, "")
		if err != nil {
			return text, err
		}
		for _, item := range items {
			item.SetManagedFields(nil)
			document, err := yaml.Marshal(item.Object)
			if err != nil {
				return text, fmt.Errorf("%s: %w", object.RefTo(item), err)
			}
			text = append(append(text, "---\n"...), document...)
		}
	}
	return text, nil
}

func (c *Cluster) eventsText(ctx context.Context) ([]byte, error) {
	events := &corev1.EventList{}
	if err := c.client.List(ctx, events); err != nil {
		return nil, fmt.Errorf("listing events: %w", err)
	}
	slices.SortStableFunc(events.Items, func(a, b corev1.Event) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	var text bytes.Buffer
	for _, event := range events.Items {
		about := event.InvolvedObject
		// Events about a Namespace, such as ResolutionFailed, are kept in the namespace "default".
		concerns := c.namespaces.Has(about.Namespace) || (about.Kind == object.Namespace.Kind && c.namespaces.Has(about.Name))
		if concerns && !event.CreationTimestamp.Before(&c.began) {
			fmt.Fprintf(&text, "%s %s %s %q %s: %s\n", event.CreationTimestamp.UTC().Format(time.TimeOnly), event.Type, about.Kind, about.Name, event.Reason, event.Message)
		}
	}
	return text.Bytes(), nil
}
