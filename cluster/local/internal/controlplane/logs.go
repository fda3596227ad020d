package controlplane

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// LogMark is the size of each log file at some time.
type LogMark map[string]int64

// MarkLogs notes where the logs end now.
func (p *Plane) MarkLogs() LogMark {
	mark := LogMark{}
	for _, path := range p.logs() {
		if info, err := os.Stat(path); err == nil {
			mark[path] = info.Size()
		}
	}
	return mark
}

// SaveLogs copies what was logged since the mark into dir.
func (p *Plane) SaveLogs(since LogMark, dir string) error {
	var errs []error
	for _, path := range p.logs() {
		text, err := os.ReadFile(path)
		if int64(len(text)) > since[path] {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), text[since[path]:], 0o644)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func (p *Plane) log(name string) string { return p.path(name + ".log") }

func (p *Plane) logs() []string {
	names, _ := fs.Glob(os.DirFS(p.box.Dir), "*.log") // the pattern is valid
	for i, name := range names {
		names[i] = p.path(name)
	}
	return names
}

func (p *Plane) lastWords(name string) string {
	text, _ := os.ReadFile(p.log(name))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}
