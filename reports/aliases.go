package reports

import (
	"github.com/olmspec/olmspec/internal/report/coverage"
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
)

// Coverage says which channels and edges of each catalog a run took, and which it never did.
type Coverage = coverage.Coverage
