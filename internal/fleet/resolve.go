package fleet

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/fleet/tov1"
	"github.com/olmspec/olmspec/internal/whatif/dryrun"
)

// Options say how to resolve a fleet.
type Options struct {
	// APIs are the OLMs to ask. With none, each namespace asks the one that it was written for.
	APIs []cluster.API
	// Remember keeps the simulated clusters, as dryrun.WriteFeature needs.
	Remember bool
}

// Resolution is where each namespace of a fleet ends.
type Resolution struct {
	*Fleet
	// Answers have an outcome for each API.
	Answers map[*Namespace]Answer[Outcomes]
	Clashes []*Clash
}

// Outcomes are those of one namespace.
type Outcomes struct {
	Each      []*dryrun.Outcome
	footprint footprint
	movers    []*tov1.Operator
}

// Resolved reports whether every OLM gives all that was asked for, whichever way chance goes.
func (o Outcomes) Resolved() bool {
	return !slices.ContainsFunc(o.Each, func(o *dryrun.Outcome) bool { return o.Ending != dryrun.Resolves })
}

// under returns the outcome of an API, or nil.
func (o Outcomes) under(api cluster.API) *dryrun.Outcome {
	if at := slices.IndexFunc(o.Each, func(o *dryrun.Outcome) bool { return o.OLM == api }); at >= 0 {
		return o.Each[at]
	}
	return nil
}

// mostAdvised is how many namespaces get a search for remedies, which costs many times what an outcome does.
const mostAdvised = 20

// Resolve plays every namespace, and then those of a cluster that may be in each other's way together.
func (f *Fleet) Resolve(ctx context.Context, options Options) (*Resolution, error) {
	r := &Resolution{Fleet: f, Answers: map[*Namespace]Answer[Outcomes]{}}
	f.noteDoubts()
	advised := f.Namespaces
	var err error
	if len(advised) > mostAdvised {
		if r.Answers, err = Ask(ctx, f.Namespaces, options.asking(ctx, (*dryrun.Input).Play)); err != nil {
			return nil, err
		}
		advised = r.needingAdvice()
	}
	answers, err := Ask(ctx, advised, options.asking(ctx, (*dryrun.Input).Run))
	if err != nil {
		return nil, err
	}
	maps.Copy(r.Answers, answers)
	r.Clashes, err = f.clashes(ctx, func(n *Namespace) footprint { return r.Answers[n].Value.footprint })
	return r, err
}

func (o Options) asking(ctx context.Context, play func(*dryrun.Input, context.Context, cluster.API) (*dryrun.Outcome, error)) func(*Namespace) (Outcomes, error) {
	return func(n *Namespace) (outcomes Outcomes, _ error) {
		apis := o.APIs
		if len(apis) == 0 {
			apis = []cluster.API{n.Input.API}
		} else if n.extensions && len(apis) > 1 {
			apis = []cluster.API{cluster.V1} // They have moved already.
		}
		for _, api := range apis {
			outcome, err := play(n.Input, ctx, api)
			if err != nil {
				return Outcomes{}, err
			}
			if outcomes.Each = append(outcomes.Each, outcome); api == cluster.V0 {
				outcomes.footprint = footprintOf(outcome.End())
			}
			if !o.Remember {
				outcome.Forget()
			}
		}
		if v0, v1 := outcomes.under(cluster.V0), outcomes.under(cluster.V1); v0 != nil && v1 != nil {
			outcomes.movers = tov1.Judge(n.Input, v0, v1)
		}
		return outcomes, nil
	}
}

// needingAdvice lists the namespaces that have a question, and the first that fall short.
func (r *Resolution) needingAdvice() (namespaces []*Namespace) {
	short := 0
	for _, n := range r.Namespaces {
		answer := r.Answers[n]
		if answer.Fault != nil || !n.Input.HasQuestions() && answer.Value.Resolved() {
			continue
		}
		if !n.Input.HasQuestions() {
			short++
		}
		if n.Input.HasQuestions() || short <= mostAdvised {
			namespaces = append(namespaces, n)
		}
	}
	if short > mostAdvised {
		r.Notes = append(r.Notes, fmt.Sprintf("Remedies were looked for in the first %d of the %d namespaces that fall short. "+
			"For another, give its cluster and its --namespace alone.", mostAdvised, short))
	}
	return namespaces
}

// Resolved reports whether all that could be checked is well.
func (r *Resolution) Resolved() bool {
	return !anyCertain(r.Clashes) && !slices.ContainsFunc(r.Namespaces, func(n *Namespace) bool { return !r.Answers[n].Value.Resolved() })
}
