package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/lsp"
	"github.com/olmspec/olmspec/runner"
)

func lspCommand() *cobra.Command {
	var options runner.Options
	cmd := &cobra.Command{
		Use:   "lsp",
		Short: "Serve an editor: faults as you type, completion, help and quick fixes",
		Long: `Speak the Language Server Protocol on standard input and output. An editor starts this command; docs/editors.md has
the set-up. It finds what lint does, and uses no network and no cluster.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := lsp.Serve(cmd.Context(), options, cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr())
			if errors.Is(err, lsp.ErrNoShutdown) {
				return command.ErrFailed
			}
			return err
		},
	}
	addLanguageFlags(cmd, &options)
	cmd.Flags().Lookup("strict").Usage = "show warnings as faults"
	cmd.Flags().Bool("stdio", true, "use standard input and output, the only way; some editors pass this")
	return cmd
}
