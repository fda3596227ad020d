package olmv0

import (
	"fmt"
	"slices"
	"time"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/olmspec/olmspec/catalogs"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// The annotations by which an OperatorGroup times the Jobs that unpack bundles.
const (
	unpackTimeoutAnnotation = "operatorframework.io/bundle-unpack-timeout"
	unpackRetryAnnotation   = "operatorframework.io/bundle-unpack-min-retry-interval"
)

const jobPollInterval = 5 * time.Second

// The parts of OLM's advice on a Job that gets nowhere.
const (
	commonCauses = "Common causes: Missing ICSP (ppc64le/s390x/arm64), auth failure, invalid image. "
	manualRetry  = "Manual retry: in the CatalogSource namespace, run `kubectl get jobs -l operatorframework.io/bundle-unpack-ref` and delete the specific failing job."
)

// jobFailure is the condition with which an unpack Job ends.
type jobFailure struct{ reason, message string }

var (
	pullTimedOut  = &jobFailure{batchv1.JobReasonDeadlineExceeded, "Job was active longer than specified deadline"}
	extractFailed = &jobFailure{batchv1.JobReasonBackoffLimitExceeded, "Job has reached the specified backoff limit"}
)

// failureOfJob is nil if the Job that unpacks a bundle succeeds, or if the bundle needs none.
//
// Upstream: pkg/controller/bundle/bundle_unpacker.go, UnpackBundle; operator-registry pkg/configmap/configmap_writer.go, Populate.
func (o *OLM) failureOfJob(bundle *unpackedBundle) *jobFailure {
	// A catalog keeps manifests as JSON, and the YAML in an image can compress to half as much again.
	const limit, safe = corev1.MaxSecretSize, corev1.MaxSecretSize * 2 / 3
	if bundle.inline() {
		return nil
	}
	catalog := store.Get[*v1alpha1.CatalogSource](o.Store, bundle.Catalog.Namespace, bundle.Catalog.Name)
	switch {
	case slices.Contains(o.published[catalog.UID].Unpullable, bundle.Bundle.Name):
		return pullTimedOut
	case slices.ContainsFunc(bundle.manifests.Strays, func(stray catalogs.Stray) bool { return stray.IsDir }):
		return extractFailed
	case !bundle.Bundle.UnpacksToMoreThan(safe):
		return nil
	case bundle.Bundle.UnpacksToMoreThan(limit):
		return extractFailed
	default:
		o.Warn(fmt.Sprintf("bundle %s fills over two thirds of the 1 MiB that OLM unpacks it into; that is measured on JSON, and its files may be too large", bundle.Bundle.Name))
		return nil
	}
}

// Upstream: pkg/controller/operators/catalog/operator.go, syncResolvingNamespace.
func (o *OLM) reportJobFailure(failure *jobFailure, drafts []draft) {
	group := o.soleGroup(drafts[0].Namespace)
	if failure == pullTimedOut && hasNoUnpackTimeout(group) {
		raiseOnAll(drafts, v1alpha1.SubscriptionBundleUnpacking, unpackingInProgress,
			"Bundle image pull failed. "+commonCauses+"Job will retry until timeout (~10 min), then auto-cleanup and retry in ~5 min. "+manualRetry)
		return
	}
	if interval, _ := time.ParseDuration(group.Annotations[unpackRetryAnnotation]); interval > 0 && interval <= jobPollInterval {
		o.Warn(fmt.Sprintf("OLM looks at an unpack Job every %s, so with a retry interval of %s it may start the next and never report BundleUnpackFailed", jobPollInterval, interval))
	}
	raiseOnAll(drafts, v1alpha1.SubscriptionBundleUnpackFailed, "BundleUnpackFailed",
		fmt.Sprintf("Bundle unpacking failed - %s: %s. Auto-retry in ~5 min after job cleanup (TTL). %s%s", failure.reason, failure.message, commonCauses, manualRetry))
	for i := range drafts {
		drafts[i].remove(v1alpha1.SubscriptionBundleUnpacking)
	}
}

func hasNoUnpackTimeout(group *operatorsv1.OperatorGroup) bool {
	written, set := group.Annotations[unpackTimeoutAnnotation]
	timeout, _ := time.ParseDuration(written) // resolvingGroup has checked it.
	return set && timeout == 0
}

// resolvingGroup returns a namespace's OperatorGroup, or nil if OLM gives up its pass over the namespace at the
// start. It only logs that a duration is malformed.
//
// Upstream: pkg/controller/bundle/bundle_unpacker.go, OperatorGroupBundleUnpackTimeout.
func (o *OLM) resolvingGroup(namespace string) *operatorsv1.OperatorGroup {
	group := o.soleGroup(namespace)
	if group == nil {
		return nil
	}
	for _, key := range []string{unpackTimeoutAnnotation, unpackRetryAnnotation} {
		if written, set := group.Annotations[key]; set {
			if _, err := time.ParseDuration(written); err != nil {
				o.Warn(fmt.Sprintf("OLM resolves nothing under OperatorGroup %q, since its %s is no duration: %v", group.Name, key, err))
				return nil
			}
		}
	}
	return group
}
