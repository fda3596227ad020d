// Package dryrun is "olmspec resolve": it reads flags and manifests into a whatif.Setup, and explains the outcome.
package dryrun

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Arguments are the command's flags, as they were written.
type Arguments struct {
	Install, Installed, Files, WhyNot []string
	Priorities                        map[string]int
	Manual                            bool
	Namespace                         string
	Platform                          string
}

// Input is what a dry run starts from.
type Input struct {
	// Setup has the API that the requests were written for.
	whatif.Setup

	opened    []source.Opened
	questions []explain.Question
	// anyName says that the only catalog was given no name, and so answers to whichever a manifest uses.
	anyName bool
	// placedAs has, by its name on the command line, the name that the manifests give to each catalog.
	placedAs map[string]string
	// guessed has the packages whose installed version is known only from a CSV's name.
	guessed map[string]bool
	// notes say what of the input was passed over or assumed.
	notes []string
	// fromFiles says that some Subscription was read.
	fromFiles bool
}

// Read loads the files, and checks that the arguments make sense together.
func (a Arguments) Read(opened []source.Opened) (*Input, error) {
	in := &Input{Setup: whatif.Setup{API: cluster.V0, Namespace: a.Namespace}, opened: opened, anyName: len(opened) == 1 && !opened[0].Named}
	in.placedAs, in.guessed = map[string]string{}, map[string]bool{}
	var err error
	if in.Platform, err = platform.Parse(a.Platform); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(a.Priorities)) {
		ranked, err := source.Find(opened, name)
		if err != nil {
			return nil, fmt.Errorf("--priority: %w", err)
		}
		ranked.Priority = a.Priorities[name]
	}
	for _, o := range opened {
		in.Sources = append(in.Sources, cluster.Source{Name: o.Name, Content: o.Content, Priority: o.Priority})
	}
	if err := in.readFiles(a.Files); err != nil {
		return nil, err
	}
	for _, flag := range []struct {
		name   string
		values []string
		add    func(mention) error
	}{{"installed", a.Installed, in.addInstalled}, {"install", a.Install, in.addInstall}, {"why-not", a.WhyNot, in.addQuestion}} {
		for _, value := range flag.values {
			m, err := in.parseMention(value)
			if err == nil {
				err = flag.add(m)
			}
			if err != nil {
				return nil, fmt.Errorf("--%s %q: %w", flag.name, value, err)
			}
		}
	}
	if len(in.Requests) == 0 {
		const advice = "nothing is asked for; give --install, --installed, or a --file with a Subscription or ClusterExtension"
		return nil, errors.New(strings.Join(append([]string{advice}, in.notes...), "\n"))
	}
	for _, r := range in.Requests {
		if slices.ContainsFunc(in.Requests, func(other *whatif.Request) bool { return other != r && other.Name == r.Name }) {
			return nil, fmt.Errorf("the requests for two packages have the name %q", r.Name)
		}
		r.Manual = r.Manual || a.Manual
		if in.anyName && len(in.Sources) > 1 {
			r.Catalog = cmp.Or(r.Catalog, in.Sources[0].Name) // Or the catalog would tie with itself on OLM v1.
		}
		if in.guessed[r.Package] {
			in.notef("That %s is at %s is a guess from the name %q, which no catalog has. If it is wrong, so is this outcome: add the CSV's manifest, or --installed %[1]s@VERSION.",
				r.Package, r.Installed.Version, r.Installed.Name)
		}
	}
	return in, nil
}

// nameOf returns the name of the catalog that the user means.
func (in *Input) nameOf(catalog string) (string, error) {
	if slices.ContainsFunc(in.Sources, func(s cluster.Source) bool { return s.Name == catalog }) {
		return catalog, nil
	}
	found, err := source.Find(in.opened, catalog)
	if err != nil {
		return "", err
	}
	return cmp.Or(in.placedAs[found.Name], found.Name), nil
}

// mention is a bundle as a flag names it. Only the package is required.
type mention struct{ catalog, pkg, channel, version string }

func (in *Input) parseMention(text string) (mention, error) {
	parts := regexp.MustCompile(`^(?:([^/:@\s]+)/)?([^/:@\s"]+)(?::([^@"]+))?(?:@([^"]+))?$`).FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return mention{}, errors.New("write [CATALOG/]PACKAGE[:CHANNEL][@VERSION]")
	}
	m := mention{parts[1], parts[2], parts[3], parts[4]}
	if m.catalog == "" {
		return m, nil
	}
	var err error
	m.catalog, err = in.nameOf(m.catalog)
	return m, err
}

// requestFor returns the package's request, which it adds if there is none.
func (in *Input) requestFor(pkg string) *whatif.Request {
	if at := slices.IndexFunc(in.Requests, func(r *whatif.Request) bool { return r.Package == pkg }); at >= 0 {
		return in.Requests[at]
	}
	in.Requests = append(in.Requests, &whatif.Request{Name: pkg, Package: pkg})
	return in.Requests[len(in.Requests)-1]
}

// follow sets a request's catalog and channel from a flag, which overrides a file or an earlier flag.
func (in *Input) follow(m mention) (*whatif.Request, error) {
	r := in.requestFor(m.pkg)
	if m.catalog != "" && m.catalog != r.Catalog {
		r.Catalog, r.CatalogNamespace = m.catalog, ""
	}
	if m.channel != "" {
		r.Channels = []string{m.channel}
	}
	if r.Asked || r.Installed != nil || len(in.Having(m.pkg)) > 0 {
		return r, nil
	}
	var names []string
	for _, source := range in.Sources {
		names = append(names, source.Content.PackageNames()...)
	}
	return r, fmt.Errorf("no catalog has a package %q%s", m.pkg, suggest.Hint(m.pkg, names))
}

func (in *Input) addInstall(m mention) error {
	r, err := in.follow(m)
	r.Asked = true
	if m.version != "" {
		r.Version, r.StartingCSV = m.version, ""
	}
	return err
}

func (in *Input) addInstalled(m mention) error {
	if _, err := semver.Parse(m.version); err != nil {
		return fmt.Errorf("it needs a version such as %s@1.2.3", m.pkg)
	}
	r := in.requestFor(m.pkg)
	switch {
	case r.Installed == nil:
		r.Installed = &whatif.Installation{Version: m.version}
	case in.guessed[m.pkg]:
		r.Installed.Version, in.guessed[m.pkg] = m.version, false
	case r.Installed.Version != m.version:
		return fmt.Errorf("%s is said to be installed at %s already", m.pkg, r.Installed.Version)
	}
	r.Installed.Orphan = false
	_, err := in.follow(m)
	return err
}

func (in *Input) addQuestion(m mention) error {
	if _, err := semver.Parse(m.version); m.channel != "" || m.version != "" && err != nil {
		return errors.New("write [CATALOG/]PACKAGE[@VERSION], with a version such as 1.2.3")
	}
	in.questions = append(in.questions, explain.Question{Package: m.pkg, Version: m.version, Catalog: m.catalog})
	return nil
}
