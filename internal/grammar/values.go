package grammar

import (
	"regexp"
	"strings"
	"sync"
)

// shape is what an argument's value looks like.
type shape int

const (
	aName shape = iota
	// aVersion may also be a range, a list or a symbol.
	aVersion
	aBundleName
	aNumber
)

var (
	versionLike = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[<>=~^!]* ?v?\d+\.[\dx*]`) })
	bundleLike  = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([a-z][\w.-]*?)\.v?(\d+\.\d+\.\d+[\w.+-]*)$`)
	})
)

func shapeOf(value string) shape {
	digits := strings.TrimPrefix(value, "-")
	switch {
	case digits != "" && strings.Trim(digits, "0123456789") == "":
		return aNumber
	case IsBundleName(value):
		return aBundleName
	case versionLike().MatchString(value):
		return aVersion
	}
	return aName
}

// IsBundleName reports whether a value looks like "app.v1.2.3".
func IsBundleName(value string) bool {
	return strings.Count(value, ".") >= 3 && bundleLike().MatchString(value)
}

// SplitBundleName returns the package and version that a bundle's name suggests. Only a catalog knows the true ones.
func SplitBundleName(name string) (pkg, version string) {
	parts := bundleLike().FindStringSubmatch(name)
	return parts[1], parts[2]
}

// PlainVersion takes the "v" off "v1.2.3".
func PlainVersion(value string) string {
	if strings.HasPrefix(value, "v") && versionLike().MatchString(value) {
		return value[1:]
	}
	return value
}

var abbreviations = map[string]string{"csv": "ClusterServiceVersion", "crd": "CustomResourceDefinition"}

// FullKind spells out CSV and CRD.
func FullKind(kind string) string {
	if full, ok := abbreviations[strings.ToLower(kind)]; ok {
		return full
	}
	return kind
}
