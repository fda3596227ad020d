package feature

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/steps"
)

// Selection is what some paths select.
type Selection struct {
	Scenarios []*Scenario
	// Files are those that were read, by Scenario.File.
	Files map[string]File
	// Warnings are about what no scenario covers.
	Warnings []Warning
}

// Load reads the scenarios that paths select, each once, in the order given. A path is a file, a folder, or
// FILE:LINE. The error joins the faults of all files.
func Load(paths []string, overlay usertext.Overlay, vocabulary *steps.Vocabulary) (Selection, error) {
	l := loader{overlay: overlay, vocabulary: vocabulary, read: map[string][]*Scenario{}, taken: map[*Scenario]bool{}}
	l.Files = map[string]File{}
	for _, path := range paths {
		path, line := splitLine(path)
		files, err := l.filesUnder(path)
		l.faults = append(l.faults, err)
		for _, file := range files {
			l.take(file, line)
		}
	}
	return l.Selection, errors.Join(l.faults...)
}

type loader struct {
	Selection
	overlay    usertext.Overlay
	vocabulary *steps.Vocabulary
	// read is by absolute path.
	read   map[string][]*Scenario
	taken  map[*Scenario]bool
	faults []error
}

// take selects the file's scenarios that cover the line, or all for line 0.
func (l *loader) take(file string, line int) {
	key, _ := filepath.Abs(file)
	scenarios, known := l.read[key]
	if !known {
		content, err := Read(file, l.overlay, l.vocabulary)
		scenarios = content.Scenarios
		l.read[key], l.Files[file], l.Warnings = scenarios, content, append(l.Warnings, content.Warnings...)
		if err != nil {
			l.faults = append(l.faults, err)
			line = 0
		}
	}
	if line != 0 {
		scenarios = slices.DeleteFunc(slices.Clone(scenarios), func(s *Scenario) bool { return !s.Covers(line) })
		if len(scenarios) == 0 {
			l.faults = append(l.faults, &usertext.Error{File: file, Line: line, Err: errors.New("there is no scenario at this line")})
		}
	}
	for _, scenario := range scenarios {
		if !l.taken[scenario] {
			l.taken[scenario], scenario.FullPath = true, filepath.ToSlash(key)
			l.Scenarios = append(l.Scenarios, scenario)
		}
	}
}

func splitLine(path string) (string, int) {
	colon := strings.LastIndexByte(path, ':')
	if _, err := os.Stat(path); err == nil || colon < 0 {
		return path, 0
	}
	line, err := strconv.Atoi(path[colon+1:])
	if err != nil || line < 1 {
		return path, 0
	}
	return path[:colon], line
}

func (l *loader) filesUnder(path string) ([]string, error) {
	if _, inMemory := l.overlay[path]; inMemory {
		return []string{path}, nil
	}
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, &usertext.Error{File: path, Err: errors.New("no such file or folder")}
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return []string{filepath.Clean(path)}, nil
	}
	return l.filesInFolder(path, nil)
}

// filesInFolder follows links, but not back into the folders above.
func (l *loader) filesInFolder(folder string, above []fs.FileInfo) ([]string, error) {
	self, err := os.Stat(folder)
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(self, other) }) {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var files []string
	for _, entry := range entries {
		// Editors and archivers leave hidden files with the same ending, and a mounted ConfigMap hidden copies.
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		path := filepath.Join(folder, entry.Name())
		switch info, err := os.Stat(path); {
		case err == nil && info.IsDir():
			inner, err := l.filesInFolder(path, append(above, self))
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		case strings.EqualFold(filepath.Ext(path), ".feature"):
			files = append(files, path)
		case err != nil:
			l.passOver(path, fmt.Sprintf("the link leads nowhere (%v), so no feature was read there", errors.Unwrap(err)))
		case nearlyFeature.MatchString(path):
			l.passOver(path, "the file was not read, since its name does not end in .feature")
		}
	}
	return files, nil
}

// nearlyFeature matches slips, and not the endings of backups or of files that were put aside.
var nearlyFeature = regexp.MustCompile(`(?i)\.(?:features|feature\.txt|feature\s+|feture|featue|featur|faeture|featrue|gherkin)$`)

func (l *loader) passOver(path, message string) {
	if warning := (Warning{File: path, Message: message}); !slices.Contains(l.Warnings, warning) {
		l.Warnings = append(l.Warnings, warning)
	}
}
