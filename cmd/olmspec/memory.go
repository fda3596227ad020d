package main

import "os"

// ballast counts towards the heap by which the garbage collector sets its pace. It is never touched, so it takes no
// memory itself.
var ballast []byte //nolint:unused // It only has to stay alive.

// collectLessOften lets 48 MiB more garbage gather between collections. Scenarios make much garbage and keep little,
// so the collector would run every few of them. A higher GOGC would instead multiply what a large catalog takes.
func collectLessOften() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 48<<20)
	}
}
