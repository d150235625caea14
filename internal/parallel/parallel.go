// Package parallel spreads independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls do once for every number below n and returns when all calls have.
// The caller does a share of the work, so a small job never waits for a thread
// to start. A panic in any call is raised again in the caller, where a hook can
// recover from it.
func Each(n int, do func(i int)) { spread(n, runtime.GOMAXPROCS(0), do) }

// AtOnce is [Each] for a few calls that spend time waiting, as for git: none is
// held back until another has returned.
func AtOnce(n int, do func(i int)) { spread(n, n, do) }

// Both calls two functions as [AtOnce] does.
func Both(first, second func()) {
	AtOnce(2, func(i int) { [...]func(){first, second}[i]() })
}

// Share returns how many of n items go into each batch, so that every processor gets as many batches
// as any other. It stays within the bounds.
func Share(n, least, most int) int {
	processors := runtime.GOMAXPROCS(0)
	rounds := n/(processors*most) + 1
	return max(n/(processors*rounds)+1, least)
}

func spread(n, workers int, do func(i int)) {
	var (
		next     atomic.Int64
		pending  sync.WaitGroup
		panicked atomic.Pointer[any]
	)
	call := func(i int) {
		defer pending.Done()
		defer func() {
			if cause := recover(); cause != nil {
				panicked.CompareAndSwap(nil, new(cause))
			}
		}()
		do(i)
	}
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			call(i)
		}
	}
	pending.Add(n)
	for range min(n, workers) - 1 {
		go work()
	}
	work()
	pending.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
