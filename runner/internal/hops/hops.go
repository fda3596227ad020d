// Package hops reads from a cluster's changes which bundles OLM installed, from which channel, and in place of what.
package hops

import (
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report/coverage"
)

// Reader follows one cluster, on OLM v0 or v1. The zero value is ready.
type Reader struct {
	csvs  map[csvName]*csvState
	picks map[csvName]pick
}

type csvName struct{ namespace, name string }

// csvState is of a CSV that exists.
type csvState struct {
	version string
	// from is the CSV that it replaces, if that one existed when it was made. A fresh install may name one too.
	from, fromVersion string
	counted           bool
}

// pick is what a Subscription followed when OLM picked a CSV for it. By the time that a plan is approved, the
// Subscription's channel and the catalog's content may be others.
type pick struct {
	catalog  string
	channels []string
	origins  []coverage.Origin
}

// Read returns the installs that a step's changes complete. origins has the places of each catalog during that step.
func (r *Reader) Read(changes []cluster.Change, origins map[string][]coverage.Origin) []coverage.Install {
	if r.csvs == nil {
		r.csvs, r.picks = map[csvName]*csvState{}, map[csvName]pick{}
	}
	// A real cluster may tell of a Subscription later than of its CSV.
	for _, change := range changes {
		r.notePick(change, origins)
	}
	var installs []coverage.Install
	for _, change := range changes {
		if install, done := r.csvInstall(change); done {
			installs = append(installs, install)
		} else if install, done := extensionInstall(change, origins); done {
			installs = append(installs, install)
		}
	}
	return installs
}

func (r *Reader) notePick(change cluster.Change, origins map[string][]coverage.Origin) {
	sub, ok := change.After.(*v1alpha1.Subscription)
	if !ok || sub.Spec == nil {
		return
	}
	if before, _ := change.Before.(*v1alpha1.Subscription); before == nil || before.Status.CurrentCSV != sub.Status.CurrentCSV {
		r.picks[csvName{sub.Namespace, sub.Status.CurrentCSV}] = pick{sub.Spec.CatalogSource, strings.Fields(sub.Spec.Channel), origins[sub.Spec.CatalogSource]}
	}
}

func (r *Reader) csvInstall(change cluster.Change) (coverage.Install, bool) {
	if gone, ok := change.Before.(*v1alpha1.ClusterServiceVersion); ok && change.After == nil {
		delete(r.csvs, csvName{gone.Namespace, gone.Name})
	}
	csv, ok := change.After.(*v1alpha1.ClusterServiceVersion)
	if !ok || csv.IsCopied() {
		return coverage.Install{}, false
	}
	name := csvName{csv.Namespace, csv.Name}
	state := r.csvs[name]
	if state == nil {
		state = &csvState{version: csv.Spec.Version.String()}
		if replaced := r.csvs[csvName{csv.Namespace, csv.Spec.Replaces}]; replaced != nil {
			state.from, state.fromVersion = csv.Spec.Replaces, replaced.version
		}
		r.csvs[name] = state
	}
	if state.counted || csv.Status.Phase != v1alpha1.CSVPhaseSucceeded {
		return coverage.Install{}, false
	}
	state.counted = true
	bundle, picked := cluster.BundleOf(csv), r.picks[name]
	return coverage.Install{
		Package: bundle.Package, Bundle: bundle.Name, From: state.from, FromVersion: state.fromVersion, Channels: picked.channels, Origins: picked.origins,
	}, bundle.Catalog == picked.catalog // One that was applied by hand has no catalog.
}

func extensionInstall(change cluster.Change, origins map[string][]coverage.Origin) (coverage.Install, bool) {
	extension, ok := change.After.(*ocv1.ClusterExtension)
	if !ok {
		return coverage.Install{}, false
	}
	before, _ := cluster.InstalledBy(change.Before)
	bundle, installed := cluster.InstalledBy(extension)
	if !installed || bundle.Name == before.Name {
		return coverage.Install{}, false
	}
	followed := extension.Spec.Source.Catalog
	install := coverage.Install{Package: bundle.Package, Bundle: bundle.Name, Channels: followed.Channels, Origins: origins[bundle.Catalog]}
	if followed.UpgradeConstraintPolicy != ocv1.UpgradeConstraintPolicySelfCertified { // With that, OLM looks at no edge.
		install.From, install.FromVersion = before.Name, before.Version
	}
	return install, true
}
