package warden

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/task"
	"memo/memory"
)

// Status is how an item stands.
type Status string

// The statuses.
const (
	Open   Status = "open"
	Done   Status = "done"
	Parked Status = "parked"
)

// An Item is one entry of the backlog, as the warden knows it.
type Item struct {
	Text     string `json:"text"`
	Status   Status `json:"status"`
	Question string `json:"question,omitempty"` // of a parked item
	Commit   string `json:"commit,omitempty"`   // that holds all the work of a done item, if one does

	// These are as they were before any agent of this run could change them.
	details string
	remarks []string
}

// state is what outlives a run. It lies in the git directory, which neither a pull nor a
// sandboxed agent can write, and it holds no command that will be run.
type state struct {
	Version int    `json:"version"`
	Backlog string `json:"backlog"`
	// Running stays set if the warden was killed, when any tick may be an agent's.
	Running bool     `json:"running"`
	Items   []*Item  `json:"items"`
	Current *attempt `json:"current,omitempty"`
}

const stateVersion = 1

// An attempt is the work so far on an item that is not done yet.
type attempt struct {
	Item  string     `json:"item"`
	Terms task.Terms `json:"terms"`
	Given task.Spec  `json:"given"` // the command line that the terms were made from
	// Before is the work tree when the latest agent started, and Changed says that an earlier
	// one had changed it. What the verifier writes is no work.
	Before   task.WorkState `json:"before"`
	Changed  bool           `json:"changed"`
	Claimed  bool           `json:"claimed"`  // the latest agent ended as if it were done
	Feedback string         `json:"feedback"` // for the next one
}

// load takes up what an earlier run of the same backlog left. After an orderly end the file is
// the person's again, and only the items whose work is committed are held against it.
func (w *warden) load(ctx context.Context) error {
	var saved state
	raw, err := os.ReadFile(w.statePath)
	if err == nil {
		err = json.Unmarshal(raw, &saved)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return fmt.Errorf("%s: %w; delete it, and check the backlog's ticks", w.statePath, err)
	case saved.Version > stateVersion:
		return fmt.Errorf("%s was written by a later memo; use that one", w.statePath)
	case saved.Backlog == w.Backlog:
		w.Current = saved.Current
		w.Items = slices.DeleteFunc(saved.Items, func(item *Item) bool {
			if item.Commit != "" {
				return !git.Of(w.store).Reaches(ctx, "HEAD", item.Commit)
			}
			return !saved.Running
		})
	}
	return nil
}

func (w *warden) save() error {
	if !w.Running && !slices.ContainsFunc(w.Items, func(item *Item) bool { return item.Status != Done }) {
		return os.RemoveAll(w.statePath)
	}
	raw, err := json.MarshalIndent(w.state, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(w.statePath, raw, 0o600)
}

// sync saves the state and makes the backlog agree with it. New items are taken in as they stand.
func (w *warden) sync() error {
	abs := w.store.Abs(w.Backlog)
	raw, err := os.ReadFile(abs)
	if errors.Is(err, fs.ErrNotExist) && w.doc != nil {
		w.sayf("%s was deleted, and is put back", w.Backlog)
	} else if err != nil {
		return err
	} else if w.doc, err = memory.Decode(w.Backlog, raw); err != nil {
		return err
	}
	if err := w.doc.Outline().Err; err != nil {
		return fmt.Errorf("%s %w", w.Backlog, err)
	}
	edits := w.reconcile()
	if err := w.save(); err != nil || len(edits) == 0 && raw != nil {
		return err
	}
	w.doc = w.doc.With(edits...)
	if err = atomicfile.Update(abs, raw, w.doc.Encode(w.doc.Text), 0o666); errors.Is(err, memory.ErrChanged) {
		return w.sync() // somebody has just saved it
	}
	return err
}

// reconcile returns the edits that make the boxes show the items, which it puts in the file's order.
func (w *warden) reconcile() (edits []memory.Edit) {
	found, added := w.pair(checkboxes(w.doc))
	place, lost := map[*Item]int{}, ""
	for i, item := range w.Items {
		box := found[i]
		if box == nil {
			place[item], lost = len(w.doc.Text), lost+w.putBack(item)
			continue
		}
		if place[item] = box.end; item.details == "" {
			item.details, item.remarks = box.details, box.remarks
		}
		switch {
		case item.Status == Done && !box.ticked:
			if edits = append(edits, box.tick("x")...); !w.inHand(item) {
				w.sayf("%q is done, so it is ticked again; reword it to have it done anew", item.Text)
			}
		case item.Status != Done && box.ticked:
			if edits = append(edits, box.tick(" ")...); item.Question != undoneQuestion {
				w.sayf("%q was ticked without having been verified, so it is open again", item.Text)
			}
		}
		if item.Status == Parked && box.question != item.Question && (!box.asked || box.ticked || w.inHand(item)) {
			edits = append(edits, box.park(w.doc, item.Question))
		}
	}
	for _, box := range added {
		item := &Item{Text: box.text, Status: Open, details: box.details, remarks: box.remarks}
		if box.ticked {
			item.Status = Done
		} else if box.question != "" {
			item.Status, item.Question = Parked, box.question
		}
		w.Items, place[item] = append(w.Items, item), box.end
	}
	slices.SortStableFunc(w.Items, func(a, b *Item) int { return place[a] - place[b] })
	if end := len(w.doc.Text); lost != "" {
		edits = append(edits, memory.Edit{Start: end, End: end, New: w.doc.Native("\n" + lost)})
	}
	return edits
}

// putBack returns the lines for an item that is gone from the backlog without being done. Only
// a person can say whether a person took it out.
func (w *warden) putBack(item *Item) string {
	if item.Status == Done {
		return ""
	}
	w.sayf("%q was taken out of %s, and is put back", item.Text, w.Backlog)
	if item.Status == Open && !w.inHand(item) {
		item.Status, item.Question = Parked, "This was removed or reworded during a run. Is it still wanted?"
	}
	lines := "- [ ] " + item.Text + strings.ReplaceAll(item.details, "\r", "") + "\n"
	if item.Status == Parked && !strings.HasSuffix(item.details, item.Question) {
		lines += "  - " + parkedLabel + item.Question + "\n"
	}
	return lines
}

func (w *warden) inHand(item *Item) bool { return w.Current != nil && w.Current.Item == item.Text }
