package inventory

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/internal/manifest"
	"github.com/olmspec/olmspec/internal/usertext"
)

func isKustomizationFile(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

// kustomizationIn returns the path of a folder's kustomization, or nothing.
func kustomizationIn(folder string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

// overlays leaves out the kustomizations that another builds on, and components, which are nothing by themselves.
func overlays(folders []string) []string {
	bases := sets.New[string]()
	for _, folder := range folders {
		var k types.Kustomization
		// Building it will say what is wrong with one that cannot be read.
		if text, err := usertext.ReadFile(kustomizationIn(folder), manifest.MaxFileSize); err != nil || yaml.Unmarshal(text, &k) != nil {
			continue
		}
		k.FixKustomization()
		for _, base := range slices.Concat(k.Resources, k.Components) {
			bases.Insert(realPath(filepath.Join(folder, base)))
		}
		if k.Kind == types.ComponentKind {
			bases.Insert(realPath(folder))
		}
	}
	return slices.DeleteFunc(folders, func(folder string) bool { return bases.Has(realPath(folder)) })
}

// realPath is the same for all names of a file. It is empty if there is no such file.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}

// build does what "kubectl kustomize" does, with no network, no plug-ins and no Helm.
func (r *Reader) build(folder string) *Part {
	part, at, files := &Part{Kustomization: folder}, Document{File: kustomizationIn(folder)}, newOfflineFiles()
	// A relative path could be taken for a repository's address.
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, realPath(folder))
	if err = cmp.Or(files.refusal, err); err != nil {
		part.Fault = at.Fault(err)
		return part
	}
	for _, resource := range built.Resources() {
		obj := &unstructured.Unstructured{}
		encoded, err := resource.MarshalJSON()
		if err == nil {
			err = obj.UnmarshalJSON(encoded)
		}
		if err == nil {
			err = r.take(part, at, obj)
		}
		if err != nil {
			part.Documents, part.Fault = nil, at.Fault(fmt.Errorf("%s %q: %w", resource.GetKind(), resource.GetName(), err))
			break
		}
	}
	return part
}
