package walk

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/internal/chance"
)

// Trouble is what can go wrong as an operator upgrades.
type Trouble int

// The sorts of trouble.
const (
	Fails      Trouble = iota // a resolution ends with an error
	RestsShort                // nothing moves any more, and the operator has not arrived
	Loops                     // a state comes round again
	Descends                  // the followed operator goes to a lower version
)

// Trip is a sequence of resolutions that meets trouble.
type Trip struct {
	Trouble Trouble
	// States begin with the start. Those of a loop end with the state that came round again.
	States []State
	// At is where in States the trouble is: the state that fails, rests, comes round again, or is left downwards.
	At     int
	Err    error
	Chance []chance.Answer
}

// mostHops bounds the resolutions of one Walker, which remembers the state that each leads to.
const mostHops = 20_000

// Walker resolves each state once, however many paths lead through it. It is for one goroutine.
type Walker struct {
	olm       OLM
	arrived   func(State) bool
	operators map[Operator]uint64
	nodes     map[string]*Node
	hops      int
}

// Node is a state, with its hops once they have been asked for.
type Node struct {
	State State
	hops  []Edge
	// sound says that no way from here meets trouble.
	sound bool
}

// Edge is a hop, with where it leads.
type Edge struct {
	Hop
	// Next is nil after an error, and the node itself where nothing moves.
	Next *Node
}

// Moves are the hops in which something is installed, as far as Troubles has come.
func (n *Node) Moves() []Edge {
	return slices.DeleteFunc(slices.Clone(n.hops), func(e Edge) bool { return e.Next == nil || e.Next == n })
}

// NewWalker walks under an OLM. arrived says whether a state in which nothing moves any more is where it should be.
func NewWalker(olm OLM, arrived func(State) bool) *Walker {
	return &Walker{olm: olm, arrived: arrived, operators: map[Operator]uint64{}, nodes: map[string]*Node{}}
}

// Troubles returns a trip for each sort of trouble that any alternative from the start meets. Nearly every loop goes
// to a lower version, so that is not reported beside a loop.
func (w *Walker) Troubles(ctx context.Context, start State) ([]Trip, error) {
	s := search{Walker: w, seen: map[*Node]int{}}
	if err := s.visit(ctx, w.Node(start)); err != nil {
		return nil, err
	}
	if len(s.trips) == 0 {
		for n := range s.seen {
			n.sound = true
		}
	}
	if s.met(Loops) {
		s.trips = slices.DeleteFunc(s.trips, func(trip Trip) bool { return trip.Trouble == Descends })
	}
	return s.trips, nil
}

// Node returns the one node of a state.
func (w *Walker) Node(state State) *Node {
	var key []byte
	for _, operator := range state {
		id, known := w.operators[operator]
		if !known {
			id = uint64(len(w.operators))
			w.operators[operator] = id
		}
		key = binary.AppendUvarint(key, id)
	}
	n := w.nodes[string(key)]
	if n == nil {
		n = &Node{State: state}
		w.nodes[string(key)] = n
	}
	return n
}

func (w *Walker) expand(ctx context.Context, n *Node) error {
	if n.hops != nil {
		return nil
	}
	hops, err := w.olm.Hops(n.State)
	if err != nil {
		return err
	}
	if w.hops += len(hops); w.hops > mostHops {
		return fmt.Errorf("the upgrades of one channel take more than the limit of %d resolutions", mostHops)
	}
	for _, hop := range hops {
		e := Edge{Hop: hop}
		if hop.Err == nil {
			e.Next = w.Node(hop.To)
		}
		n.hops = append(n.hops, e)
	}
	return ctx.Err()
}
