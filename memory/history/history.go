// Package history keeps every version of a store's files in a bare git
// repository of its own, so that whatever memo overwrites or deletes can be
// brought back, committed or not.
//
// A writer calls [Open], then [History.Record] around each change to the files.
// Hand edits are caught by that call and by [History.Snapshot]. A reader calls [Read].
// [History.Steps] then tells history's entries and the project's commits as one story,
// [History.Follow] one lesson's, and [History.Last] finds a lesson that is gone.
//
// The package never changes the project's repository. go-git encodes, decodes and
// compares its objects, and reads its packs and refs. Packs and refs are written here,
// because go-git neither syncs them nor keeps parallel writers from overwriting each other.
package history

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/internal/filelock"
	"memo/internal/git"
	"memo/memory"
	"memo/memory/stamp"
)

// Options says whose history to open.
type Options struct {
	Store *memory.Store
	// Dir is the bare repository, which the first write creates. The default is the
	// one that the memo command uses for the store.
	Dir string
	// Now is noted in each new entry. The default is the store's time.
	Now time.Time
}

// mainWorkTree names the line of entries of the main checkout, or of a store without git.
const mainWorkTree = "main"

// A History is an open history repository. It holds a lock until it is closed, and is not
// safe for concurrent use. The context that it was opened with bounds all that it asks of git.
type History struct {
	ctx      context.Context
	store    *memory.Store
	repo     *git.Repo // the project's; nil without git
	now      time.Time
	dir      string
	spool    string // where entries wait while dir is read-only; "" if they cannot
	workTree string // names this work tree's line of entries among those that share dir

	dirs    []string // the repositories that reads come from, newest first
	unlocks []func()
	packs   []*pack
	trees   map[plumbing.Hash]tree // read from packs

	// For writing.
	target  string   // the repository that writes go to; empty for a reader
	head    LogEntry // this work tree's latest entry
	known   statCache
	suspect bool                   // damage was seen too late to mend; the next writer must check
	built   map[plumbing.Hash]tree // in the pack being written

	// For reading steps.
	aside                 []*History  // nil until opened
	allCommits            []*Revision // nil until asked for
	quiet, warnedOfDamage bool
}

// open finds a history and lets lock take hold of it.
func open(ctx context.Context, options Options, lock func(*History) error) (*History, error) {
	h := &History{
		ctx: ctx, store: options.Store, repo: git.Of(options.Store), now: cmp.Or(options.Now, options.Store.Now()),
		dir: options.Dir, workTree: mainWorkTree, trees: map[plumbing.Hash]tree{}, built: map[plumbing.Hash]tree{},
	}
	err := h.locate()
	if err == nil {
		err = lock(h)
	}
	if err != nil {
		h.release()
		return nil, err
	}
	return h, nil
}

// Open opens a history for writing, waiting for other writers as long as ctx allows. It first
// completes what a killed writer left half done. A repository that turns out to be damaged is
// set aside, here or later, and begun again. The error wraps [ErrNotSaved].
func Open(ctx context.Context, options Options) (*History, error) {
	h, err := open(ctx, options, func(h *History) error {
		if err := h.chooseTarget(); err != nil {
			return err
		}
		h.noteTop()
		h.known, _ = statCacheOf(h.store).Load()
		return h.mending(h.load(), h.load)
	})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNotSaved, err)
	}
	return h, nil
}

// Read opens a history for reading. One that does not exist has no entries.
func Read(ctx context.Context, options Options) (*History, error) {
	return open(ctx, options, func(h *History) error {
		for _, dir := range []string{h.dir, h.spool} {
			if exists(dir) {
				h.lockToRead(dir)
				h.dirs = append([]string{dir}, h.dirs...)
			}
		}
		return cmp.Or(ctx.Err(), h.reloadPacks())
	})
}

// Close releases the lock. Everything recorded is durable before then.
func (h *History) Close() {
	if h.target != "" {
		h.known.packs = nil
		for _, p := range h.packs {
			if !h.suspect {
				h.known.packs = append(h.known.packs, p.stamp)
			}
		}
		statCacheOf(h.store).Save(stamp.Empty, &h.known)
	}
	h.release()
}

func (h *History) release() {
	for _, source := range append(h.aside, h) {
		source.closePacks()
	}
	for _, unlock := range h.unlocks {
		unlock()
	}
	h.unlocks = nil
}

// chooseTarget locks dir and, if there is or has to be one, the spool.
func (h *History) chooseTarget() error {
	h.target = h.dir
	switch err := h.lockToWrite(h.dir); {
	case h.spool != "" && isReadOnly(err):
		h.release()
		h.lockToRead(h.dir)
		if h.target = h.spool; !exists(h.spool) {
			if err := h.spoolFolder().Make(); err != nil {
				return err
			}
		}
	case err != nil || !exists(h.spool):
		return err
	}
	return h.lockToWrite(h.spool)
}

// lockPath lies beside the repository, so that it outlasts setting one aside.
func lockPath(dir string) string { return dir + ".lock" }

// lockToWrite also tries out whether the repository can be written.
func (h *History) lockToWrite(dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	unlock, err := filelock.Exclusive(h.ctx, lockPath(dir))
	if err != nil {
		return fmt.Errorf("lock %s: %w", dir, err)
	}
	h.unlocks = append(h.unlocks, unlock)
	probe, err := createAnew(temporaryPath(dir, "pack"))
	if isAbsent(err) {
		probe, err = createAnew(dir + ".probe")
	}
	if err != nil {
		return err
	}
	probe.Close()
	return os.Remove(probe.Name())
}

// lockToRead keeps writers from merging packs under the reader. Where the lock
// cannot be had at all, reading without it beats not reading.
func (h *History) lockToRead(dir string) {
	if unlock, err := filelock.Shared(h.ctx, lockPath(dir)); err == nil {
		h.unlocks = append(h.unlocks, unlock)
	}
}

// load brings a writer to this work tree's latest entry.
func (h *History) load() error {
	if err := h.prepare(); err != nil {
		return err
	}
	if err := h.reloadPacks(); err != nil {
		return err
	}
	id, err := h.resolve(h.headRef())
	if err != nil {
		return err
	}
	if h.head, err = h.readEntry(id); err != nil {
		return err
	}
	if err := h.verify(); err != nil {
		return err
	}
	if err := h.drainSpool(); err != nil {
		return err
	}
	return h.settle()
}

func (h *History) reloadPacks() error {
	h.closePacks()
	h.packs = nil
	for _, dir := range h.dirs {
		packs, err := listPacks(dir)
		if err != nil {
			return err
		}
		h.packs = append(h.packs, packs...)
	}
	return nil
}

func (h *History) closePacks() {
	for _, p := range h.packs {
		p.close()
	}
}

// newest is the repository with the latest entries.
func (h *History) newest() string { return cmp.Or(cmp.Or(h.dirs...), h.dir) }

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}
