package survey

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"

	"github.com/olmspec/olmspec/internal/usertext"
)

// invalidFindings covers the dependencies of the selected packages too, since those cannot install without them.
func (s *scope) invalidFindings(catalog Catalog) []*Finding {
	var findings []*Finding
	repeats := map[string]int{}
	for pkg, fault := range catalog.Content.EveryFault() {
		if pkg != "" && !s.reaches(pkg) {
			continue
		}
		f := &Finding{
			Identity: Identity{Kind: Invalid, Catalog: catalog.Name, Package: pkg, Fault: gistOf(fault)},
			Why:      []string{fault.Error()}, Culprit: Culprit{Package: pkg, Err: fault}, scope: s,
		}
		if repeats[f.Fault]++; repeats[f.Fault] > 1 {
			f.Fault += fmt.Sprintf(" (%d)", repeats[f.Fault])
		}
		if match := inChannel.FindStringSubmatch(f.Fault); match != nil {
			f.Culprit.Channel, _ = strconv.Unquote(match[1]) // It was written with %q.
		}
		// A bundle that lacks an edge lacks it in each of its channels.
		f.Cause, f.group = f.Fault, inChannel.ReplaceAllString(f.Fault, "")
		f.word("opm would not serve the catalog", "", "")
		findings = append(findings, f)
	}
	return findings
}

var (
	// incidental matches the parts of a fault that change while the fault stays: other places, and suggestions.
	incidental = regexp.MustCompile(`(standard input|[^\s"]+\.(json|ya?ml|gz)):\d+|; (did you mean|known:) .*`)
	inChannel  = regexp.MustCompile(`invalid channel ("(?:[^"\\]|\\.)*"): `)
)

// gistOf is a fault without its file and line, which differ from one checkout to the next.
func gistOf(fault error) string {
	if placed, ok := errors.AsType[*usertext.Error](fault); ok {
		fault = placed.Err
	}
	return incidental.ReplaceAllString(fault.Error(), "")
}
