package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/kind"
	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/internal/command"
	"github.com/olmspec/olmspec/internal/suggest"
)

// diagnosis is what doctor finds out about a back end. It can run if it serves some API.
type diagnosis struct {
	serves []string
	notes  []string
}

func doctorCommand() *cobra.Command {
	var clusters clusterFlags
	cmd := &cobra.Command{
		Use:   "doctor [BACKEND...]",
		Short: "Say which back ends can run here, and what the others lack",
		Long: `Say which back ends can run here, what the others lack, and how to get it. Nothing is created or pulled,
and no cluster is called unless --kubeconfig or --context names it.

Exit 1: a back end that was named as an argument cannot run.`,
		RunE: func(cmd *cobra.Command, named []string) (err error) {
			for _, name := range named {
				if _, err := suggest.Pick("back end", name, backendNames); err != nil {
					return err
				}
			}
			for _, name := range backendNames {
				if len(named) > 0 && !slices.Contains(named, name) {
					continue
				}
				found := diagnose(cmd.Context(), name, &clusters)
				found.print(cmd.OutOrStdout(), name)
				if len(named) > 0 && len(found.serves) == 0 {
					err = command.ErrFailed
				}
			}
			return err
		},
	}
	clusters.addTo(cmd.Flags())
	return cmd
}

func diagnose(ctx context.Context, name string, clusters *clusterFlags) diagnosis {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	switch name {
	case "local":
		return eachAPI(func(api cluster.API) (string, error) {
			if err := local.Check(api); err != nil {
				return "", err
			}
			return (&local.Backend{}).OLMVersion(ctx, api)
		})
	case "kind":
		engine, err := kind.Check(ctx, clusters.kind)
		found := eachAPI(func(api cluster.API) (string, error) {
			if err != nil {
				return "", err
			}
			return kind.New(clusters.kind).OLMVersion(ctx, api)
		})
		if engine != "" {
			found.notes = append(found.notes, "engine: "+engine)
		}
		found.notes = append(found.notes, clusters.kind.Plan()...)
		return found
	case "kubeconfig":
		backend, err := clusters.openKubeconfig()
		if err != nil {
			return diagnosis{notes: []string{err.Error()}}
		}
		return eachAPI(func(api cluster.API) (string, error) { return backend.OLMVersion(ctx, api) })
	default:
		var found diagnosis
		for _, api := range cluster.APIs() {
			found.serves = append(found.serves, string(api))
		}
		return found
	}
}

// eachAPI asks a real back end about v0 and v1, and says what they both lack once.
func eachAPI(version func(cluster.API) (string, error)) (found diagnosis) {
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		running, err := version(api)
		if err == nil {
			found.serves = append(found.serves, fmt.Sprintf("%s (%s)", api, cmp.Or(running, "version unknown")))
			continue
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			if !slices.Contains(found.notes, line) {
				found.notes = append(found.notes, line)
			}
		}
	}
	return found
}

func (d diagnosis) print(w io.Writer, name string) {
	state := "cannot run"
	if len(d.serves) > 0 {
		state = "ready for " + strings.Join(d.serves, ", ")
	}
	fmt.Fprintf(w, "%-12s%s\n", name, state)
	for _, note := range d.notes {
		fmt.Fprintf(w, "%-14s%s\n", "", note)
	}
}
