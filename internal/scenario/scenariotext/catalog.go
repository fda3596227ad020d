package scenariotext

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Cut leaves in each catalog only the given packages, and those that their requirements reach in any of the
// catalogs. A catalog that would be left empty keeps its smallest package, since OLM tells the two apart.
func Cut(sources []cluster.Source, packages ...string) []cluster.Source {
	contents := make([]*catalogs.Catalog, len(sources))
	for i, source := range sources {
		contents[i] = source.Content
	}
	reached, cut := olmv0.Reach(contents, packages...), slices.Clone(sources)
	for i, content := range contents {
		if content == nil || len(content.Packages()) == 0 {
			continue
		}
		if cut[i].Content = content.Only(reached...); len(cut[i].Content.Packages()) == 0 {
			smallest := slices.MinFunc(content.Packages(), func(a, b *catalogs.Package) int { return cmp.Compare(len(a.Bundles), len(b.Bundles)) })
			cut[i].Content = content.Only(smallest.Name)
		}
	}
	return cut
}

// Catalogs adds the steps that state catalogs and their settings, each as a table where a table can state it.
// They keep all that resolution reads, and no manifests, so every bundle installs. Whether one is local to a
// namespace is the caller's to say.
func (s *Scenario) Catalogs(sources ...cluster.Source) {
	for _, source := range sources {
		s.content(s.And, phrase.CatalogWithBundles, phrase.CatalogWithContent, source, anyRule(sources))
		if source.Priority != 0 {
			s.And(phrase.Priority.With(source.Name, strconv.Itoa(source.Priority)))
		}
		for _, key := range slices.Sorted(maps.Keys(source.Labels)) {
			s.And(phrase.Label.With(source.Name, key, source.Labels[key]))
		}
		if source.Unavailable {
			s.And(phrase.Availability.With(source.Name, "Unavailable"))
		}
		if source.Reach == cluster.Unreachable {
			s.And(phrase.Unreachable.With(source.Name))
		}
	}
}

// ReplaceCatalog adds a When step that swaps a catalog's content.
func (s *Scenario) ReplaceCatalog(name string, content *catalogs.Catalog) {
	s.content(s.When, phrase.ReplacedWithBundles, phrase.ReplacedWithContent, cluster.Source{Name: name, Content: content}, false)
}

func (s *Scenario) content(step func(string), asTable, asText phrase.Of1, source cluster.Source, inFull bool) {
	if content := source.Content; content == nil || len(content.Packages()) == 0 {
		step(asTable.With(source.Name))
		s.Table([][]string{{"package", "version"}})
	} else if rows, ok := Rows(content); ok && !inFull && !slices.ContainsFunc(content.Packages(), dropsStoredVersion) {
		step(asTable.With(source.Name))
		s.Bundles(rows)
	} else {
		step(asText.With(source.Name))
		s.DocString(Content(content))
	}
}

// Bundles puts a bundle table under the last step, with only the columns that it uses.
func (s *Scenario) Bundles(rows []catalogs.Row) {
	table := [][]string{{"package", "version", "name", "channel", "default", "replaces", "skips", "skipRange", "provides", "requires"}}
	for _, r := range rows {
		table = append(table, []string{r.Package, r.Version, r.Name, r.Channel, r.Default, r.Replaces, r.Skips, r.SkipRange, r.Provides, r.Requires})
	}
	s.Table(withoutEmptyColumns(table))
}

// Restate returns the catalogs that a scenario gets from the steps that Catalogs writes: the same, without manifests.
func Restate(sources []cluster.Source) ([]cluster.Source, error) {
	restated := slices.Clone(sources)
	for i, source := range sources {
		if source.Content == nil {
			continue
		}
		var err error
		if rows, ok := Rows(source.Content); ok && !anyRule(sources) {
			restated[i].Content, err = catalogs.FromRows(rows)
		} else {
			restated[i].Content, err = catalogs.FromContent([]byte(Content(source.Content)))
		}
		if err != nil {
			return nil, err
		}
	}
	return restated, nil
}

// anyRule reports whether a catalog has a CEL rule. One may read any property in any catalog, so no table will do then.
func anyRule(sources []cluster.Source) bool {
	return slices.ContainsFunc(sources, func(source cluster.Source) bool { return hasRule(source.Content) })
}
