package repository

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/olmspec/olmspec/internal/platform"
	"github.com/olmspec/olmspec/internal/usertext"
)

// Place is where something is written. File has slashes, and Line is 0 for the file as a whole.
type Place struct {
	File string
	Line int
}

// Fault is what is wrong at a place.
type Fault struct {
	Place
	Package string
	// Platforms is empty for a fault that holds on all.
	Platforms []platform.Platform
	// Err is the cause alone, without the place.
	Err error
}

func (f Fault) Error() string {
	return (&usertext.Error{File: f.File, Line: f.Line, Err: f.Err}).Error()
}

func (f Fault) Unwrap() error { return f.Err }

// faultOf takes an error's own place, or else the one given.
func faultOf(err error, file string) Fault {
	if fault, ok := errors.AsType[Fault](err); ok {
		return fault
	}
	placed, _ := errors.AsType[*usertext.Error](usertext.InFile(file, err))
	return Fault{Place: Place{filepath.ToSlash(placed.File), placed.Line}, Err: placed.Err}
}

// withFault adds a fault to a list, or only its platform if the list has it already.
func withFault(faults []Fault, fault Fault, on platform.Platform) []Fault {
	i := slices.IndexFunc(faults, func(f Fault) bool { return f.Error() == fault.Error() })
	if i < 0 {
		i, faults = len(faults), append(faults, fault)
	}
	if on.Named() && !slices.Contains(faults[i].Platforms, on) {
		faults[i].Platforms = append(faults[i].Platforms, on)
	}
	return faults
}
