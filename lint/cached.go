package lint

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/parallel"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/stamp"
)

// cacheName keeps what was found with extra rules apart from what was found without.
func (l *linter) cacheName(name string) string {
	if len(l.Extra) == 0 {
		return name
	}
	return fmt.Sprintf("%s+%x", name, uint64(l.version))
}

// A savedReport is the last report on the whole work tree, with the files that it watches.
type savedReport struct {
	Report
	watches []watch
}

func (l *linter) reportCache() cache.Keyed[savedReport] {
	return cache.Keyed[savedReport]{Dir: cache.Of(l.store), Name: l.cacheName("lint-report")}
}

// checkCached is check for the whole work tree, and returns the last report if
// nothing that it rests on has changed.
func (l *linter) checkCached(ctx context.Context, v *view) (*Report, error) {
	key := l.inputs(v)
	if saved, savedKey := l.saved(); savedKey.Same(key) && stillHold(l.store, saved.watches) {
		return &saved.Report, nil
	}
	w := &watches{store: l.store, began: time.Now(), asked: map[probe]bool{}}
	v.watch = w.add
	report, err := l.check(ctx, v)
	if err == nil && !report.volatile && key != stamp.Unsettled {
		l.reportCache().Save(key, &savedReport{*report, w.list})
	}
	return report, err
}

// inputs stamps what every rule may depend on without saying so.
func (l *linter) inputs(v *view) stamp.Stamp {
	key := v.listing.Stamp.With(l.version).WithText(l.store.Settings.Source).WithText(l.Now.Format(time.DateOnly + "Z07:00"))
	if l.store.Detached {
		key = key.WithText("detached")
	}
	if r := git.Of(l.store); r != nil {
		key = key.WithText("git").WithText(r.Head().Commit)
	}
	for _, file := range slices.Concat(v.others.Files, v.unserved.Files) {
		key = key.WithText(file.Name).With(file.Stamp)
	}
	for _, fault := range v.listing.Skipped {
		key = key.WithText(fault.Path).WithText(fault.Err.Error())
	}
	return key
}

// earlierFindings returns the findings of the last whole run, by their Source.
func (l *linter) earlierFindings() map[stamp.Stamp]*Finding {
	if len(l.Paths) > 0 { // a few files are sooner read
		return nil
	}
	saved, _ := l.saved()
	bySource := make(map[stamp.Stamp]*Finding, len(saved.Findings))
	for i := range saved.Findings {
		bySource[saved.Findings[i].Source] = &saved.Findings[i]
	}
	return bySource
}

// presentAsBefore does the work of present without reading the document, if the
// last run had all these findings on the same text. It reports whether it could.
func (l *linter) presentAsBefore(digest stamp.Stamp, findings []Finding) bool {
	var said []byte
	known := true
	for i := range findings {
		said = cache.CodecFor[Finding]().Append(said[:0], &findings[i])
		findings[i].Source = digest.WithText(string(said))
		known = known && findings[i].Source != stamp.Unsettled && l.earlier()[findings[i].Source] != nil
	}
	for i := 0; known && i < len(findings); i++ {
		f := *l.earlier()[findings[i].Source]
		f.Severity, f.Related = findings[i].Severity, slices.Clone(f.Related)
		findings[i] = f
	}
	return known
}

// mostMemoized is enough for the three states around a commit: the work tree,
// the index and HEAD.
const mostMemoized = 3

// A memoized is what a Judge found in one state of its documents.
type memoized struct {
	docs stamp.Stamp
	analysis.RuleResult
}

// judge runs a rule's Judge, unless that is memoized and has lately seen this very
// text. So a commit that changes only code compares no lessons.
func (l *linter) judge(ctx context.Context, s *analysis.Snapshot, rule *Rule) (analysis.RuleResult, error) {
	if !rule.Memoize || len(l.Paths) > 0 || l.version == stamp.Unsettled {
		return s.Judge(ctx, rule)
	}
	docs := stamp.Empty
	for _, doc := range s.DocsOf(rule.On) {
		if docs = docs.WithText(doc.Path).WithText(doc.File.Folder.Agent).With(doc.Digest); doc.Kind != analysis.Others {
			docs = docs.WithText(doc.File.Folder.Root.Project)
		}
	}
	saved := cache.Keyed[[]memoized]{Dir: cache.Of(l.store), Name: l.cacheName("judged-" + memory.Slug(rule.Name))}
	recent, _ := saved.Load()
	for _, earlier := range recent {
		if earlier.docs.Same(docs) && readsTheSame(s, earlier.Read) {
			return earlier.RuleResult, nil
		}
	}
	judgement, err := s.Judge(ctx, rule)
	if err == nil && judgement.TextOnly {
		saved.Save(stamp.Empty, new(slices.Insert(recent[:min(len(recent), mostMemoized-1)], 0, memoized{docs, judgement})))
	}
	return judgement, err
}

func readsTheSame(s *analysis.Snapshot, digests map[string]stamp.Stamp) bool {
	for path, digest := range digests {
		if doc, _ := s.Read(path); analysis.Digest(doc) != digest {
			return false
		}
	}
	return true
}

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
