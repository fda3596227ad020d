package local

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/testenv"
	"github.com/olmspec/olmspec/simulator"
)

// TestAFoundPlanRunsAsOnRealOLM gives both a plan with its status, which no scenario can do on a real cluster.
func TestAFoundPlanRunsAsOnRealOLM(t *testing.T) {
	if testing.Short() {
		t.Skip("runs real OLM")
	}
	if err := Check(cluster.V0); err != nil {
		testenv.Missing(t, err.Error())
	}
	t.Parallel()
	ctx, backend := t.Context(), &Backend{}
	defer backend.Close(ctx)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	onCluster, err := backend.Open(ctx, cluster.Options{API: cluster.V0})
	must(err)
	defer onCluster.Close(ctx)
	simulated, err := simulator.Backend{}.Open(ctx, cluster.Options{API: cluster.V0})
	must(err)
	writer, err := dynamic.NewForConfig(onCluster.(*scenario).host.plane.REST)
	must(err)

	namespace := onCluster.Site().Namespace("main")
	for _, c := range []cluster.Cluster{onCluster, simulated} {
		_, err = c.Apply(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
		must(err)
		_, err = c.Apply(ctx, &operatorsv1.OperatorGroup{ObjectMeta: metav1.ObjectMeta{Name: "all", Namespace: namespace}})
		must(err)
		_, err = c.Settle(ctx)
		must(err)
	}
	for _, plan := range foundPlans(namespace) {
		must(simulated.(cluster.Seedable).Seed(ctx, cluster.Found{Objects: []object.Object{plan}}))
		_, err = onCluster.Apply(ctx, plan)
		must(err)
		status, err := json.Marshal(map[string]v1alpha1.InstallPlanStatus{"status": plan.Status})
		must(err)
		_, err = writer.Resource(object.InstallPlan.Resource()).Namespace(namespace).Patch(ctx, plan.Name, types.MergePatchType, status, metav1.PatchOptions{}, "status")
		must(err)
	}
	describe := func(c cluster.Cluster) (lines []string) {
		_, err := c.Settle(ctx)
		must(err)
		plans, err := cluster.List[*v1alpha1.InstallPlan](ctx, c, namespace)
		must(err)
		for _, plan := range plans {
			lines = append(lines, fmt.Sprint(plan.Name, " ", plan.Status.Phase, " ", cluster.PlanMessage(plan)))
			for _, step := range plan.Status.Plan {
				_, exists, err := cluster.Find(ctx, c, object.ConfigMap.Ref(namespace, step.Resource.Name))
				must(err)
				lines = append(lines, fmt.Sprint("  ", step.Resource.Name, " ", step.Status, " ", exists))
			}
		}
		return lines
	}
	if diff := cmp.Diff(describe(onCluster), describe(simulated)); diff != "" {
		t.Errorf("-real +simulated:\n%s", diff)
	}
}

func foundPlans(namespace string) []*v1alpha1.InstallPlan {
	step := func(kind, name, resolving string, status v1alpha1.StepStatus) *v1alpha1.Step {
		manifest := fmt.Sprintf(`{"apiVersion": "v1", "kind": %q, "metadata": {"name": %q}}`, kind, name)
		return &v1alpha1.Step{Resolving: resolving, Status: status, Resource: v1alpha1.StepResource{Version: "v1", Kind: kind, Name: name, Manifest: manifest}}
	}
	plan := func(name string, phase v1alpha1.InstallPlanPhase, steps ...*v1alpha1.Step) *v1alpha1.InstallPlan {
		return &v1alpha1.InstallPlan{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
			Spec:       v1alpha1.InstallPlanSpec{Approval: v1alpha1.ApprovalAutomatic, Approved: true, ClusterServiceVersionNames: []string{}},
			Status:     v1alpha1.InstallPlanStatus{Phase: phase, CatalogSources: []string{}, Plan: steps},
		}
	}
	const installing, due = v1alpha1.InstallPlanPhaseInstalling, v1alpha1.StepStatusUnknown
	return []*v1alpha1.InstallPlan{
		plan("runs", installing, step("ConfigMap", "done", "", v1alpha1.StepStatusCreated), step("ConfigMap", "due", "", due)),
		plan("unsupported", installing, step("ConfigMap", "before", "", due), step("Pod", "pod", "", due), step("ConfigMap", "after", "", due)),
		plan("ownerless", installing, step("ConfigMap", "owned", "absent.v1.0.0", due)),
		plan("planning", v1alpha1.InstallPlanPhasePlanning, step("ConfigMap", "early", "", due)),
		plan("empty", v1alpha1.InstallPlanPhaseRequiresApproval),
	}
}
