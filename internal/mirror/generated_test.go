package mirror_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/mirror"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/testenv"
)

var (
	fleets    = flag.Int("fleets", 5, "how many fleets to generate whose mirror needs mending")
	firstSeed = flag.Uint64("seed", 1, "the seed of the first; the others count up from it")
)

func TestGeneratedMirrorsAreMendedWithNothingToSpare(t *testing.T) {
	path, library := testenv.Shared(t, "catalogs/community-slim.json.gz"), new(catalogs.Library)
	full, err := library.Load(path, "")
	if err != nil {
		t.Fatal(err)
	}
	var mended, additions, good, inherited int
	for seed := *firstSeed; mended < *fleets && !t.Failed(); seed++ {
		given := generator{rand.New(rand.NewPCG(seed, 0)), full}.given(t, path)
		q, err := given.Read(t.Context(), library)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		switch a := answer(t, q); {
		case len(a.Findings) == 0:
			good++
		case len(a.Remaining) > 0:
			if inherited++; slices.ContainsFunc(a.Remaining, func(f mirror.Finding) bool { return !f.Inherited }) {
				t.Errorf("the full catalog would do, but there remain: %+v", a.Remaining)
			}
		default:
			mended, additions = mended+1, additions+len(a.Additions)
			checkAdditions(t, q, a)
			t.Logf("seed %d: %d additions", seed, len(a.Additions))
		}
		if t.Failed() {
			text, _ := os.ReadFile(given.Config)
			t.Logf("seed %d, with %q:\n%s", seed, given.Fleet.Installed, text)
		}
	}
	t.Logf("%d mended with %d additions; %d needed none; %d fall short on the full catalog too", mended, additions, good, inherited)
}

func answer(t *testing.T, q mirror.Question) *mirror.Answer {
	t.Helper()
	a, err := q.Answer(t.Context())
	if err != nil {
		t.Fatal(err)
	} else if err := a.Unanswered(); err != nil {
		t.Error(err)
	}
	return a
}

// checkAdditions writes each configuration, and asks about it from the start.
func checkAdditions(t *testing.T, q mirror.Question, a *mirror.Answer) {
	t.Helper()
	findingsOf := func(m imageset.Mirror) []mirror.Finding {
		text, err := q.Config.Rewrite([]imageset.Mirror{m})
		again := q
		if err == nil {
			again.Config, err = imageset.Parse("mended.yaml", text)
		}
		if err != nil {
			t.Fatalf("%v: %+v", err, a.Additions)
		}
		findings, err := again.Findings(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return findings
	}
	if findings := findingsOf(a.Mended[0]); len(findings) > 0 {
		t.Errorf("the mended mirror has %+v", findings)
	}
	for i, out := range a.Additions {
		m := q.Config.Mirrors[0]
		for _, kept := range slices.Delete(slices.Clone(a.Additions), i, i+1) {
			m = m.With(q.Catalogs[0].Content, kept.Addition)
		}
		if len(findingsOf(m)) == 0 || out.Without == "" {
			t.Errorf("it will do without %+v", out)
		}
	}
}

type generator struct {
	*rand.Rand
	full *catalogs.Catalog
}

func pick[T any](g generator, among []T) T { return among[g.IntN(len(among))] }

func (g generator) version(p *catalogs.Package, c *catalogs.Channel) string {
	const recent = 12
	return p.Bundle(pick(g, c.Entries[max(0, len(c.Entries)-recent):]).Name).Version
}

// given has up to three clusters that each run some of up to four operators. The first operator has dependencies.
func (g generator) given(t *testing.T, path string) mirror.Given {
	dependents := slices.DeleteFunc(slices.Clone(g.full.Packages()), func(p *catalogs.Package) bool {
		return !slices.ContainsFunc(p.Bundles, func(b *catalogs.Bundle) bool {
			return slices.ContainsFunc(b.Properties, func(p catalogs.Property) bool { return strings.HasSuffix(p.Type, ".required") })
		})
	})
	packages := []*catalogs.Package{pick(g, dependents)}
	for range 1 + g.IntN(3) {
		if p := pick(g, g.full.Packages()); !slices.Contains(packages, p) {
			packages = append(packages, p)
		}
	}
	dir := t.TempDir()
	given := mirror.Given{Config: filepath.Join(dir, "imageset.yaml"), Full: []string{path}}
	files := map[string]string{given.Config: "kind: ImageSetConfiguration\nmirror:\n  operators:\n  - catalog: example.com/community:v1\n    packages:\n"}
	for i, p := range packages {
		channel := pick(g, append(slices.Clone(p.Channels), p.Channel(p.DefaultChannel)))
		if i == 0 || g.IntN(6) > 0 {
			files[given.Config] += g.item(p, channel)
		}
		for _, cluster := range []string{"east", "west", "north"}[:1+g.IntN(3)] {
			file := filepath.Join(dir, cluster+".yaml")
			if files[file] == "" {
				given.Fleet.Clusters = append(given.Fleet.Clusters, cluster+"="+file)
			}
			files[file] += subscription(p.Name, channel.Name)
			if g.IntN(5) > 0 {
				given.Fleet.Installed = append(given.Fleet.Installed, cluster+"="+p.Name+"@"+g.version(p, channel))
			}
		}
	}
	for file, text := range files {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return given
}

func (g generator) item(p *catalogs.Package, channel *catalogs.Channel) string {
	named := func(c *catalogs.Channel) string { return fmt.Sprintf("      channels:\n      - name: %q\n", c.Name) }
	version := g.version(p, channel)
	return fmt.Sprintf("    - name: %s # a comment\n", p.Name) + pick(g, []string{
		"", named(channel), named(pick(g, p.Channels)),
		fmt.Sprintf("      minVersion: %s\n", version),
		fmt.Sprintf("      minVersion: %s\n      maxVersion: %[1]s\n", version),
		named(channel) + fmt.Sprintf("        minVersion: '%s'\n", version),
		named(channel) + fmt.Sprintf("        minVersion: %s\n        maxVersion: %s\n", version, g.version(p, channel)),
	})
}

func subscription(pkg, channel string) string {
	return fmt.Sprintf(`---
apiVersion: operators.coreos.com/v1alpha1
kind: Subscription
metadata: {name: %[1]s, namespace: %.50[1]s-ns}
spec: {name: %[1]s, channel: %[2]q, source: community, sourceNamespace: olm}
`, pkg, channel)
}
