package mirror

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/mirror/imageset"
	"github.com/olmspec/olmspec/internal/platform"
)

// Given is what a command line says of a mirror.
type Given struct {
	// Config is the file of the ImageSetConfiguration. Without one, there has to be one Mirrored.
	Config string
	// These are each [REF=][NAME=]PLACE. REF is a catalog of the configuration, and NAME what manifests call it. A NAME
	// that is usual for a catalog stands for its REF too.
	Full, Previous, Mirrored []string
	Mode                     string
	Fleet                    fleet.Given
}

// Read reads the configuration, the catalogs and the clusters.
func (g Given) Read(ctx context.Context, library *catalogs.Library) (q Question, err error) {
	if q.Config, err = g.readConfig(); err != nil {
		return q, err
	}
	if q.Catalogs, err = g.openAll(ctx, library, q.Config); err != nil {
		return q, err
	}
	if g.Config == "" {
		q.Config.Mirrors[0].Packages = packagesLike(q.Catalogs[0].Mirrored.Content, q.Catalogs[0].Content)
	}
	if q.Platform, err = platform.Parse(g.Fleet.Platform); err != nil {
		return q, err
	}
	if q.Fleet = new(fleet.Fleet); len(g.Fleet.Clusters)+len(g.Fleet.Files)+len(g.Fleet.Installed) == 0 {
		return q, nil
	}
	if slices.ContainsFunc(q.Opened(), func(o source.Opened) bool { return o.Place == source.Stdin }) {
		g.Fleet.Stdin = nil
	}
	if q.Fleet, err = g.Fleet.Read(ctx, q.full()); err != nil {
		return q, err
	}
	for _, n := range q.Fleet.Namespaces {
		if n.Input != nil && !q.Platform.Named() {
			q.Platform = n.Input.Platform
		}
	}
	return q, nil
}

func (g Given) readConfig() (*imageset.Config, error) {
	if g.Config == "" && len(g.Mirrored) != 1 {
		return nil, errors.New("there is no mirror to check; name an ImageSetConfiguration, or give one catalog with --mirrored")
	} else if g.Config == "" {
		const note = "There is no ImageSetConfiguration, so the additions are to one that lists each mirrored channel with its range."
		return &imageset.Config{Mirrors: []imageset.Mirror{{Catalog: "mirror"}}, Notes: []string{note}}, nil
	}
	config, err := imageset.Read(g.Config)
	if err == nil && len(config.Mirrors) == 0 {
		return nil, fmt.Errorf("%s mirrors no operators, so there is nothing to check", g.Config)
	}
	return config, err
}

func (g Given) openAll(ctx context.Context, library *catalogs.Library, config *imageset.Config) ([]Catalog, error) {
	full, err := g.open(ctx, library, config, "--catalog", g.Full)
	if err != nil {
		return nil, err
	} else if len(full) == 0 {
		return nil, errors.New("there is no full catalog; write one with `opm render IMAGE`, and give it with --catalog")
	}
	for _, flag := range []struct {
		name   string
		values []string
		field  func(*Catalog) **source.Opened
	}{
		{"previous", g.Previous, func(c *Catalog) **source.Opened { return &c.Previous }},
		{"mirrored", g.Mirrored, func(c *Catalog) **source.Opened { return &c.Mirrored }},
	} {
		others, err := g.open(ctx, library, config, "--"+flag.name, flag.values)
		if err != nil {
			return nil, err
		}
		for _, other := range others {
			at := slices.IndexFunc(full, func(c Catalog) bool { return c.Index == other.Index })
			if at < 0 {
				return nil, fmt.Errorf("--%s: %s has no --catalog", flag.name, config.Mirrors[other.Index].Catalog)
			}
			other.Name = full[at].Name + " (" + flag.name + ")"
			*flag.field(&full[at]) = &other.Opened
		}
	}
	return full, nil
}

// full lists the catalogs that a namespace is read against.
func (q Question) full() (opened []source.Opened) {
	for _, c := range q.Catalogs {
		opened = append(opened, c.Opened)
	}
	return opened
}

// Opened lists every catalog that was read.
func (q Question) Opened() []source.Opened {
	opened := q.full()
	for _, c := range q.Catalogs {
		for _, other := range []*source.Opened{c.Previous, c.Mirrored} {
			if other != nil {
				opened = append(opened, *other)
			}
		}
	}
	return opened
}
