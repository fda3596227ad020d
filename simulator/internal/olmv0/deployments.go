package olmv0

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/olmspec/olmspec/internal/catalog/rollout"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/simulator/internal/kube"
	"github.com/olmspec/olmspec/simulator/internal/podconfig"
	"github.com/olmspec/olmspec/simulator/internal/render"
	"github.com/olmspec/olmspec/simulator/internal/store"
)

// recipe is what a CSV's Deployments were made from.
type recipe struct {
	generation  int64
	annotations labels.Set
	config      *v1alpha1.SubscriptionConfig
}

// install writes what a CSV runs on, with the rights that its OperatorGroup gives, and returns the CSV's next state.
//
// Upstream: pkg/controller/install/deployment.go, Install.
func (t *tenant) install(csv *serviceVersion) state {
	const prefix = "install strategy failed: "
	t.foundAtWork.Delete(csv.UID)
	as := t.Server.As(csv.Namespace, t.groups[0].Spec.ServiceAccountName)
	specs, err := t.provideCertificates(as, csv)
	if err == nil {
		if err = t.installDeployments(as, csv, specs); apierrors.IsForbidden(err) {
			t.gaveUp[csv.UID] = t.attemptOf(csv)
			return failed(v1alpha1.CSVReasonComponentFailedNoRetry, prefix+prefix+err.Error())
		}
	}
	if err != nil {
		return failed(v1alpha1.CSVReasonComponentFailed, prefix+err.Error())
	}
	return state{v1alpha1.CSVPhaseInstalling, v1alpha1.CSVReasonInstallSuccessful, "waiting for install components to report healthy"}
}

// installDeployments connects all APIServices and webhooks after the first Deployment. If that fails, a CSV with
// only one has all that it needs, and may yet succeed.
//
// Upstream: pkg/controller/install/deployment.go, installDeployments.
func (t *tenant) installDeployments(as kube.Account, csv *serviceVersion, specs []v1alpha1.StrategyDeploymentSpec) (err error) {
	for i := range specs {
		if err != nil {
			return err
		}
		if err := t.deploy(as, csv, &specs[i]); err != nil {
			return err
		}
		if slices.ContainsFunc(specs[:i], func(earlier v1alpha1.StrategyDeploymentSpec) bool { return earlier.Name == specs[i].Name }) {
			t.Warn(fmt.Sprintf("%s has two Deployments named %q; the last one counts here, and if they differ OLM reinstalls them for ever", object.RefTo(csv), specs[i].Name))
		}
		if i == 0 {
			err = t.connect(as, csv)
		}
	}
	if _, again := t.deployed[csv.UID]; again {
		t.removeDroppedDeployments(csv)
		t.removeDroppedWebhooks(csv)
	}
	t.deployed[csv.UID] = recipe{csv.Generation, csv.Annotations, t.configs[csv.Name]}
	t.Server.RollOut()
	return err
}

// deploy takes over a predecessor's Deployment of the same name.
func (t *tenant) deploy(as kube.Account, csv *serviceVersion, spec *v1alpha1.StrategyDeploymentSpec) error {
	deployment := deploymentFor(csv, spec, t.configs[csv.Name])
	ref := object.RefTo(deployment)
	if err := as.May(ref, "get"); err != nil {
		return err
	}
	old := t.Store.Find(ref)
	if old != nil && t.isMadeUp(old) != t.madeUp[csv.UID] {
		t.Store.Remove(ref) // A made-up selector must not clash with a true one.
	}
	kube.KeepStatus(t.Store.Find(ref), deployment)
	if err := as.Write(deployment, "update"); err != nil {
		return err
	}
	if old != nil {
		t.noteTakeover(csv, old)
	}
	return nil
}

// Upstream: pkg/controller/install/deployment.go, createOrUpdateCertResourcesForDeployment.
func (t *tenant) connect(as kube.Account, csv *serviceVersion) error {
	for _, api := range t.aggregatedAPIs(csv) {
		if err := t.register(as, csv, api); err != nil {
			return err
		}
	}
	return t.connectWebhooks(as, csv)
}

func (o *OLM) isMadeUp(deployment object.Object) bool {
	return slices.ContainsFunc(deployment.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return o.madeUp[owner.UID] })
}

// Upstream: pkg/controller/install/deployment.go, cleanupOrphanedDeployments.
func (t *tenant) removeDroppedDeployments(csv *serviceVersion) {
	for _, deployment := range store.List[*appsv1.Deployment](t.Store, csv.Namespace) {
		if !slices.Contains(render.DeploymentNames(csv), deployment.Name) && deployment.Labels[ownerLabel] == csv.Name {
			t.Store.Remove(object.RefTo(deployment))
		}
	}
}

// Upstream: pkg/controller/install/deployment.go, deploymentForSpec.
func deploymentFor(csv *serviceVersion, spec *v1alpha1.StrategyDeploymentSpec, config *v1alpha1.SubscriptionConfig) *appsv1.Deployment {
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{
			Name: spec.Name, Namespace: csv.Namespace,
			Labels:          labels.Merge(spec.Label, ownerLabels(csv)),
			OwnerReferences: []metav1.OwnerReference{ownerReference(csv)},
		},
		Spec: spec.Spec,
	}
	deployment.Spec.RevisionHistoryLimit = new(int32(1))
	pod := &deployment.Spec.Template
	pod.Annotations = labels.Merge(pod.Annotations, csv.Annotations)
	pod.Spec.Containers = slices.Clone(pod.Spec.Containers)
	if config != nil {
		podconfig.Apply(deployment, config, podconfig.Merged)
	}
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		container.Env = podconfig.WithVariables(container.Env, corev1.EnvVar{Name: "OPERATOR_CONDITION_NAME", Value: csv.Name})
	}
	return deployment
}

const missingDeployment = "installing: missing deployment with name="

// health is the state that a CSV's Deployments and webhooks put it in. The given phase and reason are used if one is missing.
//
// Upstream: pkg/controller/operators/olm/operator.go, updateInstallStatus.
func (t *tenant) health(csv *serviceVersion, phase v1alpha1.ClusterServiceVersionPhase, reason v1alpha1.ConditionReason) state {
	if t.cannotCalculateDeployments(csv) {
		return badDeployments()
	}
	health := t.healthOfDeployments(csv, phase, reason)
	if trouble, troubled := t.webhookTrouble(csv, phase, reason); troubled && health.reason != v1alpha1.CSVReasonInstallCheckFailed {
		return trouble
	}
	return health
}

func badDeployments() state {
	return pending(v1alpha1.CSVReasonNeedsReinstall, "calculated deployment install is bad")
}

// Upstream: pkg/controller/install/deployment.go, checkForDeployments.
func (t *tenant) healthOfDeployments(csv *serviceVersion, phase v1alpha1.ClusterServiceVersionPhase, reason v1alpha1.ConditionReason) state {
	specs := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
	for i := range specs {
		name := specs[i].Name
		switch deployment := store.Get[*appsv1.Deployment](t.Store, csv.Namespace, name); {
		case t.isContested(csv, name):
			return failed(v1alpha1.CSVReasonComponentUnhealthy, missingDeployment+name)
		case deployment == nil || deployment.Labels[ownerLabel] != csv.Name:
			return state{phase, reason, missingDeployment + name}
		case rollout.PastDeadline(deployment):
			return failed(v1alpha1.CSVReasonInstallCheckFailed,
				fmt.Sprintf("install failed: deployment %s not ready before timeout: deployment %[1]q exceeded its progress deadline", name))
		}
	}
	if made, known := t.deployed[csv.UID]; known && !made.fits(csv, t.configs[csv.Name]) {
		return state{v1alpha1.CSVPhaseInstallReady, reason, "installing: deployment changed"}
	}
	return state{v1alpha1.CSVPhaseSucceeded, v1alpha1.CSVReasonInstallSuccessful, "install strategy completed with no errors"}
}

func (r recipe) fits(csv *serviceVersion, config *v1alpha1.SubscriptionConfig) bool {
	return r.generation == csv.Generation && maps.Equal(r.annotations, csv.Annotations) && (r.config == config || reflect.DeepEqual(r.config, config))
}
