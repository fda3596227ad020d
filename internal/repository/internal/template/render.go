package template

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
)

// Release adds a bundle to channels, as the community pipeline does for a release-config.yaml.
func (t *Template) Release(bundle *catalogs.Bundle, entry catalogs.Entry, channels []string) {
	if t.IsSemver() {
		for _, channel := range channels {
			t.Images = append(t.Images, Image{Reference: bundle.Image, Stream: strings.ToLower(channel), Bundle: bundle})
		}
		return
	}
	if !slices.ContainsFunc(t.Images, func(image Image) bool { return image.Bundle == bundle }) {
		t.Images = append(t.Images, Image{Reference: bundle.Image, Bundle: bundle})
	}
	if len(t.blobs) == 0 && len(channels) > 0 {
		t.blobs = append(t.blobs, t.packageBlob(channels[0], 0))
	}
	for _, name := range channels {
		i := slices.IndexFunc(t.blobs, func(b blob) bool {
			return b.Schema == string(catalogs.SchemaChannel) && b.Package == t.pkg && b.Name == name
		})
		if i < 0 {
			t.blobs = append(t.blobs, t.channelBlob(name, []catalogs.Entry{entry}, 0))
			continue
		}
		b := &t.blobs[i]
		var entries []json.RawMessage
		_ = json.Unmarshal(b.fields[b.key("entries")], &entries) // A channel without a list has no entries.
		if slices.ContainsFunc(entries, func(text json.RawMessage) bool {
			var written catalogs.Entry
			return json.Unmarshal(text, &written) == nil && reflect.DeepEqual(written, entry)
		}) {
			continue
		}
		b.fields = maps.Clone(b.fields)
		b.fields[b.key("entries")] = encode(append(entries, encode(entry)))
	}
}

// Prune takes out bundles, their entries, the replaces that name them, and the channels that are then empty.
func (t *Template) Prune(isPruned func(name string) bool) {
	t.Images = slices.DeleteFunc(t.Images, func(image Image) bool { return image.Bundle != nil && isPruned(image.Bundle.Name) })
	names := func(text json.RawMessage) bool {
		var name string
		return json.Unmarshal(text, &name) == nil && isPruned(name)
	}
	var kept []blob
	for _, b := range t.blobs {
		var entries []map[string]json.RawMessage
		if b.Schema == string(catalogs.SchemaChannel) && json.Unmarshal(b.fields["entries"], &entries) == nil && len(entries) > 0 {
			if entries = slices.DeleteFunc(entries, func(entry map[string]json.RawMessage) bool { return names(entry["name"]) }); len(entries) == 0 {
				continue
			}
			for _, entry := range entries {
				maps.DeleteFunc(entry, func(key string, value json.RawMessage) bool { return key == "replaces" && names(value) })
			}
			b.fields = maps.Clone(b.fields)
			b.fields["entries"] = encode(entries)
		}
		kept = append(kept, b)
	}
	t.blobs = kept
}

// Render makes the catalog. Each blob is read on the line that it has in the template, so faults point there.
// Upstream: operator-registry/alpha/template/basic/basic.go, basicTemplate.Render.
func (t *Template) Render() (*catalogs.Catalog, error) {
	blobs := slices.DeleteFunc(slices.Clone(t.blobs), func(b blob) bool { return t.Shared && b.Package != "" && b.Package != t.pkg })
	if t.IsSemver() {
		var err error
		if blobs, err = t.semverBlobs(); err != nil {
			return nil, err
		}
	}
	sources := map[string]*catalogs.Bundle{}
	for _, image := range t.Images {
		if b := image.Bundle; b != nil && (sources[b.Name] == nil || !t.IsSemver()) {
			sources[b.Name] = cmp.Or(image.Manifests, b)
			blobs = append(blobs, t.newBlob(catalogs.SchemaBundle, b.Name, image.Line, map[string]json.RawMessage{
				"package": encode(b.Package), "image": encode(image.Reference), "properties": encode(b.Properties),
			}))
		}
	}
	slices.SortStableFunc(blobs, func(a, b blob) int { return cmp.Compare(a.line, b.line) })
	text := page{line: 1}
	for _, b := range blobs {
		text.writeBlob(b)
	}
	catalog, err := catalogs.Read(&text.Buffer, t.file)
	if err != nil || catalog.Package(t.pkg) == nil {
		return catalog, err
	}
	return catalog.WithPackages(catalog.Package(t.pkg).WithManifests(func(b *catalogs.Bundle) *catalogs.Bundle { return sources[b.Name] })), nil
}

// page is JSON whose values stand on given lines.
type page struct {
	bytes.Buffer
	line int
}

func (p *page) writeAt(line int, text []byte) {
	for ; p.line < line; p.line++ {
		p.WriteByte('\n')
	}
	p.Write(text)
}

func (p *page) writeBlob(b blob) {
	var entries []json.RawMessage
	if json.Unmarshal(b.fields["entries"], &entries) != nil || len(entries) == 0 || len(entries) < len(b.entryLines) {
		p.writeAt(b.line, encode(b.fields))
		return
	}
	others := maps.Clone(b.fields)
	others["entries"] = json.RawMessage("[]")
	before, after, _ := bytes.Cut(encode(others), []byte(`"entries":[`))
	p.writeAt(b.line, slices.Concat(before, []byte(`"entries":[`)))
	for i, entry := range entries {
		if i > 0 {
			p.WriteByte(',')
		}
		if i < len(b.entryLines) {
			p.writeAt(b.entryLines[i], nil)
		}
		p.Write(encode(entry))
	}
	p.Write(after)
}

func (t *Template) newBlob(schema catalogs.Schema, name string, line int, fields map[string]json.RawMessage) blob {
	fields["schema"], fields["name"] = encode(schema), encode(name)
	return blob{Header: outline.Header{Schema: string(schema), Name: name, Package: t.pkg}, line: line, fields: fields}
}

func (t *Template) packageBlob(defaultChannel string, line int) blob {
	return t.newBlob(catalogs.SchemaPackage, t.pkg, line, map[string]json.RawMessage{"defaultChannel": encode(defaultChannel)})
}

func (t *Template) channelBlob(name string, entries []catalogs.Entry, line int) blob {
	return t.newBlob(catalogs.SchemaChannel, name, line, map[string]json.RawMessage{"package": encode(t.pkg), "entries": encode(entries)})
}

// encode gives one line. A property with no value does not encode, and the null in its place is then the bundle's fault.
func encode[T any](value T) json.RawMessage {
	text, err := json.Marshal(value)
	if err != nil {
		return json.RawMessage("null")
	}
	return text
}
