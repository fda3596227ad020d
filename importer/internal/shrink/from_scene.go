package shrink

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/problem"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/resolver/olmv0"
)

// sketchOf keeps the given packages of a scene, and those that they require.
func sketchOf(from *scene.Scene, packages []string) sketch {
	s := sketch{api: from.API, groups: 1}
	sources := scenariotext.Cut(from.Sources, packages...)
	for _, source := range sources {
		settings := cluster.Source{Name: source.Name, Priority: source.Priority, Reach: source.Reach, Unavailable: source.Unavailable}
		s.catalogs = append(s.catalogs, catalog{Source: settings, local: source.Namespace != from.CatalogNamespace})
		s.addRows(source, from)
	}
	if groups := object.Those[*operatorsv1.OperatorGroup](from.Objects); s.api == cluster.V0 {
		s.groups = min(len(groups), 2)
		s.failForward = len(groups) == 1 && problem.FailsForward(groups[0])
		s.addSubscriptions(from)
	}
	for _, ext := range object.Those[*ocv1.ClusterExtension](from.Objects) {
		s.addExtension(ext, from.Sources)
	}
	s.operators = slices.DeleteFunc(s.operators, func(o operator) bool {
		return !slices.Contains(packages, o.Package) && !slices.ContainsFunc(s.rows, func(r row) bool { return r.Package == o.Package })
	})
	for _, o := range s.operators {
		if o.catalog != "" && !slices.ContainsFunc(s.catalogs, func(c catalog) bool { return c.Name == o.catalog }) {
			s.catalogs = append(s.catalogs, catalog{Source: cluster.Source{Name: o.catalog}, deleted: true})
		}
	}
	return s
}

func (s *sketch) addRows(source cluster.Source, from *scene.Scene) {
	if source.Content == nil {
		// opm serves no catalog without a package.
		s.rows = append(s.rows, row{catalog: source.Name, Row: catalogs.Row{Package: "unread", Version: "1.0.0", Channel: defaultChannel}})
		return
	}
	installed := map[string]string{}
	for _, obj := range from.Objects {
		if bundle, ok := cluster.InstalledBy(obj); ok {
			installed[bundle.Name] = bundle.Version
		}
	}
	neverReady := from.NeverReady()
	for _, p := range source.Content.Packages() {
		// An edge to a bundle that is nowhere leads nowhere.
		versionOf := func(name string) string {
			if bundle := p.Bundle(name); bundle != nil {
				return bundle.Version
			}
			return installed[name]
		}
		for _, channel := range p.Channels {
			for _, entry := range channel.Entries {
				bundle := p.Bundle(entry.Name)
				if bundle == nil {
					continue
				}
				r := row{catalog: source.Name, Row: catalogs.Row{
					Package: p.Name, Version: bundle.Version, Channel: channel.Name, Replaces: versionOf(entry.Replaces), SkipRange: entry.SkipRange,
				}}
				r.Skips = editList(strings.Join(entry.Skips, ","), ",", versionOf)
				r.neverReady = slices.ContainsFunc(neverReady, func(b cluster.Bundle) bool { return b.Name == bundle.Name })
				if channel.Name == p.DefaultChannel {
					r.Default = "yes"
				}
				r.describe(bundle.Properties)
				s.rows = append(s.rows, r)
			}
		}
	}
}

// describe leaves out the APIs of Kubernetes itself, which a table cannot state.
func (r *row) describe(properties []catalogs.Property) {
	custom := func(item string) string {
		if group, _, isAPI := strings.Cut(item, "/"); isAPI && !strings.Contains(group, ".") {
			return ""
		}
		return item
	}
	provides, requires := scenariotext.Cells(properties)
	r.Provides, r.Requires = editList(provides, ",", custom), editList(requires, ";", custom)
}

func (s *sketch) addSubscriptions(from *scene.Scene) {
	csvs := object.Those[*v1alpha1.ClusterServiceVersion](from.Objects)
	// A CSV that never became ready is the scenario's to arrive at.
	unclaimed := slices.DeleteFunc(slices.Clone(csvs), func(csv *v1alpha1.ClusterServiceVersion) bool {
		return csv.Status.Reason == v1alpha1.CSVReasonInstallCheckFailed
	})
	for _, sub := range object.Those[*v1alpha1.Subscription](from.Objects) {
		o := operator{manual: sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual}
		o.catalog, o.Package, o.Channel = sub.Spec.CatalogSource, sub.Spec.Package, sub.Spec.Channel
		if sub.Status.InstalledCSV != "" {
			ofPackage := func(csv *v1alpha1.ClusterServiceVersion) bool { return cluster.BundleOf(csv).Package == o.Package }
			if at := slices.IndexFunc(unclaimed, ofPackage); at >= 0 {
				o.install(unclaimed[at])
			}
			unclaimed = slices.DeleteFunc(unclaimed, ofPackage)
		}
		for _, source := range from.Sources {
			if source.Name != o.catalog || source.Content == nil || source.Content.Package(o.Package) == nil {
				continue
			}
			p := source.Content.Package(o.Package)
			o.Channel = cmp.Or(o.Channel, p.DefaultChannel)
			if start := p.Bundle(sub.Spec.StartingCSV); start != nil && o.Version == "" {
				o.allows = start.Version
			}
		}
		o.Channel = cmp.Or(o.Channel, defaultChannel)
		s.operators = append(s.operators, o)
	}
	for _, csv := range unclaimed {
		o := operator{orphan: true}
		o.install(csv)
		// It may have come from anywhere, so it goes where its package is asked for.
		if at := slices.IndexFunc(s.operators, func(other operator) bool { return other.Package == o.Package }); at >= 0 {
			o.catalog, o.Channel = s.operators[at].catalog, s.operators[at].Channel
		} else if len(s.catalogs) > 0 {
			o.catalog, o.Channel = s.catalogs[0].Name, defaultChannel
		}
		s.operators = append(s.operators, o)
	}
}

func (o *operator) install(csv *v1alpha1.ClusterServiceVersion) {
	bundle := cluster.BundleOf(csv)
	o.Package, o.Version = bundle.Package, bundle.Version
	var declared struct{ Properties []catalogs.Property }
	if json.Unmarshal([]byte(csv.Annotations[olmv0.PropertiesAnnotation]), &declared) == nil {
		o.describe(declared.Properties)
		return
	}
	apis := func(crds []v1alpha1.CRDDescription, separator string) string {
		var list []string
		for _, crd := range crds {
			_, group, _ := strings.Cut(crd.Name, ".")
			list = append(list, group+"/"+crd.Version+"/"+crd.Kind)
		}
		return strings.Join(list, separator)
	}
	o.Provides, o.Requires = apis(csv.Spec.CustomResourceDefinitions.Owned, ","), apis(csv.Spec.CustomResourceDefinitions.Required, ";")
}

func (s *sketch) addExtension(ext *ocv1.ClusterExtension, sources []cluster.Source) {
	filter := ext.Spec.Source.Catalog
	o := operator{allows: filter.Version}
	o.Package, o.Channel = filter.PackageName, strings.Join(filter.Channels, ", ")
	if bundle, installed := cluster.InstalledBy(ext); installed {
		o.Version = bundle.Version
	}
	selected := slices.DeleteFunc(slices.Clone(sources), func(source cluster.Source) bool { return !scene.Selects(ext, source) })
	if len(selected) == 1 {
		o.catalog = selected[0].Name
	}
	s.operators = append(s.operators, o)
}
