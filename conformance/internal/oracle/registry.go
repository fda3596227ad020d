package oracle

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/operator-framework/operator-registry/alpha/model"
	"github.com/operator-framework/operator-registry/alpha/property"
	"github.com/operator-framework/operator-registry/pkg/api"
	"github.com/operator-framework/operator-registry/pkg/client"

	"github.com/olmspec/olmspec/catalogs"
)

// server answers the two calls that the resolver makes, as opm does. It also serves channels that opm would
// refuse, since older index formats can hold them.
type server struct {
	client.Interface
	content *catalogs.Catalog
	keep    func(pkg string) bool
}

func (s server) GetPackage(_ context.Context, name string) (*api.Package, error) {
	return &api.Package{Name: name, DefaultChannelName: s.content.Package(name).DefaultChannel}, nil
}

func (s server) ListBundles(context.Context) (*client.BundleIterator, error) {
	var listing stream
	for _, p := range s.content.Packages() {
		if s.keep != nil && !s.keep(p.Name) {
			continue
		}
		for _, channel := range p.Channels {
			byName := func(a, b catalogs.Entry) int { return strings.Compare(a.Name, b.Name) }
			for _, entry := range slices.SortedFunc(slices.Values(channel.Entries), byName) {
				served, err := serve(p, channel, entry)
				if err != nil {
					return nil, err
				}
				listing = append(listing, served)
			}
		}
	}
	return client.NewBundleIterator(&listing), nil
}

func serve(p *catalogs.Package, channel *catalogs.Channel, entry catalogs.Entry) (*api.Bundle, error) {
	bundle := p.Bundle(entry.Name)
	properties := make([]property.Property, len(bundle.Properties))
	for i, p := range bundle.Properties {
		properties[i] = property.Property{Type: p.Type, Value: p.Value}
	}
	return api.ConvertModelBundleToAPIBundle(model.Bundle{
		Package: &model.Package{Name: p.Name}, Channel: &model.Channel{Name: channel.Name},
		Name: bundle.Name, Image: bundle.Image, Properties: properties,
		Replaces: entry.Replaces, Skips: entry.Skips, SkipRange: entry.SkipRange,
	})
}

type stream []*api.Bundle

func (s *stream) Recv() (*api.Bundle, error) {
	if len(*s) == 0 {
		return nil, io.EOF
	}
	next := (*s)[0]
	*s = (*s)[1:]
	return next, nil
}
