package simulator

import (
	"github.com/olmspec/olmspec/simulator/internal/world"
)

// newOLM returns the controllers of the world's API, or nil.
func newOLM(w *world.World) world.OLM {
	switch w.API {
	default:
		return nil
	}
}
