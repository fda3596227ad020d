package images

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/internal/image"
)

const concurrentPushes = 4

// Push sends images to their references, with the user's logins. The last goes only after all others
// have arrived, so that a catalog never names a missing bundle.
func Push(ctx context.Context, images []Image, options ...remote.Option) error {
	pusher, err := remote.NewPusher(image.Options(ctx, options...)...)
	if err != nil || len(images) == 0 {
		return err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(concurrentPushes)
	for _, next := range images[:len(images)-1] {
		if groupCtx.Err() == nil {
			group.Go(func() error { return next.push(groupCtx, pusher) })
		}
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return images[len(images)-1].push(ctx, pusher)
}

func (i Image) push(ctx context.Context, pusher *remote.Pusher) error {
	// Strict, or else a repository with no host would mean Docker Hub.
	tag, err := name.NewTag(i.Reference, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("pushing %s: %w", i.Reference, err)
	}
	built, err := i.build()
	if err == nil {
		err = pusher.Push(ctx, tag, built)
	}
	if err != nil {
		return fmt.Errorf("pushing %s: %w", i.Reference, err)
	}
	return nil
}

// WriteLayout writes images as an OCI layout, each named by its reference, into a folder that is new or empty.
func WriteLayout(dir string, images []Image) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty: name a new folder for the layout", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	addenda := make([]mutate.IndexAddendum, len(images))
	for i, next := range images {
		built, err := next.build()
		if err != nil {
			return fmt.Errorf("building %s: %w", next.Reference, err)
		}
		addenda[i] = mutate.IndexAddendum{
			Add:        built.(mutate.Appendable),
			Descriptor: v1.Descriptor{Annotations: map[string]string{image.NameAnnotation: next.Reference}},
		}
	}
	_, err := layout.Write(dir, mutate.AppendManifests(empty.Index, addenda...))
	return err
}

// Pull returns an image, such as a Builder's Base, with the user's logins. Of an image for several
// platforms it takes linux/amd64, unless an option says otherwise.
func Pull(ctx context.Context, reference string, options ...remote.Option) (v1.Image, error) {
	found, err := image.Describe(ctx, reference, options...)
	if err != nil {
		return nil, err
	}
	pulled, err := found.Image()
	return pulled, image.Pulling(reference, err)
}
