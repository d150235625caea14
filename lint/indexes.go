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

// markdownLinks is the destination of each Markdown link to a local file.
var markdownLinks = &Fact{Collect: func(page *Page) []byte {
	var e cache.Encoder
	for _, link := range page.Doc.Outline().Links {
		if link.IsLocal() && !link.Wiki {
			e.Text(link.Dest)
		}
	}
	return e.Data
}}

// indexes checks each index that the run is about, or that is to list such a
// lesson. The rule needs markdownLinks.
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
		Links: func(lesson *memory.Entry) (links []memory.Link) {
			if doc := p.run.doc(lesson.Path()); doc != nil && doc.fault == "" {
				for d := cache.NewDecoder(doc.Fact(markdownLinks)); d.More(); {
					links = append(links, memory.Link{Dest: d.Text()})
				}
			}
			return links
		},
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
		staged, _ = p.Repo.Renames(p.Context, p.Repo.Head().Commit, "") // without them, the entry is dropped and a new one made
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
