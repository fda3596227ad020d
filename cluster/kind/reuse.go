package kind

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"slices"
)

// survey finds the engine, and sorts out the clusters that earlier runs left in it.
func (b *Backend) survey(ctx context.Context) error {
	name, err := Check(ctx, b.config)
	if err != nil {
		return err
	}
	e := engine(name)
	existing, err := e.provider().List()
	if err != nil {
		return withOutput(err)
	}
	claims, err := idleClaims(e)
	if err != nil {
		return err
	}
	b.engine, b.recipe = e, b.config.recipe(ctx, e)
	var errs []error
	for _, c := range claims {
		switch recipe := string(c.read(keptFile)); {
		case !slices.Contains(existing, c.name()):
			errs = append(errs, c.destroy(e))
		case recipe == "": // its run was killed
			errs = append(errs, b.destroy(c))
		case recipe == b.recipe:
			b.kept = append(b.kept, c)
		default:
			b.config.logf("cluster %s was kept with other images or manifests; to delete it: %s rm --force --volumes %s", c.name(), e, c.container())
			errs = append(errs, c.lock.Unlock())
		}
	}
	return errors.Join(errs...)
}

// recipe changes when an image or manifest does, even under its old name.
func (c Config) recipe(ctx context.Context, e engine) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", c.Plan())
	// The node image is left out, since the first run may have yet to pull it.
	for _, image := range []string{c.OLMImage, c.OPMImage, c.CatalogdImage, c.OperatorControllerImage} {
		if image != "" {
			fmt.Fprintln(hash, e.imageID(ctx, image))
		}
	}
	for _, manifest := range slices.Concat(c.V0Manifests, c.V1Manifests) {
		if file, err := os.Stat(manifest); err == nil {
			fmt.Fprintln(hash, file.Size(), file.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}
