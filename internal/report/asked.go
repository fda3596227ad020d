package report

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/suggest"
)

// ParseAPIs reads the --olm of a command about catalogs, whose report has a part for each API. Each counts once.
func ParseAPIs(names []string) ([]cluster.API, error) {
	var apis []cluster.API
	for _, name := range names {
		api, err := suggest.Pick("OLM API", strings.TrimSpace(name), []cluster.API{cluster.V0, cluster.V1})
		if err != nil {
			return nil, fmt.Errorf("--olm: %w", err)
		}
		if !slices.Contains(apis, api) {
			apis = append(apis, api)
		}
	}
	if len(apis) == 0 {
		return nil, errors.New("--olm names no API")
	}
	return apis, nil
}

// Version is olmspec's, which Go takes from the tag or commit that was built.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "(unknown)"
}
