package catalogs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	opm "github.com/operator-framework/operator-registry/alpha/property"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/internal/versions"
)

// Row is one row of a bundle table, as its cells were written: a bundle, and its entry in each channel listed.
type Row struct {
	Package, Version, Name, Channel, Default, Replaces, Skips, SkipRange, Provides, Requires string
}

// RowError is a fault in a cell of a bundle table.
type RowError struct {
	// Row counts from 0.
	Row    int
	Column string
	Err    error
}

func (e *RowError) Error() string { return fmt.Sprintf("column %q: %v", e.Column, e.Err) }

func (e *RowError) Unwrap() error { return e.Err }

const (
	defaultChannel = "stable"
	// longestName is the longest label value. OLM labels what a CSV owns with the CSV's name.
	longestName = 63
)

// parsedRow is a Row whose cells make sense, each taken alone.
type parsedRow struct {
	index              int
	pkg, version, name string
	channels           []string
	isDefault          bool
	replaces           string
	skips              []string
	skipRange          string
	provides, requires []Property
}

func (r *parsedRow) fault(column, format string, args ...any) error {
	return &RowError{Row: r.index, Column: column, Err: fmt.Errorf(format, args...)}
}

func parseRow(index int, cells Row) (*parsedRow, error) {
	r := &parsedRow{index: index}
	columns := []struct {
		name, cell string
		read       func(string) error
	}{
		{"package", cells.Package, r.readPackage},
		{"version", cells.Version, r.readVersion},
		{"name", cells.Name, r.readName},
		{"channel", cells.Channel, r.readChannels},
		{"default", cells.Default, r.readDefault},
		{"replaces", cells.Replaces, r.readReplaces},
		{"skips", cells.Skips, r.readSkips},
		{"skipRange", cells.SkipRange, r.readSkipRange},
		{"provides", cells.Provides, r.readProvides},
		{"requires", cells.Requires, r.readRequires},
	}
	for _, column := range columns {
		cell, required := strings.TrimSpace(column.cell), column.name == "package" || column.name == "version"
		if err := column.read(cell); err != nil && (cell != "" || required) {
			return nil, &RowError{Row: index, Column: column.name, Err: err}
		}
	}
	return r, nil
}

func (r *parsedRow) readPackage(cell string) error {
	r.pkg = cell
	return checkPackageName(cell)
}

func (r *parsedRow) readVersion(cell string) error {
	r.version = cell
	if cell == "" {
		return errors.New("a version is required")
	}
	return versions.Check(cell)
}

func (r *parsedRow) readName(cell string) error {
	r.name = cell
	return checkBundleName(cell)
}

func (r *parsedRow) readChannels(cell string) error {
	if r.channels = usertext.List(cell, ",;"); len(r.channels) == 0 {
		r.channels = []string{defaultChannel}
	}
	return nil
}

func (r *parsedRow) readDefault(cell string) error {
	switch strings.ToLower(cell) {
	case "yes", "true":
		r.isDefault = true
	case "", "no", "false":
	default:
		return fmt.Errorf(`%q is neither "yes" nor "no"`, cell)
	}
	return nil
}

func (r *parsedRow) readReplaces(cell string) error {
	r.replaces = cell
	if len(usertext.List(cell, ",;")) > 1 {
		return fmt.Errorf("%q is a list, but a bundle replaces one other at most: put the rest under skips", cell)
	}
	return checkEdge(cell)
}

func (r *parsedRow) readSkips(cell string) error {
	r.skips = usertext.List(cell, ",;")
	for _, skipped := range r.skips {
		if err := checkEdge(skipped); err != nil {
			return err
		}
	}
	return nil
}

func (r *parsedRow) readSkipRange(cell string) error {
	r.skipRange = cell
	return checkWrittenRange(cell)
}

func (r *parsedRow) readProvides(cell string) error {
	items := usertext.List(cell, ",;")
	for i, item := range items {
		if slices.Contains(items[:i], item) {
			return fmt.Errorf("%q is listed twice", item)
		}
		api, err := parseAPI(item)
		if err != nil {
			return err
		}
		r.provides = append(r.provides, newProperty(opm.TypeGVK, api))
	}
	return nil
}

func (r *parsedRow) readRequires(cell string) error {
	for _, item := range usertext.List(cell, ";") {
		if strings.Contains(item, ",") {
			return fmt.Errorf(`%q has a comma: separate requirements with ";", and the parts of a range with a space`, item)
		}
		requirement, err := parseRequirement(item)
		if err != nil {
			return err
		}
		r.requires = append(r.requires, requirement)
	}
	return nil
}

func parseRequirement(text string) (Property, error) {
	if strings.Contains(text, "/") {
		api, err := parseAPI(text)
		return newProperty(opm.TypeGVKRequired, api), err
	}
	words := strings.Fields(text)
	required := packageRequiredValue{PackageName: words[0], VersionRange: cmp.Or(strings.Join(words[1:], " "), ">=0.0.0")}
	if err := checkPackageName(required.PackageName); err != nil {
		return Property{}, fmt.Errorf(`write "group/version/Kind", "package" or "package RANGE": %w`, err)
	}
	return newProperty(opm.TypePackageRequired, required), checkWrittenRange(required.VersionRange)
}

// parseAPI accepts the APIs for which Kubernetes accepts a CRD.
func parseAPI(text string) (gvkValue, error) {
	parts := strings.Split(text, "/")
	if len(parts) != 3 {
		return gvkValue{}, fmt.Errorf("%q is not an API: write group/version/Kind, such as db.example.com/v1/Cluster", text)
	}
	api := gvkValue{Group: parts[0], Version: parts[1], Kind: parts[2]}
	switch {
	case !isCustomGroup(api.Group):
		return api, fmt.Errorf("the group of %q must be a lower-case domain name with a dot, such as db.example.com", text)
	case len(validation.IsDNS1035Label(api.Version)) > 0:
		return api, fmt.Errorf("the version of %q must be lower-case letters and digits, such as v1 or v1beta1", text)
	case len(validation.IsDNS1035Label(strings.ToLower(api.Kind)+"list")) > 0 || api.Kind == "":
		return api, fmt.Errorf("the kind of %q must be letters and digits, such as Cluster", text)
	}
	return api, nil
}
