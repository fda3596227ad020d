package lsp

import (
	"cmp"
	"net/url"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// document is one version of a text in the editor. It never changes.
type document struct {
	uri, path string
	version   int
	lines     []string
	// steps has the step on each line, or the one whose table has a row there.
	steps map[int]*step
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s *server) read(named textDocument) *document {
	d := &document{uri: named.URI, version: named.Version, path: cmp.Or(pathOf(named.URI), filepath.Join(s.root, "untitled.feature"))}
	d.lines = strings.Split(lineEnds.Replace(strings.TrimPrefix(named.Text, "\ufeff")), "\n")
	d.steps = findSteps(d.lines, s.api)
	for _, written := range d.steps {
		written.Values = s.options.Values
	}
	return d
}

// pathOf is empty for what is not a file, such as "untitled:1".
func pathOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return ""
	}
	// On Windows the path is "/c:/...".
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.Clean(drive)
	}
	return filepath.Clean(parsed.Path)
}

// span is of the bytes from start to end of a line.
func (d *document) span(line, start, end int) span {
	at := func(offset int) position { return position{line, len(utf16.Encode([]rune(d.lines[line][:offset])))} }
	return span{at(start), at(end)}
}

// spanOfLine leaves out the space around a line's text.
func (d *document) spanOfLine(line int) span {
	text := strings.TrimRight(d.lines[line], " \t")
	return d.span(line, len(text)-len(strings.TrimLeft(text, " \t")), len(text))
}

// offset is the byte of its line at which a position is. One past the end is at the end.
func (d *document) offset(at position) int {
	units := 0
	for offset, r := range d.lines[at.Line] {
		if units >= at.Character {
			return offset
		}
		units += utf16.RuneLen(r)
	}
	return len(d.lines[at.Line])
}
