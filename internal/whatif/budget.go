package whatif

import (
	"context"
	"errors"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/olmspec/olmspec/cluster"
	"github.com/olmspec/olmspec/internal/apicheck"
)

// ErrOverBudget is what a Session returns in place of settling, once a Budget is spent.
var ErrOverBudget = errors.New("the limit on work was reached")

// Budget limits the work of the sessions that settle under a context. Work is counted in writes to the cluster, so
// unlike a deadline it ends a search at the same point on every machine. It is for one goroutine.
type Budget struct {
	// Spent may pass the limit by what one settling writes.
	Spent int
	// Refused says that work was left undone.
	Refused bool

	limit int
	outer *Budget
}

type budgetKey struct{}

// WithBudget adds a budget to those that the context has.
func WithBudget(ctx context.Context, limit int) (context.Context, *Budget) {
	b := &Budget{limit: limit, outer: budgetOf(ctx)}
	return context.WithValue(ctx, budgetKey{}, b), b
}

func budgetOf(ctx context.Context) *Budget {
	b, _ := ctx.Value(budgetKey{}).(*Budget)
	return b
}

func (b *Budget) allow() error {
	for ; b != nil; b = b.outer {
		if b.Refused = b.Spent >= b.limit; b.Refused {
			return ErrOverBudget
		}
	}
	return nil
}

func (b *Budget) spend(work int) {
	for ; b != nil; b = b.outer {
		b.Spent += work
	}
}

// fieldsPerWrite is how many fields of a CRD's schema count as one more write. Checking a real CRD, which can have
// tens of thousands, costs more than all else in an upgrade.
const fieldsPerWrite = 4

func workOf(changes []cluster.Change) int {
	fields := 0
	for _, change := range changes {
		if crd, ok := change.After.(*apiextensionsv1.CustomResourceDefinition); ok && (change.Before == nil || change.Before.GetGeneration() != crd.Generation) {
			fields += apicheck.Fields(crd)
		}
	}
	return len(changes) + fields/fieldsPerWrite
}
