// Package repository finds the operators that a folder holds, in whatever layout, and gives each package's catalog on
// each platform, with true manifests and the places that a person edits. It reads a git revision in the same way.
//
// Open only looks at files' names and marks. A package is read when it is loaded.
package repository

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository/internal/git"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Options say what to read. The zero value finds everything in the work tree, with no network.
type Options struct {
	// Base is a git revision. The repository is also read as it was where HEAD left that.
	Base string
	// Pull lets images be pulled.
	Pull bool
	// Sources, if there are any, are the only paths that are looked at.
	Sources []Source
	// Dependencies are catalogs that supply what the repository's packages require.
	Dependencies []Source
	// Ignore has patterns as in .gitignore.
	Ignore []string
	// Platforms, if there are any, are the only ones. A source that names none is on each of them.
	Platforms []platform.Platform
}

// Source is a path below the repository's folder. A dependency may be any place of a catalog.
type Source struct {
	Path string
	// Mode and Platforms overrule what the files say.
	Mode      catalogs.Mode
	Platforms []platform.Platform
}

// Repository is a folder at one revision. It is safe for concurrent use.
type Repository struct {
	*common
	files *snapshot.Snapshot
	// base is set on a work tree, and commit on its base.
	base   *Repository
	commit string

	held map[string]*holdings
	// platforms are those that paths and ci.yaml name.
	platforms []platform.Platform
	passed    []PassedOver
	faults    []Fault
	// large says that there are too many bundle folders to look into each.
	large bool
}

// common is what a work tree and its base share.
type common struct {
	scope
	clone *git.Clone
	// prefix goes before each path that is shown.
	prefix string
	// changed names the files that differ between the two, in order.
	changed []string
	sniffed map[snapshot.File]marks
	shelves shelves
	// library has the catalogs of dependencies, and offers what each of their packages provides.
	library catalogs.Library
	offers  memo.Memo[*catalogs.Package, offer]
}

// Open finds what a folder holds. The result must be closed.
func Open(ctx context.Context, dir string, options Options) (*Repository, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, usertext.InFile(dir, err)
	} else if !info.IsDir() {
		return nil, usertext.InFile(dir, errors.New("this is a file: name the folder that it is in"))
	}
	r := &Repository{common: &common{scope: newScope(options), clone: &git.Clone{Dir: dir}, prefix: prefixOf(dir), sniffed: map[snapshot.File]marks{}}}
	if err := r.open(ctx); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Repository) open(ctx context.Context) (err error) {
	if r.files, err = snapshot.WorkTree(ctx, r.clone, r.prunes); err != nil {
		return usertext.InFile(r.clone.Dir, err)
	}
	if err := r.checkSources(); err != nil {
		return err
	}
	if r.Options.Base != "" {
		if err := r.openBase(ctx); err != nil {
			return fmt.Errorf("the base: %w", err)
		}
	}
	return r.discover(ctx)
}

func (r *Repository) openBase(ctx context.Context) (err error) {
	r.base = &Repository{common: r.common}
	if r.base.commit, err = r.clone.Fork(ctx, r.Options.Base); err != nil {
		return err
	}
	if r.base.files, err = r.files.Base(ctx, r.base.commit, r.prunes); err != nil {
		return err
	}
	r.changed = snapshot.Changes(r.files, r.base.files)
	if err := r.addChangedDependencies(ctx); err != nil {
		return err
	}
	if err := r.base.discover(ctx); err != nil {
		return err
	}
	// A file that is gone makes no old finding new, whatever it held.
	r.base.faults = slices.DeleteFunc(r.base.faults, func(f Fault) bool {
		gone := errors.Is(f.Err, git.ErrMissing) && !r.files.Has(r.unshown(f.File))
		if gone {
			r.passed = append(r.passed, PassedOver{f.File, "the change removes it, and the clone lacks what it held"})
		}
		return gone
	})
	return lacking(r.base.faults)
}

// lacking gives the first fault that is the clone's and not the files'. A base with such a gap would make old findings new.
func lacking(faults []Fault) error {
	for _, fault := range faults {
		if errors.Is(fault.Err, git.ErrMissing) {
			return fault
		}
	}
	return nil
}

// prefixOf is the way from the working directory to a folder within it. Paths in any other folder start at that folder.
func prefixOf(dir string) string {
	here, _ := os.Getwd()
	absolute, _ := filepath.Abs(dir)
	if way, err := filepath.Rel(here, absolute); err == nil && filepath.IsLocal(way) {
		return filepath.ToSlash(way)
	}
	return "."
}

func (c *common) shown(file string) string { return path.Join(c.prefix, file) }

func (c *common) unshown(file string) string { return strings.TrimPrefix(file, c.prefix+"/") }

// Close ends the git process that the repository and its base read from.
func (r *Repository) Close() { r.clone.Close() }

// Base is the repository as it was before the change, or nil without Options.Base.
func (r *Repository) Base() *Repository { return r.base }

// Commit is a base's, and empty for the work tree.
func (r *Repository) Commit() string { return r.commit }

// Packages are in order of name.
func (r *Repository) Packages() []string { return slices.Sorted(maps.Keys(r.held)) }

// Faults are in files that cannot be told to belong to any one package.
func (r *Repository) Faults() []Fault { return r.faults }
