package starter

import (
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/usertext"
	"github.com/olmspec/olmspec/reports"
)

// draft is a scenario that may or may not hold for a catalog.
type draft struct {
	name, when, then string
	// ownNamespace is for operators that cannot watch all namespaces.
	ownNamespace bool
	// portable says that its name and steps have a meaning on OLM v1, and the others where it passed.
	portable, onV0, onV1 bool
	// warning is the first that it earned.
	warning string
}

func (d *draft) heed(result reports.Scenario) {
	if d.warning == "" && len(result.Warnings) > 0 {
		d.warning = usertext.Printable(result.Warnings[0].Message)
	}
}

// draftsFor lists topics about a package. Each has its drafts from the most hopeful down; the first that holds is kept.
// None names a version, so that they survive the next release.
func draftsFor(pkg *catalogs.Package) [][]draft {
	follow := phrase.Follow.With(pkg.Name, "", "", "")
	from := func(symbol string) string { return bare(phrase.Follow.With(pkg.Name, "", "", symbol), symbol) }
	atHead := bare(phrase.InstalledAt.With(pkg.Name, theHead, ""), theHead)
	// Naming the channel catches a default that moves to an older one. But a numbered one moves with each minor release.
	installed := phrase.AtHead.With(pkg.Name, pkg.DefaultChannel)
	if strings.ContainsAny(pkg.DefaultChannel, "0123456789") {
		installed = atHead
	}
	upgrades := inEitherGroup("Every version of "+pkg.Name+" upgrades to the head of its default channel", from("every version"), atHead)
	if len(pkg.Channel(pkg.DefaultChannel).Entries) > 1 {
		name := "The previous release of " + pkg.Name + " upgrades to the head of its default channel"
		upgrades = append(upgrades, inEitherGroup(name, from("the previous release"), atHead)...)
	}
	return [][]draft{append(
		inEitherGroup(pkg.Name+" installs the head of its default channel", follow, installed),
		draft{name: pkg.Name + " resolves, but the head of its default channel does not come up", when: follow, then: phrase.ResolutionSucceeds},
	), upgrades}
}

const theHead = "the head"

// bare takes the quotes off a symbolic version in a step.
func bare(step, symbol string) string { return strings.Replace(step, `"`+symbol+`"`, symbol, 1) }

// inEitherGroup gives a draft for the usual OperatorGroup, and one for a group that targets its own namespace.
func inEitherGroup(name, when, then string) []draft {
	return []draft{{name: name, when: when, then: then, portable: true}, {name: name, when: when, then: then, ownNamespace: true}}
}

func (d draft) scenario() *scenariotext.Scenario {
	s := &scenariotext.Scenario{Name: d.name}
	if d.onV0 && d.onV1 {
		s.Tags = []string{"@olm:v0", "@olm:v1"}
	} else if d.onV1 {
		s.Tags = []string{"@olm:v1"}
	}
	// Without the tag, "olmspec check" would fail on what init wrote.
	if d.warning != "" {
		s.Tags = append(s.Tags, "@lenient")
		s.Comment("It is lenient because of this warning: " + d.warning)
	}
	if d.ownNamespace {
		s.Given(phrase.TargetOwnNamespace)
	}
	s.When(d.when)
	s.Then(d.then)
	return s
}
