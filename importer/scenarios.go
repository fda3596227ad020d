package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/asfound"
	"github.com/olmspec/olmspec/importer/internal/outcome"
	"github.com/olmspec/olmspec/importer/internal/rehearse"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/importer/internal/shrink"
	"github.com/olmspec/olmspec/internal/atomicfile"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

type file struct{ name, text string }

// writeScenarios writes nothing if any of the files exists.
func writeScenarios(ctx context.Context, options Options, scenes []*scene.Scene, diagnoses []Diagnosis) error {
	files, faults := make([][]file, len(scenes)), make([]error, len(scenes))
	for i, s := range scenes {
		compose := asFound
		if options.Minimize {
			compose = minimized
		}
		if s.Unplayable {
			diagnoses[i].Warnings = append(diagnoses[i].Warnings, "too much is missing for a scenario, so none was written")
			continue
		}
		var err error
		if files[i], err = compose(ctx, s, &diagnoses[i]); err != nil {
			faults[i] = fmt.Errorf("no scenario could be written for %s: %w", diagnoses[i].subject(), err)
		}
	}
	if err := writeAll(ctx, options.Out, slices.Concat(files...)); err != nil {
		return err
	}
	for i := range scenes {
		for _, f := range files[i] {
			diagnoses[i].Files = append(diagnoses[i].Files, filepath.Join(options.Out, f.name))
		}
	}
	return errors.Join(faults...)
}

// writeAll leaves the folder as it was unless every file is written.
func writeAll(ctx context.Context, folder string, files []file) error {
	var made []string
	for dir := filepath.Clean(folder); !slices.Contains(made, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		made = append(made, dir)
	}
	for _, f := range files {
		path := filepath.Join(folder, f.name)
		err := ctx.Err()
		if err == nil {
			err = atomicfile.Create(path, f.text)
		}
		if errors.Is(err, fs.ErrExist) {
			err = fmt.Errorf("%s exists, so nothing was written; name another folder", path)
		}
		if err != nil {
			for _, path := range made {
				os.Remove(path)
			}
			return err
		}
		made = slices.Insert(made, 0, path)
	}
	return nil
}

// stem cannot be the same for a namespace and for the extensions, since no namespace has an underscore.
func (d *Diagnosis) stem() string { return cmp.Or(d.Namespace, "cluster_extensions") }

func asFound(ctx context.Context, s *scene.Scene, d *Diagnosis) ([]file, error) {
	scenario := &scenariotext.Scenario{Name: "Nothing is stuck", Tags: []string{"@olm:" + string(s.API)}}
	scenario.Comment("Against the dump: " + string(d.Verdict) + ".")
	scenario.Comment(s.Gaps...)
	var explanations []explain.Explanation
	for _, problem := range d.Problems {
		scenario.Comment(problem.Lines()...)
		if problem.onlyShown || d.Verdict != Reproduced && beyondTheDump(s, problem.Culprit()) != nil {
			scenario.Comment("The simulator does not reproduce this.")
			scenario.Name = "What the simulator makes of the objects"
		} else {
			explanations, scenario.Name = append(explanations, problem.Explanation), d.Problems[0].headline()
		}
	}
	objects := file{name: d.stem() + ".objects.yaml"}
	var err error
	if objects.text, err = asfound.Write(scenario, s, objects.name); err != nil {
		return nil, err
	}
	stage := rehearse.Stage{objects.name: []byte(objects.text)}
	ends, err := stage.Run(ctx, s.API, scenario)
	if err != nil {
		return nil, err
	}
	if d.Verdict == Reproduced && !slices.ContainsFunc(ends, func(end rehearse.End) bool {
		return len(outcome.Of(s.Objects).Differences(outcome.Of(end.Objects))) == 0
	}) {
		const caveat = "the scenario does not end as the dump does, since it leaves out the manifests of the catalogs' bundles"
		d.Warnings = append(d.Warnings, caveat)
		scenario.Comment("Note: " + caveat + ".")
	}
	if err := stage.Conclude(ctx, scenario, ends, explanations...); err != nil {
		return nil, err
	}
	return []file{{d.stem() + ".feature", scenariotext.Feature("A dump of "+d.subject(), scenario)}, objects}, nil
}

// minimized gives each problem a file. If one cannot be minimized, the objects as found stand in for it.
func minimized(ctx context.Context, s *scene.Scene, d *Diagnosis) ([]file, error) {
	var files []file
	var leftOver bool
	if len(d.Problems) == 0 {
		d.Warnings = append(d.Warnings, "there is nothing to minimize, so no scenario was written")
	}
	for i, problem := range d.Problems {
		scenario, err := shrink.Minimize(ctx, s, problem.Explanation)
		switch {
		case errors.Is(err, shrink.ErrBeyondTables) && ctx.Err() == nil:
			d.Warnings = append(d.Warnings, fmt.Sprintf("%s was not minimized, and its scenario has the real names: %v", problem.Package, err))
			leftOver = true
		case err != nil:
			return nil, err
		default:
			name := fmt.Sprintf("%s.minimal-%d.feature", d.stem(), i+1)
			files = append(files, file{name, scenariotext.Feature("A stuck cluster, minimized", scenario)})
		}
	}
	if !leftOver {
		return files, nil
	}
	whole, err := asFound(ctx, s, d)
	return append(files, whole...), err
}
