package index

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/blang/semver/v4"
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/operator-framework/api/pkg/constraints"

	"github.com/olmspec/olmspec/internal/memo"
)

// The limits on CEL rules, in CEL's units of cost. The first two are for one requirement.
const (
	MaxCostPerBundle     = 1_000_000
	MaxCostPerCatalog    = 20_000_000
	MaxCostPerResolution = 100_000_000
)

// celEnvironment has the variable and the function of upstream's, which cannot be reused because it sets no limit on cost.
// Upstream: api pkg/constraints/cel.go, NewCelEnvironment.
var celEnvironment = sync.OnceValues(func() (*cel.Env, error) {
	return cel.NewEnv(
		cel.Variable(constraints.PropertiesKey, cel.ListType(cel.MapType(cel.StringType, cel.AnyType))),
		cel.Function("semver_compare",
			cel.Overload("semver_compare", []*cel.Type{cel.AnyType, cel.AnyType}, cel.IntType, cel.BinaryBinding(compareVersions))),
	)
})

// Upstream: api pkg/constraints/cel.go, semverCompare.
func compareVersions(left, right ref.Val) ref.Val {
	a, errA := semver.ParseTolerant(fmt.Sprint(left.Value()))
	b, errB := semver.ParseTolerant(fmt.Sprint(right.Value()))
	if err := errors.Join(errA, errB); err != nil {
		return types.WrapErr(err)
	}
	return types.Int(a.Compare(b))
}

var programs = memo.Memo[string, cel.Program]{Limit: 1024}

type rule struct {
	source, failureMessage string
	program                cel.Program
}

// Upstream: api pkg/constraints/cel.go, CelEnvironment.Validate.
func newRule(source, failureMessage string) (predicate, error) {
	program, err := programs.Get(source, func() (cel.Program, error) {
		env, err := celEnvironment()
		if err != nil {
			return nil, err
		}
		ast, issues := env.Compile(source)
		if err := issues.Err(); err != nil {
			return nil, err
		}
		if !ast.OutputType().IsExactType(cel.BoolType) {
			return nil, errors.New("cel expressions must have type Bool")
		}
		return env.Program(ast, cel.CostLimit(MaxCostPerBundle))
	})
	return rule{source, failureMessage, program}, err
}

// holds takes an error at run time for false, as upstream does.
// Upstream: pkg/controller/registry/resolver/cache/predicates.go, celPredicate.Test.
func (r rule) holds(o *Operator, j *Judge) bool {
	if j.err != nil {
		return false
	}
	result, details, err := r.program.Eval(map[string]any{constraints.PropertiesKey: celInput(o)})
	var cost uint64
	if actual := details.ActualCost(); actual != nil {
		cost = *actual
	}
	switch j.spent += cost; {
	case cost > MaxCostPerBundle:
		j.err = fmt.Errorf("the cost of CEL rule %q on bundle %s is %w of %d", r.source, o.Name, ErrLimit, MaxCostPerBundle)
	case j.spent > MaxCostPerCatalog:
		j.err = fmt.Errorf("the cost of CEL rule %q on one catalog is %w of %d", r.source, ErrLimit, MaxCostPerCatalog)
	}
	return err == nil && result == types.True
}

func celInput(o *Operator) []map[string]any {
	properties := o.properties()
	input := make([]map[string]any, len(properties))
	for i, p := range properties {
		var value any
		if json.Unmarshal(p.Value, &value) == nil {
			input[i] = map[string]any{"type": p.Type, "value": value}
		}
	}
	return input
}

func (rule) scope(Catalog) ([]string, bool) { return nil, false }

func (r rule) String() string {
	return fmt.Sprintf("with constraint: %q and message: %q", r.source, r.failureMessage)
}
