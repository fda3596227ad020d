package starter

import (
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
)

// draft is a scenario that may or may not hold for a catalog.
type draft struct {
	name  string
	steps []string
	// portable says that its name and steps have a meaning on OLM v1, and onV1 that it passed there.
	portable, onV1 bool
}

// draftsFor lists topics about a package. Each has its drafts from the most hopeful down; the first that holds is kept.
func draftsFor(pkg *catalogs.Package) [][]draft {
	channel := pkg.Channel(pkg.DefaultChannel)
	follow := fmt.Sprintf("When I follow %q on channel %q", pkg.Name, channel.Name)
	atHead := fmt.Sprintf("Then %q is at the head of channel %q", pkg.Name, channel.Name)
	topics := [][]draft{append(
		inEitherGroup(pkg.Name+" installs the head of its default channel", follow, atHead),
		draft{name: pkg.Name + " resolves, but the head of its default channel does not come up", steps: []string{follow, "Then resolution succeeds"}},
		draft{name: pkg.Name + " cannot be resolved from this catalog alone", steps: []string{follow, "Then resolution fails"}},
	)}
	head := channel.Heads()[0]
	i := slices.IndexFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == head })
	if previous := pkg.Bundle(channel.Entries[i].Replaces); previous != nil {
		name := fmt.Sprintf("%s %s upgrades to the head of its default channel", pkg.Name, previous.Version)
		topics = append(topics, inEitherGroup(name, fmt.Sprintf("%s starting at %q", follow, previous.Version), atHead))
	}
	return topics
}

// inEitherGroup adds a draft for operators that cannot watch all namespaces.
func inEitherGroup(name string, steps ...string) []draft {
	return []draft{
		{name: name, steps: steps, portable: true},
		{name: name, steps: append([]string{"Given the operator group targets its own namespace"}, steps...)},
	}
}
