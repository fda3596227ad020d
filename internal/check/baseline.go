package check

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/baselinefile"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// acceptance is an entry of a baseline.
type acceptance struct {
	identity
	// Platforms are the only ones on which it is accepted, if there are any.
	Platforms []string `json:"platforms,omitempty"`
	// Note is the user's reason.
	Note string `json:"note,omitempty"`
	// Previous marks a finding that may need a base, so that a check with none leaves its entry alone.
	Previous bool `json:"previous,omitempty"`
	// Catalog is in the baselines of audits, and makes no difference here.
	Catalog string `json:"catalog,omitempty"`
}

// baseline has the entries of some files.
type baseline map[identity][]acceptance

func (b baseline) accepts(s sighting) bool {
	holds := func(a acceptance) bool {
		return len(a.Platforms) == 0 || slices.Contains(a.Platforms, s.platform.String())
	}
	anyFault := s.identity
	anyFault.Fault = ""
	// An audit's entry that names no fault accepts any, but never so that a package goes unchecked.
	return slices.ContainsFunc(b[s.identity], holds) || s.Kind != invalid && slices.ContainsFunc(b[anyFault], holds)
}

func readBaselines(paths []string) (baseline, error) {
	b := baseline{}
	for _, path := range paths {
		entries, err := readBaseline(path, baselinefile.OfAudit, baselinefile.OfCheck)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			b[entry.identity] = append(b[entry.identity], entry)
		}
	}
	return b, nil
}

// readBaseline reads a file of one of the formats.
func readBaseline(path string, formats ...usertext.Stored) ([]acceptance, error) {
	var file baselinefile.File[acceptance]
	err := baselinefile.Read(path, func(text []byte) error {
		err := file.Decode(text, "baseline of olmspec check", "write one with --write-baseline and a new FILE", formats...)
		for i := 0; err == nil && i < len(file.Accepted); i++ {
			if err = file.Accepted[i].complete(file.OLM); err != nil {
				err = fmt.Errorf("entry %d: %w", i+1, err)
			}
		}
		return err
	})
	return file.Accepted, usertext.InFile(path, err)
}

// complete checks an entry, and gives one of an audit the API of its file.
func (a *acceptance) complete(fileAPI string) error {
	if a.Kind != invalid && !strings.Contains(fileAPI, ",") {
		a.OLM = cmp.Or(a.OLM, cluster.API(fileAPI))
	}
	_, err := suggest.Pick("kind", a.Kind, kindNames())
	if err == nil && a.OLM != "" {
		_, err = report.ParseAPIs([]string{string(a.OLM)})
	}
	for i, name := range a.Platforms {
		on, platformErr := platform.Parse(name)
		a.Platforms[i], err = on.String(), cmp.Or(err, platformErr)
	}
	return err
}

// writeBaseline lists the sightings in a file. Of the entries that the file has, it keeps the notes, and those for
// which covered is false. Checks that write one file at once take turns.
func writeBaseline(path string, sightings []sighting, hasBase bool, covered func(identity) bool) error {
	return usertext.InFile(path, baselinefile.Rewrite(path, func() ([]byte, error) {
		old, err := readBaseline(path, baselinefile.OfCheck)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		lines, err := baselinefile.Lines(revisedEntries(old, sightings, hasBase, covered))
		slices.Sort(lines)
		return baselinefile.Text(baselinefile.OfCheck, "", lines), err
	}))
}

func revisedEntries(old []acceptance, sightings []sighting, hasBase bool, covered func(identity) bool) []acceptance {
	entries, notes := map[identity]acceptance{}, map[identity]string{}
	for _, entry := range old {
		if notes[entry.identity] = cmp.Or(notes[entry.identity], entry.Note); entry.Previous || !covered(entry.identity) {
			entry.Platforms = append(entries[entry.identity].Platforms, entry.Platforms...)
			entries[entry.identity] = entry
		}
	}
	for _, s := range sightings {
		entry, listed := entries[s.identity]
		if name := s.platform.String(); !listed || len(entry.Platforms) > 0 && !slices.Contains(entry.Platforms, name) {
			entries[s.identity] = acceptance{identity: s.identity, Platforms: append(entry.Platforms, name), Previous: entry.Previous || hasBase}
		}
	}
	var revised []acceptance
	for id, entry := range entries {
		entry.Note = notes[id]
		revised = append(revised, entry)
	}
	return revised
}
