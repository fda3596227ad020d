// Package importer turns a dump of a stuck cluster into a diagnosis, repairs that were tried in the simulator, and
// a regression scenario. It never touches a cluster.
package importer

import (
	"cmp"
	"context"
	"errors"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/dump"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/reports"
)

// Options say what to import.
type Options struct {
	// Dumps are files, folders and archives.
	Dumps []string
	// Catalogs has the place of each catalog's content, by NAME or NAMESPACE/NAME: a path, an image, or "-".
	Catalogs map[string]string
	// Mode is for the catalogs that are bundle folders.
	Mode catalogs.Mode
	// Library, if set, reads the catalogs.
	Library *catalogs.Library
	// Namespace, if set, is the only one to diagnose.
	Namespace string
	// CatalogNamespace holds OLM v0's global catalogs. If it is empty, it is worked out from the dump.
	CatalogNamespace string
	// Platform is what the cluster runs, such as "openshift:4.21". If it is empty, it is worked out from the dump.
	Platform string
	// Out is the folder for the scenarios.
	Out string
	// Minimize writes small scenarios with invented names, in place of those with the objects as found.
	Minimize bool
}

// Report is what came of an import.
type Report struct {
	// Error is what kept the import from ending well, and Asked is its command and catalogs. The caller sets both, for Write.
	Error     string
	Asked     *reports.Asked
	Diagnoses []Diagnosis
	// Platform is the one that was simulated, if anything was.
	Platform string
	// Warnings are about the dump as a whole.
	Warnings []string
}

// Diagnosis is about a namespace with Subscriptions, or about the cluster's extensions.
type Diagnosis struct {
	API cluster.API
	// Namespace is empty for extensions.
	Namespace string
	Verdict   Verdict
	// Grounds say what differs, or why one cannot tell.
	Grounds  []string
	Warnings []string
	Problems []Problem
	// Files are those that were written.
	Files []string

	model, catalogNamespace string
}

// Verdict compares the simulator with the conditions in the dump.
type Verdict string

// The verdicts.
const (
	Reproduced Verdict = "reproduced"
	Different  Verdict = "different"
	CannotTell Verdict = "cannot tell"
)

// Problem is a package that is stuck, with the repairs that worked in the simulator, safest first.
type Problem struct {
	explain.Explanation
	Repairs []explain.Remedy

	// advice is what to do where the simulator cannot try a repair.
	advice []string
	// onlyShown says that the conditions show the problem, and the simulator does not.
	onlyShown bool
}

// Import reads, diagnoses and writes. It overwrites no file. If only the scenarios fail, the error comes with a report.
// So it does if a catalog is missing and the dump's conditions show a problem by themselves.
func Import(ctx context.Context, options Options) (*Report, error) {
	if options.Out == "" {
		return nil, errors.New("no folder was named for the scenarios")
	}
	named, err := platform.Parse(options.Platform)
	if err != nil {
		return nil, err
	}
	found, err := dump.Read(ctx, options.Dumps...)
	if err != nil {
		return nil, err
	}
	scenes, err := scene.Split(found, options.Namespace, options.CatalogNamespace)
	if err == nil {
		err = scene.Supply(ctx, scenes, options.Catalogs, options.Mode, cmp.Or(options.Library, new(catalogs.Library)))
	}
	if _, incomplete := errors.AsType[scene.IncompleteError](err); incomplete {
		return fromConditions(scenes, found.Warnings), err
	} else if err != nil {
		return nil, err
	}
	on, warnings := scene.Place(scenes, found, named)
	report := &Report{Platform: on.String(), Warnings: append(found.Warnings, warnings...), Diagnoses: make([]Diagnosis, len(scenes))}
	for i, s := range scenes {
		if report.Diagnoses[i], err = diagnose(ctx, s); err != nil {
			return nil, err
		}
	}
	return report, writeScenarios(ctx, options, scenes, report.Diagnoses)
}
