package catalogs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBundleFoldersShareManifestsAndAreLetGo(t *testing.T) {
	var library Library
	root := t.TempDir()
	bulk := `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "bulk"}, "data": {"text": "` + strings.Repeat("a", folderMemory/3) + `"}}`
	load := func(name string) *Catalog {
		for file, text := range map[string]string{
			"metadata/annotations.yaml": "annotations: {operators.operatorframework.io.bundle.package.v1: kiln, operators.operatorframework.io.bundle.channels.v1: stable}",
			"manifests/csv.yaml":        fmt.Sprintf("kind: ClusterServiceVersion\nmetadata: {name: %s}\nspec: {version: 1.0.0}", name),
			"manifests/bulk.json":       bulk,
		} {
			path := filepath.Join(root, name, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		catalog, err := library.Load(filepath.Join(root, name), "")
		if err != nil {
			t.Fatal(err)
		}
		return catalog
	}
	first, second := load("a"), load("b")
	one, oneErr := first.packages[0].Bundles[0].Manifests()
	other, otherErr := second.packages[0].Bundles[0].Manifests()
	if err := errors.Join(oneErr, otherErr); err != nil || one.Others[0] != other.Others[0] || one.CSV == other.CSV {
		t.Errorf("only the equal manifests should be shared (%v)", err)
	}
	if load("a") != first {
		t.Error("a folder was read again while there was room for it")
	}
	if load("c"); load("b") == second {
		t.Error("the folder that was asked for longest ago was kept")
	}
}
