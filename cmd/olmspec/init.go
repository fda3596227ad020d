package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/cmd/olmspec/internal/starter"
	"github.com/olmspec/olmspec/internal/atomicfile"
)

func initCommand() *cobra.Command {
	var packages []string
	cmd := &cobra.Command{
		Use:   "init [CATALOG]",
		Short: "Write a first features folder and a CI workflow",
		Long: `Write passing scenarios into "features", and a GitHub workflow that runs them. With a CATALOG (a file-based catalog
or bundle folders) the scenarios are about its packages. Files that exist are left alone.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && len(packages) > 0 {
				return errors.New("--package needs a CATALOG to find it in")
			}
			feature := starter.Example()
			if len(args) == 1 {
				var err error
				if feature, err = starter.ForCatalog(cmd.Context(), args[0], packages); err != nil {
					return err
				}
			}
			for _, file := range []starter.File{feature, starter.Workflow()} {
				if err := createFile(cmd.OutOrStdout(), file); err != nil {
					return err
				}
			}
			fmt.Fprintln(cmd.OutOrStdout(), `Next: "olmspec run" runs the scenarios, and "olmspec steps" lists what you can write.`)
			return nil
		},
	}
	cmd.Flags().StringSliceVar(&packages, "package", nil, "packages of the catalog to write about (default: the first ten)")
	return cmd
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
