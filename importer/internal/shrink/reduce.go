package shrink

import (
	"slices"
	"strings"
)

// reducer holds the smallest sketch so far that still fails in the same way.
type reducer struct {
	best  sketch
	fails func(sketch) bool
	// gains counts the edits that were kept.
	gains int
}

// try keeps an edit if the failure survives it.
func (r *reducer) try(edit func(*sketch)) bool {
	edited := r.best.clone()
	edit(&edited)
	if !r.fails(edited) {
		return false
	}
	r.best = edited
	r.gains++
	return true
}

// reduce goes on until nothing more can be taken away.
func (r *reducer) reduce() {
	for before := -1; before != r.gains; {
		before = r.gains
		r.dropRuns(func(s *sketch) int { return len(s.operators) }, func(s *sketch, from, to int) { s.operators = slices.Delete(s.operators, from, to) })
		r.dropRuns(func(s *sketch) int { return len(s.catalogs) }, (*sketch).dropCatalogs)
		r.dropRuns(func(s *sketch) int { return len(s.apis()) }, (*sketch).dropAPIs)
		r.dropRuns(func(s *sketch) int { return len(s.rows) }, (*sketch).dropRows)
		r.simplify()
	}
}

// dropRuns takes away runs of a list's items: first long ones, and in the end single items.
func (r *reducer) dropRuns(count func(*sketch) int, drop func(s *sketch, from, to int)) {
	for size := count(&r.best); size > 0; size /= 2 {
		for from := 0; from < count(&r.best); {
			if to := min(from+size, count(&r.best)); !r.try(func(s *sketch) { drop(s, from, to) }) {
				from = to
			}
		}
	}
}

func (s *sketch) dropCatalogs(from, to int) {
	for _, c := range s.catalogs[from:to] {
		s.rows = slices.DeleteFunc(s.rows, func(r row) bool { return r.catalog == c.Name })
	}
	s.catalogs = slices.Delete(s.catalogs, from, to)
}

func (s *sketch) apis() names {
	var apis names
	copied := s.clone()
	copied.eachName(unchanged, unchanged, unchanged, apis.note)
	return apis
}

func (s *sketch) dropAPIs(from, to int) {
	dropped := s.apis()[from:to]
	s.eachName(unchanged, unchanged, unchanged, func(api string) string {
		if slices.Contains(dropped, api) {
			return ""
		}
		return api
	})
}

// dropRows mends the chains of replaces that ran through the rows.
func (s *sketch) dropRows(from, to int) {
	for i := from; i < to; i++ {
		gone := s.rows[i]
		for j, r := range s.rows {
			if r.Replaces == gone.Version && r.catalog == gone.catalog && r.Package == gone.Package && r.Channel == gone.Channel {
				s.rows[j].Replaces = gone.Replaces
			}
		}
	}
	s.rows = slices.Delete(s.rows, from, to)
}

// simplify tries each setting at its default, and each cell empty.
func (r *reducer) simplify() {
	reset(r, func(s *sketch) *bool { return &s.direct }, true)
	reset(r, func(s *sketch) *bool { return &s.failForward }, false)
	reset(r, func(s *sketch) *int { return &s.groups }, 1)
	for i := range r.best.catalogs {
		reset(r, func(s *sketch) *int { return &s.catalogs[i].Priority }, 0)
		reset(r, func(s *sketch) *bool { return &s.catalogs[i].local }, false)
	}
	for i := range r.best.operators {
		reset(r, func(s *sketch) *bool { return &s.operators[i].manual }, false)
		reset(r, func(s *sketch) *string { return &s.operators[i].allows }, "")
	}
	for i, current := range r.best.allRows() {
		reset(r, func(s *sketch) *string { return &s.allRows()[i].SkipRange }, "")
		reset(r, func(s *sketch) *string { return &s.allRows()[i].Skips }, "")
		reset(r, func(s *sketch) *string { return &s.allRows()[i].Replaces }, "")
		reset(r, func(s *sketch) *bool { return &s.allRows()[i].neverReady }, false)
		for need := range strings.SplitSeq(current.Requires, "; ") {
			if need != "" && slices.Contains(strings.Split(r.best.allRows()[i].Requires, "; "), need) {
				r.try(func(s *sketch) { s.dropRequirement(*current, need) })
			}
		}
	}
}

func reset[T comparable](r *reducer, field func(*sketch) *T, plain T) {
	if *field(&r.best) != plain {
		r.try(func(s *sketch) { *field(s) = plain })
	}
}

// dropRequirement edits every row of a bundle, since they have to agree.
func (s *sketch) dropRequirement(bundle row, need string) {
	for _, r := range s.allRows() {
		if r.Package == bundle.Package && r.Version == bundle.Version {
			r.Requires = strings.Join(slices.DeleteFunc(strings.Split(r.Requires, "; "), func(item string) bool { return item == need }), "; ")
		}
	}
}
