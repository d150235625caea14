package workspace

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"memo/internal/plain"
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
	Entries []LogItem `json:"entries"`
	More    bool      `json:"more"` // there are older ones beyond the limit
}

// A LogItem is an operation, a snapshot, a decision or a commit.
type LogItem struct {
	history.LogEntry
	Author string    `json:"author,omitempty"`
	Undone bool      `json:"undone"`
	Files  []LogFile `json:"files"`

	exactly time.Time // its Time, which is cut to seconds
}

// A LogFile is what an entry did to one file.
type LogFile struct {
	Path   string `json:"path"`
	Status string `json:"status"` // added, changed, moved or deleted
	From   string `json:"from,omitempty"`
	Patch  string `json:"patch,omitempty"` // a unified diff, with secrets masked
}

// logHere is Log within one store. Given an origin, it keeps to the operations made from there.
func (w *Workspace) logHere(ctx context.Context, request LogRequest, origin string) (Log, error) {
	log := Log{Entries: []LogItem{}}
	h, err := history.Read(ctx, history.Options{Store: w.Store})
	if err != nil {
		return log, err
	}
	defer h.Close()
	steps, err := w.logSteps(h, request)
	if err != nil {
		return log, err
	}
	past := newStandings()
	for step, changes := range steps {
		_, undone := past.pass(step.LogEntry)
		if origin != "" && step.Origin != origin {
			continue
		}
		if step.Kind == history.KindSnapshot && len(changes) == 0 {
			continue // it only followed the move of the main checkout
		}
		if log.More = request.Limit > 0 && len(log.Entries) == request.Limit; log.More {
			break
		}
		entry := LogItem{LogEntry: step.LogEntry, Author: step.Author, Undone: undone, Files: logFiles(step, changes, request.Patch), exactly: step.Time}
		entry.Time = step.Time.In(w.Store.Now().Location()).Truncate(time.Second)
		log.Entries = append(log.Entries, entry)
	}
	return log, nil
}

func (w *Workspace) logSteps(h *history.History, request LogRequest) (iter.Seq2[*history.Revision, []history.Change], error) {
	if request.Lesson != "" {
		file, err := h.Find(w.Store.Scan(), request.Lesson)
		if err != nil {
			return nil, err
		}
		return h.Follow(file.Path()), nil
	}
	steps := h.Own()
	if !request.Audit {
		steps = h.Steps(request.Limit)
	}
	return func(yield func(*history.Revision, []history.Change) bool) {
		for step := range steps {
			if (!request.Audit || step.Audit != nil) && !yield(step, step.Renamed()) {
				return
			}
		}
	}, nil
}

func logFiles(step *history.Revision, changes []history.Change, withPatch bool) []LogFile {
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
	if !hasBefore || !hasAfter {
		return unavailable
	}
	return diffFrom(cmp.Or(change.From, change.Path), memory.Change{Path: change.Path, Before: before, After: after})
}

// Diff returns a change as a unified diff that is safe to print.
func Diff(change memory.Change) string { return diffFrom(change.Path, change) }

// unavailable stands for the diff of a file that cannot be read as text.
const unavailable = "(the content is not available)\n"

// diffFrom is Diff for a file that was at another path before.
func diffFrom(from string, change memory.Change) string {
	oldLabel, before, oldErr := diffSide("a/"+from, change.Before)
	newLabel, after, newErr := diffSide("b/"+change.Path, change.After)
	if oldErr != nil || newErr != nil {
		return unavailable
	}
	return udiff.Unified(oldLabel, newLabel, before, after)
}

// diffSide masks a version whole, since a hunk may hold too little of a secret to tell it by.
func diffSide(path string, raw []byte) (label, text string, err error) {
	if raw == nil {
		return "/dev/null", "", nil
	}
	text, err = memory.DecodeText(raw)
	return plain.Line(path), plain.Text(text), err
}
