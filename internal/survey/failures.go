package survey

import (
	"cmp"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"

	"github.com/olmspec/olmspec/internal/survey/internal/install"
)

// describeFailure fills in the finding for a step that the simulator could not carry out.
func (s *survey) describeFailure(f *Finding, failure *install.Failure) {
	step, at := failure.Step, failure.Manifest
	f.failure, f.Cause = failure, f.Fault
	f.Culprit = Culprit{Package: at.Bundle.Package, Channel: s.channel, Bundle: at.Bundle.Name, Kind: at.Kind, Name: at.Name, Field: at.Field}
	target, place := step.To[0], placeOf(at, s.of.Name)
	switch {
	case f.Kind == InstallFails:
		f.word("", target.Version, " cannot be installed"+place)
	case step.Moves():
		f.word("", target.Version, " stops working when the cluster is upgraded"+place)
	case step.From[0].Name == target.Name:
		f.word("the upgrade of a dependency fails under ", target.Version, place)
	default:
		f.word("the upgrade to ", target.Version, " fails"+place)
		// The same manifest is at fault, whichever version the message compares it with.
		f.group = at.Bundle.Name
	}
	f.group = cmp.Or(f.group, f.Fault) + place
	f.Why = messageLines(failure)
	if !s.Platform.Named() {
		f.Why = append(f.Why, s.Platform.Advice(failure.Message)...)
	}
}

// placeOf words where a failure comes from, to end a headline.
func placeOf(at install.Manifest, pkg string) string {
	var place string
	switch isCSV := at.Kind == v1alpha1.ClusterServiceVersionKind; {
	case at.Kind == "":
		place = "its manifests"
	case isCSV && at.Field != "":
		place = "the CSV's " + strings.Join(strings.SplitN(at.Field, ".", 5)[:min(4, strings.Count(at.Field, ".")+1)], ".")
	case isCSV:
		place = "the CSV"
	default:
		place = at.Kind + " " + at.Name
	}
	if at.Bundle.Package != pkg {
		place += " of " + at.Bundle.Package + " " + at.Bundle.Version
	}
	return ", because of " + place
}

// The API server can quote a whole schema.
const longestMessageLine = 1000

func messageLines(failure *install.Failure) []string {
	lines := strings.Split(strings.TrimSpace(failure.Message), "\n")
	for i, line := range lines {
		if letters := []rune(line); len(letters) > longestMessageLine {
			lines[i] = string(letters[:longestMessageLine/2]) + " ... " + string(letters[len(letters)-longestMessageLine/2:])
		}
	}
	if failure.FromOLM {
		lines[0] = "OLM says: " + lines[0]
	}
	return lines
}
