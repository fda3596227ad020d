package survey

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
	"github.com/olmspec/olmspec/runner"
)

// longestFileName leaves room, within the usual 255 bytes and Windows' short paths, for a count and an extension.
const longestFileName = 120

const featureExtension = ".feature"

// WriteFeatures writes a feature file into the folder for each finding, but only one for the failed installs or upgrades
// of one cause, whose manifests are large. Each is run in the simulator first, and is written only if it passes. A file
// that exists is left as it is. The notes tell of both.
func WriteFeatures(ctx context.Context, dir string, findings []*Finding, progress func(done, total int)) (notes []string, _ error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	var chosen []*Finding
	for _, cause := range Causes(findings) {
		if cause[0].Kind.IsDeep() {
			cause = cause[:1]
		}
		chosen = append(chosen, cause...)
	}
	taken, written, existing := map[string]bool{}, 0, 0
	for i, f := range chosen {
		progress(i, len(chosen))
		name := fileNameOf(f.Published(), taken)
		files, err := f.provenFeature(ctx, name)
		if ctx.Err() != nil {
			return notes, ctx.Err()
		} else if err != nil {
			notes = append(notes, fmt.Sprintf("no scenario for %s: %q", f.Published(), err))
			continue
		}
		switch err := createAll(dir, files); {
		case err == nil:
			written++
		case errors.Is(err, fs.ErrExist):
			existing++
		default:
			return notes, err
		}
	}
	if notes = append(notes, fmt.Sprintf("wrote %s into %s", english.Count(written, "scenario"), dir)); existing > 0 {
		notes = append(notes, fmt.Sprintf("did not overwrite %s in %s", english.Count(existing, "file"), dir))
	}
	return notes, nil
}

// createAll starts with the feature, which sorts before its folder, and stops at a file that exists.
func createAll(dir string, files map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Create(path, files[name]); err != nil {
			return err
		}
	}
	return nil
}

// provenFeature returns the files of a finding's feature, once it has passed in the simulator.
func (f *Finding) provenFeature(ctx context.Context, name string) (map[string]string, error) {
	if f.Kind == Invalid {
		return nil, errors.New("a scenario needs a catalog that opm serves")
	}
	if f.Kind == Unpredictable {
		return nil, errors.New("the outcome depends on chance")
	}
	files, err := f.view.featureOf(f, name)
	if err != nil {
		return nil, err
	}
	return files, prove(ctx, files, name+featureExtension)
}

func prove(ctx context.Context, files map[string]string, feature string) error {
	options := runner.Options{Paths: []string{feature}, Overlay: usertext.Overlay{feature: []byte(files[feature])}}
	if len(files) > 1 { // Catalogs are read from the disk.
		dir, err := os.MkdirTemp("", "olmspec-feature-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if err := createAll(dir, files); err != nil {
			return err
		}
		options = runner.Options{Paths: []string{filepath.Join(dir, feature)}}
	}
	results, err := runner.Run(ctx, options)
	if err != nil {
		return err
	}
	switch result := results.Scenarios[0]; {
	case result.Status == reports.Passed:
		return nil
	case result.Failure == nil:
		return errors.New(result.SkipReason)
	case len(result.Failure.Alternative) > 0:
		return errors.New("the outcome depends on chance, and a scenario has to hold in every alternative")
	default:
		return fmt.Errorf("it would fail: %s", result.Failure.Message)
	}
}

// fileNameOf uses only characters that mean nothing to any file system or shell, and gives no name out twice.
func fileNameOf(id Identity, taken map[string]bool) string {
	bundle := strings.TrimPrefix(id.Bundle, id.Package)
	text := strings.ToLower(strings.Join([]string{string(id.Kind), string(id.OLM), id.Catalog, id.Package, id.From, id.Channel, bundle}, " "))
	words := strings.FieldsFunc(text, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	base := fmt.Sprintf("%.*s", longestFileName, strings.Join(words, "-"))
	name := base
	for count := 2; taken[name]; count++ {
		name = fmt.Sprintf("%s_%d", base, count)
	}
	taken[name] = true
	return name
}
