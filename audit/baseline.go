package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/baselinefile"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/usertext"
)

// baseline is a file of the findings that are accepted.
type baseline struct {
	baselinefile.File[acceptance]

	// apis are those that OLM lists.
	apis []cluster.API
}

type acceptance struct {
	survey.Identity
	// Previous marks a finding that only an audit with a previous catalog can make.
	Previous bool `json:"previous,omitempty"`
	// Note is the user's reason.
	Note string `json:"note,omitempty"`
}

// Accept takes the findings that a baseline file lists out of the report, and mentions the entries that are stale.
func (r *Report) Accept(path string) error {
	b, err := r.readBaseline(path)
	if err != nil {
		return err
	}
	used := map[survey.Identity]bool{}
	for _, entry := range b.Accepted {
		used[entry.Identity] = false
	}
	for _, f := range r.result.Findings {
		for _, name := range namesOf(f) {
			if _, listed := used[name]; listed {
				r.accepted[f], used[name] = true, true
			}
		}
	}
	for _, entry := range b.Accepted {
		switch {
		case used[entry.Identity] && entry.blanket():
			r.warnf("%s accepts any fault of kind %s in %s, a new one too; --write-baseline narrows that to today's",
				path, entry.Kind, cmp.Or(entry.Bundle, entry.Package, "the files"))
		case !used[entry.Identity] && r.covers(entry):
			r.notes.Addf("%s: no longer found, so it can be removed: %s", path, entry.Among(b.apis))
		}
	}
	return nil
}

// blanket is true of an entry of version 1 that does not say what is invalid, or which APIs have several providers.
func (a acceptance) blanket() bool {
	return (a.Kind == survey.Invalid || a.Kind == survey.AmbiguousProvider) && a.Fault == ""
}

// WriteBaseline accepts every finding, and lists them in a file. Of the entries that the file has, it keeps the
// notes, and those about which this audit can say nothing. Audits that write one file at once take turns.
func (r *Report) WriteBaseline(path string) error {
	err := baselinefile.Rewrite(path, func() ([]byte, error) { return r.revisedBaseline(path) })
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return &usertext.Error{File: path, Err: failed.Err}
	}
	return err
}

func (r *Report) revisedBaseline(path string) ([]byte, error) {
	b, err := r.readBaseline(path)
	if errors.Is(err, fs.ErrNotExist) {
		b = &baseline{}
	} else if err != nil {
		return nil, err
	}
	listed, wanted := map[survey.Identity]acceptance{}, map[survey.Identity]bool{}
	for _, entry := range b.Accepted {
		listed[entry.Identity] = entry
	}
	for _, f := range r.result.Findings {
		r.accepted[f] = true
		entry, needed := acceptance{Identity: f.Published(), Previous: f.Previous}, true
		for _, name := range namesOf(f) {
			if old, isListed := listed[name]; isListed && old.blanket() {
				entry.Note = old.Note
			} else if isListed {
				wanted[name], needed = true, false
			}
		}
		if entry.OLM = f.OLM; needed {
			b.Accepted, wanted[entry.Identity] = append(b.Accepted, entry), true
		}
	}
	// A package that these catalogs lack may be in another, whose audit shares the file.
	b.Accepted = slices.DeleteFunc(b.Accepted, func(entry acceptance) bool {
		return !wanted[entry.Identity] && r.covers(entry) && (entry.Package == "" || slices.Contains(r.known, entry.Package))
	})
	slices.SortStableFunc(b.Accepted, func(a, b acceptance) int { return a.Compare(b.Identity) })
	b.apis = slices.Compact(slices.Sorted(slices.Values(slices.Concat(b.apis, r.apis))))
	return b.format()
}

// namesOf lists the baseline entries that would accept a finding. An entry may leave out the catalog or the fault, and
// then matches any.
func namesOf(f *survey.Finding) []survey.Identity {
	var names []survey.Identity
	for _, catalog := range []string{f.Catalog, ""} {
		for _, fault := range slices.Compact([]string{f.Fault, ""}) {
			name := f.Identity
			name.Catalog, name.Fault = catalog, fault
			names = append(names, name)
		}
	}
	return names
}

// format writes the oldest version that has room for the entries.
func (b *baseline) format() ([]byte, error) {
	format := baselinefile.OfAudit
	if len(b.apis) <= 1 && !slices.ContainsFunc(b.Accepted, func(entry acceptance) bool { return entry.Fault != "" }) {
		format.Version = 1
	}
	entries := slices.Clone(b.Accepted)
	for i, entry := range entries {
		entries[i].Identity = entry.Among(b.apis)
	}
	lines, err := baselinefile.Lines(entries)
	return baselinefile.Text(format, english.Join(b.apis, ","), lines), err
}

func (r *Report) readBaseline(path string) (*baseline, error) {
	var b *baseline
	err := baselinefile.Read(path, func(text []byte) (err error) {
		b, err = parseBaseline(text)
		if err == nil && !slices.ContainsFunc(r.apis, func(api cluster.API) bool { return slices.Contains(b.apis, api) }) {
			err = fmt.Errorf("this baseline is for OLM %q, and the audit is of %s; keep one file for each, or audit both with --olm v0,v1", b.OLM, r.apis[0])
		}
		return err
	})
	return b, err
}

func parseBaseline(text []byte) (*baseline, error) {
	var b baseline
	err := b.Decode(text, "baseline", "write one with --write-baseline FILE", baselinefile.OfAudit)
	if err != nil {
		return nil, err
	}
	if b.apis, err = report.ParseAPIs(strings.Split(b.OLM, ",")); err != nil {
		return nil, fmt.Errorf(`"olm" is %q, and must be "v0", "v1" or "v0,v1"`, b.OLM)
	}
	for i, entry := range b.Accepted {
		if _, err := suggest.Pick("kind", string(entry.Kind), survey.Kinds()); err != nil {
			return nil, fmt.Errorf("entry %d: %w", i+1, err)
		}
		if entry.OLM == "" && entry.Kind != survey.Invalid && len(b.apis) == 1 {
			b.Accepted[i].OLM = b.apis[0]
		} else if entry.Kind != survey.Invalid && !slices.Contains(b.apis, entry.OLM) {
			return nil, fmt.Errorf(`entry %d: its "olm" must be %s`, i+1, english.Join(b.apis, " or "))
		}
	}
	return &b, nil
}
