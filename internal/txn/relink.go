package txn

import (
	"cmp"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"memo/index"
	"memo/memory"
)

// relink rewrites links so that each leads to the same lesson as before the
// transaction's moves and merges, in lessons and indexes alike.
func (tx *Tx) relink() {
	if len(tx.moved)+len(tx.merged) == 0 {
		return
	}
	after := tx.catalogAfter()
	linkers := tx.linkers()
	private := sync.OnceValue(func() map[string]bool {
		return tx.private(slices.Concat(linkers, slices.Collect(maps.Values(tx.moved)), slices.Collect(maps.Values(tx.merged))))
	})
	for _, origin := range linkers {
		doc, err := tx.Files.Read(tx.placeOf(origin))
		if err != nil {
			continue // it is gone, or was never readable and so links to nothing
		}
		asIndex := sync.OnceValue(func() *index.Index { return index.Parse(doc) })
		isEntry := func(link memory.Link) bool {
			return memory.IsIndex(doc.Path) && slices.ContainsFunc(asIndex().AllEntries(), func(e index.ListEntry) bool { return e.Link == link })
		}
		var edits []memory.Edit
		for _, link := range doc.Links() {
			target, changed := tx.Respell(link, origin, doc.Path, after)
			if !changed {
				continue
			}
			// The new name of a private lesson is its own word. An index loses the whole line later.
			if to := tx.Catalog().Follow(origin, link); to != nil && private()[tx.Successor(to.Path())] && !private()[doc.Path] && !isEntry(link) {
				tx.Warnf("%s is shared, so its link to %s does not follow that lesson to a private name", doc.Path, link.Dest)
				continue
			}
			edits = append(edits, memory.Edit{Start: link.Target.Start, End: link.Target.End, New: target})
		}
		if memory.IsIndex(origin) {
			edits = append(edits, tx.renameMentions(asIndex(), origin, private)...)
		}
		switch lesson := !memory.IsIndex(origin); {
		case len(edits) == 0:
		case lesson && tx.Store.Conflicted(tx.Ctx, doc):
			tx.Warnf("%s has a merge conflict, so its links are left as they are; mend them when you settle it", doc.Path)
		default:
			tx.Put(doc.With(edits...))
		}
	}
}

// renameMentions returns the edits for the moved lessons that an index names without a link.
func (tx *Tx) renameMentions(x *index.Index, origin string, private func() map[string]bool) (edits []memory.Edit) {
	for from, to := range tx.moved {
		if path.Dir(from) != path.Dir(origin) {
			continue
		}
		for _, span := range x.Mentions(path.Base(from)) {
			if strings.HasSuffix(x.Text[:span.Start], "/") { // the end of a longer path
				continue
			}
			name := strings.TrimPrefix(to, path.Dir(x.Path)+"/")
			switch {
			case private()[to] && !private()[x.Path]:
				tx.Warnf("%s still names %s", x.Path, span.In(x.Text))
				continue
			case name == to:
				name = memory.LinkTarget(x.Path, to)
			case !memory.IsMarkdown(span.In(x.Text)) && strings.ContainsAny(memory.Stem(to), "-_") && !strings.Contains(name, "/"):
				name = memory.Stem(to)
			}
			edits = append(edits, memory.Edit{Start: span.Start, End: span.End, New: name})
		}
	}
	return edits
}

// placeOf returns where the file that started at this path is now.
func (tx *Tx) placeOf(origin string) string { return cmp.Or(tx.moved[origin], origin) }

// Successor returns where links to the lesson that started at this path should lead.
func (tx *Tx) Successor(origin string) string {
	for range len(tx.merged) { // bounded, in case two lessons replace each other
		origin = cmp.Or(tx.merged[origin], origin)
	}
	return tx.placeOf(origin)
}

// linkers returns the starting paths of the files whose links may need rewriting.
func (tx *Tx) linkers() []string {
	origins := slices.AppendSeq(slices.Collect(maps.Keys(tx.moved)), maps.Values(tx.merged))
	for from, links := range tx.Store.Links(tx.Listing.Folders) {
		for _, link := range links {
			if target := tx.Catalog().Follow(from, link); target != nil && tx.Successor(target.Path()) != target.Path() {
				origins = append(origins, from)
			}
		}
	}
	for _, folder := range tx.Listing.Folders {
		if folder.Index != nil {
			origins = append(origins, folder.Index.Path())
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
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
	case memory.IsMarkdown(link.Dest) && leadsThere(path.Base(want)):
		return path.Base(want), true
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
	for gone := range tx.unlisted {
		lesson := tx.Catalog().At(gone)
		if x := tx.Index(lesson.File.Folder); !stays(gone) && tx.names(x, lesson) {
			linkers[gone] = append(linkers[gone], x.Path)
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

// names reports whether an index still links to a lesson or mentions it.
func (tx *Tx) names(x *index.Index, lesson *memory.Entry) bool {
	return len(x.Mentions(lesson.File.Name)) > 0 ||
		slices.ContainsFunc(x.Links(), func(link memory.Link) bool { return tx.Catalog().Follow(x.Path, link) == lesson })
}
