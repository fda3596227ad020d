package main

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// workload returns namespaces to settle. They all see the same catalogs.
type workload func() ([]olmv0.Problem, error)

func resolverRows() []row {
	against := func(work string, goal float64, load workload) row {
		return row{work: work, peer: "OLM v0.46.0", ours: withOurs(load), theirs: withUpstream(load), goal: goal}
	}
	return []row{
		against("install each community channel", 1000, everyChannel),
		against("100 Subscriptions in a namespace", 100, hundredSubscriptions),
		against("chain 30 by 30, any version fits", 100, chain("")),
		against("chain 30 by 30, unsatisfiable", 100, chain("missing")),
		{
			work: "30 Subscriptions with a capped dependency", peer: "OLM v0.46.0", goal: 10,
			ours: cappedWithOurs, theirs: cappedWithUpstream,
		},
		{
			work: "2,000 installs beside 3,000 unreachable packages", peer: "ours, without them",
			ours: withOurs(beside(3000)), theirs: withOurs(beside(0)), goal: 0.8, // 1, less the noise
		},
	}
}

// withOurs counts the indexing of the catalog as work, and looks for alternatives as the simulator does.
func withOurs(load workload) side {
	return func() (func() string, error) {
		problems, err := load()
		return func() string {
			return settle(problems, func(p olmv0.Problem) oracle.Outcome {
				p.Chooser = chance.Replay(nil)
				return oracle.FromDecision(olmv0.Resolve(p))
			})
		}, err
	}
}

// withUpstream lets it list the catalog first, which is not counted.
func withUpstream(load workload) side {
	return func() (func() string, error) {
		problems, err := load()
		if err != nil {
			return nil, err
		}
		upstream := oracle.New()
		upstream.Publish(problems[0].Catalogs, nil)
		upstream.Resolve(olmv0.Problem{Namespace: problems[0].Namespace})
		return func() string { return settle(problems, upstream.Resolve) }, nil
	}
}

// settle applies each namespace's plans until nothing new comes of it.
func settle(problems []olmv0.Problem, resolve func(olmv0.Problem) oracle.Outcome) string {
	var resolutions, bundles, failures int
	for _, p := range problems {
		for seen := []string{}; !slices.Contains(seen, oracle.State(p)); resolutions++ {
			seen = append(seen, oracle.State(p))
			outcome := resolve(p)
			if bundles += len(outcome.Installs); outcome.Failure != "" {
				failures++
			}
			p = outcome.Apply(p)
		}
	}
	return fmt.Sprintf("%d namespaces, %d resolutions, %d bundles, %d failures", len(problems), resolutions, bundles, failures)
}

func community() (*catalogs.Catalog, error) {
	return new(catalogs.Library).Load(filepath.Join(*catalogFolder, "community-slim.json.gz"), "")
}

func everyChannel() ([]olmv0.Problem, error) {
	content, err := community()
	if err != nil {
		return nil, err
	}
	var problems []olmv0.Problem
	count := 0
	for _, p := range content.Packages() {
		for _, channel := range p.Channels {
			if count++; count%max(*oneIn, 1) == 0 {
				problems = append(problems, oracle.Subscribe(content, p.Name, channel.Name, ""))
			}
		}
	}
	return problems, nil
}

// hundredSubscriptions takes the first community packages that have nothing to do with each other.
func hundredSubscriptions() ([]olmv0.Problem, error) {
	content, err := community()
	if err != nil {
		return nil, err
	}
	var all olmv0.Problem
	provided := map[string]bool{}
	for _, p := range content.Packages() {
		if len(all.Subscriptions) < 100 && standsAlone(p, provided) {
			one := oracle.Subscribe(content, p.Name, p.DefaultChannel, "")
			one.Subscriptions = append(all.Subscriptions, one.Subscriptions...)
			all = one
		}
	}
	return []olmv0.Problem{all}, nil
}

// standsAlone reports whether a package requires nothing and provides none of the given APIs, and then adds its own.
func standsAlone(p *catalogs.Package, provided map[string]bool) bool {
	var apis []string
	for _, bundle := range p.Bundles {
		for _, property := range bundle.Properties {
			switch property.Type {
			case "olm.gvk.required", "olm.package.required":
				return false
			case "olm.gvk":
				apis = append(apis, string(property.Value))
			}
		}
	}
	if slices.ContainsFunc(apis, func(api string) bool { return provided[api] }) {
		return false
	}
	for _, api := range apis {
		provided[api] = true
	}
	return true
}

// chain has 30 packages of 30 versions, each of which requires the next. The last requires what is given.
func chain(last string) workload {
	return func() ([]olmv0.Problem, error) {
		content, err := catalogs.FromRows(chainRows("link", 30, 30, last))
		return []olmv0.Problem{oracle.Subscribe(content, "link0", "stable", "")}, err
	}
}

// beside installs a short chain again and again, from a catalog with some more packages that it cannot reach.
func beside(unreachable int) workload {
	return func() ([]olmv0.Problem, error) {
		content, err := catalogs.FromRows(append(chainRows("link", 5, 10, ""), chainRows("other", unreachable, 2, "")...))
		return slices.Repeat([]olmv0.Problem{oracle.Subscribe(content, "link0", "stable", "")}, 2000), err
	}
}

func chainRows(prefix string, depth, versions int, last string) []catalogs.Row {
	var rows []catalogs.Row
	for i := range depth {
		requires := fmt.Sprint(prefix, i+1)
		if i == depth-1 {
			requires = last
		}
		for v := range versions {
			rows = append(rows, catalogs.Row{
				Package: fmt.Sprint(prefix, i), Version: fmt.Sprint(v+1, ".0.0"), Replaces: fmt.Sprint(v, ".0.0"), Requires: requires,
			})
		}
	}
	return rows
}
