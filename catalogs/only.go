package catalogs

import "slices"

// Only returns a catalog with just the named packages, as far as it has them.
func (c *Catalog) Only(packages ...string) *Catalog {
	kept := slices.DeleteFunc(slices.Clone(c.packages), func(p *Package) bool { return !slices.Contains(packages, p.Name) })
	return &Catalog{packages: kept, flaw: c.flaw}
}
