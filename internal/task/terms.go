package task

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// Terms are the entries of a log that say what a task is for and how it is judged. Whoever
// holds a copy can have the task judged by it, whatever became of the log meanwhile.
type Terms []Event

func isTerm(e Event) bool { return e.Kind == "start" || e.Kind == "amend" }

// Terms returns those of the open task; none if no task is open.
func (tr Tracker) Terms() (Terms, error) {
	log, err := folderOf(tr.Store).read(logName)
	return termsIn(log.content), err
}

func termsIn(log []byte) Terms {
	return slices.DeleteFunc(readLog(log), func(e Event) bool { return !isTerm(e) })
}

// SameTask reports whether two sets of terms began with the same start.
func (terms Terms) SameTask(other Terms) bool {
	return len(terms) > 0 && len(other) > 0 && terms[0].String() == other[0].String()
}

// Restore makes the task of these terms the open one, under these terms alone and with no
// results. Its steps, rulings and other notes stay, also if it was finished meanwhile. Another
// open task is filed away. Only the commands of spec may run afterwards.
func (tr Tracker) Restore(terms Terms, spec Spec) error {
	return tr.update(func(f logFolder, log savedLog) (err error) {
		own, filed := log.content, savedLog{}
		if found := termsIn(own); !terms.SameTask(found) {
			if len(found) > 0 {
				if _, err = f.finish(log, appendLog(own, tr.Store.Now(), newEntry("finish", "abandoned: another task was restored"))); err != nil {
					return err
				}
				if log, err = f.read(logName); err != nil {
					return err
				}
			}
			filed = f.finished(terms)
			own = filed.content
		}
		notes := slices.DeleteFunc(readLog(own), func(e Event) bool { return isTerm(e) || e.Kind == "check" || e.Kind == "cover" || e.Kind == "finish" })
		content := []byte(logTitle)
		for _, entry := range slices.Concat(terms, notes) {
			content = append(content, entry.String()...)
		}
		if err := f.saveGiven(spec.commands()); err != nil {
			return err
		}
		if err := f.write(log, content); err != nil || filed.name == "" {
			return err
		}
		return f.write(filed, nil)
	})
}

// Respecify amends the open task, which was given one spec, to be as if it had been given another.
func (tr Tracker) Respecify(ctx context.Context, was, now Spec) (Terms, error) {
	t, err := tr.Open()
	wanted := now
	if err = cmp.Or(err, tr.prepareSpec(&was), tr.prepareSpec(&wanted)); err != nil {
		return nil, err
	}
	items := slices.Collect(maps.Keys(was.switches()))
	for _, list := range was.lists() {
		items = append(items, *list...)
	}
	dropped := slices.DeleteFunc(items, func(item string) bool { return !was.holds(item) || wanted.holds(item) || !t.holds(item) })
	if _, err := tr.Amend(ctx, now, dropped); err != nil {
		return nil, err
	}
	return tr.Terms()
}

// finished returns the log of the task of these terms, if it was filed away.
func (f logFolder) finished(terms Terms) savedLog {
	for _, name := range slices.Backward(pastLogs(f.backupFolders()...)) {
		if past, err := f.read(name); err == nil && terms.SameTask(termsIn(past.content)) {
			return past
		}
	}
	return savedLog{}
}
