// Package starter makes the files that "olmspec init" writes.
package starter

import (
	_ "embed"
	"path/filepath"
)

const featuresDir = "features"

// File is a text, and where it belongs in the user's repository.
type File struct {
	Path, Text string
	// Notes are for the user who asked for it.
	Notes []string
}

var (
	//go:embed example.feature
	example string
	//go:embed workflow.yml
	workflow string
)

// Example is a feature about an invented operator.
func Example() File { return File{Path: filepath.Join(featuresDir, "example.feature"), Text: example} }

// Workflow runs "olmspec check" on GitHub, and with it the features.
func Workflow() File {
	return File{Path: filepath.Join(".github", "workflows", "olmspec.yml"), Text: workflow}
}
