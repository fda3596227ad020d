//go:build kind

package kind

import (
	"context"
	"os"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/contract"
)

// TestContract creates a cluster from the images that hack/kind builds:
//
//	hack/kind/engine.sh hack/kind/images.sh go test -tags kind -timeout 1h ./cluster/kind
func TestContract(t *testing.T) {
	need := func(variable string) string {
		value := os.Getenv(variable)
		if value == "" {
			t.Fatalf("%s is not set: run this test under hack/kind/images.sh", variable)
		}
		return value
	}
	backend := New(Config{
		NodeImage:               need("OLMSPEC_NODE_IMAGE"),
		OLMImage:                need("OLMSPEC_OLM_IMAGE"),
		OPMImage:                need("OLMSPEC_OPM_IMAGE"),
		CatalogdImage:           need("OLMSPEC_CATALOGD_IMAGE"),
		OperatorControllerImage: need("OLMSPEC_OPERATOR_CONTROLLER_IMAGE"),
		V0Manifests:             []string{need("OLMSPEC_V0_MANIFESTS")},
		V1Manifests:             []string{need("OLMSPEC_V1_MANIFESTS")},
		Log:                     t.Output(),
	})
	t.Cleanup(func() {
		if err := backend.Close(context.WithoutCancel(t.Context())); err != nil {
			t.Error(err)
		}
	})
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			contract.Run(t, backend, api)
		})
	}
}
