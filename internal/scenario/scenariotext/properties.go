package scenariotext

import "github.com/olmspec/olmspec/catalogs"

// Cells words properties as a table's provides and requires columns do, and leaves out those that they cannot state.
func Cells(properties []catalogs.Property) (provides, requires string) {
	return describe(&catalogs.Bundle{Properties: properties})
}
