package steps

import "fmt"

// Warning is a doubt about a step that passes.
type Warning struct {
	Message string
	// Lifted, if set, is asked after the scenario's last step whether a later one has removed the doubt.
	Lifted func() bool
}

func (w *World) warnf(format string, args ...any) { w.warnUnless(nil, format, args...) }

// warnUnless gives a warning that a later step can lift.
func (w *World) warnUnless(lifted func() bool, format string, args ...any) {
	if w.Warn != nil {
		w.Warn(Warning{Message: fmt.Sprintf(format, args...), Lifted: lifted})
	}
}
