package shrink

import (
	"cmp"
	"errors"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
)

// story tells a way to a sketch's state that a real cluster can take too: what is installed comes from catalogs
// that have nothing else, and then things change.
type story struct {
	sketch
	scenariotext.Scenario
	// published is the rows that each catalog has so far.
	published map[string][]row
	// sources are the catalogs at the end, in no namespace.
	sources []cluster.Source
}

func tell(s sketch) (*story, error) {
	if len(s.catalogs) == 0 {
		return nil, errors.New("there is no catalog")
	}
	t := &story{sketch: s, published: map[string][]row{}}
	if s.api == cluster.V1 {
		t.Tags = []string{"@olm:v1"}
	}
	installed := slices.DeleteFunc(slices.Clone(s.operators), func(o operator) bool { return o.Version == "" })
	// OLM would subscribe to a dependency itself, if it came after its dependent.
	slices.SortStableFunc(installed, func(a, b operator) int { return len(a.Requires) - len(b.Requires) })
	for _, c := range s.catalogs {
		if err := t.publish(c, t.firstRows(c, installed)); err != nil {
			return nil, err
		}
	}
	if s.failForward {
		t.Given(phrase.AllowFailingForward)
	}
	for _, o := range installed {
		t.install(o)
	}
	for _, c := range s.catalogs {
		if failed := s.failedUpgrades(c, installed); len(failed) > 0 {
			if err := t.publish(c, append(s.firstRows(c, installed), failed...)); err != nil {
				return nil, err
			}
			// Without a step between them, this content and the next would be published together.
			t.Then(phrase.CSVPhase.With(failed[0].Package, failed[0].Version, "Failed", ""))
		}
	}
	t.changeGroups()
	for _, c := range s.catalogs {
		if err := t.bringUpToDate(c); err != nil {
			return nil, err
		}
	}
	for _, o := range s.operators {
		if o.Version == "" {
			t.request(t.When, o)
		} else if o.allows != "" && o.allows != o.Version {
			t.When(phrase.SetVersion.With(o.Package, o.allows))
		}
	}
	return t, nil
}

func (s sketch) rowsOf(c catalog) []row {
	return slices.DeleteFunc(slices.Clone(s.rows), func(r row) bool { return r.catalog != c.Name })
}

func (s sketch) firstRows(c catalog, installed []operator) []row {
	if s.direct || len(installed) == 0 {
		return s.rowsOf(c)
	}
	var rows []row
	for _, o := range installed {
		if cmp.Or(o.catalog, s.catalogs[0].Name) == c.Name {
			rows = append(rows, o.row)
		}
	}
	return rows
}

// failedUpgrades are published on their own, since the catalog may have come to skip them.
func (s sketch) failedUpgrades(c catalog, installed []operator) []row {
	var failed []row
	for _, o := range installed {
		for _, r := range s.rowsOf(c) {
			if !s.direct && r.neverReady && r.catalog == o.catalog && r.Package == o.Package && r.Channel == o.Channel {
				r.Replaces, r.Skips, r.SkipRange = o.Version, "", ""
				failed = append(failed, r)
			}
		}
	}
	return failed
}

func contentOf(rows []row) (*catalogs.Catalog, error) {
	table := make([]catalogs.Row, len(rows))
	for i, r := range rows {
		table[i] = r.Row
	}
	return catalogs.FromRows(table)
}

// publish states a catalog, or replaces its content.
func (t *story) publish(c catalog, rows []row) error {
	content, err := contentOf(rows)
	before, exists := t.published[c.Name]
	switch {
	case err != nil || len(rows) == 0 || slices.EqualFunc(before, rows, sameBundle):
		return err
	case exists:
		t.ReplaceCatalog(c.Name, content)
	default:
		t.Catalogs(cluster.Source{Name: c.Name, Priority: c.Priority, Content: content})
		if c.local {
			t.And(phrase.Local.With(c.Name))
		}
	}
	t.published[c.Name] = rows
	for i, r := range rows {
		if r.neverReady && !slices.ContainsFunc(rows[:i], func(other row) bool { return other.Package == r.Package && other.Version == r.Version }) {
			t.And(phrase.NeverReady.With(r.Package, r.Version, c.Name))
		}
	}
	return nil
}

func sameBundle(a, b row) bool {
	a.Default, a.catalog = b.Default, b.catalog
	return a == b
}

func (t *story) bringUpToDate(c catalog) (err error) {
	if c.deleted {
		t.When(phrase.DeleteCatalog.With(c.Name))
		return nil
	}
	if err := t.publish(c, t.rowsOf(c)); err != nil {
		return err
	}
	if c.Reach == cluster.Unreachable {
		t.When(phrase.Unreachable.With(c.Name))
	}
	if c.Unavailable {
		t.When(phrase.Availability.With(c.Name, "Unavailable"))
	}
	c.Content, err = contentOf(t.rowsOf(c))
	t.sources = append(t.sources, c.Source)
	return err
}

func (t *story) install(o operator) {
	first := o
	first.manual, first.allows = false, ""
	// An extension with a range is pinned until it gets that, or it would upgrade beyond it.
	if t.direct && t.api == cluster.V0 || t.api == cluster.V1 && o.allows != "" {
		first.allows = o.Version
	}
	t.request(t.Given, first)
	if o.orphan {
		t.And(phrase.DeleteSubscription.With(o.Package))
	} else if o.manual {
		t.And(phrase.SetApproval.With(o.Package, "Manual"))
	}
}

// request leaves out the clauses that go without saying.
func (t *story) request(step func(string), o operator) {
	if len(t.catalogs) == 1 {
		o.catalog = ""
	}
	if !slices.ContainsFunc(t.allRows(), func(r *row) bool { return r.Package == o.Package && r.Channel != defaultChannel }) {
		o.Channel = ""
	}
	if t.api == cluster.V1 {
		step(phrase.InstallExtension.With(o.Package, "", o.allows, o.Channel, o.catalog, ""))
	} else {
		step(phrase.Subscribe.With(o.Package, o.Channel, o.catalog, o.allows, o.manual))
	}
}

func (t *story) changeGroups() {
	switch t.groups {
	case 0:
		t.When(phrase.DeleteOperatorGroup)
	case 2:
		t.When(phrase.Apply)
		t.DocString("{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: second}}")
	}
}
