package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/olmspec/olmspec/cluster/kind"
	"github.com/olmspec/olmspec/cluster/kubeconfig"
	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/runner"
)

var backendNames = []string{"sim", "local", "kind", "kubeconfig"}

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
		return runner.Backend{}, suggest.Unknown("back end", name, backendNames)
	}
}

// clusterFlags set up the back ends whose OLM runs as pods.
type clusterFlags struct {
	kind       kind.Config
	kubeconfig kubeconfig.Config
	// users holds, for each flag, the back ends that heed it.
	users map[string][]string
}

func (f *clusterFlags) addTo(flags *pflag.FlagSet) {
	f.users = map[string][]string{}
	usage := func(flag, text string, backends ...string) string {
		f.users[flag] = backends
		return strings.Join(backends, ", ") + ": " + text
	}
	image := func(value *string, flag, text string, backends ...string) {
		flags.StringVar(value, flag, os.Getenv(variableFor(flag)), usage(flag, text+" (or $"+variableFor(flag)+")", backends...))
	}
	manifests := func(value *[]string, flag, text string) {
		preset := strings.FieldsFunc(os.Getenv(variableFor(flag)), func(r rune) bool { return r == ',' })
		flags.StringSliceVar(value, flag, preset, usage(flag, text+" (or $"+variableFor(flag)+")", "kind"))
	}

	flags.BoolVar(&f.kind.Keep, "keep", false, usage("keep", "leave the cluster up for the next run to reuse", "kind"))
	image(&f.kind.NodeImage, "node-image", "image of the node", "kind")
	image(&f.kind.OLMImage, "olm-image", "image of OLM v0", "kind")
	image(&f.kind.OPMImage, "opm-image", "image that serves OLM v0's catalogs", "kind", "kubeconfig")
	image(&f.kind.OperatorControllerImage, "operator-controller-image", "image of OLM v1's operator-controller", "kind")
	image(&f.kind.CatalogdImage, "catalogd-image", "image of OLM v1's catalogd", "kind")
	manifests(&f.kind.V0Manifests, "v0-manifests", "files or URLs that install OLM v0")
	manifests(&f.kind.V1Manifests, "v1-manifests", "files or URLs that install OLM v1")

	// These have no variables: a cluster that olmspec did not create is named on the command line, or not used.
	flags.StringVar(&f.kubeconfig.Path, "kubeconfig", "", usage("kubeconfig", "file that names the cluster", "kubeconfig"))
	flags.StringVar(&f.kubeconfig.Context, "context", "", usage("context", "context that names the cluster", "kubeconfig"))
	flags.StringVar(&f.kubeconfig.Registry, "registry", "", usage("registry", "repository to push images to, from which the cluster can pull", "kubeconfig"))
	flags.BoolVar(&f.kubeconfig.AllowWebhooks, "allow-webhooks", false,
		usage("allow-webhooks", "take bundles as they are, though their webhooks can block other people's requests, and their objects replace the cluster's own", "kubeconfig"))
}

func variableFor(flag string) string {
	return "OLMSPEC_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// refuseUnused refuses a cluster's flag without its back end, since the run would quietly use the simulator.
func (f *clusterFlags) refuseUnused(flags *pflag.FlagSet, chosen []string) (err error) {
	flags.Visit(func(flag *pflag.Flag) {
		if users := f.users[flag.Name]; users != nil && !slices.ContainsFunc(users, func(name string) bool { return slices.Contains(chosen, name) }) {
			err = fmt.Errorf("--%s needs --backend %s", flag.Name, strings.Join(users, " or "))
		}
	})
	return err
}

// given lists the cluster flags of the command line, which are needed to run a scenario again.
func (f *clusterFlags) given(flags *pflag.FlagSet) []string {
	var arguments []string
	flags.Visit(func(flag *pflag.Flag) {
		value := flag.Value.String()
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			value = strings.Join(list.GetSlice(), ",")
		}
		if f.users[flag.Name] != nil {
			arguments = append(arguments, "--"+flag.Name+"="+value)
		}
	})
	return arguments
}

func (f *clusterFlags) openKind(cmd *cobra.Command) *kind.Backend {
	config := f.kind
	config.Log = cmd.ErrOrStderr()
	if file, ok := config.Log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		config.Log = overBar{file}
	}
	return kind.New(config)
}

// overBar writes each line in place of the progress bar, which is then drawn again below it.
type overBar struct{ terminal *os.File }

func (w overBar) Write(line []byte) (int, error) {
	_, err := fmt.Fprintf(w.terminal, "\r\x1b[K%s", line)
	return len(line), err
}

func (f *clusterFlags) openKubeconfig() (*kubeconfig.Backend, error) {
	config := f.kubeconfig
	config.OPMImage = f.kind.OPMImage
	return kubeconfig.New(config)
}
