package main

import (
	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/command"
)

func importCommand() *cobra.Command {
	var options importer.Options
	var input catalogInput
	var supplied []string
	cmd := &cobra.Command{
		Use:   "import DUMP... --out DIR",
		Short: "Turn a stuck cluster's dump into an explanation, repairs and a scenario",
		Long: `Read a must-gather or "oc adm inspect" folder or archive, or the YAML or JSON of "kubectl get". Say for each namespace
whether the simulator reproduces it, what is at fault, and which repairs worked there. No cluster is touched.

A dump names its catalogs but lacks their content. Run without --catalog to learn which are needed, and how to get them.

Exit 0: the dump was diagnosed, whatever was found. Exit 2: a catalog is missing, the input is unusable, or a file exists.`,
		Args: cobra.MinimumNArgs(1),
	}
	withReports(cmd, command.Outcomes, func(cmd *cobra.Command, dumps []string, _ *command.Outputs) (command.Report, error) {
		sources, err := source.Parse(supplied, input.mode)
		if err != nil {
			return nil, err
		}
		options.Dumps, options.Library, options.Mode = dumps, input.library(cmd), catalogs.Mode(input.mode)
		return command.Import(cmd.Context(), options, sources)
	})
	input.addTo(cmd)
	addPlatformFlag(cmd, &options.Platform, "what the cluster runs", "worked out from the dump")
	flags := cmd.Flags()
	flags.StringArrayVar(&supplied, "catalog", nil, "a CATALOG, whose NAME or NAMESPACE/NAME is the one on the cluster; repeatable")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "diagnose only this namespace")
	flags.StringVar(&options.CatalogNamespace, "catalog-namespace", "", "the namespace of OLM v0's global catalogs (default: worked out from the dump)")
	flags.StringVar(&options.Out, "out", "", "folder for the scenarios; no file in it is overwritten")
	flags.BoolVar(&options.Minimize, "minimize", false, "shrink each problem to a few table rows with invented names")
	_ = cmd.MarkFlagRequired("out") // The flag exists.
	return cmd
}
