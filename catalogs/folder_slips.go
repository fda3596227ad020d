package catalogs

import (
	"maps"
	"slices"
	"strings"

	"github.com/olmspec/olmspec/internal/documents"
)

const (
	skipRangeKey   = "olm.skipRange"
	substitutesKey = "olm.substitutesFor"
)

// checkCSV names the edges that a CSV gives where opm does not look, and takes out those that only letter case hides
// from it.
// Upstream: operator-registry/pkg/registry/csv.go, GetReplaces, GetSkips and GetSkipRange.
func (n *notebook) checkCSV(d documents.Document, csv *csvSummary, at origin) error {
	var exact struct{ Spec map[string]documents.Raw }
	if err := d.Decode(&exact); err != nil {
		return err
	}
	n.refuse(at, d.Decode(new(struct {
		Metadata struct{ Annotations, Labels map[string]string }
	})))
	n.refuse(at, csv.checkImages())
	if exact.Spec["replaces"] == nil {
		csv.Spec.Replaces = ""
	}
	if exact.Spec["skips"] == nil {
		csv.Spec.Skips = nil
	}
	for _, part := range []struct {
		name string
		keys map[string]documents.Raw
		read []string
	}{
		{"spec", exact.Spec, []string{"replaces", "skips"}},
		{"annotations", csv.Metadata.Annotations, []string{skipRangeKey}},
		{"labels", csv.Metadata.Labels, nil},
	} {
		for _, key := range slices.Sorted(maps.Keys(part.keys)) {
			word := strings.TrimPrefix(strings.ToLower(key), "olm.")
			if slices.Contains([]string{"replace", "replaces", "skip", "skips", "skiprange", "skipranges"}, word) && !slices.Contains(part.read, key) {
				n.passOver(at, "passed over: %q in the CSV's %s; opm reads spec.replaces, spec.skips and the annotation %s", key, part.name, skipRangeKey)
			}
		}
	}
	return nil
}

// checkImages looks at those that opm lists as the bundle's related images.
// Upstream: operator-registry/alpha/action/render.go, getRelatedImages.
func (csv *csvSummary) checkImages() error {
	users := csv.Spec.RelatedImages
	for _, deployment := range csv.Spec.Install.Spec.Deployments {
		users = slices.Concat(users, deployment.Spec.Template.Spec.InitContainers, deployment.Spec.Template.Spec.Containers)
	}
	for _, user := range users {
		if err := checkImage(user.Image); err != nil {
			return err
		}
	}
	return nil
}

// checkMetadataKeys names the first key of a file in metadata/ that opm does not read.
func (n *notebook) checkMetadataKeys(d documents.Document, at origin) {
	known := []string{"annotations", "dependencies", "properties"}
	for key := range d.Members() {
		if !slices.Contains(known, strings.ToLower(key)) {
			n.passOver(at, `passed over: opm reads "annotations", "dependencies" and "properties", not %q`, key)
			return
		}
	}
}
