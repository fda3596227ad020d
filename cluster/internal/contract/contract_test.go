package contract_test

import (
	"testing"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/cluster/internal/contract"
	"github.com/olmspec/olmspec/simulator"
)

func TestSimulator(t *testing.T) {
	for _, api := range []cluster.API{cluster.V0, cluster.V1} {
		t.Run(string(api), func(t *testing.T) { contract.Run(t, simulator.Backend{}, api) })
	}
}
