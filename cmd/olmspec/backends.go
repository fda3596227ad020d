package main

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/runner"
)

// backendFlags choose the back ends and set them up.
type backendFlags struct {
	names    []string
	clusters clusterFlags
}

func (f *backendFlags) addTo(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.names, "backend", []string{"sim"}, `sim, local, kind or kubeconfig; "sim,NAME" runs both and compares them`)
	f.clusters.addTo(flags)
}

// open makes the back ends. None starts anything before a scenario needs it.
func (f *backendFlags) open(cmd *cobra.Command) ([]runner.Backend, error) {
	if err := f.clusters.refuseUnused(cmd.Flags(), f.names); err != nil {
		return nil, err
	}
	var backends []runner.Backend
	for _, name := range f.names {
		backend, err := f.named(cmd, name)
		if err != nil {
			return nil, err
		}
		backends = append(backends, backend)
	}
	return backends, nil
}

func (f *backendFlags) named(cmd *cobra.Command, name string) (runner.Backend, error) {
	switch name {
	case "sim":
		return runner.Simulator(), nil
	case "local":
		return runner.Backend{Name: name, Backend: &local.Backend{}}, nil
	case "kind":
		return runner.Backend{Name: name, Backend: f.clusters.openKind(cmd)}, nil
	case "kubeconfig":
		backend, err := f.clusters.openKubeconfig()
		return runner.Backend{Name: name, Backend: backend}, err
	default:
		return runner.Backend{}, suggest.Unknown("back end", name, []string{"sim", "local", "kind", "kubeconfig"})
	}
}
