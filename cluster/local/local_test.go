package local_test

import (
	"context"
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/contract"
	"github.com/olmspec/olmspec/cluster/local"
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
