package catalogs

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/versions"
)

// packageFaults holds what is wrong with a package, which is looked for once.
type packageFaults struct {
	once sync.Once
	all  []error
}

// Validate says why opm would refuse to serve the catalog: what it cannot read, and the first fault of each package,
// with its channel or bundle. A package is checked once, however many catalogs share it.
func (c *Catalog) Validate() error {
	var faults []error
	for _, fault := range c.Faults() {
		faults = append(faults, fault)
	}
	return errors.Join(faults...)
}

// ValidateModel is Validate without the faults in how the files are written, which are among the Warnings. A catalog
// that passes can be simulated, and can be written anew in a way that opm serves.
func (c *Catalog) ValidateModel() error {
	return (&Catalog{packages: c.packages, remarks: remarks{flaws: c.flaws}}).Validate()
}

// Faults yields each package that opm would refuse, by name, with its first fault. Faults that belong to no
// package come first, with an empty name.
func (c *Catalog) Faults() iter.Seq2[string, error] { return c.faults(1) }

// EveryFault is like Faults, but goes on after a package's first fault, to each of its channels, entries, bundles and
// deprecations.
func (c *Catalog) EveryFault() iter.Seq2[string, error] { return c.faults(math.MaxInt) }

func (c *Catalog) faults(mostOfPackage int) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		var general []error
		for _, warning := range c.warnings {
			if warning.Refused {
				general = append(general, warning.Err)
			}
		}
		for _, fault := range append(general, c.flaws...) {
			if !yield("", fault) {
				return
			}
		}
		for _, p := range c.packages {
			p.checked.once.Do(func() { p.checked.all = p.validate() })
			for _, fault := range p.checked.all[:min(len(p.checked.all), mostOfPackage)] {
				if !yield(p.Name, fault) {
					return
				}
			}
		}
	}
}

// validate returns the faults for which opm would refuse the package.
// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel; alpha/model/model.go, validateUniqueBundleVersions.
func (p *Package) validate() []error {
	faults := slices.Clone(p.flaws)
	note := func(at origin, err error, part, name string) {
		if err == nil {
			return
		} else if part != "" {
			err = fmt.Errorf("invalid %s %q: %w", part, name, err)
		}
		faults = append(faults, at.blame(fmt.Errorf("invalid package %q: %w", p.Name, err)))
	}
	note(p.origin, p.checkDeclaration(), "", "")
	listed := make(map[string]bool, len(p.Bundles))
	for _, channel := range p.Channels {
		seen := make(map[string]bool, len(channel.Entries))
		for _, entry := range channel.Entries {
			field, err := p.checkEntry(entry, seen[entry.Name])
			note(channel.origin, atField(err, channel.Name, entry.Name, field), "channel", channel.Name)
			seen[entry.Name], listed[entry.Name] = true, true
		}
		unreached, err := channel.checkGraph()
		note(channel.origin, atField(err, channel.Name, p.entryAbove(channel, unreached), "replaces"), "channel", channel.Name)
	}
	byVersion, sound := make(map[string]string, len(p.Bundles)), soundTexts{map[string]bool{}, map[string]bool{}}
	for _, bundle := range p.Bundles {
		version, err := bundle.check(sound)
		note(bundle.origin, err, "bundle", bundle.Name)
		if !listed[bundle.Name] {
			note(bundle.origin, errors.New("not found in any channel entries"), "bundle", bundle.Name)
		}
		if other, taken := byVersion[version]; taken && err == nil {
			note(bundle.origin, fmt.Errorf("duplicate versions found in bundles: [{%s: [%s, %s]}]", version, other, bundle.Name), "", "")
		}
		byVersion[version] = bundle.Name
	}
	deprecated := map[Deprecation]bool{}
	for _, d := range p.Deprecations {
		reference := Deprecation{Schema: d.Schema, Name: d.Name}
		if err := p.checkDeprecation(d); err != nil {
			note(p.origin, fmt.Errorf("invalid deprecation: %w", err), "", "")
		} else if deprecated[reference] {
			note(p.origin, fmt.Errorf("duplicate deprecation entry for %s %q", d.Schema, d.Name), "", "")
		}
		deprecated[reference] = true
	}
	return faults
}

// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel; alpha/model/model.go, Package.Validate.
func (p *Package) checkDeclaration() error {
	if p.undeclared {
		return errors.New("unknown package: no olm.package blob declares it")
	}
	if err := checkPackageName(p.Name); err != nil {
		return err
	}
	switch {
	case len(p.Channels) == 0:
		return errors.New("package must contain at least one channel")
	case p.DefaultChannel == "":
		return atField(errors.New("default channel must be set"), "", "", "defaultChannel")
	case p.Channel(p.DefaultChannel) == nil:
		hint := suggest.Hint(p.DefaultChannel, p.ChannelNames())
		err := fmt.Errorf("invalid channel %q: channel must contain at least one bundle: it is the default, but does not exist%s", p.DefaultChannel, hint)
		return atField(err, "", "", "defaultChannel")
	}
	return nil
}

// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel; alpha/model/model.go, Bundle.Validate.
func (p *Package) checkEntry(entry Entry, repeated bool) (field string, err error) {
	switch {
	case repeated:
		return "", fmt.Errorf("duplicate entry %q", entry.Name)
	case p.Bundle(entry.Name) == nil:
		return "", fmt.Errorf("no olm.bundle blobs found for olm.channel entries [%s]", entry.Name)
	case slices.Contains(entry.Skips, ""):
		return "skips", fmt.Errorf("invalid bundle %q: skip[%d] is empty", entry.Name, slices.Index(entry.Skips, ""))
	}
	if err := versions.CheckSkipRange(entry.SkipRange); err != nil {
		return "skipRange", fmt.Errorf("invalid bundle %q: %w", entry.Name, err)
	}
	return "", nil
}

// checkGraph demands one head, from which a chain of replaces reaches every entry that is not skipped.
// Upstream: operator-registry/alpha/model/model.go, Channel.validateReplacesChain.
func (c *Channel) checkGraph() (unreached []string, err error) {
	heads := c.Heads()
	switch {
	case c.Name == "":
		return nil, errors.New("channel name must not be empty")
	case len(c.Entries) == 0:
		return nil, errors.New("channel must contain at least one bundle")
	case len(heads) == 0:
		return nil, errors.New("no channel head found in graph")
	case len(heads) > 1:
		slices.Sort(heads)
		return heads, fmt.Errorf("multiple channel heads found in graph: %s", strings.Join(heads, ", "))
	}
	replaces, skipped := make(map[string]string, len(c.Entries)), map[string]bool{}
	for _, entry := range c.Entries {
		replaces[entry.Name] = entry.Replaces
		for _, name := range entry.Skips {
			skipped[name] = true
		}
	}
	var chain []string
	reached := make(map[string]bool, len(c.Entries))
	for name := heads[0]; name != "" && !skipped[name]; name = replaces[name] {
		if chain = append(chain, name); reached[name] {
			return nil, fmt.Errorf("detected cycle in replaces chain of upgrade graph: %s", strings.Join(chain[slices.Index(chain, name):], " -> "))
		}
		reached[name] = true
	}
	var stranded []string
	for _, entry := range c.Entries {
		if !reached[entry.Name] && !skipped[entry.Name] {
			stranded = append(stranded, entry.Name)
		}
	}
	if len(stranded) > 0 {
		slices.Sort(stranded)
		return stranded, fmt.Errorf("channel contains one or more stranded bundles: %s", strings.Join(stranded, ", "))
	}
	return nil, nil
}

// Upstream: operator-registry/alpha/declcfg/declcfg_to_model.go, ConvertToModel.
func (p *Package) checkDeprecation(d Deprecation) error {
	switch {
	case d.Schema != SchemaPackage && d.Schema != SchemaChannel && d.Schema != SchemaBundle:
		return suggest.Unknown("schema", string(d.Schema), []Schema{SchemaPackage, SchemaChannel, SchemaBundle})
	case d.Schema == SchemaPackage && d.Name != "":
		return fmt.Errorf("package name must be empty for deprecated package %q (specified %q)", p.Name, d.Name)
	case d.Schema == SchemaChannel && p.Channel(d.Name) == nil:
		return fmt.Errorf("package %q has no channel %q%s", p.Name, d.Name, suggest.Hint(d.Name, p.ChannelNames()))
	case d.Schema == SchemaBundle && p.Bundle(d.Name) == nil:
		return fmt.Errorf("package %q has no bundle %q%s", p.Name, d.Name, suggest.Hint(d.Name, namesOf(p.Bundles, bundleName)))
	case d.Message == "":
		return errors.New("a deprecation's message must be set")
	}
	return nil
}
