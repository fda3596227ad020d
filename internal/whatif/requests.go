package whatif

import (
	"cmp"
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
		if p.API == cluster.V0 {
			objects[i] = p.subscription(r)
		} else {
			objects[i] = p.Extension(r)
		}
	}
	return p.do(ctx, Action{Apply: objects})
}

func (p *play) subscription(r *Request) object.Object {
	home := p.Home(r.Package, r.Catalog)
	spec := &v1alpha1.SubscriptionSpec{
		Package: r.Package, Channel: p.ChannelsOf(r)[0], StartingCSV: r.StartingCSV, InstallPlanApproval: v1alpha1.ApprovalAutomatic,
		CatalogSource: home.Name, CatalogSourceNamespace: cmp.Or(r.CatalogNamespace, home.Namespace, p.session.Site().CatalogNamespace()),
	}
	if versions.Check(r.Version) == nil {
		spec.StartingCSV = versions.BundleName(r.Package, r.Version)
		if bundle, err := home.Content.Find(r.Package, r.Version); err == nil {
			spec.StartingCSV = bundle.Name
		}
	}
	if r.Asked && len(r.Channels) == 0 && p.carryOn != nil {
		spec.Channel = "" // A later catalog may have another default.
	}
	if r.Manual {
		spec.InstallPlanApproval = v1alpha1.ApprovalManual
	}
	return &v1alpha1.Subscription{ObjectMeta: metav1.ObjectMeta{Name: r.Name, Namespace: p.Namespace}, Spec: spec}
}

// Extension is the ClusterExtension that makes a request.
func (s Setup) Extension(r *Request) *ocv1.ClusterExtension {
	filter := &ocv1.CatalogFilter{PackageName: r.Package, Version: r.Version, Channels: r.Channels, UpgradeConstraintPolicy: ocv1.UpgradeConstraintPolicy(r.Policy)}
	if r.Catalog != "" {
		filter.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{ocv1.MetadataNameLabel: r.Catalog}}
	}
	spec := r.Extension
	spec.Namespace, spec.Source = cmp.Or(spec.Namespace, s.Namespace), ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: filter}
	return &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: r.Name}, Spec: spec}
}

// amend gives an installed package's request what was left out to get it installed.
func (p *play) amend(ctx context.Context, r *Request) error {
	ref := p.API.RequestKind().Ref(p.Namespace, r.Name)
	if p.API == cluster.V0 && r.IsOrphan() {
		return p.do(ctx, Action{Target: ref})
	}
	fields := [][2]string{{"spec.source.catalog.version", r.Version}}
	if p.API == cluster.V0 {
		// A startingCSV counts again if a remedy deletes the CSV.
		if fields = [][2]string{{"spec.startingCSV", r.StartingCSV}}; r.Manual {
			fields = append(fields, [2]string{"spec.installPlanApproval", string(v1alpha1.ApprovalManual)})
		}
	}
	for _, field := range fields {
		if field[1] == "" {
			continue
		}
		value, _ := json.Marshal(field[1]) // A string always encodes.
		if err := p.do(ctx, Action{Target: ref, Patch: object.PatchAt(field[0], value)}); err != nil {
			return err
		}
	}
	return nil
}

// noteUnused says what of a request this OLM has no field for.
func (p *play) noteUnused(r *Request) {
	if p.API == cluster.V1 {
		if r.Manual {
			p.notes.Addf("An extension has no approvals, so %s upgrades at once. Only a pinned version holds it.", r.Package)
		}
		if r.StartingCSV != "" && r.Installed == nil {
			p.notes.Addf("An extension has no startingCSV, so %q plays no part for %s.", r.StartingCSV, r.Package)
		}
		return
	}
	if r.Version != "" && r.Installed != nil {
		p.notes.Addf("%s is installed, and a Subscription cannot be pinned, so %q plays no part.", r.Package, r.Version)
	} else if r.Version != "" && versions.Check(r.Version) != nil {
		p.notes.Addf("A Subscription has no version range, so %q plays no part for %s.", r.Version, r.Package)
	}
	if len(r.Channels) > 1 {
		p.notes.Addf("A Subscription has one channel, so %s follows only %q.", r.Package, r.Channels[0])
	}
	if r.Policy == string(ocv1.UpgradeConstraintPolicySelfCertified) {
		p.notes.Addf("A Subscription always keeps to the upgrade edges, so the policy %s plays no part for %s.", r.Policy, r.Package)
	}
	if r.Extension.Config != nil || r.Extension.Install != nil {
		p.notes.Addf("A Subscription has neither an extension's spec.config nor its spec.install, so they play no part for %s.", r.Package)
	}
}

// IsOrphan is true of a CSV that has no Subscription, and so follows no catalog.
func (r *Request) IsOrphan() bool { return r.Installed != nil && r.Installed.Orphan && !r.Asked }
