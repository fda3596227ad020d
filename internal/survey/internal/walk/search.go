package walk

import (
	"context"
	"slices"
)

// search goes depth first through all the ways from one start.
type search struct {
	*Walker
	// way is the hops from the start to where the search stands.
	way []step
	// seen has each node's index in way, or left for one that the search has backed out of.
	seen  map[*Node]int
	trips []Trip
}

const left = -1

type step struct {
	from *Node
	Edge
}

func (s *search) visit(ctx context.Context, n *Node) error {
	if n.sound {
		return nil
	}
	if err := s.expand(ctx, n); err != nil {
		return err
	}
	here := len(s.way)
	s.seen[n] = here
	for _, e := range n.hops {
		s.way = append(s.way[:here], step{n, e})
		place, seen := s.seen[e.Next]
		switch {
		case e.Err != nil:
			s.note(Fails, here, s.way)
		case e.Next == n:
			if !s.arrived(n.State) {
				s.note(RestsShort, here, s.way)
			}
		case !seen:
			if err := s.visit(ctx, e.Next); err != nil {
				return err
			}
		case place != left:
			s.note(Loops, place, s.way)
		}
		if descends(n.State, e.To) && !s.met(Descends) {
			s.note(Descends, here, onward(s.way[:here+1]))
		}
	}
	s.way, s.seen[n] = s.way[:here], left
	return nil
}

func descends(from, to State) bool {
	return to != nil && from.Followed().Bundle != nil && Compare(to.Followed().Bundle, from.Followed().Bundle) < 0
}

// onward follows a way to its end, as far as that is known, by the first hop of each state.
func onward(way []step) []step {
	way = slices.Clone(way)
	passed := map[*Node]bool{}
	for n := way[len(way)-1].Next; n != nil && n.hops != nil && !passed[n]; n = n.hops[0].Next {
		passed[n] = true
		way = append(way, step{n, n.hops[0]})
	}
	return way
}

func (s *search) met(trouble Trouble) bool {
	return slices.ContainsFunc(s.trips, func(trip Trip) bool { return trip.Trouble == trouble })
}

func (s *search) note(trouble Trouble, at int, way []step) {
	if s.met(trouble) {
		return
	}
	trip := Trip{Trouble: trouble, At: at, Err: way[len(way)-1].Err, States: []State{way[0].from.State}}
	for _, step := range way {
		trip.Chance = append(trip.Chance, step.Chance...)
		if step.Next != nil && step.Next != step.from {
			trip.States = append(trip.States, step.Next.State)
		}
	}
	s.trips = append(s.trips, trip)
}
