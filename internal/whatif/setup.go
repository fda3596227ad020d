package whatif

import (
	"cmp"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
)

// Setup is what one namespace has and asks for, and the catalogs that it sees, of which there is at least one.
type Setup struct {
	API      cluster.API
	Sources  []cluster.Source
	Requests []*Request
	// OwnNamespace makes the OperatorGroup target its own namespace, and not all.
	OwnNamespace bool
}

// Request is all that is said of one package, in terms that serve both APIs.
type Request struct {
	// Name is the Subscription's or the extension's.
	Name, Package string
	// Catalog and Channels may be empty.
	Catalog  string
	Channels []string
	// Version is a range on OLM v1. On v0 it is where to start, unless StartingCSV says so.
	Version, StartingCSV string
	Manual               bool
	Policy               string
	// Asked is false for a package that is only known to be installed.
	Asked     bool
	Installed *Installation
}

// Installation is a bundle that is there from the start. It need not be in any catalog.
type Installation struct {
	Name, Version string
	Properties    []catalogs.Property
	// Orphan says that it has no Subscription, unless one is asked for.
	Orphan bool
}

// Packages names those of the requests.
func (s Setup) Packages() []string {
	names := make([]string, len(s.Requests))
	for i, r := range s.Requests {
		names[i] = r.Package
	}
	return names
}

// Having lists the catalogs that have a package.
func (s Setup) Having(pkg string) []cluster.Source {
	return slices.DeleteFunc(slices.Clone(s.Sources), func(source cluster.Source) bool { return source.Content.Package(pkg) == nil })
}

// Home is the named catalog, or else the first of the highest priority among those that have the package.
func (s Setup) Home(pkg, catalog string) cluster.Source {
	if at := slices.IndexFunc(s.Sources, func(source cluster.Source) bool { return source.Name == catalog }); at >= 0 {
		return s.Sources[at]
	}
	if having := s.Having(pkg); len(having) > 0 {
		return slices.MaxFunc(having, func(a, b cluster.Source) int { return cmp.Compare(a.Priority, b.Priority) })
	}
	return s.Sources[0]
}
