package pods

import (
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/olmspec/olmspec/internal/gate"
)

func TestGatesAreSwitchedInTheControllersArguments(t *testing.T) {
	const others = "--feature-gates=DeploymentConfig=false,WebhookProviderCertManager=true"
	manager := corev1.Container{Name: "manager", Args: []string{others}}
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Name: "controller", Namespace: "olmv1-system"},
		Status:     appsv1.DeploymentStatus{UpdatedReplicas: 1, AvailableReplicas: 1},
	}
	deployment.Spec.Selector, deployment.Spec.Template.Spec.Containers = &metav1.LabelSelector{MatchLabels: map[string]string{"app": "controller"}}, []corev1.Container{manager}
	olm := &Installation{client: fake.NewClientset(deployment), workloads: []workload{{deployment, manager}}}
	for _, gates := range []gate.Set{gate.All(), {gate.DeploymentConfig}, nil} {
		if err := olm.SwitchGates(t.Context(), gates); err != nil {
			t.Fatal(err)
		}
		stored, err := olm.client.AppsV1().Deployments(deployment.Namespace).Get(t.Context(), deployment.Name, metav1.GetOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if args := stored.Spec.Template.Spec.Containers[0].Args; !slices.Equal(args, append([]string{others}, gates.Flags()...)) || !slices.Equal(olm.Gates(), gates) {
			t.Errorf("for %v: arguments %q, read as %v", gates, args, olm.Gates())
		}
	}
}
