package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/simulator"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print olmspec's version, and the OLM versions that it models",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			out := cmd.OutOrStdout()
			fmt.Fprintf(out, "olmspec %s (%s, %s/%s)\nThe simulator models:\n", report.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			for _, api := range cluster.APIs() {
				version, err := simulator.Backend{}.OLMVersion(cmd.Context(), api)
				if err != nil {
					return err
				}
				program := "operator-controller"
				if api == cluster.V0 {
					program = "operator-lifecycle-manager"
				}
				fmt.Fprintf(out, "  @olm:%-8s %s v%s\n", api, program, version)
			}
			fmt.Fprintf(out, "  on Kubernetes %s\n", simulator.KubernetesVersion)
			return nil
		},
	}
}
