package catalogs

import (
	"slices"

	"github.com/olmspec/olmspec/internal/versions"
)

// fieldFault is a fault that knows which field of a package to mend. Its line is only that of the blob.
type fieldFault struct {
	error
	channel, entry, field string
}

// Field is for a caller that can find lines. A part that the fault is not about is empty.
func (f fieldFault) Field() (channel, entry, field string) { return f.channel, f.entry, f.field }

func (f fieldFault) Unwrap() error { return f.error }

// atField leaves nil as it is.
func atField(err error, channel, entry, field string) error {
	if err == nil {
		return nil
	}
	return fieldFault{err, channel, entry, field}
}

// entryAbove names the entry that most likely lacks an edge: the next version after one of the unreached.
func (p *Package) entryAbove(channel *Channel, unreached []string) string {
	if len(unreached) == 0 {
		return ""
	}
	ascending := slices.DeleteFunc(slices.Clone(channel.Entries), func(e Entry) bool { return p.Bundle(e.Name) == nil })
	slices.SortStableFunc(ascending, func(a, b Entry) int { return versions.Compare(p.Bundle(a.Name).Version, p.Bundle(b.Name).Version) })
	for i := len(ascending) - 1; i > 0; i-- {
		if slices.Contains(unreached, ascending[i-1].Name) {
			return ascending[i].Name
		}
	}
	return ""
}
