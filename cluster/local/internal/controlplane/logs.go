package controlplane

import (
	"errors"
	"io"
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
		text, err := readFrom(path, since[path])
		if err == nil && len(text) > 0 {
			err = os.WriteFile(filepath.Join(dir, filepath.Base(path)), text, 0o644)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func readFrom(path string, offset int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return nil, err
	}
	return io.ReadAll(file)
}

func (p *Plane) log(name string) string { return p.path(name + ".log") }

func (p *Plane) logs() []string {
	var paths []string
	entries, _ := os.ReadDir(p.box.Dir) // a sandbox that is gone has none
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".log" {
			paths = append(paths, p.path(entry.Name()))
		}
	}
	return paths
}

func (p *Plane) lastWords(name string) string {
	text, _ := os.ReadFile(p.log(name))
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(0, len(lines)-8):], "\n")
}
