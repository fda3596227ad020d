package images

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/catalogs"
)

const (
	manifestsDir     = "manifests/"
	annotationPrefix = "operators.operatorframework.io.bundle."
)

// bundleFiles returns a bundle as a registry+v1 folder.
func (b Builder) bundleFiles(catalog string, pkg *catalogs.Package, bundle *catalogs.Bundle) (fileSet, error) {
	manifests, err := b.manifests(catalog, bundle)
	if err != nil {
		return nil, err
	}
	content, err := bundle.Manifests()
	if err != nil {
		return nil, err
	}
	files := fileSet{}
	for i, m := range manifests {
		// The number keeps objects with one name apart, and the manifests in their order.
		files[fmt.Sprintf("%s%03d-%.100s.%s.json", manifestsDir, i, keepOnly(m.name, ".-"), pathPart(m.kind))] = m.json
	}
	for _, stray := range content.Strays {
		if stray.IsDir {
			files[manifestsDir+stray.Name+"/empty"] = nil
		} else {
			files[manifestsDir+stray.Name] = stray.Text
		}
	}
	files["metadata/annotations.yaml"], err = yaml.Marshal(map[string]map[string]string{"annotations": bundleAnnotations(pkg, bundle)})
	return files, err
}

func bundleAnnotations(pkg *catalogs.Package, bundle *catalogs.Bundle) map[string]string {
	var channels []string
	for _, channel := range pkg.Channels {
		if slices.ContainsFunc(channel.Entries, func(entry catalogs.Entry) bool { return entry.Name == bundle.Name }) {
			channels = append(channels, channel.Name)
		}
	}
	return map[string]string{
		annotationPrefix + "mediatype.v1":       "registry+v1",
		annotationPrefix + "manifests.v1":       manifestsDir,
		annotationPrefix + "metadata.v1":        "metadata/",
		annotationPrefix + "package.v1":         pkg.Name,
		annotationPrefix + "channels.v1":        strings.Join(channels, ","),
		annotationPrefix + "channel.default.v1": pkg.DefaultChannel,
	}
}

type manifest struct {
	name, kind string
	json       []byte
}

// manifests returns a bundle's objects as a cluster is to get them.
func (b Builder) manifests(catalog string, bundle *catalogs.Bundle) ([]manifest, error) {
	content, err := bundle.Manifests()
	if err != nil {
		return nil, err
	}
	csv := content.CSV.DeepCopy()
	for key, value := range b.csvAnnotations(catalog, bundle) {
		metav1.SetMetaDataAnnotation(&csv.ObjectMeta, key, value)
	}
	for i := range csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		b.adapt(&csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs[i].Spec)
	}
	if b.IgnoreWebhookFailures {
		ignoreFailures(csv.Spec.WebhookDefinitions)
	}
	var manifests []manifest
	add := func(object metav1.Object, kind string) {
		text, failed := json.Marshal(object)
		manifests, err = append(manifests, manifest{object.GetName(), kind, text}), cmp.Or(err, failed)
	}
	add(csv, v1alpha1.ClusterServiceVersionKind)
	for _, crd := range content.CRDs {
		add(crd, crd.Kind)
	}
	for _, other := range content.Others {
		add(other, other.GetKind())
	}
	return manifests, err
}
