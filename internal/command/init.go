package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/command/starter"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
)

// Init is what "olmspec init" is asked.
type Init struct {
	// Catalog is empty to have one looked for.
	Catalog, Mode, Platform string
	Packages, OLM           []string
	// Particular says that a flag was given, which means nothing without a catalog.
	Particular     bool
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run writes a feature and a workflow into the working directory.
func (i *Init) Run(ctx context.Context) error {
	feature, err := i.feature(ctx)
	if err != nil {
		return err
	}
	for _, file := range []starter.File{feature, starter.Workflow()} {
		if err := i.create(file); err != nil {
			return err
		}
	}
	for _, note := range feature.Notes {
		reports.WriteMessage(i.Stdout, note)
	}
	fmt.Fprintln(i.Stdout, `Next: "olmspec check" finds what is wrong today, and runs the scenarios. On a pull request, the workflow fails on what is new.`)
	fmt.Fprintln(i.Stdout, `"olmspec run" runs the scenarios alone, and "olmspec steps" lists what you can write.`)
	return nil
}

// feature has no path if the repository has packages, but none that a scenario could be written about.
func (i *Init) feature(ctx context.Context) (starter.File, error) {
	if i.Catalog != "" {
		feature, err := i.featureAbout(ctx, i.Catalog, i.Platform)
		// A platform's folder may have templates beside its catalog.
		if err != nil && filepath.IsLocal(i.Catalog) {
			if found := starter.Discover(ctx, i.Catalog, i.Packages); found.Place != "" && found.Place != filepath.ToSlash(filepath.Clean(i.Catalog)) {
				return i.featureAboutFound(ctx, found)
			}
		}
		return feature, err
	}
	found := starter.Discover(ctx, ".", i.Packages)
	switch {
	case found.Place == "" && i.Particular:
		return starter.File{}, errors.New("--olm, --platform, --package or --mode needs a CATALOG, and none was found here")
	case found.Place == "":
		return starter.Example(), nil
	}
	feature, err := i.featureAboutFound(ctx, found)
	if err != nil && !i.Particular && ctx.Err() == nil {
		return starter.File{Notes: []string{fmt.Sprintf("No scenario was written about %s: %v", found.Place, err)}}, nil
	}
	return feature, err
}

func (i *Init) featureAboutFound(ctx context.Context, found starter.Discovery) (starter.File, error) {
	on := i.Platform
	if on == "" && found.Platform.Named() {
		on = found.Platform.String()
	}
	return i.featureAbout(ctx, found.Place, on)
}

// featureAbout first saves a catalog from standard input, which the scenarios could not read again.
func (i *Init) featureAbout(ctx context.Context, place, platformName string) (starter.File, error) {
	apis, err := report.ParseAPIs(i.OLM)
	on, platformErr := platform.Parse(platformName)
	sources, sourceErr := source.Parse([]string{place}, i.Mode)
	if err := cmp.Or(err, platformErr, sourceErr); err != nil {
		return starter.File{}, err
	}
	var piped strings.Builder
	opened, err := source.OpenAll(ctx, &catalogs.Library{Stdin: io.TeeReader(i.Stdin, &piped)}, sources)
	if err != nil {
		return starter.File{}, err
	}
	catalog := opened[0]
	for _, warning := range catalog.Content.Warnings() {
		reports.WriteMessage(i.Stderr, "warning: "+warning.String())
	}
	if catalog.Place == source.Stdin {
		catalog.Place = "features/catalog"
		if saved, err := os.ReadFile(catalog.Place); !errors.Is(err, fs.ErrNotExist) && string(saved) != piped.String() {
			return starter.File{}, fmt.Errorf("%s exists, and is not the catalog on standard input; remove it, or name it as the CATALOG", catalog.Place)
		}
		if err := i.create(starter.File{Path: catalog.Place, Text: piped.String()}); err != nil {
			return starter.File{}, err
		}
	}
	return starter.ForCatalog(ctx, catalog, i.Packages, apis, on)
}

func (i *Init) create(file starter.File) error {
	if file.Path == "" {
		return nil
	}
	switch err := atomicfile.Create(file.Path, file.Text); {
	case errors.Is(err, fs.ErrExist):
		fmt.Fprintf(i.Stdout, "kept  %s, which exists\n", file.Path)
	case err != nil:
		return err
	default:
		fmt.Fprintf(i.Stdout, "wrote %s\n", file.Path)
	}
	return nil
}
