package local_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/contract"
	"github.com/olmspec/olmspec/cluster/local"
	"github.com/olmspec/olmspec/internal/cluster/ability"
	"github.com/olmspec/olmspec/internal/object"
	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/testenv"
)

func backend(t *testing.T, api cluster.API) *local.Backend {
	t.Helper()
	if testing.Short() {
		t.Skip("runs real OLM")
	}
	if err := local.Check(api); err != nil {
		testenv.Missing(t, err.Error())
	}
	b := &local.Backend{}
	t.Cleanup(func() {
		if err := b.Close(context.WithoutCancel(t.Context())); err != nil {
			t.Error(err)
		}
	})
	return b
}

func TestContract(t *testing.T) {
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			contract.Run(t, backend(t, api), api)
		})
	}
}

func TestScenario(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c, err := backend(t, cluster.V0).Open(ctx, cluster.Options{API: cluster.V0})
	if err != nil {
		t.Fatal(err)
	}
	namespace := c.Site().Namespace("main")
	if _, err := c.Apply(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}); err != nil {
		t.Fatal(err)
	}

	t.Run("serves what the default platform does, and nothing that it has lost or lacks", func(t *testing.T) {
		survey, err := (&local.Backend{}).Survey(ctx, cluster.V0)
		if err != nil || survey.Platform.KubernetesVersion() != (platform.Platform{}).KubernetesVersion() {
			t.Fatalf("%v, %v", survey.Platform, err)
		}
		oldest, _ := platform.Kubernetes("1.21")
		newest, _ := platform.Kubernetes("1.37")
		for _, api := range slices.Concat(slices.Collect(oldest.APIs()), slices.Collect(newest.APIs())) {
			_, want := survey.Platform.Find(api.GroupVersionKind)
			if got, err := c.(ability.Discoverable).Serves(ctx, api.GroupVersionKind); err != nil || got != want {
				t.Errorf("%s: served is %v, want %v; error %v", api.GroupVersionKind, got, want, err)
			}
		}
	})

	t.Run("leaves alone what was there before", func(t *testing.T) {
		_, applyErr := c.Apply(ctx, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "view"}})
		_, patchErr := c.Patch(ctx, object.Namespace.Ref("", "olm"), []byte(`{"metadata": {"labels": {"a": "b"}}}`))
		deleteErr := c.Delete(ctx, object.CustomResourceDefinition.Ref("", "subscriptions.operators.coreos.com"))
		for _, err := range []error{applyErr, patchErr, deleteErr} {
			if err == nil || !strings.Contains(err.Error(), "is not this scenario's") {
				t.Errorf("got %v, want a refusal", err)
			}
		}
	})

	t.Run("saves its objects and OLM's logs", func(t *testing.T) {
		if _, err := c.Settle(ctx); err != nil {
			t.Fatal(err)
		}
		dir := filepath.Join(t.TempDir(), "new")
		if err := c.(cluster.Inspectable).SaveArtifacts(ctx, dir); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"objects.yaml", "catalog.log"} {
			if text, err := os.ReadFile(filepath.Join(dir, name)); !strings.Contains(string(text), namespace) {
				t.Errorf("%s does not name the namespace (%v)", name, err)
			}
		}
	})

	if err := c.Close(ctx); err != nil {
		t.Error(err)
	}
}

func TestMissingProgramsSayHowToGetThem(t *testing.T) {
	backend(t, cluster.V1)
	t.Setenv("OLMSPEC_TOOLS", t.TempDir())
	_, err := (&local.Backend{}).Open(t.Context(), cluster.Options{API: cluster.V1})
	if err == nil || !strings.Contains(err.Error(), "make local-tools") {
		t.Errorf("got %v", err)
	}
}
