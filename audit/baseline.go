package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
	"github.com/olmspec/olmspec/internal/usertext"
)

const largestBaseline = 256 << 20

// The version rises whenever an older reader would misread a file, or lose a part of it in rewriting it. Version 2
// added the "olm" and "fault" of entries. A file that needs nothing of it is still written as version 1.
var baselineFile = usertext.Stored{Kind: "olmspec-baseline", Version: 2}

// baseline is a file of the findings that are accepted.
type baseline struct {
	usertext.Stored
	OLM      string       `json:"olm"`
	Accepted []acceptance `json:"accepted"`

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
			r.notef("%s: no longer found, so it can be removed: %s", path, entry.Among(b.apis))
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
	unlock, err := atomicfile.Lock(path)
	if err == nil {
		defer unlock()
		err = r.rewriteBaseline(path)
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return &usertext.Error{File: path, Err: failed.Err}
	}
	return err
}

func (r *Report) rewriteBaseline(path string) error {
	b, err := r.readBaseline(path)
	if errors.Is(err, fs.ErrNotExist) {
		b = &baseline{}
	} else if err != nil {
		return err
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
	text, err := b.format()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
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

// format gives each entry a line, so that a diff shows what was accepted.
func (b *baseline) format() ([]byte, error) {
	version := 1
	if len(b.apis) > 1 || slices.ContainsFunc(b.Accepted, func(entry acceptance) bool { return entry.Fault != "" }) {
		version = baselineFile.Version
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(&text, "{\n  \"kind\": %q,\n  \"version\": %d,\n  \"olm\": %q,\n  \"accepted\": [", baselineFile.Kind, version, english.Join(b.apis, ","))
	for i, entry := range b.Accepted {
		entry.Identity = entry.Among(b.apis)
		if i > 0 {
			text.WriteString(",")
		}
		text.WriteString("\n    ")
		if err := encoder.Encode(entry); err != nil {
			return nil, err
		}
		text.Truncate(text.Len() - len("\n"))
	}
	text.WriteString("\n  ]\n}\n")
	return text.Bytes(), nil
}

func (r *Report) readBaseline(path string) (*baseline, error) {
	text, err := usertext.ReadFile(path, largestBaseline)
	if err != nil {
		return nil, err
	}
	b, err := parseBaseline(text)
	if err == nil && !slices.ContainsFunc(r.apis, func(api cluster.API) bool { return slices.Contains(b.apis, api) }) {
		err = fmt.Errorf("this baseline is for OLM %q, and the audit is of %s; keep one file for each, or audit both with --olm v0,v1", b.OLM, r.apis[0])
	}
	if err != nil {
		return nil, &usertext.Error{File: path, Line: usertext.LineOfJSON(err, text), Err: err}
	}
	return b, nil
}

func parseBaseline(text []byte) (*baseline, error) {
	var b baseline
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err := baselineFile.Decode(text, "baseline", "write one with --write-baseline FILE", func() error { return decoder.Decode(&b) })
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
