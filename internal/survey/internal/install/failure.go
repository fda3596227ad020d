package install

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	ocv1 "github.com/operator-framework/operator-controller/api/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/chance"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/whatif"
)

// Failure is a step that OLM cannot carry out.
type Failure struct {
	Setting
	// Step ends a trail that leads to the failure. That need not be the path that asked.
	Step *Step
	// Message is OLM's first error, or ours where it reports none.
	Message string
	FromOLM bool
	// Gist is what stays of the message from one release or platform to the next.
	Gist string
	// Object shows the failure in the end. It is nil if nothing does.
	Object object.Object
	Manifest
	// Unreleased says that OLM v1 still resolves from the bundle before the one that is installed.
	Unreleased bool
	Chance     []chance.Answer
	AddOns     []string
}

// failureOf reads the cluster at rest. A step works if nothing reports an error, and every request has its bundle.
func (s *simulation) failureOf(step *Step, changes []cluster.Change) *Failure {
	var failing []object.Object
	var requested []string
	installed := map[string]bool{}
	for _, obj := range s.inventory.objects {
		if whatif.ErrorOf(obj) != "" {
			failing = append(failing, obj)
		}
		if bundle, ok := cluster.InstalledBy(obj); ok {
			installed[bundle.Name] = true
		}
		if object.KindOf(obj) == s.API.RequestKind() {
			requested = append(requested, cluster.RequestedPackage(obj))
		}
	}
	absent := slices.IndexFunc(step.To, func(b *catalogs.Bundle) bool { return !installed[b.Name] && slices.Contains(requested, b.Package) })
	switch {
	case s.unreleased != nil && absent >= 0:
		return &Failure{Step: step, Manifest: inCSV(s.unreleased, ""), Unreleased: true, Message: fmt.Sprintf(
			"%s renders the same objects as the bundle before it, so OLM v1 writes no release, and goes on resolving from that one", s.unreleased.Name)}
	case len(failing) > 0:
		return failureShownBy(slices.MinFunc(failing, func(a, b object.Object) int {
			return cmp.Or(cmp.Compare(step.remoteness(a), step.remoteness(b)), cmp.Compare(a.GetName(), b.GetName()))
		}), step, changes)
	case absent >= 0:
		return s.silentFailure(step, step.To[absent])
	}
	return nil
}

// remoteness puts causes before their effects: a plan's failure leaves its CSV waiting, and that can fail the next
// resolution. The CSV that is being replaced comes after the new one.
func (s *Step) remoteness(obj object.Object) int {
	switch obj := obj.(type) {
	case *v1alpha1.InstallPlan:
		return 0
	case *v1alpha1.ClusterServiceVersion:
		if named(s.To, obj.Name) == nil {
			return 3
		} else if obj.Status.Phase == v1alpha1.CSVPhaseFailed {
			return 1
		}
		return 2
	}
	return 4
}

func failureShownBy(obj object.Object, step *Step, changes []cluster.Change) *Failure {
	f := &Failure{Step: step, Object: obj, FromOLM: true, Message: whatif.ErrorOf(obj)}
	switch obj := obj.(type) {
	case *v1alpha1.InstallPlan:
		f.Message = firstErrorOf(obj, changes)
		f.Manifest = blamePlan(obj, step, f.Message)
	case *v1alpha1.ClusterServiceVersion:
		if unmet := unmetBy(obj); len(unmet) > 0 {
			f.Message += ": " + strings.Join(unmet, "; ")
		}
		f.Manifest = blameCSV(obj, cmp.Or(named(step.To, obj.Name), step.To[0]))
	case *ocv1.ClusterExtension:
		f.Message = firstErrorOf(obj, changes)
		f.Manifest = blameMessage(step.To[0], f.Message)
	default:
		f.Manifest = Manifest{Bundle: step.To[0]}
		if at := slices.IndexFunc(step.To, func(b *catalogs.Bundle) bool { return b.Image != "" && b.UnpacksToMoreThan(corev1.MaxSecretSize) }); at >= 0 {
			f.Bundle, f.Message = step.To[at], f.Message+"\nThe manifests do not fit the ConfigMap of 1 MiB that OLM unpacks them into."
		}
	}
	return f
}

// firstErrorOf matters because a retry can trip over what the first attempt left.
func firstErrorOf(obj object.Object, changes []cluster.Change) string {
	for _, change := range changes {
		if change.After != nil && change.After.GetUID() == obj.GetUID() {
			if message := whatif.ErrorOf(change.After); message != "" {
				return strings.TrimPrefix(message, "retrying execution due to error: ")
			}
		}
	}
	return whatif.ErrorOf(obj)
}

func unmetRequirements(csv *v1alpha1.ClusterServiceVersion) []v1alpha1.RequirementStatus {
	return slices.DeleteFunc(slices.Clone(csv.Status.RequirementStatus), func(r v1alpha1.RequirementStatus) bool {
		return csv.Status.Reason != v1alpha1.CSVReasonRequirementsNotMet || r.Status == v1alpha1.RequirementStatusReasonPresent || r.Status == "DeploymentFound"
	})
}

func unmetBy(csv *v1alpha1.ClusterServiceVersion) []string {
	var unmet []string
	for _, r := range unmetRequirements(csv) {
		unmet = append(unmet, fmt.Sprintf("%s %s: %s", r.Kind, r.Name, cmp.Or(r.Message, string(r.Status))))
	}
	return unmet
}

// silentFailure is for a bundle that is never installed, though no object reports an error.
func (s *simulation) silentFailure(step *Step, bundle *catalogs.Bundle) *Failure {
	f := &Failure{Step: step, Manifest: inCSV(bundle, ""), Message: bundle.Name + " is never installed, and OLM reports no error"}
	m, _ := bundle.Manifests() // The step has read them.
	for _, obj := range s.inventory.objects {
		if csv, ok := obj.(*v1alpha1.ClusterServiceVersion); ok && csv.Name == bundle.Name && !csv.IsCopied() {
			f.Object, f.Manifest = csv, blameCSV(csv, bundle)
			f.Message = fmt.Sprintf("the CSV stays %s: %s", csv.Status.Phase, csv.Status.Message)
		}
	}
	switch {
	case m.CSV.Name != bundle.Name:
		f.Field, f.Message = "metadata.name", fmt.Sprintf("%s: its CSV is named %s", f.Message, m.CSV.Name)
	case m.CSV.Spec.InstallStrategy.StrategyName != v1alpha1.InstallStrategyNameDeployment:
		f.Field, f.Message = "spec.install.strategy", f.Message+": it only logs that the install strategy is unknown"
	}
	return f
}

func named(bundles []*catalogs.Bundle, name string) *catalogs.Bundle {
	if at := slices.IndexFunc(bundles, func(b *catalogs.Bundle) bool { return b.Name == name }); at >= 0 {
		return bundles[at]
	}
	return nil
}

// passing matches the parts of OLM's messages that change from one release or platform to the next. That includes the
// list of a CRD's unsafe changes, which grows with each release that the start cannot reach.
var passing = regexp.MustCompile(`(?s)^error for resolved bundle "[^"]*" with version "[^"]*": | > server version \([^)]*\)|(validating upgrade for CRD "[^"]*").*`)

const longestGist = 160

// gist is the message without the bundles' names and versions. A long one ends in a hash of the whole.
func (f *Failure) gist() string {
	var names []string
	for _, bundle := range slices.Concat(f.Step.From, f.Step.To) {
		names = append(names, bundle.Name, bundle.Version)
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	gist := passing.ReplaceAllString(f.Message, "$1")
	for _, name := range names {
		gist = strings.ReplaceAll(gist, name, "*")
	}
	if gist = strings.Join(strings.Fields(gist), " "); len(gist) > longestGist {
		return fmt.Sprintf("%.*s... %.4x", longestGist, gist, sha256.Sum256([]byte(gist)))
	}
	return gist
}
