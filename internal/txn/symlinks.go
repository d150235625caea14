package txn

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/memory"
)

// A lesson may be a symbolic link. Drafts and history hold text alone, so a link
// is drafted as a copy of its file, and made a link once that is committed.

// symlink has the new file at path become a link to target, and reports whether that
// leads to a file. If it does not, the draft is left as it is.
func (tx *Tx) symlink(file, target string) bool {
	text, _ := tx.Files.Bytes(tx.Store.Rel(tx.destinationOf(file, target)))
	if text != nil {
		tx.symlinks[file] = target
		tx.PutBytes(file, text)
	}
	return text != nil
}

// destinationOf returns the absolute path that a link at file, with this target, names.
func (tx *Tx) destinationOf(file, target string) string {
	if filepath.IsAbs(target) {
		return target
	}
	dir, err := tx.Store.Resolve(path.Dir(file))
	tx.fail(err)
	return filepath.Join(dir, target)
}

// moveSymlinks keeps each moved link a link to the same file, whose text it leaves
// alone. It runs last, so that it sees that file as the transaction leaves it.
func (tx *Tx) moveSymlinks() {
	for from, to := range tx.moved {
		target, err := os.Readlink(tx.Store.Abs(from))
		if err != nil || !tx.Files.Exists(to) {
			continue
		}
		if !filepath.IsAbs(target) {
			target, err = filepath.Rel(tx.destinationOf(to, "."), tx.destinationOf(from, target))
			tx.fail(err)
		}
		if !tx.symlink(to, target) {
			tx.Warnf("%s is a copy now, as the file that it was a link to has gone", to)
		}
	}
}

// makeSymlinks turns the committed copies into links.
func (tx *Tx) makeSymlinks() {
	for file, target := range tx.symlinks {
		if err := atomicfile.Relink(tx.Store.Abs(file), target); err != nil {
			tx.Store.Warnf("%s is a copy of %s, and no longer a link: %v", file, target, err)
		}
	}
}

// ReturnLinks has the files that were symbolic links come back as such. One that
// leads nowhere comes back as a file, with the text it had.
func (tx *Tx) ReturnLinks(links map[string]string) {
	for _, change := range tx.Files.Changes() {
		if target, wasLink := links[change.Path]; wasLink && change.Before == nil {
			tx.symlink(change.Path, target)
		}
	}
}

// refusePlainLinks refuses changes to a link that git has checked out as a plain file.
// Its text is the link's target, so an edit would break the link in every other clone.
func refusePlainLinks(ctx context.Context, store *memory.Store, changes []memory.Change) error {
	if git.Of(store) == nil {
		return nil
	}
	var paths []string
	for _, change := range changes {
		if len(change.Before) > 0 && !bytes.Contains(change.Before, []byte("\n")) {
			paths = append(paths, change.Path)
		}
	}
	links, _ := git.Of(store).PlainLinks(ctx, paths...) // without git, the disk is all there is to go by
	for _, file := range paths {
		if target, ok := links[file]; ok {
			return memory.Refuse("%s is a link to %s that git checked out as a plain file; change what it leads to, or turn core.symlinks on and check it out again", file, target)
		}
	}
	return nil
}
