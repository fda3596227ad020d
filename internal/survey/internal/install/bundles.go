package install

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
)

// Mode is an install mode.
type Mode = v1alpha1.InstallModeType

// Modes lists the install modes, the most common first.
func Modes() []Mode {
	return []Mode{
		v1alpha1.InstallModeTypeAllNamespaces, v1alpha1.InstallModeTypeOwnNamespace,
		v1alpha1.InstallModeTypeSingleNamespace, v1alpha1.InstallModeTypeMultiNamespace,
	}
}

// Targets names the namespaces that an OperatorGroup targets in a mode, as a scenario does.
func Targets(mode Mode) []string {
	return map[Mode][]string{
		v1alpha1.InstallModeTypeOwnNamespace:    {Namespace},
		v1alpha1.InstallModeTypeSingleNamespace: {"first"},
		v1alpha1.InstallModeTypeMultiNamespace:  {"first", "second"},
	}[mode]
}

// The names that every path goes by. None bears on whether a bundle installs.
const (
	Namespace = "main"
	Catalog   = "main"
	Channel   = "stable"
)

// Facts are what a path needs to know of a bundle, so that its manifests need not be held or read again.
type Facts struct {
	// Modes are those that it supports. They are nil if it names none, or if the catalog does not say.
	Modes []Mode
	// Synthesized says that it has no true manifests, and ModesGuessed that its install modes are unknown too.
	Synthesized, ModesGuessed bool

	digest Digest
	read   bool
}

// identify gives bundles with the same content the same Facts, and reads no manifest.
func (b *Bench) identify(bundle *catalogs.Bundle) *Facts {
	if b.bundles[bundle] == nil {
		text := fmt.Appendf(nil, "%q %q %q %q %s", bundle.Package, bundle.Name, bundle.Version, bundle.Image, bundle.ContentID())
		for _, p := range bundle.Properties {
			text = append(append(append(append(text, 0), p.Type...), 0), p.Value...)
		}
		digest := sha256.Sum256(text)
		if b.contents[digest] == nil {
			b.contents[digest] = &Facts{digest: digest}
		}
		b.bundles[bundle] = b.contents[digest]
	}
	return b.bundles[bundle]
}

// Same reports whether two bundles, perhaps of different catalogs, have the same content.
func (b *Bench) Same(x, y *catalogs.Bundle) bool { return x == y || b.identify(x) == b.identify(y) }

// Facts reads a bundle's manifests the first time. One that cannot be read fails its step.
func (b *Bench) Facts(bundle *catalogs.Bundle) *Facts {
	facts := b.identify(bundle)
	if facts.read {
		return facts
	}
	facts.read = true
	if m, err := bundle.Manifests(); err == nil {
		facts.Synthesized, facts.ModesGuessed = m.Synthesized, m.ModesGuessed
		for _, mode := range Modes() {
			if !m.ModesGuessed && slices.Contains(m.CSV.Spec.InstallModes, v1alpha1.InstallMode{Type: mode, Supported: true}) {
				facts.Modes = append(facts.Modes, mode)
			}
		}
	}
	return facts
}

// DigestOf is the same for bundles with the same content.
func (b *Bench) DigestOf(bundles []*catalogs.Bundle) Digest {
	if len(bundles) == 1 {
		return b.identify(bundles[0]).digest
	}
	var text []byte
	for _, bundle := range bundles {
		text = append(text, b.identify(bundle).digest[:]...)
	}
	return sha256.Sum256(text)
}

// Offer is a catalog with only the bundles of the step, each replacing what is installed of its package. OLM treats
// every sort of edge alike once it has chosen one.
func (s *Step) Offer() *catalogs.Catalog {
	offer := new(catalogs.Catalog)
	for _, bundle := range s.To {
		offer = offer.WithSole(bundle, Channel)
		if old := ofPackage(s.From, bundle.Package); old != nil && old.Name != bundle.Name {
			offer = offer.WithEntry(bundle.Package, Channel, catalogs.Entry{Name: bundle.Name, Replaces: old.Name})
		}
	}
	return offer
}

// offer keeps a step's catalog, and with it the resolver's index, for the other install modes.
func (b *Bench) offer(s *Step) *catalogs.Catalog {
	key := join(b.DigestOf(s.From), b.DigestOf(s.To))
	if b.catalogs[key] == nil {
		b.catalogs[key] = s.Offer()
	}
	return b.catalogs[key]
}

func ofPackage(bundles []*catalogs.Bundle, pkg string) *catalogs.Bundle {
	if at := slices.IndexFunc(bundles, func(b *catalogs.Bundle) bool { return b.Package == pkg }); at >= 0 {
		return bundles[at]
	}
	return nil
}
