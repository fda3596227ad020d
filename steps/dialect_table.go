package steps

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/property"

	"github.com/olmspec/olmspec/catalogs"
)

// packageRow is one channel entry of the dialect's catalog table.
type packageRow struct{ pkg, version, channel, replaces, contents string }

func (r packageRow) bundleName(version string) string { return r.pkg + "." + version }

// blob is as much of a file-based catalog's package, channel or bundle as the table can say.
type blob struct {
	Schema     string              `json:"schema"`
	Package    string              `json:"package,omitempty"`
	Name       string              `json:"name"`
	Entries    []blobEntry         `json:"entries,omitempty"`
	Image      string              `json:"image,omitempty"`
	Properties []property.Property `json:"properties,omitempty"`
}

type blobEntry struct {
	Name     string `json:"name"`
	Replaces string `json:"replaces,omitempty"`
}

// packageTable collects the blobs of a table.
type packageTable []*blob

// catalogOfPackageTable reads columns by position, and skips the header unread, as upstream does.
func catalogOfPackageTable(rows [][]string) (*catalogs.Catalog, error) {
	if len(rows) < 2 || len(rows[0]) < 5 {
		return nil, errors.New("the table needs a header and at least one row, with the columns package, version, channel, replaces and contents in this order")
	}
	var t packageTable
	for i, cells := range rows[1:] {
		if strings.Join(cells, "") == "" {
			continue
		}
		if cells[0] == "" || cells[2] == "" {
			return nil, atRow(i+1, errors.New("a row needs a package and a channel"))
		}
		if err := t.add(packageRow{dialectPackage(cells[0]), cells[1], cells[2], cells[3], cells[4]}); err != nil {
			return nil, atRow(i+1, err)
		}
	}
	var text bytes.Buffer
	for _, b := range t {
		if err := json.NewEncoder(&text).Encode(b); err != nil {
			return nil, err
		}
	}
	return catalogs.FromContent(text.Bytes())
}

func (t *packageTable) add(row packageRow) error {
	t.blob(catalogs.SchemaPackage, "", row.pkg)
	entry := blobEntry{Name: row.bundleName(row.version)}
	if row.replaces != "" {
		entry.Replaces = row.bundleName(row.replaces)
	}
	channel := t.blob(catalogs.SchemaChannel, row.pkg, row.channel)
	channel.Entries = append(channel.Entries, entry)

	bundle := t.blob(catalogs.SchemaBundle, row.pkg, entry.Name)
	switch {
	case bundle.Image == "":
		return fillBundle(bundle, row)
	case row.contents != "":
		return fmt.Errorf("an earlier row has version %s already, so this one's contents must be empty", row.version)
	default:
		return nil
	}
}

// blob finds a blob, or adds it.
func (t *packageTable) blob(schema catalogs.Schema, pkg, name string) *blob {
	i := slices.IndexFunc(*t, func(b *blob) bool { return b.Schema == string(schema) && b.Package == pkg && b.Name == name })
	if i < 0 {
		i, *t = len(*t), append(*t, &blob{Schema: string(schema), Package: pkg, Name: name})
	}
	return (*t)[i]
}

func fillBundle(bundle *blob, row packageRow) error {
	contents, err := parseContents(row.contents)
	if err != nil {
		return err
	}
	manifests, err := contents.manifests(row.pkg, row.version)
	if err != nil {
		return err
	}
	bundle.Image = fmt.Sprintf("%s/bundles/%s:v%s", contents.registry, row.pkg, strings.ReplaceAll(row.version, "+", "-"))
	bundle.Properties = []property.Property{property.MustBuildPackage(row.pkg, row.version)}
	for _, manifest := range manifests {
		encoded, err := json.Marshal(manifest)
		if err != nil {
			return err
		}
		bundle.Properties = append(bundle.Properties, property.MustBuildBundleObject(encoded))
	}
	return nil
}
