package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/olmspec/olmspec/internal/report/coverage"
	"github.com/olmspec/olmspec/internal/report/render"
	"github.com/olmspec/olmspec/internal/versions"
)

// mostShards is far above any CI matrix, and bounds the search for missing shards.
const mostShards = 100_000

// Shard is one of the parts into which a run is split.
type Shard struct {
	// Index counts from 1 to Count.
	Index int `json:"index"`
	Count int `json:"count"`
	// Total is how many scenarios all the shards have together.
	Total int `json:"total"`
	// Run is a digest of the whole run's scenarios and settings. Shards that belong together have the same.
	Run string `json:"run"`
}

// ParseShard reads I/N.
func ParseShard(spec string) (Shard, error) {
	indexText, countText, _ := strings.Cut(spec, "/")
	index, indexErr := strconv.Atoi(indexText)
	count, countErr := strconv.Atoi(countText)
	if indexErr != nil || countErr != nil {
		return Shard{}, fmt.Errorf("a shard is written I/N, as in 2/4, not %q", spec)
	}
	shard := Shard{Index: index, Count: count}
	return shard, shard.check()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Shard) check() error {
	switch {
	case s.Count < 1 || s.Count > mostShards:
		return fmt.Errorf("shard %s: the number of shards must be from 1 to %d", s, mostShards)
	case s.Index < 1 || s.Index > s.Count:
		return fmt.Errorf("there is no shard %s: shards count from 1 to %d", s, s.Count)
	}
	return nil
}

// Merge reads files in the format "json", and returns the results of the one run that they make up: a file of a
// whole run, or one file for each of its shards.
func Merge(paths ...string) (*Results, error) {
	if len(paths) == 0 {
		return nil, errors.New("no results file was given")
	}
	parts := make([]*Results, len(paths))
	for i, path := range paths {
		part, err := readResults(path)
		if err != nil {
			return nil, err
		}
		if part.Shard == nil && len(paths) == 1 {
			return part, nil
		}
		if part.Shard == nil && part.Error != "" {
			return nil, fmt.Errorf("%s is of a run that ended with an error: %s", path, part.Error)
		}
		if part.Shard == nil {
			return nil, fmt.Errorf("%s holds a whole run; only the shards of one run can be merged", path)
		}
		parts[i] = part
	}
	if err := cmp.Or(checkShards(paths, parts), checkInputs(paths, parts)); err != nil {
		return nil, err
	}
	whole := join(parts)
	if total := parts[0].Shard.Total; len(whole.Scenarios) != total && whole.Error == "" {
		return nil, fmt.Errorf("the shards hold %d results, and their run had %d", len(whole.Scenarios), total)
	}
	return whole, nil
}

func checkShards(paths []string, parts []*Results) error {
	first := parts[0].Shard
	pathOf := map[int]string{}
	for i, part := range parts {
		switch shard := part.Shard; {
		case shard.Count != first.Count:
			return fmt.Errorf("%s is from another run than %s: they are shards %s and %s", paths[i], paths[0], shard, first)
		case shard.Run != first.Run:
			return fmt.Errorf("%s is from another run than %s: their scenarios, flags or OLMSPEC_RUN_ID differ", paths[i], paths[0])
		case (part.Coverage == nil) != (parts[0].Coverage == nil):
			return fmt.Errorf("%s is from another run than %s: only one of them ran with --coverage", paths[i], paths[0])
		case pathOf[shard.Index] != "":
			return fmt.Errorf("shard %s is repeated: in %s and in %s", shard, pathOf[shard.Index], paths[i])
		}
		pathOf[part.Shard.Index] = paths[i]
	}
	const mostNamed = 10
	var missing []string
	for index := 1; index <= first.Count; index++ {
		if pathOf[index] == "" {
			missing = append(missing, Shard{Index: index, Count: first.Count}.String())
		}
	}
	switch {
	case len(missing) > mostNamed:
		return fmt.Errorf("shards %s and %d more are missing", strings.Join(missing[:mostNamed], ", "), len(missing)-mostNamed)
	case len(missing) > 1:
		return fmt.Errorf("shards %s are missing", strings.Join(missing, ", "))
	case len(missing) == 1:
		return fmt.Errorf("shard %s is missing", missing[0])
	}
	return nil
}

// checkInputs refuses shards that had the same scenarios, but another olmspec, OLM or catalog. Files that do not say
// what was asked are taken on trust.
func checkInputs(paths []string, parts []*Results) error {
	type witness struct{ path, value string }
	first := map[string]witness{}
	for i, part := range parts {
		for input, value := range part.Asked.Inputs() {
			if seen, known := first[input]; !known {
				first[input] = witness{paths[i], value}
			} else if seen.value != value {
				return fmt.Errorf("%s is from another run than %s: %s is %s in one, and %s in the other", paths[i], seen.path, input, value, seen.value)
			}
		}
	}
	return nil
}

// join puts the shards together. They are taken to have run side by side, so the whole lasts as long as the slowest.
func join(parts []*Results) *Results {
	whole := *parts[0]
	whole.Shard, whole.Scenarios, whole.Error, whole.Asked, whole.Warnings = nil, nil, "", nil, nil
	var coverages []*Coverage
	for _, part := range parts {
		coverages = append(coverages, part.Coverage)
		whole.Scenarios = append(whole.Scenarios, part.Scenarios...)
		whole.Warnings = append(whole.Warnings, part.Warnings...)
		whole.Asked = render.Join(whole.Asked, part.Asked)
		whole.Duration = max(whole.Duration, part.Duration)
		if part.Error != "" && whole.Error == "" {
			whole.Error = fmt.Sprintf("shard %s: %s", part.Shard, part.Error)
		}
		if part.Started.Before(whole.Started) {
			whole.Started = part.Started
		}
	}
	if whole.Coverage != nil {
		whole.Coverage = coverage.Join(coverages...)
	}
	slices.SortStableFunc(whole.Scenarios, func(a, b Scenario) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.API, b.API), versions.Compare(a.start(), b.start()))
	})
	return &whole
}

// start is the version that ends the Example of a scenario which starts at every version.
func (s *Scenario) start() string { return s.Example[strings.LastIndex(s.Example, " ")+1:] }
