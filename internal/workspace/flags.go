package workspace

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"time"

	"memo/internal/cache"
	"memo/internal/cite"
	"memo/internal/plain"
	"memo/internal/stamp"
	"memo/memory"
)

// Served is a lesson that is about to be shown.
type Served struct {
	Path  string
	Stamp stamp.Stamp // from the listing
	Type  string
	Dated time.Time // the latest date in its frontmatter; zero if there is none
}

// maxLossFlags keeps the warnings on a thoroughly rotten lesson shorter than its hook.
const maxLossFlags = 3

// Flags returns, for each lesson, the reasons to doubt it: that it is stale, or
// cites something gone. It starts no process unless HEAD or one of the lessons
// has changed, and still sees a file that was deleted a moment ago.
func (w *Workspace) Flags(ctx context.Context, lessons []Served) [][]string {
	flags := make([][]string, len(lessons))
	if len(lessons) == 0 {
		return flags
	}
	if deadline, limited := ctx.Deadline(); limited {
		// Unchecked hits beat none. What git had said by then is kept for the next call.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	checker, ages, now := w.Checker(), w.Ages(ctx), w.Now()
	claims, err := w.claims(ctx, checker, lessons)
	for i, lesson := range lessons {
		flags[i] = []string{}
		if memory.IsIndex(lesson.Path) { // one note in it is served, not the whole
			continue
		}
		if since := ages.Of(lesson.Path, lesson.Dated); w.Settings.Stale.Stale(lesson.Type, since, now) {
			flags[i] = append(flags[i], fmt.Sprintf("stale: %d days old", memory.Age(since, now)))
		}
		flags[i] = append(flags[i], lossFlags(checker.Losses(claims[lesson.Path]))...)
		if err != nil {
			flags[i] = append(flags[i], "citations not fully checked")
		}
	}
	return flags
}

func lossFlags(losses []cite.Loss) []string {
	var flags []string
	for _, loss := range losses[:min(len(losses), maxLossFlags)] {
		flag := "cites " + loss.Name + ", which is gone"
		if loss.MovedTo != "" {
			flag += " (now " + loss.MovedTo + ")"
		}
		flags = append(flags, plain.Line(flag))
	}
	if more := len(losses) - maxLossFlags; more > 0 {
		flags = append(flags, fmt.Sprintf("cites %d more gone", more))
	}
	return flags
}

// claims returns the claims of the lessons, by path. They are kept in one cache
// file a folder, so that the cost does not grow with the store.
func (w *Workspace) claims(ctx context.Context, checker *cite.Checker, lessons []Served) (map[string]cite.Claims, error) {
	if w.Repo == nil {
		return nil, nil
	}
	version := checker.Version()
	claims, saved, outdated := map[string]cite.Claims{}, map[string][]byte{}, map[string]bool{}
	for _, lesson := range lessons {
		if memory.IsIndex(lesson.Path) {
			continue
		}
		dir := path.Dir(lesson.Path)
		if _, loaded := saved[dir]; !loaded {
			saved[dir] = w.Cache.Load(claimsCacheName(dir))
		}
		if found, ok := findClaims(saved[dir], version, lesson); ok {
			claims[lesson.Path] = found
		} else {
			outdated[dir] = true
		}
	}
	if len(outdated) == 0 {
		return claims, nil
	}
	folders := w.foldersToJudge(version, outdated)
	judged, err := checker.Claims(ctx, w.citations(folders))
	if maps.Copy(claims, judged); err != nil {
		return claims, err
	}
	for _, folder := range folders {
		var e cache.Encoder
		e.Stamp(version)
		for _, file := range folder.Files {
			e.Stamp(file.Stamp.WithText(file.Name))
			e.Bytes(judged[file.Path()])
		}
		w.Cache.Save(claimsCacheName(folder.Path), e.Data)
	}
	return claims, nil
}

func claimsCacheName(folder string) string { return "claims-" + cache.Name(folder) }

func findClaims(saved []byte, version stamp.Stamp, lesson Served) (cite.Claims, bool) {
	d, wanted := cache.NewDecoder(saved), lesson.Stamp.WithText(path.Base(lesson.Path))
	for current := d.Stamp().Same(version); current && d.More(); {
		if key, claims := d.Stamp(), d.Bytes(); key.Same(wanted) {
			return claims, true
		}
	}
	return nil, false
}

// judgeAhead is how many lessons are judged along with those being served. Up to
// there the cost is mostly that of asking git at all, so one call catches up for
// every later one; past it, a call would be slow for lessons that nobody asked for.
const judgeAhead = 1000

// foldersToJudge returns the needed folders, and others that were judged at another commit.
func (w *Workspace) foldersToJudge(version stamp.Stamp, needed map[string]bool) []*memory.Folder {
	room := judgeAhead
	return slices.DeleteFunc(w.Store.Scan().Folders, func(f *memory.Folder) bool {
		if needed[f.Path] {
			return false
		}
		if f.Archived || len(f.Files) == 0 || len(f.Files) > room ||
			cache.NewDecoder(w.Cache.Load(claimsCacheName(f.Path))).Stamp().Same(version) {
			return true
		}
		room -= len(f.Files)
		return false
	})
}
