package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/audit/internal/walk"
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// scope is the options, checked.
type scope struct {
	catalogs []Catalog
	apis     []cluster.API
	// before resolves against the previous catalogs, and now against the audited ones. The method under sets their API.
	before, now walk.OLM
	// reached has the selected packages and their dependencies, and known has all.
	packages, reached, known []string
	switches                 []channelSwitch
	invalid                  map[packageIn]bool
	providers                func() providers
}

// packageIn is a package of one catalog.
type packageIn struct{ catalog, pkg string }

func newScope(options Options) (*scope, error) {
	apis, err := report.ParseAPIs(strings.Split(cmp.Or(options.OLM, string(cluster.V0)), ","))
	if err != nil {
		return nil, err
	}
	s := &scope{catalogs: options.Catalogs, apis: apis, packages: options.Packages, invalid: map[packageIn]bool{}}
	s.providers = sync.OnceValue(func() providers { return indexProviders(options.Catalogs) })
	var contents []*catalogs.Catalog
	for _, catalog := range options.Catalogs {
		if slices.ContainsFunc(s.now.Catalogs, func(other walk.Catalog) bool { return other.Name == catalog.Name }) {
			return nil, fmt.Errorf("two catalogs are named %q", catalog.Name)
		}
		s.now.Catalogs = append(s.now.Catalogs, walk.Catalog{Name: catalog.Name, Content: catalog.Content})
		s.before.Catalogs = append(s.before.Catalogs, walk.Catalog{Name: catalog.Name, Content: cmp.Or(catalog.Previous, catalog.Content)})
		if catalog.Previous != nil && len(catalog.Previous.Packages()) == 0 {
			return nil, fmt.Errorf("the previous catalog of %q is empty: no olm.package was found, so no upgrade would be checked", catalog.Name)
		}
		s.known, contents = append(s.known, catalog.packageNames()...), append(contents, catalog.Content)
		for pkg := range catalog.Content.Faults() {
			s.invalid[packageIn{catalog.Name, pkg}] = true
		}
	}
	if len(s.known)+len(s.invalid) == 0 {
		return nil, errNoPackage
	}
	for _, pkg := range options.Packages {
		if _, err := suggest.Pick("package", pkg, s.known); err != nil {
			return nil, err
		}
	}
	s.reached = olmv0.Reach(contents, options.Packages...)
	s.switches, err = parseSwitches(options.Switches)
	return s, err
}

// under returns a copy of the scope that resolves by the rules of one API.
func (s scope) under(api cluster.API) *scope {
	s.before.API, s.now.API = api, api
	return &s
}

var errNoPackage = errors.New("there is nothing to audit: no olm.package was found")

func (s *scope) selects(pkg string) bool {
	return len(s.packages) == 0 || slices.Contains(s.packages, pkg)
}

// reaches is true of a package that is selected, or that one of those depends on.
func (s *scope) reaches(pkg string) bool { return s.selects(pkg) || slices.Contains(s.reached, pkg) }

// packageNames lists the packages of the content, and of the previous content.
func (c Catalog) packageNames() []string {
	names := slices.Concat(c.Content.PackageNames(), cmp.Or(c.Previous, c.Content).PackageNames())
	slices.Sort(names)
	return slices.Compact(names)
}

// covers reports whether this audit would have made the finding that an entry accepts, if it still held and the
// catalogs had its package.
func (s *scope) covers(entry acceptance) bool {
	declared := func(c channelSwitch) bool { return c.matches(entry.Package, entry.From, entry.Channel) }
	looked := func(c Catalog) bool {
		return (entry.Catalog == "" || entry.Catalog == c.Name) && (!entry.Previous || c.Previous != nil)
	}
	unaudited := func(c Catalog) bool {
		return entry.Kind != invalid && looked(c) && s.invalid[packageIn{c.Name, entry.Package}]
	}
	return s.selects(entry.Package) && (entry.OLM == "" || slices.Contains(s.apis, entry.OLM)) &&
		(entry.From == "" || slices.ContainsFunc(s.switches, declared)) &&
		slices.ContainsFunc(s.catalogs, looked) && !slices.ContainsFunc(s.catalogs, unaudited)
}
