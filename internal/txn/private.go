package txn

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"memo/index"
	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/internal/shell"
	"memo/memory"
)

// Carry notes that text of the file at from goes into the file at to. Unless Publish is set,
// the transaction is refused if that takes it out of privacy.
func (tx *Tx) Carry(from, to string) { tx.carried[from] = to }

// keepPrivate is the last step of every plan, so that no writer has to mind privacy. It refuses
// to carry private text into a shared file, and takes private lessons' lines out of shared indexes.
func (tx *Tx) keepPrivate() error {
	var indexes []*index.Index
	for _, change := range tx.Files.Changes() {
		if doc, err := tx.Files.Read(change.Path); err == nil && memory.IsIndex(change.Path) {
			indexes = append(indexes, index.Parse(doc))
		}
	}
	files := slices.AppendSeq(slices.Collect(maps.Keys(tx.carried)), maps.Values(tx.carried))
	catalogs, after := make([]*memory.Catalog, len(indexes)), sync.OnceValue(tx.catalogAfter)
	for i, x := range indexes {
		catalogs[i] = tx.newlyListed(x, after)
		files = append(append(files, x.Path), x.Linked(catalogs[i])...)
	}
	private := tx.private(files)
	for _, from := range slices.Sorted(maps.Keys(tx.carried)) {
		to := tx.carried[from]
		switch target, _ := tx.Store.Classify(to); {
		case !private[from] || private[to] || tx.Publish:
		case target.Folder != nil && target.Folder.Archived:
			return memory.Refuse("%s is private and its archive is shared through git; have git ignore %s too, or delete the lesson", from, to)
		default:
			return memory.Refuse("%s is private and %s is shared through git; pass --publish to move it there", from, to)
		}
	}
	for i, x := range indexes {
		doc := tx.withhold(x, catalogs[i], private).Document
		tx.Put(doc)
		if strings.TrimSpace(doc.Text) != "" {
			continue
		}
		if before, _ := tx.Store.ReadBytes(x.Path); before == nil {
			tx.PutBytes(x.Path, nil)
		}
	}
	return nil
}

// newlyListed returns the lessons whose entries in an index the transaction has written.
func (tx *Tx) newlyListed(x *index.Index, after func() *memory.Catalog) *memory.Catalog {
	before := map[string]bool{}
	if doc, err := tx.Store.Read(x.Path); err == nil {
		for line := range strings.Lines(doc.Text) {
			before[line] = true
		}
	}
	var lessons []memory.Entry
	for _, entry := range x.AllEntries() {
		if before[entry.Lines.In(x.Text)] {
			continue
		}
		if file, known := tx.Store.Classify(x.Target(entry)); known && tx.Files.Exists(file.Path()) {
			lessons = append(lessons, memory.Entry{File: file})
		} else if lesson := after().Follow(x.Path, entry.Link); lesson != nil {
			lessons = append(lessons, *lesson)
		}
	}
	return memory.NewCatalog(lessons)
}

// withhold returns an index without its leaks.
func (tx *Tx) withhold(x *index.Index, catalog *memory.Catalog, private map[string]bool) *index.Index {
	var edits []memory.Edit
	for _, leak := range x.Leaks(catalog, private, func() string { return tx.Store.Committed(tx.Ctx, x.Path) }) {
		edits = append(edits, leak.Mend)
		tx.Warnf("%s is private, so its words stay out of %s, and recall still finds it; to share it, git add -f it and run memo index", leak.Lesson, x.Path)
	}
	if len(edits) == 0 {
		return x
	}
	after := index.Parse(x.With(edits...))
	if len(edits) > 1 && len(after.Text) < len(x.Text) { // the edits for neighbours on a line overlap
		return tx.withhold(after, catalog, private)
	}
	return after
}

// private returns the set of those files that are private once the transaction is made. A lesson
// that was added to git by force stays shared when it moves within its root, though git will
// ignore it under its new name until it is added again.
func (tx *Tx) private(files []string) map[string]bool {
	private := tx.Store.PrivateFiles(tx.Ctx, slices.AppendSeq(slices.Clip(files), maps.Keys(tx.moved))...)
	var shared []string
	for from, to := range tx.moved {
		if source, _ := tx.Store.Classify(from); private[to] && !private[from] && filepath.IsLocal(from) && strings.HasPrefix(to, source.Folder.Root.Path+"/") {
			shared = append(shared, from)
		}
	}
	if len(shared) == 0 {
		return private
	}
	forced, _ := git.Of(tx.Store).Ignored(tx.Ctx, shared) // if git cannot tell, the new name decides
	for from := range forced {
		delete(private, tx.moved[from])
		tx.Warnf("git ignores %s, so add it as its old name was: git add -f %s", tx.moved[from], shell.Quote(tx.moved[from]))
	}
	return private
}

// hideLocal keeps written files of the local root out of git, also where a "!" line in a
// .gitignore outranks info/exclude, or that cannot be written.
func hideLocal(ctx context.Context, store *memory.Store, written []string) {
	r, at := git.Of(store), slices.IndexFunc(written, memory.IsLocal)
	if r == nil || store.Detached || at < 0 || !filepath.IsLocal(written[at]) {
		return
	}
	store.HideLocalRoots()
	project, _, _ := strings.Cut(written[at], memory.LocalRoot)
	root := project + memory.LocalRoot
	if tracked, _ := r.Tracks(ctx, root); tracked {
		store.Warnf("%s is meant to be private, but git tracks files in it; run git rm -r --cached %[1]s", root)
	} else if excluded, err := r.Excluded(ctx, written[at:at+1]); err == nil && len(excluded) == 0 {
		if err := atomicfile.Write(store.Abs(root+"/.gitignore"), []byte("*\n"), 0o666); err != nil {
			store.Warnf("%s is meant to be private; add it to .gitignore (%v)", root, err)
		}
	}
}
