package command

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/catalog/source"
	"github.com/olmspec/olmspec/internal/fleet"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/report/ticket"
)

// planUpgrade is "olmspec resolve --to-platform".
func planUpgrade(ctx context.Context, q Question, apis []cluster.API, opened []source.Opened, outputs *Outputs) (Report, error) {
	switch {
	case len(apis) > 1:
		return nil, errors.New("--to-platform plans for one OLM at a time; leave out --olm, or name one")
	case len(q.WhyNot) > 0 || outputs.Has("feature") || outputs.Has("extensions"):
		return nil, errors.New("--to-platform cannot go with --why-not, or with the formats feature and extensions")
	}
	target, later, err := q.target(ctx, opened)
	if err != nil {
		return nil, err
	}
	if len(apis) == 1 {
		target.API = apis[0]
	}
	f, err := q.Read(ctx, opened)
	if err != nil {
		return nil, err
	}
	upgrade, err := f.Upgrade(ctx, target)
	if err != nil {
		return nil, err
	}
	if err = fleet.Unanswered(f, upgrade.Answers); err != nil && f.Only() != nil {
		return nil, err
	}
	outcomes, all := ticket.Upgrade(upgrade), slices.Concat(opened, later)
	outcomes.Title, outcomes.Asked, outcomes.Warnings = outputs.Title, Asked(ctx, f.APIs(apis), all), warningsOf(all)
	outcomes.Asked.Platforms = slices.Compact(append(f.Platforms(), target.Platform.String()))
	return outcomes.Write, ending(outcomes, upgrade.Possible(), err)
}

// target reads --to-platform, and opens each --to-catalog.
func (q Question) target(ctx context.Context, opened []source.Opened) (target fleet.Target, later []source.Opened, err error) {
	if target.Platform, err = platform.Parse(q.ToPlatform); err != nil {
		return target, nil, fmt.Errorf("--to-platform: %w", err)
	}
	start, err := platform.Parse(q.Platform)
	if err == nil && start.Named() {
		_, err = start.Route(target.Platform)
	}
	if err != nil {
		return target, nil, err
	}
	library := &catalogs.Library{}
	for _, value := range q.ToCatalogs {
		change, s, err := parseChange(value, start, target, opened)
		var o source.Opened
		if err == nil {
			o, err = source.Open(ctx, library, s)
		}
		if err != nil {
			return target, nil, fmt.Errorf("--to-catalog %q: %w", value, err)
		}
		change.Content, o.Name = o.Content, change.Catalog+" on "+change.From.Title()
		target.Changes, later = append(target.Changes, change), append(later, o)
	}
	return target, later, nil
}

// leadingPlatform matches the PLATFORM= of a --to-catalog, whose distribution may be left out.
var leadingPlatform = regexp.MustCompile(`^(?:([A-Za-z]+):)?(v?\d+\.\d+(?:\.\d+)?)=(.*)`)

// parseChange reads [PLATFORM=][NAME=]PLACE, given the changes so far.
func parseChange(value string, start platform.Platform, to fleet.Target, opened []source.Opened) (change fleet.Change, s source.Source, err error) {
	change.From = to.Platform
	if parts := leadingPlatform.FindStringSubmatch(value); parts != nil {
		if parts[1] == "" {
			parts[1] = to.Platform.Distribution()
		}
		if change.From, err = platform.Parse(strings.Join(parts[1:3], ":")); err != nil {
			return change, s, err
		}
		value = parts[3]
	}
	minor := change.From.KubernetesMinor()
	if change.From.IsOpenShift() != to.Platform.IsOpenShift() || minor > to.Platform.KubernetesMinor() || start.Named() && minor <= start.KubernetesMinor() {
		return change, s, fmt.Errorf("%s is no step on the way to %s", change.From.Title(), to.Platform.Title())
	}
	sources, err := source.Parse([]string{value}, "")
	if err != nil {
		return change, s, err
	}
	replaced := &opened[0]
	switch s = sources[0]; {
	case s.Place == source.Stdin:
		err = errors.New("it cannot come from standard input")
	case s.Named:
		replaced, err = source.Find(opened, s.Name)
	case len(opened) > 1:
		err = errors.New("there are several catalogs, so say which one it replaces, as [PLATFORM=]NAME=PATH")
	}
	if err != nil {
		return change, s, err
	}
	change.Catalog, s.Mode = replaced.Name, replaced.Mode
	if slices.ContainsFunc(to.Changes, func(c fleet.Change) bool { return c.Catalog == change.Catalog && c.From.KubernetesMinor() == minor }) {
		err = fmt.Errorf("catalog %q has content for %s already; start each with its platform, as in %s=PATH", change.Catalog, change.From.Title(), change.From.Version())
	}
	return change, s, err
}
