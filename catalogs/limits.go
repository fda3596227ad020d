package catalogs

import (
	"errors"
	"io/fs"

	opm "github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

// longestRange bounds a version range, whose library takes fifty times its text in memory, and a call for each term.
const longestRange = 4096

var errRangeTooLong = errors.New("a version range is longer than the limit of 4,096 bytes")

// checkRangeLengths leaves out olm.constraint, which OLM itself bounds.
func checkRangeLengths(skipRange string, properties ...Property) error {
	if len(skipRange) > longestRange {
		return errRangeTooLong
	}
	for _, property := range properties {
		if property.Type != opm.TypePackageRequired || len(property.Value) <= longestRange {
			continue
		}
		var required packageRequiredValue
		if documents.Unmarshal(property.Value, &required) == nil && len(required.VersionRange) > longestRange {
			return errRangeTooLong
		}
	}
	return nil
}

// checkSize refuses files that are too large together, before any is parsed. Other faults are for their reader.
func (t tree) checkSize(files []string) error {
	var size int64
	for _, file := range files {
		if info, err := fs.Stat(t.files, file); err == nil {
			size += info.Size()
		}
		if size > documents.MostBytes {
			return usertext.InFile(t.nameOf(file), documents.ErrTooLarge)
		}
	}
	return nil
}
