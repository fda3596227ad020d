package feature

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/steps"
)

// Load reads the scenarios that paths select, each once, in the order given. A path is a file, a folder, or
// FILE:LINE. The error joins the faults of all files.
func Load(paths []string, overlay usertext.Overlay, vocabulary *steps.Vocabulary) ([]*Scenario, error) {
	l := loader{overlay: overlay, vocabulary: vocabulary, read: map[string][]*Scenario{}, taken: map[*Scenario]bool{}}
	for _, path := range paths {
		path, line := splitLine(path)
		files, err := l.filesUnder(path)
		l.faults = append(l.faults, err)
		for _, file := range files {
			l.take(file, line)
		}
	}
	return l.selected, errors.Join(l.faults...)
}

type loader struct {
	overlay    usertext.Overlay
	vocabulary *steps.Vocabulary
	read       map[string][]*Scenario
	taken      map[*Scenario]bool
	selected   []*Scenario
	faults     []error
}

// take selects the file's scenarios that cover the line, or all for line 0.
func (l *loader) take(file string, line int) {
	key, _ := filepath.Abs(file)
	scenarios, known := l.read[key]
	if !known {
		var err error
		scenarios, err = Read(file, l.overlay, l.vocabulary)
		l.read[key] = scenarios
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
			l.selected = append(l.selected, scenario)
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
	return filesInFolder(path, nil)
}

// filesInFolder follows links, but not back into the folders above.
func filesInFolder(folder string, above []fs.FileInfo) ([]string, error) {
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
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			inner, err := filesInFolder(path, append(above, self))
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		} else if strings.EqualFold(filepath.Ext(path), ".feature") {
			files = append(files, path)
		}
	}
	return files, nil
}
