package images

import (
	"context"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/fromimage"
	"github.com/olmspec/olmspec/internal/image"
)

// Load reads the file-based catalog in an image, with the user's logins. It pulls no bundle images.
func Load(ctx context.Context, reference string) (*catalogs.Catalog, error) {
	pulled, err := image.Pull(ctx, reference)
	if err != nil {
		return nil, err
	}
	return fromimage.Read(pulled, reference)
}
