package catalogs

import "github.com/blang/semver/v4"

// SkippedVersions is the entry's skipRange. One that is absent or malformed holds no version.
func (e Entry) SkippedVersions() semver.Range {
	if checkRange(e.SkipRange) != nil {
		return func(semver.Version) bool { return false }
	}
	return semver.MustParseRange(e.SkipRange)
}
