package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/importer"
	"github.com/olmspec/olmspec/internal/catalogflag"
)

func importCommand() *cobra.Command {
	var options importer.Options
	var supplied []string
	cmd := &cobra.Command{
		Use:   "import DUMP... --out DIR",
		Short: "Turn a stuck cluster's dump into an explanation, repairs and a scenario",
		Long: `Read a must-gather or "oc adm inspect" folder or archive, or the YAML or JSON of "kubectl get". Say for each namespace
whether the simulator reproduces it, what is at fault, and which repairs worked there. No cluster is touched.

A dump names its catalogs but lacks their content. Run without --catalog to learn which are needed, and how to get them.

Exit 0: the dump was diagnosed, whatever the verdicts. Exit 2: a catalog is missing, the input is unusable, or a file exists.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dumps []string) error {
			options.Dumps, options.Catalogs = dumps, map[string]string{}
			for _, pair := range supplied {
				name, path, err := catalogflag.Split(pair, true)
				if err != nil {
					return err
				} else if name == "" {
					return fmt.Errorf("--catalog takes NAME=PATH, with the name that the catalog has on the cluster; got %q", pair)
				} else if options.Catalogs[name] != "" {
					return fmt.Errorf("--catalog names %q twice", name)
				}
				options.Catalogs[name] = path
			}
			report, err := importer.Import(cmd.Context(), options)
			if report != nil {
				fmt.Fprint(cmd.OutOrStdout(), report)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&supplied, "catalog", nil, "a catalog's content, as NAME=PATH or NAMESPACE/NAME=PATH")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "diagnose only this namespace")
	flags.StringVar(&options.CatalogNamespace, "catalog-namespace", "", "the namespace of OLM v0's global catalogs (default: worked out from the dump)")
	flags.StringVar(&options.Out, "out", "", "folder for the scenarios; no file in it is overwritten")
	flags.BoolVar(&options.Minimize, "minimize", false, "shrink each problem to a few table rows with invented names")
	_ = cmd.MarkFlagRequired("out") // The flag exists.
	return cmd
}
