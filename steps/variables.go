package steps

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/olmspec/olmspec/internal/suggest"
)

var variable = regexp.MustCompile(`\$\{(\w+)(?::([^}]*))?\}`)

// Expand fills in ${NAMESPACE}, ${NAMESPACE:name} and ${IMAGE:catalog/package/version}. Other names stay as
// they are, since a manifest may hold a script.
func (w *World) Expand(text string) (string, error) {
	if !strings.Contains(text, "${") {
		return text, nil
	}
	var firstErr error
	expanded := variable.ReplaceAllStringFunc(text, func(written string) string {
		parts := variable.FindStringSubmatch(written)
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
