package check

import (
	"regexp"
	"slices"

	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/repository"
	"github.com/olmspec/olmspec/internal/usertext"
)

// checkFiles has the faults that belong to no package.
func (c *checker) checkFiles() *part {
	var old []repository.Fault
	if base := c.repo.Base(); base != nil {
		old = base.Faults()
	}
	p := &packageCheck{checker: c, part: new(part)}
	p.addFaults(invalid, c.repo.Faults(), old)
	return p.finish()
}

// incidental matches the parts of a fault's text that change while the fault stays.
var incidental = regexp.MustCompile(`[^\s"]+\.(json|ya?ml):\d+|line \d+|; (did you mean|known:) .*`)

func gistOf(f repository.Fault) string { return incidental.ReplaceAllString(f.Err.Error(), "") }

var releaseFolder = regexp.MustCompile(`^(?:.*/)?([^/]*\d+\.\d+\.\d+[^/]*)/`)

// releaseOf is such as "1.2.0: " for a fault in a release's folder, so that accepting it does not accept the next release's.
func releaseOf(f repository.Fault) string {
	if match := releaseFolder.FindStringSubmatch(f.File + "/"); match != nil {
		return match[1] + ": "
	}
	return ""
}

func isAmong(f repository.Fault, old []repository.Fault) bool {
	return slices.ContainsFunc(old, func(other repository.Fault) bool { return other.File == f.File && gistOf(other) == gistOf(f) })
}

// addFaults adds what was wrong in reading the files.
func (p *packageCheck) addFaults(kind string, faults, old []repository.Fault) {
	for _, fault := range faults {
		platforms := fault.Platforms
		if len(platforms) == 0 {
			platforms = []platform.Platform{{}}
		}
		lines := usertext.Lines(fault.Err.Error())
		for _, on := range platforms {
			s := sighting{identity: identity{Kind: kind, Package: p.pkg, Fault: releaseOf(fault) + gistOf(fault)}, platform: on, cause: gistOf(fault)}
			p.admit(finding{sighting: s, headline: lines[0], why: lines[1:], place: fault.Place}, isAmong(fault, old))
		}
	}
}
