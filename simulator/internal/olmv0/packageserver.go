package olmv0

import (
	"fmt"
	"slices"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// The status of a PackageManifest. Upstream's types would cost its whole module.
type (
	packageStatus struct {
		CatalogSource            string           `json:"catalogSource"`
		CatalogSourceDisplayName string           `json:"catalogSourceDisplayName"`
		CatalogSourcePublisher   string           `json:"catalogSourcePublisher"`
		CatalogSourceNamespace   string           `json:"catalogSourceNamespace"`
		Provider                 v1alpha1.AppLink `json:"provider"`
		PackageName              string           `json:"packageName"`
		Deprecation              *deprecation     `json:"deprecation,omitempty"`
		Channels                 []packageChannel `json:"channels"`
		DefaultChannel           string           `json:"defaultChannel"`
	}
	packageChannel struct {
		Name           string         `json:"name"`
		CurrentCSV     string         `json:"currentCSV"`
		CurrentCSVDesc csvDescription `json:"currentCSVDesc"`
		Deprecation    *deprecation   `json:"deprecation,omitempty"`
		Entries        []channelEntry `json:"entries"`
	}
	channelEntry struct {
		Name        string       `json:"name"`
		Version     string       `json:"version"`
		Deprecation *deprecation `json:"deprecation,omitempty"`
	}
	deprecation struct {
		Message string `json:"message"`
	}
	csvDescription struct {
		DisplayName    string                             `json:"displayName,omitempty"`
		Version        string                             `json:"version"`
		Provider       v1alpha1.AppLink                   `json:"provider"`
		Annotations    map[string]string                  `json:"annotations,omitempty"`
		Keywords       []string                           `json:"keywords,omitempty"`
		Links          []v1alpha1.AppLink                 `json:"links,omitempty"`
		Maintainers    []v1alpha1.Maintainer              `json:"maintainers,omitempty"`
		Maturity       string                             `json:"maturity,omitempty"`
		Description    string                             `json:"description,omitempty"`
		InstallModes   []v1alpha1.InstallMode             `json:"installModes,omitempty"`
		CRDs           v1alpha1.CustomResourceDefinitions `json:"customresourcedefinitions"`
		APIServices    v1alpha1.APIServiceDefinitions     `json:"apiservicedefinitions"`
		NativeAPIs     []metav1.GroupVersionKind          `json:"nativeApis,omitempty"`
		MinKubeVersion string                             `json:"minKubeVersion,omitempty"`
		RelatedImages  []string                           `json:"relatedImages,omitempty"`
	}
)

// PackageManifests lists the packages of the catalogs that a namespace sees, or with an empty one, of all. They are
// made for each request, as the package server's are.
//
// Upstream: pkg/package-server/provider/registry.go, List.
func (o *OLM) PackageManifests(namespace string) ([]object.Object, error) {
	sources := store.List[*v1alpha1.CatalogSource](o.Store, "")
	if namespace != "" {
		sources = o.catalogsNear(namespace)
	}
	var manifests []object.Object
	for _, source := range sources {
		content, err := o.contentOf(source)
		if err != nil {
			continue // The package server drops the packages of a catalog that it cannot reach.
		}
		for _, pkg := range content.Packages() {
			manifest, err := packageManifest(source, pkg)
			if err != nil {
				return nil, fmt.Errorf("catalog %q: %w", source.Name, err)
			}
			if namespace != "" {
				manifest.SetNamespace(namespace)
			}
			manifests = append(manifests, manifest)
		}
	}
	slices.SortStableFunc(manifests, func(a, b object.Object) int {
		return strings.Compare(a.GetNamespace()+" "+a.GetName(), b.GetNamespace()+" "+b.GetName())
	})
	return manifests, nil
}

// Upstream: pkg/package-server/provider/registry.go, newPackageManifest.
func packageManifest(source *v1alpha1.CatalogSource, pkg *catalogs.Package) (object.Object, error) {
	status := packageStatus{
		CatalogSource: source.Name, CatalogSourceNamespace: source.Namespace,
		CatalogSourceDisplayName: source.Spec.DisplayName, CatalogSourcePublisher: source.Spec.Publisher,
		PackageName: pkg.Name, DefaultChannel: pkg.DefaultChannel, Deprecation: deprecationOf(pkg, catalogs.SchemaPackage, ""),
	}
	tags := labels.Merge(source.Labels, labels.Set{"catalog": source.Name, "catalog-namespace": source.Namespace})
	for _, channel := range pkg.Channels {
		head := pkg.Bundle(channel.Heads()[0]) // A catalog that is served has one.
		content, err := head.Manifests()
		if err != nil {
			return nil, err
		}
		csv := content.CSV
		status.Channels = append(status.Channels, packageChannel{
			Name: channel.Name, CurrentCSV: csv.Name, CurrentCSVDesc: describe(csv),
			Deprecation: deprecationOf(pkg, catalogs.SchemaChannel, channel.Name), Entries: entriesOf(pkg, channel),
		})
		if channel.Name == pkg.DefaultChannel {
			status.Provider = csv.Spec.Provider
			tags["provider"], tags["provider-url"] = status.Provider.Name, status.Provider.URL
			tags = labels.Merge(tags, csv.Labels)
		}
	}
	supportByDefault(tags, "operatorframework.io/os.", "linux")
	supportByDefault(tags, "operatorframework.io/arch.", "amd64")
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&status)
	metadata := metav1.ObjectMeta{Name: pkg.Name, Namespace: source.Namespace, Labels: tags}
	return untyped(object.PackageManifest, metadata, map[string]any{"spec": map[string]any{}, "status": fields}), err
}

// Upstream: pkg/package-server/provider/labels.go, setDefaultOsArchLabels.
func supportByDefault(tags labels.Set, prefix, usual string) {
	for key := range tags {
		if strings.HasPrefix(key, prefix) {
			return
		}
	}
	tags[prefix+usual] = "supported"
}

// entriesOf has the highest version first.
//
// Upstream: pkg/package-server/provider/registry.go, refreshCache.
func entriesOf(pkg *catalogs.Package, channel *catalogs.Channel) (entries []channelEntry) {
	for _, entry := range channel.Entries {
		if bundle := pkg.Bundle(entry.Name); !slices.ContainsFunc(bundle.Properties, func(p catalogs.Property) bool { return p.Type == "olm.deprecated" }) {
			entries = append(entries, channelEntry{bundle.Name, bundle.Version, deprecationOf(pkg, catalogs.SchemaBundle, bundle.Name)})
		}
	}
	slices.SortStableFunc(entries, func(a, b channelEntry) int { return semver.MustParse(b.Version).Compare(semver.MustParse(a.Version)) })
	return entries
}

func deprecationOf(pkg *catalogs.Package, schema catalogs.Schema, name string) *deprecation {
	for _, entry := range pkg.Deprecations {
		if entry.Schema == schema && entry.Name == name {
			return &deprecation{entry.Message}
		}
	}
	return nil
}

// Upstream: pkg/package-server/apis/operators/packagemanifest.go, CreateCSVDescription.
func describe(csv *serviceVersion) csvDescription {
	spec := &csv.Spec
	var images []string
	for _, related := range spec.RelatedImages {
		images = append(images, related.Image)
	}
	for _, deployment := range spec.InstallStrategy.StrategySpec.DeploymentSpecs {
		for _, container := range slices.Concat(deployment.Spec.Template.Spec.Containers, deployment.Spec.Template.Spec.InitContainers) {
			images = append(images, container.Image)
		}
	}
	slices.Sort(images)
	return csvDescription{
		DisplayName: spec.DisplayName, Version: spec.Version.String(), Provider: spec.Provider, Annotations: csv.Annotations,
		Keywords: spec.Keywords, Links: spec.Links, Maintainers: spec.Maintainers, Maturity: spec.Maturity, Description: spec.Description,
		InstallModes: spec.InstallModes, NativeAPIs: spec.NativeAPIs, MinKubeVersion: spec.MinKubeVersion, RelatedImages: slices.Compact(images),
		CRDs:        v1alpha1.CustomResourceDefinitions{Owned: briefCRDs(spec.CustomResourceDefinitions.Owned), Required: briefCRDs(spec.CustomResourceDefinitions.Required)},
		APIServices: v1alpha1.APIServiceDefinitions{Owned: briefAPIs(spec.APIServiceDefinitions.Owned), Required: briefAPIs(spec.APIServiceDefinitions.Required)},
	}
}

func briefCRDs(crds []v1alpha1.CRDDescription) (brief []v1alpha1.CRDDescription) {
	for _, crd := range crds {
		brief = append(brief, v1alpha1.CRDDescription{Name: crd.Name, Version: crd.Version, Kind: crd.Kind, DisplayName: crd.DisplayName, Description: crd.Description})
	}
	return brief
}

func briefAPIs(apis []v1alpha1.APIServiceDescription) (brief []v1alpha1.APIServiceDescription) {
	for _, api := range apis {
		brief = append(brief, v1alpha1.APIServiceDescription{
			Name: api.Name, Group: api.Group, Version: api.Version, Kind: api.Kind, DisplayName: api.DisplayName, Description: api.Description,
		})
	}
	return brief
}
