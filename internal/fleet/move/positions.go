package move

import (
	"context"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
)

// position is where a package is, and what it follows.
type position struct {
	// bundle is nil if none is installed.
	bundle *catalogs.Bundle
	// request is its Subscription or extension, and the zero value for a CSV that has none.
	request object.Ref
	// channel is empty if it follows several, and catalog if an extension has not chosen one.
	channel, catalog string
	// held says that it does not upgrade by itself, and waits that a plan for it is waiting.
	held, waits bool
	// planned names the bundle that the waiting plan is for.
	planned string
}

func (p *player) position(ctx context.Context, pkg string) (position, error) {
	requests, err := p.session.List(ctx, p.setup.API.RequestKind(), "")
	return p.positionsIn(requests)[pkg], err
}

func (p *player) positionsIn(objects []object.Object) map[string]position {
	positions := map[string]position{}
	for pkg, installed := range p.latest {
		positions[pkg] = position{bundle: p.bundleOf(installed)}
	}
	subs := object.Those[*v1alpha1.Subscription](objects)
	// One manual Subscription makes the plans of its whole namespace so.
	manual := slices.ContainsFunc(subs, func(sub *v1alpha1.Subscription) bool { return sub.Spec.InstallPlanApproval == v1alpha1.ApprovalManual })
	for _, sub := range subs {
		positions[sub.Spec.Package] = position{
			bundle: positions[sub.Spec.Package].bundle, request: object.RefTo(sub), channel: sub.Spec.Channel, catalog: sub.Spec.CatalogSource,
			held: manual, waits: manual && sub.Status.InstallPlanRef != nil && sub.Status.CurrentCSV != "" && sub.Status.CurrentCSV != sub.Status.InstalledCSV,
			planned: sub.Status.CurrentCSV,
		}
	}
	for _, ext := range object.Those[*ocv1.ClusterExtension](objects) {
		filter := ext.Spec.Source.Catalog
		at := position{bundle: positions[filter.PackageName].bundle, request: object.RefTo(ext), catalog: ext.Annotations[cluster.CatalogAnnotation], held: filter.Version != ""}
		if len(filter.Channels) == 1 {
			at.channel = filter.Channels[0]
		}
		positions[filter.PackageName] = at
	}
	return positions
}
