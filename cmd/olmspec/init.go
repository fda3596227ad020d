package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/command/starter"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/reports"
)

func initCommand() *cobra.Command {
	var input catalogInput
	var packages, olms []string
	var on string
	cmd := &cobra.Command{
		Use:   "init [CATALOG]",
		Short: "Write a first features folder and a CI workflow",
		Long: `Write passing scenarios into "features", and a GitHub workflow that runs them. With a CATALOG the scenarios are
about its packages. One from standard input is saved beside them. Files that exist are left alone.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && (len(packages) > 0 || input.mode != "" || on != "" || cmd.Flags().Changed("olm")) {
				return errors.New("--olm, --platform, --package or --mode needs a CATALOG")
			}
			feature := starter.Example()
			var piped strings.Builder
			cmd.SetIn(io.TeeReader(cmd.InOrStdin(), &piped))
			opened, err := input.open(cmd, args)
			if len(opened) == 1 {
				warn(cmd, opened[0].Content.Warnings())
				feature, err = featureFor(cmd, opened[0], piped.String(), packages, olms, on)
			}
			if err != nil {
				return err
			}
			for _, file := range []starter.File{feature, starter.Workflow()} {
				if err := createFile(cmd.OutOrStdout(), file); err != nil {
					return err
				}
			}
			for _, note := range feature.Notes {
				reports.WriteMessage(cmd.OutOrStdout(), note)
			}
			fmt.Fprintln(cmd.OutOrStdout(), `Next: "olmspec run" runs the scenarios, and "olmspec steps" lists what you can write.`)
			return nil
		},
	}
	input.addTo(cmd)
	addPlatformFlag(cmd, &on, "platform to write the scenarios for", "kubernetes:1.34")
	cmd.Flags().StringSliceVar(&packages, "package", nil, "packages of the catalog to write about (default: the first ten)")
	cmd.Flags().StringSliceVar(&olms, "olm", []string{"v0", "v1"}, "v0, v1, or both: then a scenario that passes on v0 is also tried on v1")
	return cmd
}

// featureFor first saves a catalog from standard input, which the scenarios could not read again.
func featureFor(cmd *cobra.Command, catalog source.Opened, piped string, packages, olms []string, platformName string) (starter.File, error) {
	apis, err := report.ParseAPIs(olms)
	on, platformErr := platform.Parse(platformName)
	if err := cmp.Or(err, platformErr); err != nil {
		return starter.File{}, err
	}
	if catalog.Place == source.Stdin {
		catalog.Place = "features/catalog"
		if saved, err := os.ReadFile(catalog.Place); !errors.Is(err, fs.ErrNotExist) && string(saved) != piped {
			return starter.File{}, fmt.Errorf("%s exists, and is not the catalog on standard input; remove it, or name it as the CATALOG", catalog.Place)
		}
		if err := createFile(cmd.OutOrStdout(), starter.File{Path: catalog.Place, Text: piped}); err != nil {
			return starter.File{}, err
		}
	}
	return starter.ForCatalog(cmd.Context(), catalog, packages, apis, on)
}

func createFile(log io.Writer, file starter.File) error {
	switch err := atomicfile.Create(file.Path, file.Text); {
	case errors.Is(err, fs.ErrExist):
		fmt.Fprintf(log, "kept  %s, which exists\n", file.Path)
	case err != nil:
		return err
	default:
		fmt.Fprintf(log, "wrote %s\n", file.Path)
	}
	return nil
}
