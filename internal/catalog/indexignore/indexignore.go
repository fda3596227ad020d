// Package indexignore reads the .indexignore files that keep other files out of a catalog.
package indexignore

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/olmspec/olmspec/internal/documents"
	"github.com/olmspec/olmspec/internal/usertext"
)

const (
	// File is the name that each has.
	File        = ".indexignore"
	largestFile = 1 << 20
)

// Rules are the patterns of a tree's .indexignore files: as they were meant, and as opm reads them, which takes a
// byte order mark for a part of the first.
type Rules struct {
	meant, literal []gitignore.Pattern
}

// Read adds the patterns of one folder.
func (rules *Rules) Read(files fs.FS, dir string) error {
	err := documents.Open(files, path.Join(dir, File), func(r io.Reader) error {
		literal, err := io.ReadAll(io.LimitReader(r, largestFile+1))
		if len(literal) > largestFile {
			return errors.New("the file is larger than the limit of 1 MiB")
		}
		meant, decodeErr := io.ReadAll(usertext.Decode(bytes.NewReader(literal)))
		rules.meant, rules.literal = append(rules.meant, patternsOf(meant, dir)...), append(rules.literal, patternsOf(literal, dir)...)
		return errors.Join(err, decodeErr)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func patternsOf(text []byte, dir string) (patterns []gitignore.Pattern) {
	var domain []string
	if dir != "." {
		domain = strings.Split(dir, "/")
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}

// Match reports whether the rules were meant to keep a file out.
func (rules *Rules) Match(file string) bool {
	return gitignore.NewMatcher(rules.meant).Match(strings.Split(file, "/"), false)
}

// MatchAsOPM reports whether opm keeps a file out.
func (rules *Rules) MatchAsOPM(file string) bool {
	return gitignore.NewMatcher(rules.literal).Match(strings.Split(file, "/"), false)
}

// Ignores reports whether an .indexignore in any folder above a file keeps it out of a catalog.
func Ignores(files fs.FS, file string) bool {
	var rules Rules
	parts := strings.Split(file, "/")
	for i := range parts {
		_ = rules.Read(files, path.Join(".", path.Join(parts[:i]...))) // Reading the catalog reports a fault.
	}
	return rules.Match(file)
}
