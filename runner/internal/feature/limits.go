package feature

import (
	"bytes"
	"errors"
)

// Limits on a feature file, which docs/limits.md states. The Gherkin parser cannot read a line of 64 KiB.
const (
	MaxFileSize   = 64 << 20
	MaxLineLength = 60_000

	maxPieces   = 2_000_000
	maxExpanded = 256 << 20
	// mostFaults is how many of one file's faults are reported.
	mostFaults = 100
)

// checkDensity runs before parsing, which takes hundreds of bytes for each piece, however short.
func checkDensity(text []byte) error {
	pieces := 0
	for _, mark := range []byte("\n|@") {
		pieces += bytes.Count(text, []byte{mark})
	}
	if pieces > maxPieces {
		return errors.New("the file has more than the limit of 2,000,000 lines, table cells and tags; split it")
	}
	return nil
}

// grow counts bytes towards the file's scenarios as they will run, and reports whether those are within the limit.
func (r *reader) grow(bytes, line int) bool {
	within := r.expanded <= maxExpanded
	if r.expanded += bytes; within && r.expanded > maxExpanded {
		r.fault(line, errors.New("Backgrounds and Examples expand the file past the limit of 256 MiB; split it")) //nolint:staticcheck // Gherkin's keywords.
	}
	return r.expanded <= maxExpanded
}

// size is roughly the memory that one copy of the scenario takes.
func (s *Scenario) size() int {
	const perStep, perPiece = 256, 32
	size := len(s.Name) + perPiece*len(s.Tags)
	for _, step := range s.Steps {
		size += perStep + len(step.Text)
		if step.Background {
			continue // Its table or doc string is shared.
		}
		if step.DocString != nil {
			size += len(*step.DocString)
		}
		for _, row := range step.Table {
			for _, cell := range row {
				size += perPiece + len(cell)
			}
		}
	}
	return size
}
