package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/order"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/whatif"
)

// mostChannels bounds the channels that are tried for one Subscription.
const mostChannels = 6

func (n *namespace) moves(e Explanation) []move {
	// An operator that says that it must not be upgraded now, as in a migration, is not to be got round.
	if csv := n.csv(e.Culprit().Bundle.Name); csv != nil && csv.Status.Reason == v1alpha1.CSVReasonOperatorConditionNotUpgradeable {
		return nil
	}
	var moves []move
	for _, c := range e.Causes {
		moves = append(moves, n.movesFor(c)...)
	}
	if kind := e.Culprit().Kind; kind == OperatorGroups || kind == CatalogDown || kind == AwaitingApproval {
		return moves
	}
	var drastic []move
	for _, sub := range n.Subscriptions {
		if !slices.Contains(e.Packages(), sub.Spec.Package) {
			continue
		}
		moves = slices.Concat(moves, n.redirections(sub), n.detours(sub, e.Culprit()))
		if sub.Spec.Package == e.Package {
			drastic = append(drastic, n.reinstallations(sub, e)...)
		} else if !isGenerated(sub) {
			drastic = append(drastic, n.reinstall(sub, sub.Spec.DeepCopy(), ""))
		}
		text := "uninstall " + sub.Spec.Package
		if isGenerated(sub) {
			text += " and let OLM pick it anew"
		}
		drastic = append(drastic, n.uninstall(sub, text))
	}
	return append(moves, drastic...)
}

func (n *namespace) movesFor(c Cause) []move {
	switch {
	case c.Kind == AwaitingApproval:
		return []move{{n.approval(c.Object)}}
	case c.Kind == OperatorGroups:
		return n.groupMoves()
	case c.Kind == OrphanedCSV || c.Kind == APIConflict && c.By.Installed && !n.isSubscribed(c.By.Name):
		csv := object.ClusterServiceVersion.Ref(n.Namespace, c.By.Name)
		return []move{{deletion("delete the CSV "+csv.Name, Interrupts, csv)}}
	case c.Kind == TwoSubscriptions:
		var moves []move
		for _, name := range c.Others {
			ref := object.Subscription.Ref(n.Namespace, name)
			moves = append(moves, move{deletion("delete "+ref.String(), Reconfigures, ref)})
		}
		return moves
	case c.Kind == InstallFailed && c.Object.Kind == object.InstallPlan:
		return []move{{deletion("delete "+c.Object.String(), Routine, c.Object)}, {n.failForward()}}
	case c.Kind == InstallFailed && c.Object.Kind == object.ClusterServiceVersion:
		return append(n.targetMoves(), move{n.failForward()}, move{deletion("delete the CSV "+c.Object.Name, Interrupts, c.Object)})
	}
	return nil
}

func (n *namespace) isSubscribed(csv string) bool {
	return slices.ContainsFunc(n.Subscriptions, func(s *v1alpha1.Subscription) bool { return s.Status.InstalledCSV == csv })
}

func (n *namespace) groupMoves() []move {
	if len(n.groups) == 0 {
		meta := metav1.ObjectMeta{Name: "operators", Namespace: n.Namespace}
		all, own := operatorsv1.OperatorGroupSpec{}, operatorsv1.OperatorGroupSpec{TargetNamespaces: []string{n.Namespace}}
		local := creation("create an OperatorGroup that targets its own namespace", Routine, &operatorsv1.OperatorGroup{ObjectMeta: meta, Spec: own}, own)
		local.DocString = strings.Replace(local.DocString, "["+quote(n.Namespace)+"]", `["${NAMESPACE}"]`, 1)
		return []move{
			{local},
			{creation("create an OperatorGroup that targets all namespaces", Routine, &operatorsv1.OperatorGroup{ObjectMeta: meta}, all)},
		}
	}
	var moves []move
	for _, kept := range n.groups {
		var m move
		for _, group := range n.groups {
			if ref := object.RefTo(group); group != kept {
				m = append(m, deletion("delete "+ref.String(), Reconfigures, ref))
			}
		}
		moves = append(moves, m)
	}
	return moves
}

// targetMoves are for a CSV that does not support the group's install mode.
func (n *namespace) targetMoves() []move {
	if !slices.ContainsFunc(n.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool {
		return csv.Status.Reason == v1alpha1.CSVReasonUnsupportedOperatorGroup
	}) {
		return nil
	}
	group := object.RefTo(n.groups[0])
	own := patch("make "+group.String()+" target its own namespace", Reconfigures, group, "spec.targetNamespaces", []string{n.Namespace})
	own.DocString = `{"spec":{"targetNamespaces":["${NAMESPACE}"]}}`
	return []move{{own}, {patch("make "+group.String()+" target all namespaces", Reconfigures, group, "spec.targetNamespaces", []string(nil))}}
}

func (n *namespace) failForward() Action {
	group := object.RefTo(n.groups[0])
	return patch("let "+group.String()+" fail forward", Unsupported, group, "spec.upgradeStrategy", operatorsv1.UpgradeStrategyUnsafeFailForward)
}

// redirections point a Subscription at another channel or catalog.
func (n *namespace) redirections(sub *v1alpha1.Subscription) []move {
	var moves []move
	ref := object.RefTo(sub)
	for _, channel := range n.otherChannels(sub) {
		moves = append(moves, move{switchSubscription(ref, "to", channel)})
	}
	for _, c := range n.Catalogs {
		if c.Content != nil && c.Content.Package(sub.Spec.Package) != nil && (c.Name != sub.Spec.CatalogSource || c.Namespace != sub.Spec.CatalogSourceNamespace) {
			action := patch(fmt.Sprintf("switch %s to catalog %q", ref, c.Name), Reconfigures, ref, "spec", struct {
				Name      string `json:"source"`
				Namespace string `json:"sourceNamespace"`
			}{c.Name, c.Namespace})
			moves = append(moves, move{action.saying(phrase.SubscriptionCatalog.With(sub.Name, c.Name))})
		}
	}
	if sub.Spec.StartingCSV != "" && sub.Status.InstalledCSV == "" {
		moves = append(moves, move{patch("remove the startingCSV of "+ref.String(), Reconfigures, ref, "spec.startingCSV", (*string)(nil))})
	}
	return moves
}

func switchSubscription(sub object.Ref, whither, channel string) Action {
	return patch(fmt.Sprintf("switch %s %s channel %q", sub, whither, channel), Reconfigures, sub, "spec.channel", channel).
		saying(phrase.SubscriptionChannel.With(sub.Name, channel))
}

func setApproval(sub object.Ref, approval v1alpha1.Approval) Action {
	return patch(fmt.Sprintf("set the approval of %s to %s", sub, approval), Reconfigures, sub, "spec.installPlanApproval", approval).
		saying(phrase.SetApproval.With(sub.Name, string(approval)))
}

// detours lead a Subscription that has no edge in its channel through others, and back.
func (n *namespace) detours(sub *v1alpha1.Subscription, culprit Cause) []move {
	p := n.resolution().packageIn(sub.Spec.CatalogSource, sub.Spec.Package)
	if p == nil || culprit.Kind != NoEdge && culprit.Kind != SkippedEdge || culprit.By.Package != p.Name {
		return nil
	}
	var moves []move
	ref, home := object.RefTo(sub), cmp.Or(sub.Spec.Channel, p.DefaultChannel)
	switchTo := func(channel string) Action { return switchSubscription(ref, "to", channel) }
	for _, route := range detours(p, []string{home}, culprit.By, false) {
		brake, back := move{}, move{switchSubscription(ref, "back to", home)}
		if route.bridge.Name != "" {
			if sub.Spec.InstallPlanApproval != v1alpha1.ApprovalManual {
				brake, back = move{setApproval(ref, v1alpha1.ApprovalManual)}, append(back, setApproval(ref, v1alpha1.ApprovalAutomatic))
			}
			// OLM has made the plan that leads past the bridge by then, and keeps to it.
			back = append(back, discardPlan(ref))
		}
		moves = append(moves, route.move(switchTo, brake, back))
	}
	return moves
}

// otherChannels puts first the default one, then those that list what is installed, then the later names.
func (n *namespace) otherChannels(sub *v1alpha1.Subscription) []string {
	p := n.resolution().packageIn(sub.Spec.CatalogSource, sub.Spec.Package)
	if p == nil {
		return nil
	}
	channels := slices.DeleteFunc(p.ChannelNames(), func(name string) bool { return name == sub.Spec.Channel })
	listing := whatif.ChannelsWith(p, sub.Status.InstalledCSV)
	slices.SortFunc(channels, func(a, b string) int {
		return cmp.Or(order.TrueLast(b == p.DefaultChannel, a == p.DefaultChannel), order.TrueLast(slices.Contains(listing, b), slices.Contains(listing, a)), cmp.Compare(b, a))
	})
	return channels[:min(len(channels), mostChannels)]
}

// reinstallations start the package afresh: at its installed version, as it is asked for, or where the named bundle is.
func (n *namespace) reinstallations(sub *v1alpha1.Subscription, e Explanation) []move {
	spec := sub.Spec.DeepCopy()
	spec.StartingCSV = ""
	moves := []move{n.reinstall(sub, spec, "")}
	for _, c := range e.Causes {
		if b := c.Bundle; e.namesBundle() && b.Package == e.Package && e.admits(b) && b.Channel != "" && (b.Channel != spec.Channel || b.Catalog != spec.CatalogSource) {
			for _, catalog := range n.Catalogs {
				if catalog.Name == b.Catalog {
					moved := spec.DeepCopy()
					moved.Channel, moved.CatalogSource, moved.CatalogSourceNamespace = b.Channel, catalog.Name, catalog.Namespace
					moves = append(moves, n.reinstall(sub, moved, fmt.Sprintf(" from channel %q of catalog %q", b.Channel, b.Catalog)))
				}
			}
		}
	}
	// Starting where the operator is takes it along the edges, where a fresh install jumps to the head.
	if kind := e.Culprit().Kind; kind == OrphanedCSV || kind == InstallFailed || kind == PlanMissing {
		if csv, ok := find(n.CSVs, func(csv *v1alpha1.ClusterServiceVersion) bool {
			return cluster.BundleOf(csv).Package == e.Package && n.works(csv.Name)
		}); ok && !n.resolution().isHead(Bundle{Package: e.Package, Name: csv.Name, Catalog: spec.CatalogSource, Channel: spec.Channel}) {
			resumed := spec.DeepCopy()
			resumed.StartingCSV = csv.Name
			moves = slices.Insert(moves, 0, n.reinstall(sub, resumed, ", starting at "+csv.Name))
		}
	}
	return moves
}

func (n *namespace) reinstall(sub *v1alpha1.Subscription, spec *v1alpha1.SubscriptionSpec, where string) move {
	text := "uninstall " + spec.Package + " and subscribe to it again" + where
	fresh := &v1alpha1.Subscription{ObjectMeta: metav1.ObjectMeta{Name: sub.Name, Namespace: sub.Namespace}, Spec: spec}
	return append(n.uninstall(sub, text), creation(text, Interrupts, fresh, spec))
}

// uninstall deletes a Subscription and its package's CSVs. OLM brings back a package that another needs.
func (n *namespace) uninstall(sub *v1alpha1.Subscription, text string) move {
	m := move{deletion(text, Interrupts, object.RefTo(sub))}
	for _, csv := range n.CSVs {
		if cluster.BundleOf(csv).Package == sub.Spec.Package {
			m = append(m, deletion(text, Interrupts, object.RefTo(csv)))
		}
	}
	return m
}

func (n *namespace) approval(plan object.Ref) Action {
	action := patch("approve "+plan.String(), Routine, plan, "spec.approved", true)
	for _, sub := range n.Subscriptions {
		if sub.Status.InstallPlanRef != nil && sub.Status.InstallPlanRef.Name == plan.Name {
			return action.saying(phrase.ApprovePlan.With(sub.Name))
		}
	}
	return action
}

// laterApproval is for a plan that does not exist yet. until is the last bundle to approve, or empty for all.
func laterApproval(sub object.Ref, until string) Action {
	action := doing("approve each plan that follows", Routine, whatif.Action{Target: sub, Approve: true}).saying(phrase.ApprovePlan.With(sub.Name))
	if until != "" {
		action.Text = "approve each plan up to that of " + until
	}
	return action
}

func discardPlan(sub object.Ref) Action {
	return doing("delete the plan that waits", Routine, whatif.Action{Target: sub, Discard: true}).saying(phrase.DeletePlan.With(sub.Name))
}
