package survey

import (
	"reflect"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/edge"
	"github.com/olmspec/olmspec/internal/english"
	"github.com/olmspec/olmspec/internal/grouping"
	"github.com/olmspec/olmspec/internal/versions"
)

// Cause is the findings of one package, kind and API that one thing brings about. The first stands for all.
type Cause []*Finding

// Causes groups findings, and keeps their order.
func Causes(findings []*Finding) []Cause {
	type key struct {
		Package
		kind              Kind
		api               cluster.API
		group, lead, tail string
	}
	var causes []Cause
	for _, same := range grouping.By(findings, func(f *Finding) key { return key{f.In(), f.Kind, f.OLM, f.group, f.lead, f.tail} }) {
		causes = append(causes, same)
	}
	return causes
}

// Headline is that of the findings, with the versions that any of them names.
func (c Cause) Headline() string {
	var subjects []string
	for _, f := range c {
		subjects = append(subjects, f.subject)
	}
	return c[0].lead + english.And(inOrder(subjects)) + c[0].tail
}

// Where says where the findings start, in which install modes, and which way the first one goes.
func (c Cause) Where() []string {
	if c[0].Kind == Invalid {
		return nil
	}
	var lines, modes []string
	for _, sameWay := range grouping.By(c, (*Finding).way) {
		lines = append(lines, sameWay[0].way()+": "+english.And(startsOf(sameWay)))
	}
	for _, f := range c {
		modes = append(modes, f.Modes...)
	}
	if modes = distinct(modes); len(modes) > 0 {
		lines = append(lines, english.Noun(len(modes), "install mode")+": "+english.And(modes))
	}
	if path := c[0].Path(); len(path) > 1 {
		lines = append(lines, "path: "+strings.Join(versionsOf(path), " -> "))
	}
	return lines
}

// Why explains the first finding, or each fault of an invalid package.
func (c Cause) Why() []string {
	if c[0].Kind != Invalid {
		return c[0].Why
	}
	var lines []string
	for _, f := range c {
		lines = append(lines, f.Why...)
	}
	return lines
}

// Chance lists the answers under which the first finding comes about.
func (c Cause) Chance() []string {
	var lines []string
	for _, answer := range c[0].trip.Chance {
		lines = append(lines, "when chance decides "+answer.String())
	}
	return lines
}

// Fix has the edits for each channel that could be mended.
func (c Cause) Fix() []edge.Edit {
	var edits []edge.Edit
	for _, f := range c {
		for _, edit := range f.Fix {
			if !slices.ContainsFunc(edits, func(known edge.Edit) bool { return reflect.DeepEqual(known, edit) }) {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}

// way says how a finding's start comes to follow the channel.
func (f *Finding) way() string {
	way := "channel " + f.Channel
	if f.From != "" {
		way += ", after a switch from " + f.From
	}
	if f.FromPlatform.Named() {
		way += ", installed before the cluster's upgrade"
	} else if f.Previous {
		way += ", installed from the previous catalog"
	}
	return way
}

func startsOf(findings []*Finding) []string {
	var fresh, starts []string
	for _, f := range findings {
		if f.Bundle == "" {
			fresh = []string{"a fresh install"}
		} else {
			starts = append(starts, f.Version)
		}
	}
	return append(fresh, inOrder(starts)...)
}

// inOrder has each version once.
func inOrder(texts []string) []string {
	return slices.SortedStableFunc(slices.Values(distinct(texts)), versions.Compare)
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
