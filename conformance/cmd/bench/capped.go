package main

import (
	"fmt"
	"strings"

	"github.com/olmspec/olmspec/conformance/internal/oracle"
	"github.com/olmspec/olmspec/conformance/internal/world"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// Upstream backtracks in this namespace, so one resolution says little. The work is to find which followers it may
// upgrade: ours lists its alternatives, and upstream is asked as often as ours samples.
const (
	cappedDependents = 30
	cappedRuns       = 1000
)

func cappedWithOurs() (func() string, error) {
	p, err := world.OneCap(cappedDependents).World().Problem()
	p.Warn = func(string) {}
	return func() string {
		seen := upgrades{}
		err := chance.Each(func(chooser *chance.Chooser) error {
			p.Chooser = chooser
			decision, err := olmv0.Resolve(p)
			seen.add(oracle.FromDecision(decision, err))
			return err
		})
		if err != nil {
			return err.Error()
		}
		return seen.String()
	}, err
}

func cappedWithUpstream() (func() string, error) {
	p, err := world.OneCap(cappedDependents).World().Problem()
	upstream := oracle.New()
	upstream.Publish(p.Catalogs, nil)
	return func() string {
		seen := upgrades{}
		for range cappedRuns {
			seen.add(upstream.Resolve(p))
		}
		return seen.String()
	}, err
}

// upgrades holds the followers' bundles that some outcome has.
type upgrades map[string]bool

func (u upgrades) add(outcome oracle.Outcome) {
	for _, install := range outcome.Installs {
		if strings.HasPrefix(install.Name, "follower") {
			u[install.Name] = true
		}
	}
}

func (u upgrades) String() string { return fmt.Sprintf("%d followers may pass the cap", len(u)) }
