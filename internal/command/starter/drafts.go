package starter

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// draft is a scenario that may or may not hold for a catalog.
type draft struct {
	name, when, then string
	// ownNamespace is for operators that cannot watch all namespaces.
	ownNamespace bool
	// portable says that its name and steps have a meaning on OLM v1, and the others where it passed.
	portable, onV0, onV1 bool
}

// draftsFor lists topics about a package. Each has its drafts from the most hopeful down; the first that holds is kept.
func draftsFor(pkg *catalogs.Package) [][]draft {
	channel := pkg.Channel(pkg.DefaultChannel)
	follow := phrase.Follow.With(pkg.Name, channel.Name, "", "")
	atHead := phrase.AtHead.With(pkg.Name, channel.Name)
	topics := [][]draft{append(
		inEitherGroup(pkg.Name+" installs the head of its default channel", follow, atHead),
		draft{name: pkg.Name + " resolves, but the head of its default channel does not come up", when: follow, then: phrase.ResolutionSucceeds},
	)}
	head := channel.Heads()[0]
	i := slices.IndexFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == head })
	if previous := pkg.Bundle(channel.Entries[i].Replaces); previous != nil {
		name := fmt.Sprintf("%s %s upgrades to the head of its default channel", pkg.Name, previous.Version)
		topics = append(topics, inEitherGroup(name, phrase.Follow.With(pkg.Name, channel.Name, "", previous.Version), atHead))
	}
	return topics
}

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
	if d.ownNamespace {
		s.Given(phrase.TargetOwnNamespace)
	}
	s.When(d.when)
	s.Then(d.then)
	return s
}
