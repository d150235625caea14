package lint

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/internal/stamp"
	"memo/memory"
)

const reportCache = "lint-report"

// checkCached is check for the whole work tree, and returns the last report if
// nothing that it rests on has changed.
func (l *linter) checkCached(ctx context.Context, v *view) (*Report, error) {
	key := l.inputs(v)
	saved := cache.NewDecoder(l.store.Cache().Load(reportCache))
	if saved.Stamp().Same(key) && stillHold(l.store, decodeList(saved, decodeWatch)) {
		if report := decodeReport(saved); !saved.Failed() {
			return report, nil
		}
	}
	report, r, err := l.check(ctx, v)
	if err != nil || r.volatile || key == stamp.Unsettled {
		return report, err
	}
	var e cache.Encoder
	e.Stamp(key)
	encodeList(&e, r.watches.list, encodeWatch)
	encodeReport(&e, report)
	l.store.Cache().Save(reportCache, e.Data)
	return report, nil
}

// inputs stamps what every rule may depend on without saying so.
func (l *linter) inputs(v *view) stamp.Stamp {
	key := v.listing.Stamp.WithText(l.Settings.Source).WithText(l.Now.Format(time.DateOnly + "Z07:00"))
	if l.store.Detached {
		key = key.WithText("detached")
	}
	if git := l.store.Repo(); git != nil {
		key = key.WithText("git").WithText(git.Head().Commit)
	}
	for _, file := range v.others.Files {
		key = key.WithText(file.Name).With(file.Stamp)
	}
	for _, fault := range v.listing.Skipped {
		key = key.WithText(fault.Path).WithText(fault.Err.Error())
	}
	return key
}

// A probe is a question about a file whose answer a report depends on.
type probe struct {
	path string
	// presence asks only whether the file is there, so that editing it changes nothing.
	presence bool
}

func (p probe) ask(store *memory.Store) stamp.Stamp {
	if !p.presence {
		return stamp.Of(store.Abs(p.path))
	}
	if _, err := os.Lstat(store.Abs(p.path)); err != nil {
		return stamp.Missing
	}
	return stamp.Empty
}

// A watch is a probe with the answer that it gave.
type watch struct {
	probe
	answer stamp.Stamp
}

// watches collects a run's probes, each once.
type watches struct {
	began time.Time // by the system's clock, as file times are
	mu    sync.Mutex
	asked map[probe]bool
	list  []watch
}

func (w *watches) add(store *memory.Store, p probe) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.asked[p] {
		return
	}
	if w.asked == nil {
		w.asked = map[probe]bool{}
	}
	answer := p.ask(store)
	if !p.presence && answer != stamp.Missing { // a rule may have looked before it asked for the watch
		if info, err := stamp.Stat(store.Abs(p.path)); err != nil || w.during(info.ModTime) {
			answer = stamp.Unsettled
		}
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
			if changed.Load() || !w.ask(store).Same(w.answer) {
				changed.Store(true)
				return
			}
		}
	})
	return !changed.Load()
}

func encodeWatch(e *cache.Encoder, w *watch) {
	e.Text(w.path)
	e.Bool(w.presence)
	e.Stamp(w.answer)
}

func decodeWatch(d *cache.Decoder, w *watch) {
	w.path, w.presence, w.answer = d.Text(), d.Bool(), d.Stamp()
}
