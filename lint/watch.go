package lint

import (
	"os"
	"sync"
	"sync/atomic"
	"time"

	"memo/internal/parallel"
	"memo/memory"
	"memo/memory/stamp"
)

// A probe is a question about a file whose answer a report depends on.
type probe struct {
	path string
	// presence asks only whether the file is there, so that editing it changes nothing.
	presence bool
}

// ask also returns when the file was modified, if the answer depends on that.
func (p probe) ask(store *memory.Store) (answer stamp.Stamp, modTime int64) {
	if p.presence {
		if _, err := os.Lstat(store.Abs(p.path)); err == nil {
			return stamp.Empty, 0
		}
	} else if info, err := stamp.Stat(store.Abs(p.path)); err == nil {
		return info.Stamp, info.ModTime
	}
	return stamp.Missing, 0
}

// A watch is a probe with the answer that it gave.
type watch struct {
	probe
	answer stamp.Stamp
}

// watches collects a run's probes, each once.
type watches struct {
	store *memory.Store
	began time.Time // by the system's clock, as file times are
	mu    sync.Mutex
	asked map[probe]bool
	list  []watch
}

func newWatches(store *memory.Store) *watches {
	return &watches{store: store, began: time.Now(), asked: map[probe]bool{}}
}

func (w *watches) add(path string, presence bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	p := probe{path, presence}
	if w.asked[p] {
		return
	}
	answer, modTime := p.ask(w.store)
	if w.during(modTime) { // a rule may have looked before it asked for the watch
		answer = stamp.Unsettled
	}
	w.asked[p], w.list = true, append(w.list, watch{p, answer})
}

// during reports whether a file time lies in the run. A file dated in the future
// would otherwise keep every report from being used again.
func (w *watches) during(modTime int64) bool {
	const tick = 20 * time.Millisecond // by which file times may lag behind the clock
	return w.began.Add(-tick).UnixNano() <= modTime && modTime <= time.Now().UnixNano()
}

func stillHold(store *memory.Store, list []watch) bool {
	const batch = 256 // about half a millisecond of stats, enough to be worth a thread
	var changed atomic.Bool
	parallel.Each((len(list)+batch-1)/batch, func(n int) {
		for _, w := range list[n*batch : min(len(list), (n+1)*batch)] {
			if answer, _ := w.ask(store); changed.Load() || !answer.Same(w.answer) {
				changed.Store(true)
				return
			}
		}
	})
	return !changed.Load()
}
