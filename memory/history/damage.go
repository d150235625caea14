package history

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"memo/memory/stamp"
)

// ErrDamaged is wrapped by errors that mean the repository has lost or
// corrupted something, as opposed to the system refusing to read or write it.
var ErrDamaged = errors.New("history is damaged")

type damage struct {
	repository string
	cause      error
}

func (d *damage) Error() string { return fmt.Sprintf("%v (%v)", ErrDamaged, d.cause) }
func (d *damage) Unwrap() error { return ErrDamaged }

// asideInfix joins a damaged repository's name and the time it was set aside.
const asideInfix = ".damaged-"

// SetAside lists the repositories that were found damaged, newest first. Steps are still read
// from whatever is intact in them.
func (h *History) SetAside() (dirs []string) {
	places := []string{h.dir}
	if h.spool != "" {
		places = slices.Compact(append(places, h.spool, h.oldSpool()))
	}
	for _, place := range places {
		entries, _ := os.ReadDir(filepath.Dir(place))
		for _, entry := range slices.Backward(entries) {
			dir := filepath.Join(filepath.Dir(place), entry.Name())
			if strings.HasPrefix(dir, place+asideInfix) && (place != h.oldSpool() || h.isUsersOwn(dir)) {
				dirs = append(dirs, dir)
			}
		}
	}
	return dirs
}

func (h *History) openSetAside() []*History {
	if h.aside == nil {
		h.aside = []*History{}
		for _, dir := range h.SetAside() {
			packs, _ := listPacks(dir)
			h.aside = append(h.aside, &History{dirs: []string{dir}, packs: packs, trees: map[plumbing.Hash]tree{}})
		}
	}
	return h.aside
}

// mending takes the outcome of a step and, for as long as that is damage, sets
// the repository at fault aside and tries again. Two rounds suffice: one for
// the spool and one for the main repository.
func (h *History) mending(outcome error, again func() error) error {
	for range 2 {
		var found *damage
		if !errors.As(outcome, &found) {
			break
		}
		if err := h.setAside(found); err != nil {
			return fmt.Errorf("%w, and cannot be set aside: %w", found, err)
		}
		outcome = again()
	}
	return outcome
}

func (h *History) setAside(found *damage) error {
	h.closePacks()
	clear(h.trees)
	h.known = statCache{}
	dir, spool := found.repository, h.spool
	if h.target == spool {
		dir = spool // even for a fault in the main repository, which cannot be moved now
	}
	aside := dir + asideInfix + h.now.UTC().Format("20060102-150405")
	for exists(aside) {
		aside += "+"
	}
	if len(h.packsIn(spool)) == 0 && dir == spool {
		if err := os.RemoveAll(spool); err != nil { // nothing waits there
			return err
		} else if h.target == spool {
			h.store.Warnf("%v; as %s is read-only, a new one was begun in %s", found, h.dir, spool)
		}
	} else if err := os.Rename(dir, aside); err != nil {
		return err
	} else {
		h.store.Warnf("%v; it was set aside as %s and a new one begun; no lesson was touched", found, aside)
	}
	if h.target == spool {
		return create(spool) // with no alternates file it stands alone
	}
	return nil
}

// verify checks the repository if a pack seen before has changed or gone, or
// none has been seen. A snapshot takes for granted that the blobs of unchanged
// files are there, and would otherwise let the only copy be deleted.
func (h *History) verify() error {
	isGone := func(seen stamp.Stamp) bool {
		return !slices.ContainsFunc(h.packs, func(p *pack) bool { return p.stamp == seen })
	}
	if len(h.known.packs) > 0 && !slices.ContainsFunc(h.known.packs, isGone) {
		return nil
	}
	for _, p := range h.packs {
		if slices.Contains(h.known.packs, p.stamp) {
			continue
		}
		if err := p.verify(); err != nil {
			return err
		}
	}
	for _, err := range h.Entries() {
		if err != nil {
			return err
		}
	}
	files, err := h.diff(plumbing.ZeroHash, h.head.tree)
	for _, file := range files {
		if _, err := h.find(plumbing.NewHash(file.After)); err != nil {
			return err
		}
	}
	return err
}
