package workspace

import (
	"os"
	"path"
	"path/filepath"

	"memo/internal/atomicfile"
)

// A lesson may be a symbolic link. Drafts and history hold text alone, so a link
// is drafted as a copy of its file, and made a link once that is committed.

// symlink has the new file at path become a link to target, and reports whether that
// leads to a file. If it does not, the draft is left as it is.
func (tx *transaction) symlink(file, target string) (bool, error) {
	leadsTo, err := tx.destinationOf(file, target)
	if err != nil {
		return false, err
	}
	text, _ := tx.files.Bytes(tx.Store.Rel(leadsTo))
	if text == nil {
		return false, nil
	}
	tx.symlinks[file] = target
	return true, tx.files.SetBytes(file, text)
}

// destinationOf returns the absolute path that a link at file, with this target, names.
func (tx *transaction) destinationOf(file, target string) (string, error) {
	if filepath.IsAbs(target) {
		return target, nil
	}
	dir, err := tx.Store.Resolve(path.Dir(file))
	return filepath.Join(dir, target), err
}

// moveSymlinks keeps each moved link a link to the same file, whose text it leaves
// alone. It runs last, so that it sees that file as the transaction leaves it.
func (tx *transaction) moveSymlinks() error {
	for from, to := range tx.moved {
		target, err := os.Readlink(tx.Store.Abs(from))
		if err != nil || !tx.files.Exists(to) {
			continue
		}
		if !filepath.IsAbs(target) {
			leadsTo, err := tx.destinationOf(from, target)
			if err != nil {
				return err
			}
			dir, err := tx.Store.Resolve(path.Dir(to))
			if err != nil {
				return err
			}
			if target, err = filepath.Rel(dir, leadsTo); err != nil {
				return err
			}
		}
		if linked, err := tx.symlink(to, target); err != nil {
			return err
		} else if !linked {
			tx.Store.Warnf("%s is a copy now, as the file that it was a link to has gone", to)
		}
	}
	return nil
}

// makeSymlinks turns the committed copies into links.
func (tx *transaction) makeSymlinks() {
	for file, target := range tx.symlinks {
		if err := atomicfile.Relink(tx.Store.Abs(file), target); err != nil {
			tx.Store.Warnf("%s is a copy of %s, and no longer a link: %v", file, target, err)
		}
	}
}
