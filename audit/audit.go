// Package audit asks of every channel and entry of a catalog whether it installs, and whether it then reaches the
// channel's head. Unless it is deep, it judges resolution alone: every bundle that is chosen is taken to work.
package audit

import (
	"context"
	"slices"
	"time"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// Options say what to audit.
type Options struct {
	// Catalogs are all visible to each other, at one priority. Their names must differ.
	Catalogs []Catalog
	// Packages are the only ones to audit, if there are any. The others can still be dependencies.
	Packages []string
	// OLM is "v0", the default, "v1", or both as "v0,v1".
	OLM string
	// Switches are the changes of channel that are supported, as [PACKAGE/]FROM:TO. Each part may have wildcards.
	Switches []string
	// Strict has a warning fail the audit.
	Strict bool
	// Deep also takes every install and upgrade through the simulator, on the bundles' manifests.
	Deep bool
	// Platform, such as "openshift:4.21", is that of a deep audit, and adds a note for each channel head that does not suit it.
	Platform string
	// Progress is told how many starts have been followed, never concurrently.
	Progress func(done, total int)
}

// Catalog is a catalog to audit.
type Catalog struct {
	Name    string
	Content *catalogs.Catalog
	// Previous, if set, is the content that Content replaces. Any of its entries may be installed at the swap.
	Previous *catalogs.Catalog
	// Place, if set, is the path or image that Content came from.
	Place string
}

// Report is what an audit found.
type Report struct {
	// Asked, if set, is the command, versions and catalogs that the report names.
	Asked *reports.Asked

	*scope
	result   *survey.Result
	accepted map[*survey.Finding]bool
	notes    usertext.Notes
	warnings []string
	strict   bool
	started  time.Time
	duration time.Duration
}

// Run audits the catalogs. An error means that the options are unusable, or that a limit was reached.
func Run(ctx context.Context, options Options) (*Report, error) {
	r := &Report{started: time.Now(), strict: options.Strict, accepted: map[*survey.Finding]bool{}}
	var err error
	if r.scope, err = newScope(options); err != nil {
		return nil, err
	}
	results, err := survey.Run(ctx, survey.Options{
		Worlds: []*survey.World{r.world}, Packages: r.packages, APIs: r.apis, Switches: r.switches, Deep: r.deep, Progress: options.Progress,
	})
	if err != nil {
		return nil, err
	}
	r.result = results[0]
	r.noteHeads(r.world.Platform)
	r.warnOfCatalogs()
	r.warnOfSharedPackages()
	for _, declared := range r.switches {
		r.warnOfSwitch(declared)
	}
	r.warnOfStarts()
	r.duration = time.Since(r.started)
	return r, nil
}

// WriteFeatures writes a feature file into the folder for each finding that no baseline has accepted, or for each cause
// of failed installs or upgrades. Each is run in the simulator first, and is written only if it passes. A file that
// exists is left as it is. Notes tell of both.
func (r *Report) WriteFeatures(ctx context.Context, dir string, progress func(done, total int)) error {
	notes, err := survey.WriteFeatures(ctx, dir, r.unaccepted(), progress)
	r.notes = append(r.notes, notes...)
	return err
}

// Failed reports whether there is a finding that no baseline has accepted, or in a strict audit a warning.
func (r *Report) Failed() bool { return len(r.unaccepted()) > 0 || r.strict && len(r.Warnings()) > 0 }

// Notes are what the user should know besides the findings, such as the stale entries of a baseline.
func (r *Report) Notes() []string { return r.notes }

func (r *Report) unaccepted() []*survey.Finding {
	return slices.DeleteFunc(slices.Clone(r.result.Findings), func(f *survey.Finding) bool { return r.accepted[f] })
}
