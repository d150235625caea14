package txn

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"memo/memory"
)

// relink rewrites links so that each leads to the same lesson as before the
// transaction's moves and merges, in lessons and indexes alike.
func (tx *Tx) relink() error {
	if len(tx.moved)+len(tx.merged) == 0 {
		return nil
	}
	after := tx.catalogAfter()
	for _, origin := range tx.linkers() {
		doc, err := tx.Files.Read(tx.placeOf(origin))
		if err != nil {
			continue // it is gone, or was never readable and so links to nothing
		}
		var edits []memory.Edit
		for _, link := range doc.Outline().Links {
			if target, changed := tx.Respell(link, origin, doc.Path, after); changed {
				edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: target})
			}
		}
		for _, code := range doc.Outline().Code { // an index may name a lesson as `file.md`
			if to, moved := tx.moved[path.Join(path.Dir(origin), code.In(doc.Text))]; moved && memory.IsIndex(origin) {
				edits = append(edits, memory.Edit{Start: code.Start, End: code.End, New: memory.LinkTarget(doc.Path, to)})
			}
		}
		if len(edits) > 0 {
			if err := tx.Files.Write(doc.With(edits...)); err != nil {
				return err
			}
		}
	}
	return nil
}

// placeOf returns where the file that started at this path is now.
func (tx *Tx) placeOf(origin string) string {
	if to, moved := tx.moved[origin]; moved {
		return to
	}
	return origin
}

// Successor returns where links to the lesson that started at this path should lead.
func (tx *Tx) Successor(origin string) string {
	for range len(tx.merged) { // bounded, in case two lessons replace each other
		if to, merged := tx.merged[origin]; merged {
			origin = to
		}
	}
	return tx.placeOf(origin)
}

// linkers returns the starting paths of the files whose links may need rewriting.
func (tx *Tx) linkers() []string {
	origins := map[string]bool{}
	for from, links := range tx.Store.Links(tx.Listing.Folders) {
		for _, link := range links {
			if target := tx.Catalog().Follow(from, link); target != nil && tx.Successor(target.Path()) != target.Path() {
				origins[from] = true
			}
		}
	}
	for from := range tx.moved {
		origins[from] = true
	}
	for _, into := range tx.merged {
		origins[into] = true
	}
	for _, folder := range tx.Listing.Folders {
		if folder.Index != nil {
			origins[folder.Index.Path()] = true
		}
	}
	return slices.Sorted(maps.Keys(origins))
}

// catalogAfter returns the catalog as it will be once the moves and merges are made.
func (tx *Tx) catalogAfter() *memory.Catalog {
	var entries []memory.Entry
	for _, entry := range tx.Catalog().Entries {
		if _, merged := tx.merged[entry.Path()]; merged {
			continue
		}
		if to, moved := tx.moved[entry.Path()]; moved {
			folder := *entry.File.Folder
			if file, known := tx.Store.Classify(to); known {
				folder = *file.Folder
			}
			folder.Path = path.Dir(to)
			entry.File = memory.File{Folder: &folder, Name: path.Base(to)}
			if doc, err := tx.Files.Read(to); err == nil {
				entry.Header = memory.NewLesson(doc).Header
			}
		}
		entries = append(entries, entry)
	}
	return memory.NewCatalog(entries)
}

// Respell returns what a link must say in a file that was at origin and is now at place.
func (tx *Tx) Respell(link memory.Link, origin, place string, after *memory.Catalog) (target string, changed bool) {
	lesson := tx.Catalog().Follow(origin, link)
	if lesson == nil {
		cited := path.Join(path.Dir(origin), link.Dest)
		if link.Wiki || !link.IsLocal() || path.Dir(origin) == path.Dir(place) || !tx.Files.Exists(cited) {
			return "", false
		}
		return memory.LinkTarget(place, cited), true
	}
	want := tx.Successor(lesson.Path())
	leadsThere := func(dest string) bool {
		found := after.Follow(place, memory.Link{Dest: dest, Wiki: link.Wiki})
		return found != nil && found.Path() == want
	}
	switch stem := memory.Stem(want); {
	case leadsThere(link.Dest):
		return "", false
	case !link.Wiki && strings.HasSuffix(link.Dest, lesson.Path()) && strings.Contains(lesson.Path(), "/"): // typed from the top
		return strings.TrimSuffix(link.Dest, lesson.Path()) + memory.LinkTarget("", want), true
	case !link.Wiki:
		return memory.LinkTarget(place, want), true
	case leadsThere(stem):
		return stem, true
	default:
		return path.Base(path.Dir(want)) + "/" + stem, true
	}
}

// LooseLinks yields each deleted lesson that others still link to, with their paths, in order.
func (tx *Tx) LooseLinks(links map[string][]memory.Link) iter.Seq2[*memory.Entry, []string] {
	stays := func(origin string) bool { return tx.Files.Exists(tx.Successor(origin)) }
	linkers := map[string][]string{}
	for from := range links {
		for _, link := range links[from] {
			to := tx.Catalog().Follow(from, link)
			if to == nil {
				continue
			}
			if _, touched := tx.unlisted[to.Path()]; touched && !stays(to.Path()) && stays(from) {
				linkers[to.Path()] = append(linkers[to.Path()], tx.Successor(from))
			}
		}
	}
	return func(yield func(*memory.Entry, []string) bool) {
		for _, gone := range slices.Sorted(maps.Keys(linkers)) {
			slices.Sort(linkers[gone])
			if !yield(tx.Catalog().At(gone), slices.Compact(linkers[gone])) {
				return
			}
		}
	}
}
