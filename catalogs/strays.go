package catalogs

import (
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/usertext"
)

// sniffedBytes reaches past a package's icon, which opm writes before its schema.
const sniffedBytes = 4 << 20

var (
	blobMark   = regexp.MustCompile(`(?i)\bschema["']?\s*:\s*["']?olm\.`)
	bundleMark = regexp.MustCompile(`(?m)(^kind|"kind"|[{,]\s*kind)\s*:\s*["']?ClusterServiceVersion\b|^\s*"?operators\.operatorframework\.io\.bundle\.package\.v1"?:`)
)

// noteStrays names the files beside bundle folders that look as if they were meant to be part of the catalog.
func (r *reading) noteStrays(t tree, bundleDirs, files []string) {
	named, hasBundles := map[string]bool{}, map[string]bool{}
	for _, dir := range bundleDirs {
		hasBundles[path.Dir(dir)] = true
	}
	for _, file := range files {
		// One file stands for its folder.
		if cause := t.whyStray(file, hasBundles); cause != "" && !named[path.Dir(file)+cause] {
			named[path.Dir(file)+cause] = isDataFile(file)
			r.passOver(origin{file: t.nameOf(file)}, "passed over: %s", cause)
		}
	}
}

func (t tree) whyStray(file string, hasBundles map[string]bool) string {
	name := strings.ToLower(path.Base(file))
	switch info, err := fs.Stat(t.files, file); {
	case err != nil:
		return "this link leads nowhere, or out of the archive"
	case info.IsDir():
		return "a link to a folder is not followed"
	case slices.Contains([]string{".tar", ".tgz", ".gz", ".zip"}, path.Ext(name)):
		return "an archive or compressed file beside bundle folders is not unpacked"
	case !isDataFile(file):
		return ""
	case strings.HasPrefix(name, "dependencies.") || strings.HasPrefix(name, "properties."):
		return "a bundle has this file in its folder " + metadataDir
	}
	var text []byte
	err := t.open(file, func(r io.Reader) (err error) {
		text, err = io.ReadAll(io.LimitReader(usertext.Decode(r), sniffedBytes))
		return err
	})
	dir := path.Dir(file)
	placedAsBundle := (path.Base(dir) == manifestsDir || path.Base(dir) == metadataDir) && hasBundles[path.Dir(path.Dir(dir))]
	switch {
	case err != nil:
		return "it cannot be read"
	case blobMark.Match(text):
		return "this is a file-based catalog or a template, and beside bundle folders only those are read; name its folder to read it"
	// operator-sdk keeps the CSV from which it makes the bundle below config.
	case (placedAsBundle || bundleMark.Match(text)) && !strings.Contains("/"+file, "/config/"):
		return "this belongs to a bundle, but is in no bundle folder: one has manifests and metadata/annotations.yaml, and is not within another"
	}
	return ""
}
