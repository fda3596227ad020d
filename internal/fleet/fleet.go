// Package fleet asks the what-if engine about any number of clusters and namespaces. OLM resolves each namespace
// apart, so a namespace that several clusters have alike is read and played once.
package fleet

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/inventory"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/whatif"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Given is what a command line says of the clusters. Only Clusters, Files or some request has to be set.
type Given struct {
	// Arguments hold for every cluster, but for an Installed that starts with CLUSTER=.
	dryrun.Arguments
	// Platform is as platform.Parse reads it. Without it, a cluster has the one that its dump shows.
	Platform string
	// Clusters are each [NAME=]PATH, and Files are what they all have. With no Clusters there is one, with no name.
	Clusters, Files []string
	Stdin           io.Reader
}

// ClusterHelp describes the flag for Given.Clusters.
const ClusterHelp = "a cluster's manifests or dump, as [NAME=]PATH; repeatable; with no NAME, a pattern such as 'clusters/*' gives one for each match"

// Fleet is clusters that were read against some catalogs.
type Fleet struct {
	Clusters []*Cluster
	// Namespaces are the distinct ones of all clusters.
	Namespaces []*Namespace
	// Notes say what of the files was passed over or assumed. Those about one namespace come with its outcome.
	Notes usertext.Notes
}

// Cluster is one cluster. Its Name is empty if it is the only one, and was given none.
type Cluster struct {
	Name       string
	Namespaces []*Namespace
}

// LacksRequests is an error for a cluster of which only CSVs were given, since all of them would stay as they are.
func (c *Cluster) LacksRequests() error {
	asks := func(r *whatif.Request) bool { return !r.IsOrphan() }
	if slices.ContainsFunc(c.Namespaces, func(n *Namespace) bool { return n.Input == nil || slices.ContainsFunc(n.Input.Requests, asks) }) {
		return nil
	}
	return fmt.Errorf("%s has CSVs but no Subscription, so no upgrade was played; add its Subscriptions", c.title())
}

func (c *Cluster) title() string {
	if c.Name == "" {
		return "the cluster"
	}
	return fmt.Sprintf("cluster %q", c.Name)
}

// Namespace is what OLM resolves as a whole: a namespace's Subscriptions, or all extensions of a cluster.
type Namespace struct {
	// Name is empty for the extensions, and if no file or flag gives one.
	Name string
	// Clusters name those that have it.
	Clusters []string
	// Input is nil if there is a Fault, such as a catalog that was not supplied or a CSV that has failed. The rest of
	// the fleet can still be answered for, but no answer may call this part good.
	Input *dryrun.Input
	Fault error

	// extensions says that it is those of a cluster that may have Subscriptions too.
	extensions bool
}

// Read reads the clusters, and gives each namespace the catalogs that it names.
func (g Given) Read(ctx context.Context, opened []source.Opened) (*Fleet, error) {
	r := &reading{Given: g, Fleet: &Fleet{}, opened: opened, files: inventory.Reader{Stdin: g.Stdin}, known: map[[32]byte]*Namespace{}}
	if slices.ContainsFunc(opened, func(o source.Opened) bool { return o.Place == source.Stdin }) {
		r.files.Stdin = nil
	}
	var err error
	if r.platform, err = platform.Parse(g.Platform); err != nil {
		return nil, err
	}
	if err := r.readClusters(ctx); err != nil {
		return nil, err
	}
	if len(r.empty) > 0 && r.empty[0] != "" {
		r.Notes.AddOncef("Passed over: %s, where there is no operator.", english.And(r.empty))
	}
	r.Notes = append(r.Notes, r.files.Notes()...)
	if len(r.Namespaces) == 0 {
		const advice = "nothing is asked for; give --install, --installed, or a --file or --cluster with a Subscription or ClusterExtension"
		return nil, errors.New(strings.Join(append([]string{advice}, r.Notes...), "\n"))
	}
	if only := r.Only(); only != nil && only.Fault != nil {
		return nil, only.Fault
	}
	return r.Fleet, nil
}

// Only returns the namespace, if the command line is about one and names no cluster.
func (f *Fleet) Only() *Namespace {
	if len(f.Namespaces) == 1 && f.Clusters[0].Name == "" {
		return f.Namespaces[0]
	}
	return nil
}

// Platforms names those that the namespaces are on.
func (f *Fleet) Platforms() []string {
	var names []string
	for _, n := range f.Namespaces {
		if n.Input != nil {
			names = append(names, n.Input.Platform.String())
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// APIs are the named ones, or with none those that the namespaces were written for.
func (f *Fleet) APIs(named []cluster.API) []cluster.API {
	apis := slices.Clone(named)
	for _, n := range f.Namespaces {
		if len(named) == 0 && n.Input != nil && !slices.Contains(apis, n.Input.API) {
			apis = append(apis, n.Input.API)
		}
	}
	return apis
}

// Answer is what a question about a namespace came to, or the fault that kept it from being answered.
type Answer[T any] struct {
	Value T
	Fault error
}

// Ask puts a question to each namespace that has no fault, several at a time. Its error is only ever the context's.
func Ask[T any](ctx context.Context, namespaces []*Namespace, ask func(*Namespace) (T, error)) (map[*Namespace]Answer[T], error) {
	answers := make([]Answer[T], len(namespaces))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, n := range namespaces {
		if answers[i].Fault = n.Fault; n.Fault == nil && ctx.Err() == nil {
			group.Go(func() error {
				answers[i].Value, answers[i].Fault = ask(n)
				return nil
			})
		}
	}
	_ = group.Wait() // Each answer keeps its own error.
	byNamespace := make(map[*Namespace]Answer[T], len(namespaces))
	for i, n := range namespaces {
		byNamespace[n] = answers[i]
	}
	return byNamespace, ctx.Err()
}

// Unanswered is the error of a run in which some namespaces have a fault, and nil if none has.
func Unanswered[T any](f *Fleet, answers map[*Namespace]Answer[T]) error {
	var faults []error
	for _, n := range f.Namespaces {
		if fault := answers[n].Fault; fault != nil {
			faults = append(faults, fault)
		}
	}
	switch {
	case len(faults) == 0:
		return nil
	case f.Only() != nil:
		return faults[0]
	}
	return fmt.Errorf("%d of %s could not be checked; the first: %w", len(faults), english.Count(len(f.Namespaces), "namespace"), faults[0])
}
