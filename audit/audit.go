// Package audit asks of every channel and entry of a catalog whether it installs, and whether it then reaches the
// channel's head. It judges resolution alone: every bundle that is chosen is taken to work.
package audit

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/platform"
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
	// Platform, such as "openshift:4.21", adds a note for each channel head that does not suit it.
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
	findings []*finding
	notes    []string
	warnings []string
	strict   bool
	// audited names the packages that had a start.
	audited  []packageIn
	starts   int
	started  time.Time
	duration time.Duration
}

// Run audits the catalogs. An error means that the options are unusable, or that a limit was reached.
func Run(ctx context.Context, options Options) (*Report, error) {
	r := &Report{started: time.Now(), strict: options.Strict}
	on, err := platform.Parse(options.Platform)
	if err != nil {
		return nil, err
	}
	if r.scope, err = newScope(options); err != nil {
		return nil, err
	}
	r.findings = r.invalidFindings()
	r.noteHeads(on)
	surveys, err := r.surveys()
	if err != nil {
		return nil, err
	}
	for _, s := range surveys {
		r.starts += len(s.starts)
		r.audited = append(r.audited, s.packageIn)
	}
	r.audited = slices.Compact(r.audited)
	if err := r.runSurveys(ctx, surveys, options.Progress); err != nil {
		return nil, err
	}
	for _, s := range surveys {
		for _, f := range s.findings {
			f.scope, r.findings = s.scope, append(r.findings, f)
		}
	}
	r.warnOfCatalogs()
	r.warnOfSharedPackages()
	for _, declared := range r.switches {
		r.warnOfSwitch(declared)
	}
	r.warnOfStarts(surveys)
	slices.SortFunc(r.findings, func(a, b *finding) int { return a.compare(b.identity) })
	r.duration = time.Since(r.started)
	return r, nil
}

func (r *Report) runSurveys(ctx context.Context, surveys []*survey, progress func(done, total int)) error {
	var mutex sync.Mutex
	done := 0
	tick := func() {
		mutex.Lock()
		defer mutex.Unlock()
		if done++; progress != nil {
			progress(done, r.starts)
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range surveys {
		group.Go(func() error {
			if err := s.run(ctx, tick); err != nil {
				return fmt.Errorf("auditing channel %q of %q: %w", s.channel, s.pkg, err)
			}
			return nil
		})
	}
	return group.Wait()
}

// Failed reports whether there is a finding that no baseline has accepted, or in a strict audit a warning.
func (r *Report) Failed() bool { return len(r.unaccepted()) > 0 || r.strict && len(r.Warnings()) > 0 }

// Notes are what the user should know besides the findings, such as the stale entries of a baseline.
func (r *Report) Notes() []string { return r.notes }

func (r *Report) notef(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *Report) unaccepted() []*finding {
	return slices.DeleteFunc(slices.Clone(r.findings), func(f *finding) bool { return f.accepted })
}
