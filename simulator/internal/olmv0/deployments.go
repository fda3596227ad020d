package olmv0

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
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

// install writes a CSV's Deployments. One that has the same name as a predecessor's is taken over.
//
// Upstream: pkg/controller/install/deployment.go, Install.
func (t *tenant) install(csv *serviceVersion) error {
	specs := csv.Spec.InstallStrategy.StrategySpec.DeploymentSpecs
	for i := range specs {
		deployment := deploymentFor(csv, &specs[i], t.configs[csv.Name])
		ref := object.RefTo(deployment)
		old := t.Store.Find(ref)
		if old != nil && t.isMadeUp(old) != t.madeUp[csv.UID] {
			t.Store.Remove(ref) // A made-up selector must not clash with a true one.
		}
		kube.KeepStatus(t.Store.Find(ref), deployment)
		if err := t.Server.Write(deployment); err != nil {
			return err
		}
		if old != nil {
			t.noteTakeover(csv, old)
		}
	}
	if _, again := t.deployed[csv.UID]; again {
		t.removeDroppedDeployments(csv)
	}
	t.deployed[csv.UID] = recipe{csv.Generation, csv.Annotations, t.configs[csv.Name]}
	t.Server.RollOut()
	return checkConversionWebhooks(csv)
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
		podconfig.Apply(deployment, config)
	}
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		container.Env = podconfig.WithVariables(container.Env, corev1.EnvVar{Name: "OPERATOR_CONDITION_NAME", Value: csv.Name})
	}
	return deployment
}

const missingDeployment = "installing: missing deployment with name="

// health is the state that a CSV's Deployments put it in. The given phase and reason are used if one is missing.
//
// Upstream: pkg/controller/operators/olm/operator.go, updateInstallStatus.
func (t *tenant) health(csv *serviceVersion, phase v1alpha1.ClusterServiceVersionPhase, reason v1alpha1.ConditionReason) state {
	if checkConversionWebhooks(csv) != nil {
		return state{phase, reason, "webhooks not installed"}
	}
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
