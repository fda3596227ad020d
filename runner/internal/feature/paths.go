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
func Load(paths []string, vocabulary *steps.Vocabulary) ([]*Scenario, error) {
	l := loader{vocabulary: vocabulary, read: map[string][]*Scenario{}, taken: map[*Scenario]bool{}}
	for _, path := range paths {
		path, line := splitLine(path)
		files, err := filesUnder(path)
		l.faults = append(l.faults, err)
		for _, file := range files {
			l.take(file, line)
		}
	}
	return l.selected, errors.Join(l.faults...)
}

type loader struct {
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
		scenarios, err = Read(file, l.vocabulary)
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
			l.taken[scenario] = true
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

func filesUnder(path string) ([]string, error) {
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
	var files []string
	err = fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		// Editors and archivers leave hidden files with the same ending.
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(name), ".feature") && !strings.HasPrefix(entry.Name(), ".") {
			files = append(files, filepath.Join(path, name))
		}
		return err
	})
	return files, err
}
