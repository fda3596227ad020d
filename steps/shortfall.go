package steps

import (
	"cmp"
	"errors"
	"slices"

	"github.com/olmspec/olmspec/cluster"
)

// shortfall is the error of a step that was to take a package to a version, and did not.
type shortfall struct {
	claim        *Mismatch
	pkg, version string
}

func (s *shortfall) Error() string { return s.claim.Error() }

func (s *shortfall) Unwrap() error { return s.claim }

func isShortfall(err error) bool { return errors.As(err, new(*shortfall)) }

// reach lets OLM take the step's package to a version, which has been asked for already.
func (c *call) reach(version string) error {
	s, err := c.standing()
	if err == nil && c.API == cluster.V0 {
		err = c.approvePlansOf(s.pkg, version)
	} else {
		err = c.thenSettle(err)
	}
	if err != nil {
		return err
	}
	if s, err = c.standing(); err != nil || s.version == version {
		return err
	}
	want, found := cluster.Bundle{Package: s.pkg, Version: version}, []string(nil)
	if s.version != "" {
		found = []string{s.pkg + " " + s.version}
	}
	return &shortfall{mismatchf("%q did not get to %s; if that is expected, let the next step say where it stands or how it failed", s.pkg, version).
		sides(describeBundle(want), found...).about(want), s.pkg, version}
}

// checkShortfall fails the step before this assertion, which has passed, if that fell short and this does not say so.
func (c *call) checkShortfall() error {
	short, fell := errors.AsType[*shortfall](c.last.excused)
	if !fell {
		return nil
	}
	c.last.excused = nil
	tells := c.step.tellsVersion && cmp.Or(c.arg("P"), short.pkg) == short.pkg && (c.step.denies || c.arg("V")+c.arg("CHOICE") != "")
	if c.step.denies && cmp.Or(c.arg("V"), short.version) != short.version {
		tells = false // It denies some other version.
	}
	failures, err := c.failuresOf(short.pkg)
	cites := slices.ContainsFunc(failures, func(f failure) bool { return slices.Contains(c.messages, f.message) })
	if err != nil || tells || cites || c.explained == short.pkg {
		return err
	}
	return &EarlierError{StepsBack: 1, Err: short}
}
