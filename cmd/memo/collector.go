package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// smallHeap is how far the heap may grow before garbage is worth collecting. With
// Go's 4 MB, collecting adds a fifth to the processor time of a warm search of
// 10,000 lessons, and an eighth to that of a cold lint of 400.
// A cold search of 10,000 lessons would pass 60 MB with more.
const smallHeap = 24 << 20

// widestPace gets there from Go's least target, 4 MB, which it scales by the percentage.
const widestPace = smallHeap / (4 << 20) * 100

// paceCollector lets the heap reach smallHeap between collections. Work that keeps
// more than half of that goes back to the default pace, which keeps its peak low.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		setPace(widestPace)
	}
}

func setPace(percent int) {
	debug.SetGCPercent(max(percent, 100))
	if percent > 100 {
		runtime.AddCleanup(new([64]byte), func(int) { setPace(min(widestPace, smallHeap/(liveHeap()/100+1)-100)) }, 0) // after the next collection
	}
}

func liveHeap() int {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	return int(live[0].Value.Uint64())
}
