package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/olmspec/olmspec/explain"
	"github.com/olmspec/olmspec/importer/internal/scene"
	"github.com/olmspec/olmspec/internal/object"
)

// addRepairs offers only what rests on objects that the dump has.
func (d *Diagnosis) addRepairs(ctx context.Context, s *scene.Scene, state explain.State) error {
	for i := range d.Problems {
		p := &d.Problems[i]
		if p.onlyShown || len(p.advice) > 0 {
			continue
		}
		repairs, err := state.Remedies(ctx, p.Explanation)
		if err != nil {
			return fmt.Errorf("trying repairs for %s: %w", p.Package, err)
		}
		for _, repair := range repairs {
			at := slices.IndexFunc(repair.Actions, func(a explain.Action) bool { return slices.Contains(s.Lacks, a.Target().Kind) })
			if at < 0 {
				p.Repairs = append(p.Repairs, repair)
			} else {
				p.advice = []string{fmt.Sprintf("No repair is offered that touches the %s, since the dump lacks it.", repair.Actions[at].Target().Kind.Kind)}
			}
		}
	}
	for _, name := range s.Configured {
		if d.recreates(name) {
			d.Warnings = append(d.Warnings, fmt.Sprintf("Subscription %q has a spec.config, which may be private and so is in no command here: "+
				"save it before a repair that subscribes again, and add it to the new Subscription", name))
		}
	}
	return nil
}

func (d *Diagnosis) recreates(subscription string) bool {
	for _, problem := range d.Problems {
		for _, repair := range problem.Repairs {
			for _, action := range repair.Actions {
				if created := action.Creates(); created.Kind == object.Subscription && created.Name == subscription {
					return true
				}
			}
		}
	}
	return false
}
