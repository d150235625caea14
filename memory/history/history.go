// Package history keeps every version of a store's files in a bare git
// repository of its own, so that whatever memo overwrites or deletes can be
// brought back, committed or not.
//
// A writer calls [Open], then [History.Record] around each change to the files.
// Hand edits are caught by that call and by [History.Snapshot]. A reader calls
// [Read], then ranges over [History.Entries].
//
// The package never touches the project's repository. go-git encodes, decodes and
// compares its objects, and reads its packs and refs. Packs and refs are written here,
// because go-git neither syncs them nor keeps parallel writers from overwriting each other.
package history

import (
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
	"memo/memory"
	"memo/memory/stamp"
)

// Options says where a history lives and whose changes it records.
type Options struct {
	// Dir is the bare repository, which the first write creates.
	Dir string
	// Spool is where entries wait while Dir is read-only. It must belong to this
	// work tree alone. Without one, a read-only Dir is an error.
	Spool string
	// WorkTree names this work tree's line of entries among those that share
	// Dir. It must be valid in a git ref; the default is "main".
	WorkTree string
	// Store holds the files. Readers may leave it nil.
	Store *memory.Store
	// Now, Branch and Head are noted in each new entry. Head is the commit that
	// the project has checked out.
	Now          time.Time
	Branch, Head string
	// Warn, if set, is told of trouble that history got over by itself.
	Warn func(message string)
}

// A History is an open history repository. It holds a lock until it is closed,
// and is not safe for concurrent use.
type History struct {
	options Options
	target  string   // the repository that writes go to; empty for a reader
	dirs    []string // the repositories that reads come from, newest first
	unlocks []func()
	packs   []*pack
	head    commit // this work tree's latest entry; writers only
	known   statCache
	suspect bool // damage was seen too late to mend; the next writer must check

	trees map[plumbing.Hash]tree // read from packs
	built map[plumbing.Hash]tree // in the pack being written
}

func newHistory(options Options) *History {
	if options.WorkTree == "" {
		options.WorkTree = "main"
	}
	if options.Warn == nil {
		options.Warn = func(string) {}
	}
	return &History{options: options, trees: map[plumbing.Hash]tree{}, built: map[plumbing.Hash]tree{}}
}

// Open opens a history for writing, waiting for other writers as long as ctx
// allows. It first completes what a killed writer left half done. A repository
// that turns out to be damaged is set aside, here or later, and begun again.
func Open(ctx context.Context, options Options) (*History, error) {
	h := newHistory(options)
	err := h.chooseTarget(ctx)
	if err == nil {
		h.known, _ = statCacheOf(options.Store).Load()
		err = h.mending(h.load(), h.load)
	}
	if err != nil {
		h.release()
		return nil, err
	}
	return h, nil
}

// Read opens a history for reading. One that does not exist has no entries.
func Read(ctx context.Context, options Options) (*History, error) {
	h := newHistory(options)
	var err error
	for _, dir := range []string{options.Dir, options.Spool} {
		if exists(dir) && err == nil {
			err = h.lockToRead(ctx, dir)
			h.dirs = append([]string{dir}, h.dirs...)
		}
	}
	if err == nil {
		err = h.reloadPacks()
	}
	if err != nil {
		h.release()
		return nil, err
	}
	return h, nil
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
		statCacheOf(h.options.Store).Save(stamp.Empty, &h.known)
	}
	h.release()
}

func (h *History) release() {
	h.closePacks()
	for _, unlock := range h.unlocks {
		unlock()
	}
	h.unlocks = nil
}

// chooseTarget locks Dir and, if there is or has to be one, the spool.
func (h *History) chooseTarget(ctx context.Context) error {
	dir, spool := h.options.Dir, h.options.Spool
	h.target = dir
	err := h.lockToWrite(ctx, dir)
	if spool == "" || err != nil && !isReadOnly(err) {
		return err
	}
	if err != nil {
		h.release()
		h.target = spool
		if err := h.lockToRead(ctx, dir); err != nil {
			return err
		}
	} else if !exists(spool) {
		return nil
	}
	if err := refuseLinks(spool, lockPath(spool)); err != nil {
		return err
	}
	return h.lockToWrite(ctx, spool)
}

// lockPath lies beside the repository, so that it outlasts setting one aside.
func lockPath(dir string) string { return dir + ".lock" }

// lockToWrite also tries out whether the repository can be written.
func (h *History) lockToWrite(ctx context.Context, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	unlock, err := filelock.Exclusive(ctx, lockPath(dir))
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
func (h *History) lockToRead(ctx context.Context, dir string) error {
	if unlock, err := filelock.Shared(ctx, lockPath(dir)); err == nil {
		h.unlocks = append(h.unlocks, unlock)
	}
	return ctx.Err()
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
	if h.head, err = h.readCommit(id); err != nil {
		return err
	}
	if err := h.verify(); err != nil {
		return err
	}
	if err := h.drainSpool(); err != nil {
		return err
	}
	if err := h.settle(); err != nil {
		return err
	}
	return h.finishForgetting()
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
func (h *History) newest() string {
	if len(h.dirs) == 0 {
		return h.options.Dir
	}
	return h.dirs[0]
}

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
