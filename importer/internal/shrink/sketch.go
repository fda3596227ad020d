package shrink

import (
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// sketch is as much of a scene as tables and ordinary steps can state.
type sketch struct {
	api       cluster.API
	catalogs  []catalog
	rows      []row
	operators []operator
	// groups counts the OperatorGroups.
	groups      int
	failForward bool
	// direct installs from the catalogs as they are, and not from earlier ones that had only what is installed.
	direct bool
	// stuck is the package whose failure is kept. The cause of it names a bundle of package about, and blames package by.
	// Those two may be empty.
	stuck, about, by string
}

type catalog struct {
	// Source has no content, namespace or labels.
	cluster.Source
	local, deleted bool
}

// row is a bundle in one channel. Its edges are versions.
type row struct {
	catalog string
	catalogs.Row
	neverReady bool
}

// operator is a request, what is installed for it, or an installed bundle that nothing asks for.
type operator struct {
	// row has the package, the channel and catalog to follow, and what is installed if there is a Version.
	row
	orphan, manual bool
	// allows is an extension's version range, or the version of a Subscription's startingCSV.
	allows string
}

func (s sketch) clone() sketch {
	s.catalogs, s.rows, s.operators = slices.Clone(s.catalogs), slices.Clone(s.rows), slices.Clone(s.operators)
	return s
}

// allRows points at the catalogs' rows and the operators'.
func (s *sketch) allRows() []*row {
	var all []*row
	for i := range s.rows {
		all = append(all, &s.rows[i])
	}
	for i := range s.operators {
		all = append(all, &s.operators[i].row)
	}
	return all
}

const defaultChannel = "stable"

// editList passes each item of a cell through edit, and drops the empty and repeated ones.
func editList(cell, separator string, edit func(string) string) string {
	var items []string
	for item := range strings.SplitSeq(cell, separator) {
		if item = strings.TrimSpace(item); item != "" {
			if item = edit(item); item != "" && !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	return strings.Join(items, separator+" ")
}
