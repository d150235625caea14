package workspace

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"time"

	"memo/internal/past"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/history"
)

// A LogRequest selects part of the past. Its zero value asks for all of it.
type LogRequest struct {
	Lesson string // only what changed this lesson, which may be gone
	Audit  bool   // only decisions and overrides
	Patch  bool   // with the changed lines
	Limit  int    // 0 for no limit
}

// A Log is memo's entries and the project's commits, newest first.
type Log struct {
	Entries []LogEntry `json:"entries"`
	More    bool       `json:"more"` // there are older ones beyond the limit
}

// A LogEntry is an operation, a snapshot, a decision or a commit.
type LogEntry struct {
	history.Entry
	Author string    `json:"author,omitempty"`
	Undone bool      `json:"undone"`
	Files  []LogFile `json:"files"`
}

// A LogFile is what an entry did to one file.
type LogFile struct {
	Path   string `json:"path"`
	Status string `json:"status"` // added, changed, moved or deleted
	From   string `json:"from,omitempty"`
	Patch  string `json:"patch,omitempty"` // a unified diff, with secrets masked
}

// Log tells the store's past, or one lesson's, following its renames.
func (w *Workspace) Log(ctx context.Context, request LogRequest) (Log, error) {
	log := Log{Entries: []LogEntry{}}
	err := txn.WithTimeline(ctx, w.Store, func(timeline *past.Timeline) error {
		steps, err := w.logSteps(timeline, request)
		if err != nil {
			return err
		}
		undone := undoneSet{}
		for step, changes := range steps {
			if log.More = request.Limit > 0 && len(log.Entries) == request.Limit; log.More {
				break
			}
			entry := LogEntry{Entry: step.Entry, Author: step.Author, Undone: undone.pass(step.Entry), Files: logFiles(step, changes, request.Patch)}
			entry.Time = step.Time.In(w.Store.Now().Location()).Truncate(time.Second)
			log.Entries = append(log.Entries, entry)
		}
		return nil
	})
	return log, err
}

func (w *Workspace) logSteps(timeline *past.Timeline, request LogRequest) (iter.Seq2[*past.Step, []history.Change], error) {
	if request.Lesson != "" {
		file, err := w.findInPast(timeline, w.Store.Scan(), request.Lesson)
		if err != nil {
			return nil, err
		}
		return timeline.Follow(file.Path()), nil
	}
	steps := timeline.Steps(request.Limit)
	if request.Audit {
		steps = timeline.Own()
	}
	return func(yield func(*past.Step, []history.Change) bool) {
		for step := range steps {
			if (!request.Audit || step.Kind == history.KindAudit) && !yield(step, step.Renamed()) {
				return
			}
		}
	}, nil
}

// findInPast is find for a lesson that may be gone.
func (w *Workspace) findInPast(timeline *past.Timeline, listing *memory.Listing, ref string) (memory.File, error) {
	if file, isPath := w.Store.ClassifyFormer(w.Store.Path(ref)); isPath && memory.IsMarkdown(ref) {
		return file, nil
	}
	file, err := timeline.Find(listing, filepath.ToSlash(ref))
	if err != nil {
		return file, memory.Refusal{Err: err}
	}
	return file, nil
}

func logFiles(step *past.Step, changes []history.Change, withPatch bool) []LogFile {
	var contents map[string][]byte
	if withPatch {
		contents = step.Contents(changes)
	}
	files := make([]LogFile, len(changes))
	for i, change := range changes {
		file := LogFile{Path: change.Path, Status: "changed", From: change.From}
		switch {
		case change.From != "":
			file.Status = "moved"
		case change.Before == "":
			file.Status = "added"
		case change.After == "":
			file.Status = "deleted"
		}
		if withPatch {
			file.Patch = logPatch(change, contents)
		}
		files[i] = file
	}
	return files
}

func logPatch(change history.Change, contents map[string][]byte) string {
	before, hasBefore := contents[change.Before]
	after, hasAfter := contents[change.After]
	if !hasBefore && change.Before != "" || !hasAfter && change.After != "" {
		return unavailable
	}
	return diffFrom(cmp.Or(change.From, change.Path), memory.Change{Path: change.Path, Before: before, After: after})
}
