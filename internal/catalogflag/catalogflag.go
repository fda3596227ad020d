// Package catalogflag reads how a command line gives a catalog.
package catalogflag

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// Split reads [NAME=]PATH, or with namespaces [[NAMESPACE/]NAME=]PATH. A path may have a "=" too, so what comes
// before the first is a name only if a catalog could have it.
func Split(value string, namespaces bool) (name, path string, err error) {
	name, path, named := strings.Cut(value, "=")
	parts := []string{name}
	if namespaces {
		parts = strings.SplitN(name, "/", 2)
	}
	for _, part := range parts {
		if !named || len(validation.IsDNS1123Subdomain(part)) > 0 {
			name, path = "", value
		}
	}
	if path == "" {
		return "", "", fmt.Errorf("--catalog %q has no path", value)
	}
	return name, path, nil
}

// NameFrom makes a name that a catalog can have from the last part of its path. It is empty if nothing of that is left.
func NameFrom(path string) string {
	unfit := regexp.MustCompile(`(\.(json|ya?ml|gz))+$|[^a-z0-9]+`)
	return strings.Trim(fmt.Sprintf("%.40s", unfit.ReplaceAllString(strings.ToLower(filepath.Base(path)), "-")), "-")
}
