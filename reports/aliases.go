package reports

import (
	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/report/diagram"
	"github.com/olmspec/olmspec/internal/report/render"
)

// The types that results share with the reports of the other commands.
type (
	// Asked is the question that a report answers: the command, the versions and the catalogs.
	Asked = render.Asked
	// AskedOLM is the release of OLM that a back end runs or models for an API.
	AskedOLM = render.AskedOLM
	// AskedCatalog is a catalog's name, place and digest.
	AskedCatalog = render.AskedCatalog
	// Warning is a doubt about a user's file. Its Line is 0 for the file as a whole.
	Warning = render.Warning
	// Graph is a channel's upgrade graph, with the way that one installation went through it.
	Graph = diagram.Graph
	// GraphEntry is a bundle in a graph, with the edges that lead to it.
	GraphEntry = diagram.GraphEntry
)

// NewGraph describes a channel of pkg. The path, the installed bundle and the blocked one are bundle names. Each may
// be empty, and none need be in the channel or the package.
func NewGraph(pkg *catalogs.Package, channel string, path []string, installed, blocked string) Graph {
	return diagram.NewGraph(pkg, channel, path, installed, blocked)
}
