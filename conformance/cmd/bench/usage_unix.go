//go:build unix

package main

import (
	"runtime"
	"syscall"
	"time"
)

// usage returns what this process has cost so far, and the programs that it ran.
func usage() (own, programs cost, err error) {
	if own, err = usageOf(syscall.RUSAGE_SELF); err == nil {
		programs, err = usageOf(syscall.RUSAGE_CHILDREN)
	}
	return own, programs, err
}

func usageOf(who int) (cost, error) {
	var used syscall.Rusage
	err := syscall.Getrusage(who, &used)
	peak := used.Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024 // Only macOS counts in bytes.
	}
	return cost{CPU: time.Duration(used.Utime.Nano() + used.Stime.Nano()), PeakBytes: peak}, err
}
