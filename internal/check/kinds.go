package check

import (
	"maps"
	"slices"

	"github.com/olmspec/olmspec/internal/report"
)

// The kinds of finding that a check makes itself, or treats apart. The others come from a survey.
const (
	invalid           = "invalid"
	doubtful          = "doubtful"
	dropped           = "dropped"
	uninstallable     = "uninstallable"
	stranded          = "stranded"
	installsBelowHead = "installs-below-head"
	installFails      = "install-fails"
	upgradeFails      = "upgrade-fails"
	defaultMovesBack  = "default-channel-moves-back"
	cappedBelow       = "capped-below-platform"
	bundleChanged     = "released-bundle-changed"
	apiRemoved        = "api-removed"
	wrongChannel      = "wrong-channel"
	channelLeftBehind = "channel-left-behind"
	widerPermissions  = "wider-permissions"
	scenarioFails     = "scenario-fails"
)

// kind is what holds for all findings of one name.
type kind struct {
	severity report.Severity
	meaning  string
}

var kinds = map[string]kind{
	invalid:              {report.SeverityError, "A file cannot be read, or opm would not serve the catalog."},
	dropped:              {report.SeverityError, "An installed package or its channel is gone, so its namespace stops resolving."},
	uninstallable:        {report.SeverityError, "A channel or an entry cannot be resolved."},
	installsBelowHead:    {report.SeverityError, "A fresh install lands on an older entry than the head."},
	stranded:             {report.SeverityError, "An installed entry stops short of the head, with no error."},
	"loop":               {report.SeverityError, "Upgrades never end."},
	"downgrade":          {report.SeverityError, "An upgrade goes to a lower version."},
	"ambiguous-provider": {report.SeverityError, "An entry requires an API that several packages provide."},
	"unpredictable":      {report.SeverityError, "OLM's solver has too many outcomes to follow."},
	installFails:         {report.SeverityError, "A bundle resolves, but OLM cannot install it."},
	upgradeFails:         {report.SeverityError, "An upgrade resolves, but OLM cannot carry it out."},
	defaultMovesBack:     {report.SeverityError, "The new default channel installs an older version than the old one did."},
	cappedBelow:          {report.SeverityError, "A bundle is in the catalog of a later OpenShift than its olm.maxOpenShiftVersion."},
	scenarioFails:        {report.SeverityError, "One of the repository's scenarios fails, or has a fault or a warning."},
	bundleChanged:        {report.SeverityWarning, "A released bundle has other content under the same name."},
	apiRemoved:           {report.SeverityWarning, "A release no longer serves an API version that the one before it did."},
	wrongChannel:         {report.SeverityWarning, "A release is in the channel of another minor version, or in a misspelt one."},
	channelLeftBehind:    {report.SeverityWarning, "A release takes the default to another channel, and does not reach the users of the old one."},
	widerPermissions:     {report.SeverityWarning, "A release asks for permissions that the one before it did not have."},
	doubtful:             {report.SeverityWarning, "A file was read, but may not say what its author meant."},
}

func kindNames() []string { return slices.Sorted(maps.Keys(kinds)) }
