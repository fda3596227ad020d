package steps

import (
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/catalog/source"
)

// Readings has, by a catalog's name, those that went into its present content, in order.
func (w *World) Readings() map[string][]source.Reading { return w.shelf.readings }

func (w *World) aboutToRead(place string) {
	if w.Opening != nil {
		w.Opening(place)
	}
}

// opened passes on what was read from a place, and tells the run's report of it.
func (c *call) opened(read source.Opened, overlay bool, err error) (*catalogs.Catalog, error) {
	if err != nil {
		return read.Content, err
	}
	if read.Name = c.arg("C"); c.Opened != nil {
		c.Opened(read, overlay)
	}
	reading := source.Reading{Opened: read}
	if overlay {
		reading.Over = c.shelf.lookUp(read.Name).Content
	}
	if c.shelf.readings == nil {
		c.shelf.readings = map[string][]source.Reading{}
	}
	c.shelf.readings[read.Name] = append(c.shelf.readings[read.Name], reading)
	return read.Content, nil
}
