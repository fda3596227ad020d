package whatif

import (
	"context"
	"encoding/json"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/versions"
)

// ask makes the requests all at once, so that none gets a generated Subscription first.
func (p *play) ask(ctx context.Context, requests []*Request) error {
	if len(requests) == 0 {
		return nil
	}
	objects := make([]object.Object, len(requests))
	for i, r := range requests {
		if objects[i] = p.extension(r); p.API == cluster.V0 {
			objects[i] = p.subscription(r)
		}
	}
	return p.do(ctx, Action{Apply: objects})
}

func (p *play) subscription(r *Request) object.Object {
	home := p.Home(r.Package, r.Catalog)
	spec := &v1alpha1.SubscriptionSpec{
		Package: r.Package, Channel: p.channelsOf(r)[0], StartingCSV: r.StartingCSV, InstallPlanApproval: v1alpha1.ApprovalAutomatic,
		CatalogSource: home.Name, CatalogSourceNamespace: p.session.Site().CatalogNamespace(),
	}
	if versions.Check(r.Version) == nil {
		spec.StartingCSV = versions.BundleName(r.Package, r.Version)
		if bundle, err := home.Content.Find(r.Package, r.Version); err == nil {
			spec.StartingCSV = bundle.Name
		}
	} else if r.Version != "" {
		p.notef("A Subscription has no version range, so %q plays no part for %s.", r.Version, r.Package)
	}
	if r.Manual {
		spec.InstallPlanApproval = v1alpha1.ApprovalManual
	}
	return &v1alpha1.Subscription{ObjectMeta: metav1.ObjectMeta{Name: r.Name, Namespace: p.namespace}, Spec: spec}
}

func (p *play) extension(r *Request) object.Object {
	filter := &ocv1.CatalogFilter{PackageName: r.Package, Version: r.Version, Channels: r.Channels, UpgradeConstraintPolicy: ocv1.UpgradeConstraintPolicy(r.Policy)}
	if r.Catalog != "" {
		filter.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{ocv1.MetadataNameLabel: r.Catalog}}
	}
	source := ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: filter}
	return &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: r.Name}, Spec: ocv1.ClusterExtensionSpec{Namespace: p.namespace, Source: source}}
}

// amend gives an installed package's request what was left out to get it installed.
func (p *play) amend(ctx context.Context, r *Request) error {
	if p.API == cluster.V0 && r.Version != "" {
		p.notef("%s is installed, and a Subscription cannot be pinned, so %q plays no part.", r.Package, r.Version)
	}
	ref := p.API.RequestKind().Ref(p.namespace, r.Name)
	switch {
	case p.API == cluster.V0 && r.Installed.Orphan && !r.Asked:
		return p.do(ctx, Action{Target: ref})
	case p.API == cluster.V0 && r.Manual:
		return p.do(ctx, Action{Target: ref, Patch: object.PatchAt("spec.installPlanApproval", []byte(`"Manual"`))})
	case p.API == cluster.V1 && r.Version != "":
		version, _ := json.Marshal(r.Version) // A string always encodes.
		return p.do(ctx, Action{Target: ref, Patch: object.PatchAt("spec.source.catalog.version", version)})
	}
	return nil
}
