package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferFirstCollection lets the heap reach 16 MB, rather than 4, before garbage is
// first collected. A warm search of 10,000 lessons allocates a little over 4 MB, and
// that one collection would add a fifth to its processor time. Longer work goes
// back to the default, which keeps its peak low.
func deferFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(400)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
