package runner

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/runner/internal/feature"
	"github.com/olmspec/olmspec/runner/internal/rewrite"
	"github.com/olmspec/olmspec/steps"
)

// Update runs the scenarios, and rewrites the table of each failing assertion with what was found. It writes the
// differences to log, and why it left any table alone.
func Update(ctx context.Context, options Options, log io.Writer) error {
	options.Prove, options.FailFast = false, false
	p, err := newPlan(ctx, options)
	if err != nil {
		return err
	}
	p.tables = &foundTables{byFile: map[string]map[int]*foundTable{}, sameAs: sameFiles(p.files)}
	if _, err := newSchedule(p).run(ctx); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(p.tables.byFile)) {
		if err := p.updateFile(file, log); err != nil {
			return err
		}
	}
	return nil
}

// sameFiles gives each path the first of those that lead to the same file with the same text.
func sameFiles(files map[string]feature.File) map[string]string {
	type identity struct {
		path   string
		digest [sha256.Size]byte
	}
	first, sameAs := map[identity]string{}, map[string]string{}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		// A path that does not resolve fails when its file is rewritten.
		absolute, _ := filepath.Abs(path)
		target, _ := filepath.EvalSymlinks(absolute)
		id := identity{cmp.Or(target, path), files[path].Digest}
		first[id] = cmp.Or(first[id], path)
		sameAs[path] = first[id]
	}
	return sameAs
}

func (p *plan) updateFile(file string, log io.Writer) error {
	var tables []rewrite.Table
	for _, line := range slices.Sorted(maps.Keys(p.tables.byFile[file])) {
		found := p.tables.byFile[file][line]
		if found.rows == nil {
			continue
		}
		if reason := found.reasonToDecline(p.files[file].Scenarios); reason != "" {
			fmt.Fprintf(log, "%s:%d: not updated: %s\n", file, line, reason)
			continue
		}
		tables = append(tables, rewrite.Table{Lines: found.step.ArgumentLines, Cells: found.step.Table, Rows: found.rows})
	}
	return rewrite.File(file, p.files[file].Digest, tables, log)
}

// foundTables is what each run found at each table assertion, by the line of its step.
type foundTables struct {
	mu     sync.Mutex
	byFile map[string]map[int]*foundTable
	// sameAs gives the key in byFile for a path, since several may lead to one file.
	sameAs map[string]string
}

type foundTable struct {
	step *feature.Step
	// rows is what a run found in place of the table, and nil if the table always held.
	rows           [][]string
	held, disagree bool
	// reachedBy has the lines of the scenarios and Examples rows that got as far as the step.
	reachedBy []int
}

// note takes the outcome of a table assertion. It swallows a mismatch, so that the scenario goes on to its next table.
func (f *foundTables) note(scenario *feature.Scenario, step *feature.Step, err error) error {
	mismatch, _ := errors.AsType[*steps.Mismatch](err)
	if err != nil && (mismatch == nil || mismatch.Table == nil) {
		return err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	file := f.sameAs[scenario.File]
	if f.byFile[file] == nil {
		f.byFile[file] = map[int]*foundTable{}
	}
	found := cmp.Or(f.byFile[file][step.Line], &foundTable{step: step})
	f.byFile[file][step.Line] = found
	found.reachedBy = append(found.reachedBy, scenario.Line)
	switch {
	case err == nil:
		found.held = true
	case found.rows == nil:
		found.rows = mismatch.Table
	case !slices.EqualFunc(found.rows, mismatch.Table, slices.Equal):
		found.disagree = true
	}
	return nil
}

func (f *foundTable) reasonToDecline(scenarios []*feature.Scenario) string {
	if f.held || f.disagree {
		return "its alternatives, Examples rows, APIs or back ends disagree about what the table should say"
	}
	for _, scenario := range scenarios {
		shares := slices.ContainsFunc(scenario.Steps, func(step feature.Step) bool { return step.Line == f.step.Line })
		if shares && !slices.Contains(f.reachedBy, scenario.Line) {
			return fmt.Sprintf("the scenario or Examples row on line %d shares the table, and did not run as far", scenario.Line)
		}
	}
	if f.step.Templated || strings.Contains(fmt.Sprint(f.step.Table), "${") {
		return "the table has placeholders or variables, which would be lost"
	}
	return ""
}
