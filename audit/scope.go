package audit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/survey"
)

// scope is the options, checked.
type scope struct {
	catalogs []Catalog
	world    *survey.World
	apis     []cluster.API
	deep     bool
	// packages are those that are selected, and known has all.
	packages, known []string
	switches        []survey.Switch
	invalid         map[survey.Package]bool
}

func newScope(options Options) (*scope, error) {
	on, err := platform.Parse(options.Platform)
	if err != nil {
		return nil, err
	}
	s := &scope{world: &survey.World{Platform: on, Mend: true}, deep: options.Deep, packages: options.Packages, invalid: map[survey.Package]bool{}}
	if s.apis, err = report.ParseAPIs(strings.Split(cmp.Or(options.OLM, string(cluster.V0)), ",")); err != nil {
		return nil, err
	}
	if s.deep && slices.Contains(s.apis, cluster.V1) && !on.HasOLMv1() {
		return nil, fmt.Errorf("%s has no OLM v1", on.Title())
	}
	for _, catalog := range options.Catalogs {
		if err := s.add(catalog); err != nil {
			return nil, err
		}
	}
	if len(s.known)+len(s.invalid) == 0 {
		return nil, errors.New("there is nothing to audit: no olm.package was found")
	}
	for _, pkg := range options.Packages {
		if _, err := suggest.Pick("package", pkg, s.known); err != nil {
			return nil, err
		}
	}
	s.switches, err = survey.ParseSwitches(options.Switches)
	for _, declared := range s.switches {
		if !slices.ContainsFunc(s.world.Catalogs, declared.AppliesTo) {
			return nil, fmt.Errorf("the switch %q matches nothing: no package has both channels", declared.Written)
		}
	}
	return s, err
}

func (s *scope) add(c Catalog) error {
	if slices.ContainsFunc(s.catalogs, func(other Catalog) bool { return other.Name == c.Name }) {
		return fmt.Errorf("two catalogs are named %q", c.Name)
	}
	if c.Previous != nil && len(c.Previous.Packages()) == 0 {
		return fmt.Errorf("the previous catalog of %q is empty: no olm.package was found, so no upgrade would be checked", c.Name)
	}
	s.catalogs, s.known = append(s.catalogs, c), append(s.known, c.packageNames()...)
	s.world.Catalogs = append(s.world.Catalogs, survey.Catalog{Name: c.Name, Content: c.Content, Previous: c.Previous})
	for pkg := range c.Content.Faults() {
		s.invalid[c.in(pkg)] = true
	}
	return nil
}

func (s *scope) selects(pkg string) bool {
	return len(s.packages) == 0 || slices.Contains(s.packages, pkg)
}

func (c Catalog) in(pkg string) survey.Package { return survey.Package{Catalog: c.Name, Name: pkg} }

// packageNames lists the packages of the content, and of the previous content.
func (c Catalog) packageNames() []string {
	names := slices.Concat(c.Content.PackageNames(), cmp.Or(c.Previous, c.Content).PackageNames())
	slices.Sort(names)
	return slices.Compact(names)
}

// covers reports whether this audit would have made the finding that an entry accepts, if it still held and the
// catalogs had its package.
func (s *scope) covers(entry acceptance) bool {
	declared := func(c survey.Switch) bool { return c.Matches(entry.Package, entry.From, entry.Channel) }
	looked := func(c Catalog) bool {
		return (entry.Catalog == "" || entry.Catalog == c.Name) && (!entry.Previous || c.Previous != nil)
	}
	unaudited := func(c Catalog) bool {
		return entry.Kind != survey.Invalid && looked(c) && s.invalid[c.in(entry.Package)]
	}
	return s.selects(entry.Package) && (entry.OLM == "" || slices.Contains(s.apis, entry.OLM)) && (s.deep || !entry.Kind.IsDeep()) &&
		(entry.From == "" || slices.ContainsFunc(s.switches, declared)) &&
		slices.ContainsFunc(s.catalogs, looked) && !slices.ContainsFunc(s.catalogs, unaudited)
}
