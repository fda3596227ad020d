//go:build unix

package main

import (
	"runtime"
	"syscall"
	"time"
)

// usage returns what this process has cost so far.
func usage() (cost, error) {
	var used syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &used)
	peak := used.Maxrss
	if runtime.GOOS != "darwin" {
		peak *= 1024 // Only macOS counts in bytes.
	}
	return cost{CPU: time.Duration(used.Utime.Nano() + used.Stime.Nano()), PeakBytes: peak}, err
}
