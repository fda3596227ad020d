package dryrun

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/blang/semver/v4"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/whatif"
)

// mention is a bundle as a flag names it. Only the package is required.
type mention struct {
	catalog, pkg, channel, version string
	// csv is set if a CSV's name stood for the package and version. guessed says that no catalog has it.
	csv     string
	guessed bool
}

var (
	mentionForm   = regexp.MustCompile(`^(?:([^/:@\s]+)/)?([^/:@\s"]+)(?::([^@"]+))?(?:@([^"]+))?$`)
	versionInName = regexp.MustCompile(`\d+\.\d+\.\d+(-[\w.-]+)?$`)
)

// PackageIn names the package that the value of a flag is about. It is empty for a value that Read will refuse.
func PackageIn(value string, opened []source.Opened) string {
	m, _ := splitMention(value, opened)
	return m.pkg
}

func splitMention(text string, opened []source.Opened) (mention, error) {
	// "kubectl get csv -o name" puts the kind first.
	parts := mentionForm.FindStringSubmatch(strings.TrimPrefix(strings.TrimSpace(text), "clusterserviceversion.operators.coreos.com/"))
	if parts == nil {
		return mention{}, errors.New("write [CATALOG/]PACKAGE[:CHANNEL][@VERSION]")
	}
	m := mention{catalog: parts[1], pkg: parts[2], channel: parts[3], version: parts[4]}
	if m.version == "" && !slices.ContainsFunc(opened, func(o source.Opened) bool { return o.Content.Package(m.pkg) != nil }) {
		m.readAsCSV(opened)
	}
	return m, nil
}

// readAsCSV takes the package for a bundle's name. One that no catalog has is of the package whose bundles are named alike.
func (m *mention) readAsCSV(opened []source.Opened) {
	name, version := m.pkg, versionInName.FindString(m.pkg)
	stem := strings.TrimSuffix(name, version)
	if pkg := strings.TrimRight(strings.TrimSuffix(stem, "v"), ".-"); version != "" && pkg != "" {
		m.pkg, m.version, m.csv, m.guessed = pkg, version, name, true
	}
	for _, o := range opened {
		for _, p := range o.Content.Packages() {
			if bundle := p.Bundle(name); bundle != nil {
				m.pkg, m.version, m.csv, m.guessed = p.Name, bundle.Version, name, false
				return
			}
			if m.guessed && o.Content.Package(m.pkg) == nil && slices.ContainsFunc(p.Bundles, func(b *catalogs.Bundle) bool { return b.Name == stem+b.Version }) {
				m.pkg = p.Name
			}
		}
	}
}

func (in *Input) parseMention(text string) (mention, error) {
	m, err := splitMention(text, in.opened)
	if m.catalog == "" {
		return m, err
	}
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
		return fmt.Errorf("it needs a version such as %s@1.2.3, or the name of a CSV", m.pkg)
	}
	r := in.requestFor(m.pkg)
	switch {
	case r.Installed == nil:
		r.Installed, in.guessed[m.pkg] = &whatif.Installation{Name: m.csv, Version: m.version}, m.guessed
	case m.csv != "" && m.csv == r.Installed.Name:
	case in.guessed[m.pkg]:
		r.Installed.Version, in.guessed[m.pkg] = m.version, m.guessed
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
