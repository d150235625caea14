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
func Each(n int, do func(i int)) {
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
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		go work()
	}
	work()
	pending.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
}
