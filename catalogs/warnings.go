package catalogs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/usertext"
)

// One reading lists so many warnings of each sort, and gives the places of so many more.
const (
	mostWarnings = 20
	mostPlaces   = 1000
)

// Warning is about a part of the files that olmspec passed over, or that opm would not get past.
type Warning struct {
	// Err has the file, the line and the cause.
	Err error
	// Refused says that opm would not serve the catalog for this, so Validate reports it too.
	Refused bool
}

func (w Warning) String() string {
	text := w.Err.Error()
	if placed, ok := errors.AsType[*usertext.Error](w.Err); ok && placed.File == "" {
		text = fmt.Sprintf("in its line %d: %v", max(placed.Line, 1), placed.Err)
	}
	if w.Refused {
		return "opm would not serve this catalog: " + text
	}
	return text
}

// Warnings lists what was noticed while the catalog's files were read.
func (c *Catalog) Warnings() []Warning { return slices.Clone(c.warnings) }

// remarks are what reading found that belongs to no package. An edited catalog keeps them.
type remarks struct {
	// flaws are blobs that name no package.
	flaws    []error
	warnings []Warning
}

func (r remarks) and(other remarks) remarks {
	return remarks{slices.Concat(r.flaws, other.flaws), slices.Concat(r.warnings, other.warnings)}
}

// notebook gathers the warnings of one reading.
type notebook struct {
	passed, refused list
}

// list keeps the first faults, and counts all.
type list struct {
	faults []error
	places []string
	count  int
}

func (l *list) add(fault error) {
	if l.count++; l.count <= mostWarnings {
		l.faults = append(l.faults, fault)
	} else if placed, ok := errors.AsType[*usertext.Error](fault); ok && len(l.places) < mostPlaces {
		l.places = append(l.places, strings.TrimSuffix(fmt.Sprintf("%s:%d", placed.File, placed.Line), ":0"))
	}
}

func (n *notebook) passOver(at origin, format string, args ...any) {
	n.passed.add(at.fault(fmt.Errorf(format, args...)))
}

// refuse notes why opm would not serve the catalog, unless the cause is nil.
func (n *notebook) refuse(at origin, cause error) {
	if cause != nil {
		n.refused.add(at.place(cause))
	}
}

func (n *notebook) warnings(name string) []Warning {
	var all []Warning
	for i, l := range []list{n.refused, n.passed} {
		for _, fault := range l.faults {
			all = append(all, Warning{Err: fault, Refused: i == 0})
		}
		if more := l.count - len(l.faults); more > 0 {
			what := []string{"that opm refuses", "that were passed over"}[i]
			rest, at := origin{file: name}.fault(fmt.Errorf("and %d more %s", more, what)), "at"
			if len(l.places) < more {
				at = "the first at"
			}
			all = append(all, Warning{Err: fmt.Errorf("%w, %s %s", rest, at, english.And(l.places)), Refused: i == 0})
		}
	}
	return all
}
