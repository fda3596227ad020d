package repository

import (
	"sync"
	"weak"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/memo"
	"github.com/olmspec/olmspec/internal/repository/internal/outline"
	"github.com/olmspec/olmspec/internal/repository/internal/snapshot"
	"github.com/olmspec/olmspec/internal/repository/internal/template"
)

// shelf keeps what was read of one package, by content, so that its platforms and revisions share it.
type shelf struct {
	readings  memo.Memo[*Repository, *Package]
	folders   memo.Memo[string, readFolder]
	pulled    memo.Memo[string, *catalogs.Bundle]
	catalogs  memo.Memo[string, *catalogs.Catalog]
	templates memo.Memo[snapshot.File, *template.Template]
	tags      memo.Memo[[2]string, *snapshot.Snapshot]
	outlines  memo.Memo[snapshot.File, *outline.File]
	// packages is by digest.
	packages memo.Memo[string, *catalogs.Package]

	mu     sync.Mutex
	reader catalogs.FolderReader
}

// shelves keeps a package's shelf while a Package that was loaded from it is in use.
type shelves struct {
	mu    sync.Mutex
	inUse map[string]weak.Pointer[shelf]
	// recent bridges the time from finding a change's dependents to loading the package.
	recent [2]*shelf
	// shared has the catalogs that hold several packages, which are read once for all.
	shared memo.Memo[string, *catalogs.Catalog]
}

func (s *shelves) of(pkg string) *shelf {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.inUse[pkg].Value()
	if found == nil {
		if found = new(shelf); s.inUse == nil {
			s.inUse = map[string]weak.Pointer[shelf]{}
		}
		s.inUse[pkg] = weak.Make(found)
	}
	return found
}

func (s *shelves) keep(kept *shelf) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent = [2]*shelf{kept, s.recent[0]}
}

// intern returns the first package that had the same content. One with a fault stays itself, since faults have places.
func (s *shelf) intern(p *catalogs.Package) *catalogs.Package {
	alone := new(catalogs.Catalog).WithPackages(p)
	if alone.Validate() != nil {
		return p
	}
	return s.packages.Value(alone.Digest(), func() *catalogs.Package { return p })
}
