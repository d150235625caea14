package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
)

func TestEachCallsEveryNumberOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		calls := make([]atomic.Int32, n)
		Each(n, func(i int) { calls[i].Add(1) })
		for i := range calls {
			if got := calls[i].Load(); got != 1 {
				t.Errorf("%d of %d was called %d times", i, n, got)
			}
		}
	}
}

func TestPanicReachesTheCallerAfterAllCalls(t *testing.T) {
	var calls atomic.Int32
	defer func() {
		if cause := recover(); cause != "broken" || calls.Load() != 100 {
			t.Errorf("recovered %v after %d calls", cause, calls.Load())
		}
	}()
	Each(100, func(i int) {
		if calls.Add(1); i%10 == 3 {
			panic("broken")
		}
	})
}

func TestBothHoldsNeitherBack(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	passed, got := make(chan int), 0
	Both(func() { got = <-passed }, func() { passed <- 1 })
	if got != 1 {
		t.Errorf("got %d", got)
	}
}
