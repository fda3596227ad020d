package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/scenario/phrase"
	"github.com/olmspec/olmspec/internal/whatif"
)

// move is one step of a remedy: actions that make sense only together, such as those of a reinstall.
type move []Action

// moves lists what might help, the likelier first. Each still has to be tried in the simulator.
func (s State) moves(e Explanation) []move {
	var moves []move
	for _, c := range e.Causes {
		moves = append(moves, s.catalogMoves(c)...)
	}
	if s.API == cluster.V1 {
		return append(moves, s.extensionMoves(e)...)
	}
	return append(moves, s.namespace(e.Namespace).moves(e)...)
}

func (s State) catalogMoves(c Cause) []move {
	source, ok := find(s.Sources, func(source cluster.Source) bool {
		return source.Ref(s.API) == c.Object || c.Kind != CatalogDown && source.Name == c.Bundle.Catalog
	})
	switch {
	case !ok:
		return nil
	case c.Kind == CatalogDown:
		return s.outageMoves(source)
	case s.API != cluster.V1 || source.Content == nil:
		return nil
	case source.Unavailable:
		return []move{{s.setAvailability(source, "Available")}}
	case c.Kind == LostOnPriority:
		return []move{{s.raise(source)}}
	case c.Kind == Tie:
		rival, _ := find(s.Sources, func(source cluster.Source) bool { return source.Name == c.By.Catalog })
		return []move{{s.raise(source)}, {s.raise(rival)}}
	}
	return nil
}

func (s State) outageMoves(source cluster.Source) []move {
	var moves []move
	ref := source.Ref(s.API)
	if source.Content != nil {
		restored := source
		restored.Reach = cluster.Reachable
		moves = append(moves, move{Action{
			Text: fmt.Sprintf("bring catalog %q back", source.Name), change: whatif.Action{Target: ref, Publish: []cluster.Source{restored}},
			Command: "# Mend its image or its network. This shows what is wrong: " + whatif.Kubectl("describe", ref),
		}.saying(phrase.ReachableAgain.With(source.Name))})
	}
	if s.API == cluster.V1 {
		moves = append(moves, move{s.setAvailability(source, "Unavailable")})
	}
	return append(moves, move{deletion(fmt.Sprintf("delete catalog %q", source.Name), Reconfigures, ref).saying(phrase.DeleteCatalog.With(source.Name))})
}

func (s State) setAvailability(source cluster.Source, mode string) Action {
	source.Unavailable = mode == "Unavailable"
	action := patch(fmt.Sprintf("set catalog %q to %s", source.Name, mode), Reconfigures, source.Ref(s.API), "spec.availabilityMode", mode)
	action.change.Publish = []cluster.Source{source}
	return action.saying(phrase.Availability.With(source.Name, mode))
}

// raise puts a catalog above all others. OLM v1 does not look again at a healthy extension just for that.
func (s State) raise(source cluster.Source) Action {
	source.Priority = slices.MaxFunc(s.Sources, func(a, b cluster.Source) int { return cmp.Compare(a.Priority, b.Priority) }).Priority + 1
	text := fmt.Sprintf("raise the priority of catalog %q to %d, for all its packages", source.Name, source.Priority)
	action := patch(text, Reconfigures, source.Ref(s.API), "spec.priority", source.Priority)
	action.change.Publish = []cluster.Source{source}
	return action.saying(phrase.Priority.With(source.Name, strconv.Itoa(source.Priority)))
}
