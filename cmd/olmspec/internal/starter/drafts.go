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
}

// draftsFor lists topics about a package. Each has its drafts from the most hopeful down; the first that holds is kept.
func draftsFor(pkg *catalogs.Package) [][]draft {
	channel := pkg.Channel(pkg.DefaultChannel)
	subscribe := fmt.Sprintf("When I subscribe to %q on channel %q", pkg.Name, channel.Name)
	atHead := fmt.Sprintf("Then %q is at the head of channel %q", pkg.Name, channel.Name)
	topics := [][]draft{append(
		inEitherGroup(draft{pkg.Name + " installs the head of its default channel", []string{subscribe, atHead}}),
		draft{pkg.Name + " resolves, but the head of its default channel does not come up", []string{subscribe, "Then resolution succeeds"}},
		draft{pkg.Name + " cannot be resolved from this catalog alone", []string{subscribe, "Then resolution fails"}},
	)}
	head := channel.Heads()[0]
	i := slices.IndexFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == head })
	if previous := pkg.Bundle(channel.Entries[i].Replaces); previous != nil {
		name := fmt.Sprintf("%s %s upgrades to the head of its default channel", pkg.Name, previous.Version)
		topics = append(topics, inEitherGroup(draft{name, []string{fmt.Sprintf("%s starting at %q", subscribe, previous.Version), atHead}}))
	}
	return topics
}

// inEitherGroup adds a draft for operators that cannot watch all namespaces.
func inEitherGroup(d draft) []draft {
	return []draft{d, {d.name, append([]string{"Given the operator group targets its own namespace"}, d.steps...)}}
}
