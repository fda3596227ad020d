// Package catalogflag reads the value of --catalog.
package catalogflag

import (
	"fmt"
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
