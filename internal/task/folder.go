package task

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"memo/internal/atomicfile"
	"memo/memory"
)

// The files of a [Folder].
const (
	LogName     = "task.md"
	HandoffName = "handoff.md"
	LedgerName  = "ledger.md"
	pastName    = "tasks" // the logs of finished tasks
)

// ErrNoTask means that no task is open in this work tree.
var ErrNoTask = errors.New(`no task is open; begin one with memo task start "GOAL"`)

// Folder is the absolute path of a work tree's state folder. Reading and appending need no
// lock. The other methods expect the folder to exist and the store's lock to be held.
type Folder string

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }

// refuseSpecial keeps a link that came with a checkout from leading memo elsewhere, and
// a pipe or a device from making it wait for ever.
func (f Folder) refuseSpecial(name string) error {
	for _, path := range []string{f.path(name), string(f)} {
		info, err := os.Lstat(path)
		if err != nil {
			return err
		}
		if info.Mode()&os.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link; remove it", path)
		}
		if !info.Mode().IsRegular() && !info.IsDir() {
			return fmt.Errorf("%s is not a regular file; remove it", path)
		}
	}
	return nil
}

// read returns the text of a file in the folder, or "" if there is none.
func (f Folder) read(name string) (string, error) {
	if err := f.refuseSpecial(name); isMissing(err) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	raw, err := os.ReadFile(f.path(name))
	if err != nil || !isWide(raw) {
		return string(raw), err
	}
	return memory.DecodeText(raw)
}

// isWide reports whether an editor has saved the text as UTF-16.
func isWide(raw []byte) bool {
	return len(raw) >= 2 && (raw[0] == 0xff && raw[1] == 0xfe || raw[0] == 0xfe && raw[1] == 0xff)
}

// Open returns the open task, or [ErrNoTask].
func (f Folder) Open() (*Task, error) {
	text, err := f.read(LogName)
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, ErrNoTask
	}
	t := replay(parseLog(text))
	if t == nil {
		return nil, fmt.Errorf("%s has no line of the form \"- 2027-01-04T09:30:00Z start: GOAL\"; mend or delete it", f.path(LogName))
	}
	return t, nil
}

// Start begins the log with its first entry. No task may be open.
func (f Folder) Start(now time.Time, start Entry) error {
	return atomicfile.Write(f.path(LogName), []byte("# Task\n\n"+render(now, []Entry{start})), 0o666)
}

// Append adds entries to the open task's log.
func (f Folder) Append(now time.Time, entries ...Entry) error {
	err := f.append(LogName, render(now, entries))
	if isMissing(err) {
		return ErrNoTask
	}
	return err
}

// append adds to the end of an existing file in one write, which parallel writers cannot split.
func (f Folder) append(name, text string) error {
	if err := f.refuseSpecial(name); err != nil {
		return err
	}
	raw, err := os.ReadFile(f.path(name))
	if err != nil {
		return err
	}
	// An editor or a crash may have left the last line open.
	if len(raw) > 0 && raw[len(raw)-1] != '\n' {
		text = "\n" + text
	}
	if isWide(raw) {
		doc, err := memory.Decode(name, raw)
		if err != nil {
			return err
		}
		return atomicfile.Write(f.path(name), doc.Encode(doc.Text+text), 0o666)
	}
	file, err := os.OpenFile(f.path(name), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

// SaveCheckpoint replaces the handoff file, and returns its path.
func (f Folder) SaveCheckpoint(text string) (string, error) {
	if err := f.refuseSpecial(HandoffName); err != nil && !isMissing(err) {
		return "", err
	}
	return f.path(HandoffName), atomicfile.Write(f.path(HandoffName), []byte(text), 0o666)
}

// Finish ends the open task's log with an outcome, files it away and returns its new path.
func (f Folder) Finish(now time.Time, outcome string) (string, error) {
	if err := errors.Join(atomicfile.MkdirAll(f.path(pastName)), f.refuseSpecial(pastName)); err != nil {
		return "", err
	}
	if err := f.Append(now, newEntry("finish", outcome)); err != nil {
		return "", err
	}
	stem := filepath.Join(f.path(pastName), now.UTC().Format("2006-01-02T150405"))
	past := stem + ".md"
	for n := 2; !atomicfile.Holds(past, nil); n++ {
		past = fmt.Sprintf("%s-%d.md", stem, n)
	}
	if err := os.Rename(f.path(LogName), past); err != nil {
		return "", err
	}
	_ = os.Remove(f.path(HandoffName)) // derived from the log, and not always there
	return past, errors.Join(atomicfile.SyncDir(filepath.Dir(past)), atomicfile.SyncDir(string(f)))
}
