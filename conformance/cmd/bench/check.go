package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/olmspec/olmspec/internal/versions"
)

var changedPackage = flag.String("changed-package", "cert-utils-operator", "the package whose newest bundle is the change to check; the default is of median size")

// checkRows expect findings or none: only the exit code 2 is an error.
func checkRows() []row {
	return []row{
		{work: "check a change to one package", ours: checkChange, within: 3 * time.Second},
		{
			work: "check the whole repository", peer: "opm render", goal: 1.0 / 2, withinBytes: 2 * gigabyte, mayDisagree: true,
			ours: checkRepository, theirs: renderRepository,
		},
	}
}

// checkChange commits a copy of the repository without one bundle, which is then the change.
func checkChange() (func() string, error) {
	bundles := bundleFolders(*changedPackage)
	if len(bundles) == 0 {
		return nil, fmt.Errorf("%s has no bundle of %s", *repository, *changedPackage)
	}
	newest := slices.MaxFunc(bundles, func(a, b string) int { return versions.Compare(filepath.Base(a), filepath.Base(b)) })
	folder, err := writeInputs(func(folder string) error { return os.CopyFS(folder, os.DirFS(*repository)) })
	for _, args := range [][]string{
		{"init"},
		{"-c", "core.compression=0", "add", "--", ".", ":!operators/" + *changedPackage + "/" + filepath.Base(newest)},
		{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", "commit", "--message", "Release all but one bundle"},
	} {
		if output, failed := exec.Command("git", append([]string{"-C", folder}, args...)...).CombinedOutput(); failed != nil {
			err = errors.Join(err, fmt.Errorf("git %q: %w\n%s", args, failed, output))
		}
	}
	return func() string { return check(folder, "--base", "HEAD") }, err
}

func checkRepository() (func() string, error) {
	packages, err := sampledPackages()
	args := []string{*repository}
	for _, name := range packages {
		if *oneIn > 1 {
			args = append(args, "--package", name)
		}
	}
	return func() string { return check(args...) }, err
}

func check(args ...string) string {
	cmd := exec.Command(*olmspecPath, append([]string{"check"}, args...)...)
	if output, err := cmd.CombinedOutput(); err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Fatalf("%s: %v\n%s", cmd, err, output[max(0, len(output)-2000):])
	}
	return accepted
}

// renderRepository starts opm once a package. It stops at a bundle that it refuses, and so reads a little less.
func renderRepository() (func() string, error) {
	packages, err := sampledPackages()
	return func() string {
		refused := 0
		for _, name := range packages {
			err := exec.Command(*opmPath, append([]string{"render"}, bundleFolders(name)...)...).Run()
			if _, ran := errors.AsType[*exec.ExitError](err); ran {
				refused++
			} else if err != nil {
				log.Fatal(err)
			}
		}
		return fmt.Sprintf("it refuses %d of %d packages", refused, len(packages))
	}, err
}

// sampledPackages leaves out those that have no bundle folder.
func sampledPackages() ([]string, error) {
	folders, err := os.ReadDir(filepath.Join(*repository, "operators"))
	var names []string
	for i, folder := range folders {
		if i%*oneIn == 0 && len(bundleFolders(folder.Name())) > 0 {
			names = append(names, folder.Name())
		}
	}
	return names, err
}

func bundleFolders(pkg string) []string {
	folders, _ := filepath.Glob(filepath.Join(*repository, "operators", pkg, "*", "manifests")) // The pattern is well formed.
	for i := range folders {
		folders[i] = filepath.Dir(folders[i])
	}
	return folders
}
