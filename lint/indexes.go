package lint

import (
	"slices"

	"memo/index"
	"memo/internal/cache"
	"memo/internal/parallel"
	"memo/memory"
)

// A checkedIndex is an index held against its lessons. The index need not exist.
type checkedIndex struct {
	*index.Index
	missing  []*memory.Entry
	dangling []index.Entry
	// renamed has, by the path that a dangling entry names, the lesson that it became.
	renamed map[string]*memory.Entry
	// conflicted is set while it has merge conflicts, which only memo index settles.
	conflicted bool
}

// listedLinks is what a document lists: the entries of an index, or the Markdown
// links of a lesson, by which it may stand in for an index.
var listedLinks = &Fact{Collect: func(page *Page) []byte {
	var e cache.Encoder
	add := func(link memory.Link) {
		e.Text(link.Dest)
		e.Bool(link.Wiki)
	}
	if page.Kind == Indexes {
		for _, entry := range index.Parse(page.Doc).Entries {
			add(entry.Link)
		}
		return e.Data
	}
	for _, link := range page.Doc.Outline().Links {
		if link.IsLocal() && !link.Wiki {
			add(link)
		}
	}
	return e.Data
}}

func (p *Pass) listedIn(path string) (links []memory.Link) {
	if doc := p.run.doc(path); doc != nil && doc.fault == "" {
		for d := cache.NewDecoder(doc.Fact(listedLinks)); d.More(); {
			links = append(links, memory.Link{Dest: d.Text(), Wiki: d.Bool()})
		}
	}
	return links
}

// listsExactly reports whether an index has one entry for each of its lessons and
// no other, as most do. It then need not be parsed.
func (p *Pass) listsExactly(path string, own []*memory.Entry) bool {
	listed := map[*memory.Entry]bool{}
	links := p.listedIn(path)
	for _, link := range links {
		listed[p.Catalog().Follow(path, link)] = true
	}
	return len(links) == len(own) && !slices.ContainsFunc(own, func(lesson *memory.Entry) bool { return !listed[lesson] })
}

// indexes checks each index that the run is about, or that is to list such a
// lesson, and returns those that may be at fault. The rule needs listedLinks.
func (p *Pass) indexes() []checkedIndex {
	p.run.indexes.Do(func() {
		own, wanted := map[*memory.Folder][]*memory.Entry{}, map[*memory.Folder]bool{}
		for _, doc := range p.run.docs {
			if doc.Kind == Others || doc.fault != "" {
				continue
			}
			owner := doc.file.Folder.Owner()
			if wanted[owner] = wanted[owner] || doc.Wanted; doc.Kind == Lessons {
				own[owner] = append(own[owner], p.Catalog().At(doc.Path))
			}
		}
		folders := slices.DeleteFunc(slices.Clone(p.Folders()), func(f *memory.Folder) bool { return !wanted[f] })
		checked := make([]checkedIndex, len(folders))
		parallel.Each(len(folders), func(i int) { checked[i] = p.checkIndex(folders[i], own[folders[i]]) })
		p.run.indexes.list = slices.DeleteFunc(checked, func(x checkedIndex) bool { return x.Index == nil })
	})
	return p.run.indexes.list
}

func (p *Pass) checkIndex(folder *memory.Folder, own []*memory.Entry) checkedIndex {
	if p.listsExactly(folder.IndexPath(), own) {
		return checkedIndex{}
	}
	x := checkedIndex{Index: p.parseIndex(folder)}
	if x.Index == nil {
		return x
	}
	lessons := index.Lessons{
		Own: own, Catalog: p.Catalog(),
		Exists: func(file string) bool {
			p.WatchExists(file)
			return p.run.view.exists(file)
		},
		Links: func(lesson *memory.Entry) []memory.Link { return p.listedIn(lesson.Path()) },
	}
	if top := p.run.view.listing.Folder(folder.Root.Path); top != nil && top != folder && top.Index != nil {
		lessons.Above = p.parseIndex(top)
	}
	x.missing, x.dangling = x.Missing(lessons), x.Dangling(lessons)
	x.conflicted = len(index.Conflicts(x.Text)) > 0
	if len(x.missing) > 0 && len(x.dangling) > 0 {
		p.pairRenames(&x)
	}
	return x
}

// parseIndex returns a folder's index: empty if it has none, nil if it cannot be read.
func (p *Pass) parseIndex(folder *memory.Folder) *index.Index {
	if folder.Index == nil {
		return index.Parse(memory.NewDocument(folder.IndexPath(), ""))
	}
	doc, err := p.Read(folder.IndexPath())
	if err != nil || doc.Outline().Err != nil {
		return nil
	}
	return index.Parse(doc)
}

// pairRenames finds the unindexed lessons that dangling entries are meant for, so
// that mending keeps the hook that someone wrote. A lesson is recognised by its
// name key, by another spelling of its file's name, or by git's staged renames.
func (p *Pass) pairRenames(x *checkedIndex) {
	var staged map[string]string
	if p.Repo != nil && p.Tree.Commit == "" && p.Repo.Head().Commit != "" {
		p.Watch(p.Repo.IndexFile())
		staged, _ = p.Repo.StagedRenames(p.Context, p.Repo.Head().Commit) // without them, the entry is dropped and a new one made
	}
	x.renamed = map[string]*memory.Entry{}
	entries := make([]memory.Entry, len(x.missing))
	for i, lesson := range x.missing {
		entries[i] = *lesson
	}
	unindexed := memory.NewCatalog(entries)
	for _, entry := range x.dangling {
		target := x.Target(entry)
		lesson := unindexed.At(staged[target])
		if lesson == nil {
			lesson = unindexed.Follow(x.Path, memory.Link{Wiki: true, Dest: memory.Stem(target)})
		}
		if lesson != nil {
			x.renamed[target] = lesson
			x.missing = slices.DeleteFunc(x.missing, func(e *memory.Entry) bool { return e.Path() == lesson.Path() })
		}
	}
}
