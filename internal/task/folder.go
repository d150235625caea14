package task

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/protected"
	"memo/memory"
	"memo/memory/stamp"
)

// The files of a work tree's tasks.
const (
	logName     = "task.md"
	ledgerName  = "ledger.md"
	pastName    = "tasks"      // the folder of finished logs
	handoffName = "handoff.md" // derived from the log, so it has no backup
	givenName   = "given.md"   // the commands that may be run; only among the backups
)

// A logFolder holds the logs of one work tree, each twice. The file in .memo is for people to
// read and edit, but git can delete or overwrite it. Its backup is where git cannot: in the
// work tree's git directory, or while that is read-only, in a protected folder, the spool.
// A backup in the spool is always the newer, since the spool is emptied before the git
// directory is written.
//
// Reading needs no lock. Writing is for the step given to [logFolder.locked].
type logFolder struct {
	store   *memory.Store
	backups string // in the git directory; "" without git
	spool   protected.Place
}

func folderOf(store *memory.Store) logFolder {
	f := logFolder{store: store, spool: protected.In(store.Abs(memory.StateName), "task")}
	if r := git.Of(store); r != nil {
		f.backups = filepath.Join(r.GitDir, "memo", "task")
	}
	return f
}

// visible returns the path in the store of a file in .memo.
func visible(name string) string { return path.Join(memory.StateName, name) }

// A savedLog is one log as it was read.
type savedLog struct {
	name          string
	content       []byte // the user's own: what is in .memo, unless that is missing or foreign
	shown, backup []byte // nil if there is none; an empty backup is that of a finished task
	foreign       string // why the file in .memo is not the user's own
	setAside      bool   // a foreign file may be moved out of the way
}

// read finds the user's own version of a log. The file in .memo may have been edited, so it
// is preferred to the backup unless it came from git or is the log of something else.
func (f logFolder) read(name string) (file savedLog, err error) {
	file.name = name
	if file.backup, err = f.readBackup(name); err != nil {
		return file, err
	}
	file.content = file.backup
	if file.shown, err = f.readVisible(name); err != nil {
		if file.backup == nil {
			return file, err
		}
		file.foreign = err.Error()
	}
	if file.shown == nil || len(file.shown) > 0 && bytes.Equal(file.shown, file.backup) {
		return file, nil
	}
	var tracked, stored bool
	if r := git.Of(f.store); r != nil {
		tracked, stored = r.Knows(context.Background(), visible(name))
	}
	switch {
	case tracked:
		file.foreign = fmt.Sprintf("git tracks %s, so it may be someone else's and is not used; remove it with git rm", visible(name))
	case len(file.shown) == 0: // as good as missing
	case stored:
		file.foreign, file.setAside = fmt.Sprintf("%s came from git, so it may be someone else's and is not used; delete it", visible(name)), true
	case name == logName && len(file.backup) > 0 && !startOf(file.shown).Equal(startOf(file.backup)):
		file.foreign, file.setAside = fmt.Sprintf("%s lacks the start of the open task, so memo's backup is used; mend or delete it", visible(name)), true
	case name == logName && startOf(file.shown).IsZero():
		return file, fmt.Errorf("%s has no line of the form \"- 2027-01-04T09:30:00Z start: GOAL\"; mend or delete it", visible(name))
	default:
		file.content = file.shown
	}
	return file, nil
}

// readVisible returns nil for a missing file. It keeps a link that came with a checkout from
// leading memo elsewhere, and a pipe or a device from making it wait for ever.
func (f logFolder) readVisible(name string) ([]byte, error) {
	for _, part := range []string{memory.StateName, path.Dir(visible(name)), visible(name)} {
		switch info, err := os.Lstat(f.store.Abs(part)); {
		case errors.Is(err, fs.ErrNotExist):
			return nil, nil
		case err != nil:
			return nil, err
		case info.Mode()&fs.ModeSymlink != 0:
			return nil, fmt.Errorf("%s is a symbolic link; remove it", part)
		case part == visible(name) && !info.Mode().IsRegular():
			return nil, fmt.Errorf("%s is not a regular file; remove it", part)
		}
	}
	return atomicfile.Read(f.store.Abs(visible(name)))
}

// backupFolders lists where backups are, the newer first.
func (f logFolder) backupFolders() (dirs []string) {
	if f.spool.Exists() {
		dirs = append(dirs, f.spool.Path())
	}
	if f.backups != "" {
		dirs = append(dirs, f.backups)
	}
	return dirs
}

func (f logFolder) readBackup(name string) ([]byte, error) {
	for _, dir := range f.backupFolders() {
		if content, err := atomicfile.Read(filepath.Join(dir, name)); content != nil || err != nil {
			return content, err
		}
	}
	return nil, nil
}

// write gives a log new content, the backup first. With none, the file in .memo is removed.
// One that git tracks is left alone, or the next commit would publish the log.
func (f logFolder) write(file savedLog, content []byte) error {
	if !bytes.Equal(content, file.backup) {
		if err := f.writeBackup(file.name, content); err != nil {
			return err
		}
	}
	abs := f.store.Abs(visible(file.name))
	if file.setAside {
		aside := f.store.Now().UTC().Format(".set-aside-" + timeInName)
		if err := os.Rename(abs, abs+aside); err != nil {
			return err
		}
		f.store.Warnf("%s was not this work tree's own, and is now %[1]s%s", visible(file.name), aside)
	} else if file.foreign != "" || bytes.Equal(content, file.shown) {
		return nil
	}
	if len(content) == 0 {
		return os.RemoveAll(abs)
	}
	return atomicfile.Write(abs, content, 0o666)
}

// timeInName is the layout of a time in a file's name.
const timeInName = "2006-01-02T150405"

func (f logFolder) writeBackup(name string, content []byte) error {
	if f.backups != "" && f.drainSpool() == nil && atomicfile.Write(filepath.Join(f.backups, name), content, 0o666) == nil {
		return nil
	}
	if err := f.spool.Make(); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(f.spool.Path(), name), content, 0o666)
}

// drainSpool moves the backups in the spool to the git directory.
func (f logFolder) drainSpool() error {
	if !f.spool.Exists() {
		return nil
	}
	for _, name := range append(pastLogs(f.spool.Path()), givenName, ledgerName, logName) {
		content, err := atomicfile.Read(filepath.Join(f.spool.Path(), name))
		if content != nil && err == nil {
			err = atomicfile.Write(filepath.Join(f.backups, name), content, 0o666)
		}
		if err != nil {
			return err
		}
	}
	return f.spool.Remove()
}

// pastLogs returns the names of the finished logs in the folders.
func pastLogs(dirs ...string) (names []string) {
	for _, dir := range dirs {
		found, _ := fs.Glob(os.DirFS(dir), pastName+"/*.md") // it fails only for a bad pattern
		names = append(names, found...)
	}
	return names
}

// locked runs a step while no other memo writes, after it has backed up the logs that have no
// backup and put back those that git deleted.
func (f logFolder) locked(ctx context.Context, step func() error) (err error) {
	store := f.store
	if store.Detached { // the task is the work tree's, also when the lessons are kept elsewhere
		if store, err = memory.Open(ctx, store.Top, memory.Options{}); err != nil {
			return err
		}
	}
	unlock, err := store.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	// A finished log that is missing among others was deleted on purpose.
	past, backedUp := pastLogs(f.store.Abs(memory.StateName)), pastLogs(f.backupFolders()...)
	if past == nil {
		past = backedUp
	} else {
		past = slices.DeleteFunc(past, func(name string) bool { return slices.Contains(backedUp, name) })
	}
	for _, name := range append(past, ledgerName, logName) {
		if file, err := f.read(name); err == nil && len(file.content) > 0 {
			_ = f.write(file, file.content) // the step reports a failure that matters to it
		}
	}
	return step()
}

// readForUser is read for a command that the user gave. It warns of a foreign file, and backs
// up a log that an editor or an earlier version of memo wrote, if it can do so at once.
func (f logFolder) readForUser(name string) (savedLog, error) {
	file, err := f.read(name)
	if err == nil && file.foreign != "" {
		f.store.Warnf("%s", file.foreign)
	} else if err == nil && !bytes.Equal(file.content, file.backup) {
		f.backUp()
	}
	return file, err
}

// backUp makes the backups that are missing, if it can do so at once.
func (f logFolder) backUp() {
	ctx, cancel := context.WithTimeout(context.Background(), 50*time.Millisecond)
	defer cancel()
	_ = f.locked(ctx, func() error { return nil })
}

// Protect backs up an open task that an earlier version of memo wrote, so that git clean cannot
// take it. Without such a task it costs a stat or two.
func Protect(store *memory.Store) {
	f := folderOf(store)
	if stamp.Of(store.Abs(visible(logName))) != stamp.Missing && len(f.backupFolders()) > 0 && stamp.Of(filepath.Join(f.backupFolders()[0], logName)) == stamp.Missing {
		f.backUp()
	}
}

// given returns the commands that the user has given to the open task in this work tree.
func (f logFolder) given() (commands []string, err error) {
	content, err := f.readBackup(givenName)
	for _, entry := range readLog(content) {
		commands = append(commands, entry.all("command")...)
	}
	return commands, err
}

func (f logFolder) saveGiven(commands []string) error {
	return f.writeBackup(givenName, appendLog(nil, f.store.Now(), Event{Kind: "given"}.withExact("command", commands...)))
}

// finish files the open log away with its final content, and returns its new path.
func (f logFolder) finish(log savedLog, content []byte) (string, error) {
	stem := path.Join(pastName, f.store.Now().UTC().Format(timeInName))
	past, err := f.read(stem + ".md")
	for n := 2; past.shown != nil || past.backup != nil; n++ {
		past, err = f.read(fmt.Sprintf("%s-%d.md", stem, n))
	}
	if err == nil {
		err = f.write(past, content)
	}
	if err != nil {
		return "", err
	}
	_ = os.Remove(f.store.Abs(visible(handoffName))) // it is not always there
	return visible(past.name), errors.Join(f.write(log, nil), f.saveGiven(nil))
}
