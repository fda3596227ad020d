package audit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// longestFileName leaves room, within the usual 255 bytes and Windows' short paths, for a count and an extension.
const longestFileName = 120

// WriteFeatures writes a feature file into the folder for each finding that no baseline has accepted. Each is run
// in the simulator first, and is written only if it passes. A file that exists is left as it is. Notes tell of both.
func (r *Report) WriteFeatures(ctx context.Context, dir string, progress func(done, total int)) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	findings, taken := r.unaccepted(), map[string]bool{}
	written, existing := 0, 0
	for i, f := range findings {
		progress(i, len(findings))
		name := fileNameOf(r.published(f), taken)
		text, err := r.provenFeature(ctx, f, name)
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			r.notef("no scenario for %s: %q", r.published(f), err)
			continue
		}
		switch err := atomicfile.Create(filepath.Join(dir, name), text); {
		case err == nil:
			written++
		case errors.Is(err, fs.ErrExist):
			existing++
		default:
			return err
		}
	}
	r.notef("wrote %s into %s", english.Count(written, "scenario"), dir)
	if existing > 0 {
		r.notef("did not overwrite %s in %s", english.Count(existing, "file"), dir)
	}
	return nil
}

// provenFeature returns a finding's feature, once it has passed in the simulator.
func (r *Report) provenFeature(ctx context.Context, f *finding, name string) (string, error) {
	if f.Kind == invalid {
		return "", errors.New("a scenario needs a catalog that opm serves")
	}
	if f.Kind == unpredictable {
		return "", errors.New("the outcome depends on chance")
	}
	text, err := f.scope.featureOf(f)
	if err != nil {
		return "", err
	}
	results, err := runner.Run(ctx, runner.Options{Paths: []string{name}, Overlay: runner.Overlay{name: []byte(text)}})
	if err != nil {
		return "", err
	}
	switch result := results.Scenarios[0]; {
	case result.Status == reports.Passed:
		return text, nil
	case result.Failure == nil:
		return "", errors.New(result.SkipReason)
	case len(result.Failure.Alternative) > 0:
		return "", errors.New("the outcome depends on chance, and a scenario has to hold in every alternative")
	default:
		return "", fmt.Errorf("it would fail: %s", result.Failure.Message)
	}
}

// fileNameOf uses only characters that mean nothing to any file system or shell, and gives no name out twice.
func fileNameOf(id identity, taken map[string]bool) string {
	bundle := strings.TrimPrefix(id.Bundle, id.Package)
	text := strings.ToLower(strings.Join([]string{string(id.Kind), string(id.OLM), id.Catalog, id.Package, id.From, id.Channel, bundle}, " "))
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	base := fmt.Sprintf("%.*s", longestFileName, strings.Join(words, "-"))
	name := base
	for count := 2; taken[name]; count++ {
		name = fmt.Sprintf("%s_%d", base, count)
	}
	taken[name] = true
	return name + ".feature"
}
