package dryrun

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/blang/semver/v4"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/scenariotext"
	"github.com/olmspec/olmspec/internal/versions"
)

// ask makes the requests all at once, so that none gets a generated Subscription first. Bare ones leave out
// what would keep the installed bundle from being installed.
func (p *play) ask(ctx context.Context, tell func(string, ...string), requests []*request, bare bool) error {
	var manifests []string
	var step string
	for _, r := range requests {
		if bare {
			r = new(*r)
			r.version, r.startingCSV, r.manual = "", "", false
		}
		var obj object.Object
		if obj, step = p.extension(r); p.api == cluster.V0 {
			obj, step = p.subscription(r)
		}
		if _, err := p.cluster.Apply(ctx, obj); err != nil {
			return fmt.Errorf("OLM %s refuses the request for %s: %w", p.api, r.pkg, err)
		}
		text, err := p.manifestOf(obj)
		if err != nil {
			return err
		}
		manifests = append(manifests, text)
	}
	if len(requests) == 1 && step != "" {
		tell(step)
	} else {
		tell("I apply:")
		p.story.DocString(strings.Join(manifests, "---\n"))
	}
	return p.settle(ctx)
}

func (p *play) manifestOf(obj object.Object) (string, error) {
	u, err := object.Unstructured(obj)
	if err != nil {
		return "", err
	}
	delete(u.Object, "status")
	u.SetNamespace("")
	text, err := yaml.Marshal(u.Object)
	return strings.ReplaceAll(string(text), "namespace: "+p.namespace, "namespace: ${NAMESPACE}"), err
}

// subscription also returns the step that makes it, if one can.
func (p *play) subscription(r *request) (object.Object, string) {
	home := p.home(r)
	spec := &v1alpha1.SubscriptionSpec{
		Package: r.pkg, Channel: p.channelsOf(r, p.api)[0], StartingCSV: r.startingCSV, InstallPlanApproval: v1alpha1.ApprovalAutomatic,
		CatalogSource: home.Name, CatalogSourceNamespace: p.cluster.Site().CatalogNamespace(),
	}
	step := scenariotext.Step("I subscribe to %s on channel %s from catalog %s", r.pkg, spec.Channel, home.Name)
	if _, err := semver.Parse(r.version); err == nil {
		spec.StartingCSV = versions.BundleName(r.pkg, r.version)
		if bundle, err := home.Content.Find(r.pkg, r.version); err == nil {
			spec.StartingCSV = bundle.Name
		}
		step += scenariotext.Step(" starting at %s", r.version)
	} else if r.version != "" {
		p.notes = append(p.notes, fmt.Sprintf("A Subscription has no version range, so %q plays no part for %s.", r.version, r.pkg))
	}
	if r.manual {
		spec.InstallPlanApproval, step = v1alpha1.ApprovalManual, step+" with manual approval"
	}
	if r.name != r.pkg || r.startingCSV != "" {
		step = ""
	}
	return &v1alpha1.Subscription{ObjectMeta: metav1.ObjectMeta{Name: r.name, Namespace: p.namespace}, Spec: spec}, step
}

func (p *play) extension(r *request) (object.Object, string) {
	filter := &ocv1.CatalogFilter{PackageName: r.pkg, Version: r.version, Channels: r.channels, UpgradeConstraintPolicy: ocv1.UpgradeConstraintPolicy(r.policy)}
	if r.catalog != "" {
		filter.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{ocv1.MetadataNameLabel: r.catalog}}
	}
	step := scenariotext.Step("I install extension %s", r.pkg)
	if r.name != r.pkg {
		step += scenariotext.Step(" as %s", r.name)
	}
	for _, clause := range [][2]string{
		{" at version %s", r.version}, {" on channel %s", strings.Join(r.channels, ", ")},
		{" from catalog %s", r.catalog}, {" with policy %s", r.policy},
	} {
		if clause[1] != "" {
			step += scenariotext.Step(clause[0], clause[1])
		}
	}
	source := ocv1.SourceConfig{SourceType: ocv1.SourceTypeCatalog, Catalog: filter}
	return &ocv1.ClusterExtension{ObjectMeta: metav1.ObjectMeta{Name: r.name}, Spec: ocv1.ClusterExtensionSpec{Namespace: p.namespace, Source: source}}, step
}

// amend gives a bare request what it left out.
func (p *play) amend(ctx context.Context, r *request) error {
	ref := p.api.RequestKind().Ref(p.namespace, r.name)
	var err error
	switch {
	case p.api == cluster.V0 && r.installed.orphan && !r.asked:
		p.story.And("I delete subscription %s", r.name)
		err = p.cluster.Delete(ctx, ref)
	case p.api == cluster.V0 && r.manual:
		p.story.And("I set the approval of subscription %s to %s", r.name, "Manual")
		_, err = p.cluster.Patch(ctx, ref, []byte(`{"spec":{"installPlanApproval":"Manual"}}`))
	case p.api == cluster.V1 && r.version != "":
		p.story.And("I set the version of extension %s to %s", r.name, r.version)
		version, _ := json.Marshal(r.version) // A string always encodes.
		_, err = p.cluster.Patch(ctx, ref, fmt.Appendf(nil, `{"spec":{"source":{"catalog":{"version":%s}}}}`, version))
	}
	if p.api == cluster.V0 && r.version != "" {
		p.notes = append(p.notes, fmt.Sprintf("%s is installed, and a Subscription cannot be pinned, so %q plays no part.", r.pkg, r.version))
	}
	return cmp.Or(err, p.settle(ctx))
}
