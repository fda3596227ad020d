package conformance

import (
	"hash/crc32"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// The ways in which a walk ends.
const (
	atHead    = "at the head"
	belowHead = "below the head"
	inLoop    = "in a loop"
	failing   = string(oracle.Unsatisfiable)
)

var library catalogs.Library

func load(t *testing.T, path string) *catalogs.Catalog {
	t.Helper()
	content, err := library.Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestRealInstalls(t *testing.T) {
	content := load(t, testenv.Shared(t, "catalogs/community-slim.json.gz"))
	w := newWalker(t, 8, content)
	for _, pkg := range content.Packages() {
		w.turnTo(content, pkg.Name)
		for _, channel := range pkg.Channels {
			w.walk(oracle.Subscribe(content, pkg.Name, channel.Name, ""))
		}
	}
	w.expect(tally{atHead: 646, belowHead: 1, failing: 4, inLoop: 2})
}

func TestRealUpgradePaths(t *testing.T) {
	content := load(t, testenv.Shared(t, "catalogs/community-slim.json.gz"))
	w := newWalker(t, 24, content)
	for _, pkg := range content.Packages() {
		w.turnTo(content, pkg.Name)
		for _, start := range starts(content, pkg) {
			w.walk(start)
		}
	}
	w.expect(tally{atHead: 10_207, belowHead: 5, failing: 102, inLoop: 17})
}

func TestRealCatalogSwap(t *testing.T) {
	older := load(t, testenv.SharedTree(t, "catalogs/community-v4.21.tar.gz"))
	newer := load(t, testenv.SharedTree(t, "catalogs/community-v4.22.tar.gz"))
	w := newWalker(t, 4, older, newer)
	for _, pkg := range older.Packages() {
		w.turnTo(older, pkg.Name)
		problems := starts(older, pkg)
		for i, start := range problems {
			problems[i] = w.resolve(start).Apply(start)
			problems[i].Catalogs[0].Content = newer
		}
		w.turnTo(newer, pkg.Name)
		for _, p := range problems {
			clear(w.known) // One state can have CSVs of either catalog.
			w.walk(p)
		}
	}
	w.expect(tally{atHead: 774, belowHead: 10, failing: 89})
}

func starts(content *catalogs.Catalog, pkg *catalogs.Package) []olmv0.Problem {
	var problems []olmv0.Problem
	for _, channel := range pkg.Channels {
		for _, entry := range channel.Entries {
			problems = append(problems, oracle.Subscribe(content, pkg.Name, channel.Name, entry.Name))
		}
	}
	return problems
}

// walker follows plans to their end. Ours walks every package; upstream judges each resolution in a sample of them.
type walker struct {
	t           *testing.T
	upstream    *oracle.Oracle
	reach       reach
	sampleOneIn uint32

	pkg    string
	judged bool
	// known holds how the walks from each state of this package end.
	known           map[string]string
	endings, counts tally
}

func newWalker(t *testing.T, sampleOneIn uint32, contents ...*catalogs.Catalog) *walker {
	return &walker{t: t, upstream: oracle.New(), reach: newReach(t, contents...), sampleOneIn: sampleOneIn, endings: tally{}, counts: tally{}}
}

func (w *walker) turnTo(content *catalogs.Catalog, pkg string) {
	w.pkg, w.known = pkg, map[string]string{}
	if w.judged = *all || (crc32.ChecksumIEEE([]byte(pkg))+uint32(*firstSeed))%w.sampleOneIn == 0; w.judged {
		w.upstream.Publish(oracle.Subscribe(content, pkg, "", "").Catalogs, w.reach.from(pkg))
	}
}

func (w *walker) resolve(p olmv0.Problem) oracle.Outcome {
	if !w.judged {
		return oracle.FromDecision(olmv0.Resolve(p))
	}
	c, err := compare(w.upstream, p, 1)
	if err != nil {
		w.t.Errorf("at %s: %v", oracle.State(p), err)
	}
	w.counts.note("resolutions with alternatives", len(c.outcomes) > 1)
	w.counts.noteTolerated(c)
	return c.outcomes[0].Outcome
}

func (w *walker) walk(p olmv0.Problem) {
	var path []string
	ending := ""
	for ending == "" {
		state := oracle.State(p)
		if ending = w.known[state]; ending != "" {
			break
		}
		path, w.known[state] = append(path, state), inLoop
		outcome := w.resolve(p)
		if ending = string(outcome.Failure); ending == "" && len(outcome.Installs) == 0 {
			ending = w.restingPlace(p)
		}
		p = outcome.Apply(p)
	}
	for _, state := range path {
		w.known[state] = ending
	}
	w.endings.note(ending, true)
	w.counts.note("walks compared", w.judged)
}

func (w *walker) restingPlace(p olmv0.Problem) string {
	s := p.Subscriptions[slices.IndexFunc(p.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Name == w.pkg })]
	if slices.Contains(p.Catalogs[0].Content.Package(w.pkg).Channel(s.Spec.Channel).Heads(), s.Status.InstalledCSV) {
		return atHead
	}
	return belowHead
}

// expect compares with how upstream's own walks end on these catalogs.
func (w *walker) expect(endings tally) {
	if diff := cmp.Diff(endings, w.endings); diff != "" {
		w.t.Errorf("endings (-upstream +ours):\n%s", diff)
	}
	if w.counts[allCompared] == 0 {
		w.t.Error("the sample is empty")
	}
	w.t.Log(w.endings, w.counts)
	// Upstream is asked once here, and its choice among several conflicts varies.
	w.counts.checkCeilings(w.t, ceiling{count: backtracking}, ceiling{count: otherConflict, of: allCompared, percent: 2, plus: 5}, ceiling{count: otherError})
}
