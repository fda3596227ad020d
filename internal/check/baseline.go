package check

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
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

const largestBaseline = 256 << 20

var (
	// baselineFile is a kind of its own, since audit would lose the platforms in rewriting it.
	baselineFile      = usertext.Stored{Kind: "olmspec-check-baseline", Version: 1}
	auditBaselineFile = usertext.Stored{Kind: "olmspec-baseline", Version: 2}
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
		entries, err := readBaseline(path, auditBaselineFile, baselineFile)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			b[entry.identity] = append(b[entry.identity], entry)
		}
	}
	return b, nil
}

// readBaseline reads a file of one of the formats. Its errors speak of the last.
func readBaseline(path string, formats ...usertext.Stored) ([]acceptance, error) {
	text, err := usertext.ReadFile(path, largestBaseline)
	if err != nil {
		return nil, usertext.InFile(path, err)
	}
	var file struct {
		usertext.Stored
		OLM      string       `json:"olm"`
		Accepted []acceptance `json:"accepted"`
	}
	_ = json.Unmarshal(text, &file.Stored) // Decode says what is wrong.
	format := formats[len(formats)-1]
	if i := slices.IndexFunc(formats, func(f usertext.Stored) bool { return f.Kind == file.Kind }); i >= 0 {
		format = formats[i]
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	err = format.Decode(text, "baseline of olmspec check", "write one with --write-baseline and a new FILE", func() error { return decoder.Decode(&file) })
	for i := 0; err == nil && i < len(file.Accepted); i++ {
		if err = file.Accepted[i].complete(file.OLM); err != nil {
			err = fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if err != nil {
		return nil, &usertext.Error{File: path, Line: usertext.LineOfJSON(err, text), Err: err}
	}
	return file.Accepted, nil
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
	unlock, err := atomicfile.Lock(path)
	if err != nil {
		return usertext.InFile(path, err)
	}
	defer unlock()
	old, err := readBaseline(path, baselineFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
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
	var lines []string
	for id, entry := range entries {
		entry.Note = notes[id]
		var line strings.Builder
		encoder := json.NewEncoder(&line)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(entry); err != nil {
			return err
		}
		lines = append(lines, "\n    "+strings.TrimSpace(line.String()))
	}
	// Each entry has a line, in a fixed order, so that a diff shows what was accepted.
	slices.Sort(lines)
	text := fmt.Sprintf("{\n  \"kind\": %q,\n  \"version\": %d,\n  \"accepted\": [%s\n  ]\n}\n", baselineFile.Kind, baselineFile.Version, strings.Join(lines, ","))
	return usertext.InFile(path, atomicfile.Write(path, []byte(text)))
}
