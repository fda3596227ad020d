// Package tools finds the programs and manifests that `make local-tools` leaves in the user's cache folder.
package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Part is a folder of files that are built together.
type Part string

// The parts, as hack/local-tools.sh names them.
const (
	ControlPlane Part = "control-plane" // etcd, kube-apiserver, kube-controller-manager
	OLMv0        Part = "olmv0"         // olm, catalog, opm, crds/, manifest.yaml
	OLMv1        Part = "olmv1"         // operator-controller, catalogd, crds/, manifest.yaml
)

// Folder is a part that is present.
type Folder string

// Find returns the part's folder, or an error that says how to get it.
func Find(part Part) (Folder, error) {
	root := os.Getenv("OLMSPEC_TOOLS")
	if root == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set OLMSPEC_TOOLS, for there is no cache folder: %w", err)
		}
		root = filepath.Join(cache, "olmspec", "tools")
	}
	dir, err := filepath.Abs(filepath.Join(root, string(part)))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err != nil {
		return "", fmt.Errorf("the %s programs are missing; run `make local-tools` in a checkout of olmspec: %w", part, err)
	}
	return Folder(dir), nil
}

// Path returns the path of a file in the folder.
func (f Folder) Path(name string) string {
	return filepath.Join(string(f), name)
}

// Version returns the release of OLM in the folder, such as "v0.46.0".
func (f Folder) Version() (string, error) {
	text, err := os.ReadFile(f.Path("version"))
	return strings.TrimSpace(string(text)), err
}
