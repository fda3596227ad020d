package explain

import (
	"fmt"
	"slices"
	"strings"

	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/versions"
	"github.com/olmspec/olmspec/resolver/olmv1"
)

const filterPath = "spec.source.catalog."

// mostOlderVersions is how many older versions are tried in place of one that cannot be installed.
const mostOlderVersions = 3

func (s State) extensionMoves(e Explanation) []move {
	ext := s.extensionFor(e.Package)
	if ext == nil {
		return nil
	}
	ref, culprit := object.RefTo(ext), e.Culprit()
	var actions []Action
	var longer []move
	switch culprit.Kind {
	case NoEdge:
		policy := string(ocv1.UpgradeConstraintPolicySelfCertified)
		actions = append(actions, patch(fmt.Sprintf("set the policy of %s to %s", ref, policy), Unsupported, ref, filterPath+"upgradeConstraintPolicy", policy).
			saying(phrase.SetPolicy.With(ref.Name, policy)))
		if p := s.packageOf(culprit.Bundle); p != nil {
			actions, longer = append(actions, channelSwitches(ext, channelsReaching(p, culprit.Bundle.Version))...), extensionDetours(ext, p, culprit.By)
		}
	case NoChannel, OutsideChannel:
		actions = channelSwitches(ext, culprit.Others)
	case Tie, LostOnPriority, OutsideCatalog, CatalogDown:
		for _, source := range s.Sources {
			if source.Content != nil && source.Content.Package(e.Package) != nil {
				actions = append(actions, selection(ref, source.Name))
			}
		}
	case HasDependency, InstallFailed, APIConflict:
		for _, version := range s.olderVersions(ext, culprit.Bundle.Version) {
			if actions = append(actions, pin(ref, version)); culprit.Kind == HasDependency {
				break
			}
		}
	}
	// A pin does not help a version that was chosen already, and then refused.
	refused := culprit.Bundle.Version == e.Version && slices.Contains([]Kind{HasDependency, InstallFailed, APIConflict}, culprit.Kind)
	if e.Version != "" && !refused && e.Version != ext.Spec.Source.Catalog.Version {
		actions = append(actions, pin(ref, e.Version))
	} else if e.Version == "" && ext.Spec.Source.Catalog.Version != "" {
		actions = append(actions, pin(ref, ""))
	}
	moves := make([]move, len(actions))
	for i, action := range actions {
		moves[i] = move{action}
	}
	return append(moves, longer...)
}

// packageOf is nil unless the bundle's catalog has its package.
func (s State) packageOf(b Bundle) *catalogs.Package {
	if source, ok := find(s.Sources, func(source cluster.Source) bool { return source.Name == b.Catalog }); ok && source.Content != nil {
		return source.Content.Package(b.Package)
	}
	return nil
}

// channelsReaching names the channels whose head has the version or a higher one.
func channelsReaching(p *catalogs.Package, version string) []string {
	var names []string
	for _, channel := range p.Channels {
		if head, ok := headOf(p, channel); ok && versions.Compare(head.Version, version) >= 0 {
			names = append(names, channel.Name)
		}
	}
	return names
}

func channelSwitches(ext *ocv1.ClusterExtension, channels []string) []Action {
	ref, following := object.RefTo(ext), ext.Spec.Source.Catalog.Channels
	if len(following) == 0 {
		return nil
	}
	var actions []Action
	for _, channel := range channels[max(0, len(channels)-mostChannels):] {
		if !slices.Contains(following, channel) {
			actions = append(actions, switchExtension(ref, "to", channel))
		}
	}
	return append(actions, patch("let "+ref.String()+" follow every channel", Reconfigures, ref, filterPath+"channels", []string(nil)))
}

func switchExtension(ext object.Ref, whither string, channels ...string) Action {
	list := strings.Join(channels, ", ")
	return patch(fmt.Sprintf("switch %s %s channel %q", ext, whither, list), Reconfigures, ext, filterPath+"channels", channels).
		saying(phrase.ExtensionChannel.With(ext.Name, list))
}

func extensionDetours(ext *ocv1.ClusterExtension, p *catalogs.Package, stranded Bundle) []move {
	var moves []move
	ref, following := object.RefTo(ext), ext.Spec.Source.Catalog.Channels
	switchTo := func(channel string) Action { return switchExtension(ref, "to", channel) }
	for _, route := range detours(p, following, stranded, true) {
		back := move{switchExtension(ref, "back to", following...)}
		if route.bridge.Name != "" {
			back = append(back, pin(ref, ext.Spec.Source.Catalog.Version))
		}
		moves = append(moves, route.move(switchTo, move{pin(ref, "<="+route.bridge.Version)}, back))
	}
	return moves
}

// olderVersions lists, newest first, the versions below the given one to which the extension could move.
func (s State) olderVersions(ext *ocv1.ClusterExtension, below string) []string {
	problem := s.problemOf(ext)
	verdicts, _ := olmv1.Explain(problem) // The failure is the one being remedied.
	var older []string
	for _, version := range slices.Backward(resolutionV1{problem, verdicts}.versions()) {
		if len(older) < mostOlderVersions && versions.Compare(version, below) < 0 && (problem.Installed == nil || version != problem.Installed.Version) {
			problem.Request.Version = version
			if _, err := olmv1.Resolve(problem); err == nil {
				older = append(older, version)
			}
		}
	}
	return older
}

// pin sets an extension's version or range. An empty one unsets it.
func pin(ext object.Ref, version string) Action {
	if version == "" {
		return patch("unset the version of "+ext.String(), Reconfigures, ext, filterPath+"version", (*string)(nil)).saying(phrase.UnsetVersion.With(ext.Name))
	}
	return patch(fmt.Sprintf("pin %s to %s", ext, version), Reconfigures, ext, filterPath+"version", version).
		saying(phrase.SetVersion.With(ext.Name, version))
}

func selection(ext object.Ref, catalog string) Action {
	selector := metav1.LabelSelector{MatchLabels: map[string]string{ocv1.MetadataNameLabel: catalog}}
	return patch(fmt.Sprintf("make %s select only catalog %q", ext, catalog), Reconfigures, ext, filterPath+"selector", selector)
}
