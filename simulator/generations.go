package simulator

import (
	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/simulator/internal/olm2023"
	"github.com/olmspec/olmspec/simulator/internal/olmv0"
	"github.com/olmspec/olmspec/simulator/internal/olmv1"
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// newOLM returns the controllers of the world's API, or nil.
func newOLM(w *world.World) world.OLM {
	switch w.API {
	case cluster.April2023, cluster.October2023:
		return olm2023.New(w)
	case cluster.V0:
		return olmv0.New(w)
	case cluster.V1:
		return olmv1.New(w)
	default:
		return nil
	}
}
