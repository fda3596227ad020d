package steps

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/olmspec/olmspec/internal/scenario/released"
	"github.com/olmspec/olmspec/internal/scenario/variables"
	"github.com/olmspec/olmspec/internal/suggest"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Expand fills in ${NAMESPACE}, ${NAMESPACE:name} and ${IMAGE:catalog/package/version}. Other names stay as
// they are, since a manifest may hold a script.
func (w *World) Expand(text string) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	var firstErr error
	expanded := variables.Pattern.ReplaceAllStringFunc(text, func(written string) string {
		parts := variables.Pattern.FindStringSubmatch(written)
		value, err := w.variable(written, parts[1], parts[2])
		if err != nil && firstErr == nil {
			firstErr = fmt.Errorf("%s: %w", written, err)
		}
		return value
	})
	return expanded, firstErr
}

func (w *World) variable(written, name, detail string) (string, error) {
	switch {
	case name == "NAMESPACE" && detail == "":
		return w.namespace, nil
	case name == "NAMESPACE":
		return w.cluster.Site().Namespace(detail), nil
	case name == "IMAGE" && detail != "":
		return w.bundleImage(detail)
	case suggest.Distance(name, "NAMESPACE") <= 1 && name != "namespace" && name != "NAMESPACES":
		return "", suggest.Unknown("variable", name, []string{"NAMESPACE"})
	default:
		return written, nil
	}
}

func (w *World) bundleImage(path string) (string, error) {
	parts := strings.Split(path, "/")
	if len(parts) != 3 {
		return "", fmt.Errorf("%q is not catalog/package/version", path)
	}
	source, err := w.shelf.find(parts[0])
	if err != nil {
		return "", err
	}
	if source.Content == nil {
		return "", errUnknownContent
	}
	bundle, err := source.Content.Find(parts[1], parts[2])
	if err != nil {
		return "", err
	}
	return w.cluster.Site().BundleImage(source.Name, bundle), nil
}

// requireSet refuses a variable with no value in an argument or a cell. A step of the first release took one as plain
// text, so in a run that sets none it is only noted. A dialect has variables of its own.
func (c *call) requireSet(text string) error {
	err := c.variables.CheckSet(text)
	switch {
	case err == nil || c.step.expand != nil:
		return nil
	case len(c.variables) > 0 || !released.IsStep(c.text):
		return err
	}
	c.unset = cmp.Or(c.unset, err)
	return nil
}

// blameUnset puts the cause in place of an error that a variable with no value led to. A claim keeps its own.
func (c *call) blameUnset(err error) error {
	if c.unset != nil && err != nil && strings.Contains(err.Error(), "${") && !errors.Is(err, ErrCannotFail) && !errors.As(err, new(*Mismatch)) {
		if at, placed := errors.AsType[*usertext.Error](err); placed && at.File == "" {
			return &usertext.Error{Line: at.Line, Err: c.unset}
		}
		return c.unset
	}
	return err
}

// doubtUnset warns of a variable that stays as it is. One in a manifest may be a script's own, and is doubtful only in a
// run that sets some.
func (c *call) doubtUnset(manifest string) {
	err := c.unset
	if len(c.variables) > 0 && c.step.expand == nil {
		err = c.variables.CheckSet(manifest)
	}
	if err != nil {
		c.warnf("a variable stays as it is written: %v", err)
	}
}

func verbatim(text string) (string, error) { return text, nil }
