package repository

import (
	"bytes"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
	"github.com/olmspec/olmspec/internal/usertext"
)

type fileKind int

const (
	otherFile fileKind = iota
	catalogFile
	basicTemplateFile
	semverTemplateFile
	packageManifestFile
	csvFile
	annotationsFile
	// unreadFile is one that matters, but that olmspec cannot use.
	unreadFile
)

// marks are what a look at a file tells. Parsing every file of a large repository would take minutes, so most are only
// searched. That works for a file with a syntax error, too.
type marks struct {
	kind fileKind
	// packages are all that it is about, and declared those that it has an olm.package for.
	packages, declared []string
	hasBundles         bool
	// openShift is a bundle's com.redhat.openshift.versions.
	openShift string
	// reason is for an unreadFile.
	reason string
	// err kept a catalog's packages from being told.
	err error
}

const (
	packageKey        = "operators.operatorframework.io.bundle.package.v1"
	channelsKey       = "operators.operatorframework.io.bundle.channels.v1"
	defaultChannelKey = "operators.operatorframework.io.bundle.channel.default.v1"
	openShiftKey      = "com.redhat.openshift.versions"
	csvKind           = "ClusterServiceVersion"
)

func sniff(text []byte) marks {
	if len(text) > 0 && text[0] >= 0xef { // Only then can there be a byte order mark.
		text, _ = io.ReadAll(usertext.Decode(bytes.NewReader(text)))
	}
	if bytes.HasPrefix(text, []byte("version https://git-lfs.")) {
		return marks{kind: unreadFile, reason: "it is a pointer of Git LFS: run `git lfs pull`"}
	}
	s := scanner{text: text, braced: braced.Match(text[:min(len(text), 4096)])}
	if schemas := slices.Concat(s.all("schema", topLevel), s.all("Schema", topLevel)); slices.ContainsFunc(schemas, isOLMSchema) {
		return s.catalog(schemas)
	}
	switch {
	case slices.Contains(s.all("kind", topLevel), csvKind):
		return marks{kind: csvFile}
	case s.first("packageName", topLevel) != "" && bytes.Contains(text, []byte("currentCSV")):
		return marks{kind: packageManifestFile, packages: []string{s.first("packageName", topLevel)}}
	case s.first("kind", topLevel) == "" && s.first(packageKey, anyLevel) != "":
		return marks{kind: annotationsFile, packages: []string{s.first(packageKey, anyLevel)}, openShift: s.first(openShiftKey, anyLevel)}
	}
	return marks{}
}

func isOLMSchema(schema string) bool { return strings.HasPrefix(schema, "olm.") }

func (s scanner) catalog(schemas []string) marks {
	m := marks{kind: catalogFile, hasBundles: slices.Contains(schemas, string(catalogs.SchemaBundle))}
	for _, schema := range schemas {
		switch {
		case schema == template.SchemaSemver:
			return marks{kind: semverTemplateFile}
		case schema == template.SchemaBasic:
			m.kind = basicTemplateFile
		case strings.HasPrefix(schema, "olm.templ") || strings.HasPrefix(schema, "olm.sem") || strings.HasPrefix(schema, "olm.composite"):
			return marks{kind: unreadFile, reason: "only basic and semver templates are rendered, and this is " + schema}
		}
	}
	m.packages = s.all("package", m.kind == catalogFile)
	if m.hasBundles && slices.Contains(schemas, string(catalogs.SchemaChannel)) && !bytes.Contains(s.text, []byte("properties")) {
		m.kind = basicTemplateFile
	}
	if len(m.packages) != 1 {
		m.parsePackages(s.text)
	} else if slices.Contains(schemas, string(catalogs.SchemaPackage)) {
		m.declared = m.packages
	}
	return m
}

// parsePackages is for a file in which a search finds no package, or several, of which some may be a property's text.
func (m *marks) parsePackages(text []byte) {
	type header struct{ Schema, Name, Package string }
	var packages []string
	m.err = documents.Each(bytes.NewReader(text), new(documents.Budget), func(d documents.Document) error {
		var blob struct {
			header
			Entries []header
		}
		_ = d.Decode(&blob) // A wrong type is reported when the package is read.
		for _, h := range append(blob.Entries, blob.header) {
			if h.Schema == string(catalogs.SchemaPackage) && h.Name != "" {
				m.declared, packages = append(m.declared, h.Name), append(packages, h.Name)
			} else if isOLMSchema(h.Schema) && h.Package != "" {
				packages = append(packages, h.Package)
			}
		}
		return nil
	})
	if m.err != nil {
		packages = append(packages, m.packages...)
	}
	if m.packages = slices.Compact(slices.Sorted(slices.Values(packages))); m.err != nil {
		m.declared = m.packages
	}
}

// scanner finds the values of a key without parsing.
type scanner struct {
	text []byte
	// braced says that the text is JSON or in flow style, where a key's column tells nothing.
	braced bool
}

const topLevel, anyLevel = true, false

var (
	braced   = regexp.MustCompile(`^(\s|#.*\n|---)*\{`)
	keyValue = regexp.MustCompile(`^["']?[ \t]*:\s*["']?([^\s"'#,{}\[\]\\]+)`)
)

func (s scanner) values(key string, onlyTop bool) iter.Seq[string] {
	return func(yield func(string) bool) {
		for offset := 0; ; {
			i := bytes.Index(s.text[offset:], []byte(key))
			if i < 0 {
				return
			}
			start := offset + i
			if offset = start + len(key); !s.startsKey(start, onlyTop) {
				continue
			}
			if match := keyValue.FindSubmatch(s.text[offset:min(offset+300, len(s.text))]); match != nil && !yield(string(match[1])) {
				return
			}
		}
	}
}

func (s scanner) startsKey(start int, onlyTop bool) bool {
	before := bytes.TrimRight(s.text[max(0, start-200):start], `"'`)
	if len(before) == 0 || before[len(before)-1] == '\n' {
		return true
	} else if onlyTop && !s.braced {
		return false
	}
	line := before[bytes.LastIndexByte(before, '\n')+1:]
	return strings.IndexByte(" \t{,", line[len(line)-1]) >= 0 && !bytes.HasPrefix(bytes.TrimSpace(line), []byte("#"))
}

// all lists a key's distinct values.
func (s scanner) all(key string, onlyTop bool) []string {
	return slices.Compact(slices.Sorted(s.values(key, onlyTop)))
}

func (s scanner) first(key string, onlyTop bool) string {
	for value := range s.values(key, onlyTop) {
		return value
	}
	return ""
}
