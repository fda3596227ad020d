package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/survey"
)

func (r *reader) configFields(c *Config) fields {
	return fields{
		"sources":      func(n *yaml.Node) { c.Sources = r.sources(n, r.ownPath) },
		"ignore":       func(n *yaml.Node) { c.Ignore = each(n, r.text) },
		"dependencies": func(n *yaml.Node) { c.Dependencies = r.sources(n, r.place) },
		"features":     func(n *yaml.Node) { c.Features = each(n, r.ownPath) },
		"platforms":    func(n *yaml.Node) { c.Platforms = each(n, r.platform) },
		"olm":          func(n *yaml.Node) { c.OLM = each(n, r.api) },
		"switches":     func(n *yaml.Node) { c.Switches = each(n, r.channelSwitch) },
		"exceptions":   func(n *yaml.Node) { c.Exceptions = each(n, r.exception) },
		"severities":   func(n *yaml.Node) { c.Severities = r.severities(n) },
	}
}

func (r *reader) config(root *yaml.Node) Config {
	c := Config{File: r.file}
	if root != nil {
		r.mapping(root, "setting", r.configFields(&c))
	}
	return c
}

func (r *reader) severities(node *yaml.Node) map[string]Severity {
	severities, byKind := map[string]Severity{}, fields{}
	for _, kind := range r.kinds {
		byKind[kind] = func(n *yaml.Node) { severities[kind] = pick(r, n, "severity", []Severity{"error", "warning", Off}) }
	}
	r.mapping(node, "kind", byKind)
	return severities
}

func (r *reader) sourceFields(s *repository.Source, place func(*yaml.Node) string) fields {
	return fields{
		"path":      func(n *yaml.Node) { s.Path = place(n) },
		"mode":      func(n *yaml.Node) { s.Mode = parsed(r, n, catalogs.ParseMode) },
		"platforms": func(n *yaml.Node) { s.Platforms = each(n, r.platform) },
	}
}

// sources reads a list in which a path alone may stand for a source.
func (r *reader) sources(list *yaml.Node, place func(*yaml.Node) string) []repository.Source {
	return each(list, func(node *yaml.Node) (s repository.Source) {
		if resolved(node).Kind == yaml.ScalarNode {
			s.Path = place(node)
		} else if r.mapping(node, "field of a source", r.sourceFields(&s, place)) && s.Path == "" {
			r.fault(node.Line, errors.New(`a source needs a "path"`))
		}
		return s
	})
}

func (r *reader) channelSwitch(node *yaml.Node) Switch {
	return parsed(r, node, func(text string) (Switch, error) {
		switches, err := survey.ParseSwitches([]string{text})
		if err != nil {
			return Switch{}, err
		}
		return Switch{switches[0], node.Line}, nil
	})
}

func (r *reader) exceptionFields(e *Exception) fields {
	return fields{
		"kind": func(n *yaml.Node) {
			e.Kinds = each(n, func(n *yaml.Node) string { return pick(r, n, "kind", r.kinds) })
		},
		"package":  func(n *yaml.Node) { e.Package = r.pattern(n) },
		"channel":  func(n *yaml.Node) { e.Channel = r.pattern(n) },
		"versions": func(n *yaml.Node) { e.Versions = r.versions(n) },
		"platform": func(n *yaml.Node) { e.Platforms = each(n, r.platform) },
		"olm":      func(n *yaml.Node) { e.OLM = each(n, r.api) },
		"reason":   func(n *yaml.Node) { e.Reason = r.text(n) },
	}
}

func (r *reader) exception(node *yaml.Node) Exception {
	e := Exception{Line: node.Line}
	switch {
	case !r.mapping(node, "field of an exception", r.exceptionFields(&e)):
	case e.Reason == "":
		r.fault(node.Line, errors.New(`an exception needs a "reason"`))
	case len(e.Kinds)+len(e.Package)+len(e.Channel)+len(e.Platforms)+len(e.OLM) == 0 && e.Versions == nil:
		r.fault(node.Line, errors.New("this exception would accept everything; give it a kind, package, channel, versions, platform or olm"))
	}
	return e
}

func (r *reader) platform(node *yaml.Node) platform.Platform { return parsed(r, node, platform.Parse) }

func (r *reader) api(node *yaml.Node) cluster.API {
	return pick(r, node, "OLM API", []cluster.API{cluster.V0, cluster.V1})
}

// ownPath reads a path that has to exist in the repository, since a misspelt one would leave things unchecked.
func (r *reader) ownPath(node *yaml.Node) string {
	return parsed(r, node, func(text string) (string, error) {
		clean := path.Clean(strings.ReplaceAll(text, `\`, "/"))
		if !fs.ValidPath(clean) {
			return "", fmt.Errorf("%q is not a path inside the repository, such as catalogs/v4.21", text)
		}
		return clean, exists(filepath.Join(filepath.Dir(r.file), clean), text)
	})
}

// place reads a path, which may lead out of the repository, or an image.
func (r *reader) place(node *yaml.Node) string {
	return parsed(r, node, func(text string) (string, error) {
		if place := source.Locate(filepath.Dir(r.file), text); source.IsPath(place) {
			return text, exists(place, text)
		}
		return text, nil
	})
}

func exists(path, written string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no file or folder %q; paths start at this file's folder", written)
	}
	return nil
}

func (r *reader) pattern(node *yaml.Node) survey.Pattern {
	return parsed(r, node, func(text string) (survey.Pattern, error) {
		if _, err := path.Match(text, ""); err != nil {
			return "", fmt.Errorf(`%q is neither a name nor a pattern such as "stable-*"`, text)
		}
		return survey.Pattern(text), nil
	})
}

func (r *reader) versions(node *yaml.Node) *semver.Constraints {
	return parsed(r, node, func(text string) (*semver.Constraints, error) {
		versions, err := semver.NewConstraint(text)
		if err != nil {
			return nil, fmt.Errorf(`%q is no range of versions, such as "<1.4.0" or "1.2.x"`, text)
		}
		versions.IncludePrerelease = true
		return versions, nil
	})
}
