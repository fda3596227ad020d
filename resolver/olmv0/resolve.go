package olmv0

import "errors"

// Resolve decides what to install. An *UnsatisfiableError is what OLM reports as ConstraintsNotSatisfiable. A
// *LimitError is this program's refusal, which OLM would not report. Any other error is an ErrorPreventedResolution.
func Resolve(Problem) (Decision, error) {
	return Decision{}, errors.ErrUnsupported
}

// UnsatisfiableError says that no set of bundles meets all constraints.
type UnsatisfiableError struct{}

func (*UnsatisfiableError) Error() string { return "constraints not satisfiable" }

// LimitError says that the problem is past one of the stated limits.
type LimitError struct{}

func (*LimitError) Error() string { return "past a limit" }
