package rules

import (
	"slices"

	"memo/index"
	"memo/internal/parallel"
	"memo/lint/analysis"
	"memo/memory"
)

// A checkedIndex is an index held against its lessons. The index need not exist.
type checkedIndex struct {
	*index.Index
	missing          []*memory.Entry
	dangling, strays []index.ListEntry
	// renamed has, by the path that a dangling entry names, the lesson that it became.
	renamed map[string]*memory.Entry
	// conflicted is set while it has merge conflicts, which only memo index settles.
	conflicted bool
}

// listedLinks is what a document lists: the links of an index, or those by which
// a lesson stands in for one.
var listedLinks = &analysis.Fact[[]memory.Link]{Collect: func(page *analysis.Page) (links []memory.Link) {
	listed := index.Listed
	if page.Kind == analysis.Indexes {
		listed = (*memory.Document).Links
	}
	for _, link := range listed(page.Doc) {
		if link.IsLocal() {
			links = append(links, memory.Link{Dest: link.Dest, Wiki: link.Wiki}) // enough to follow it
		}
	}
	return links
}}

func listedIn(pass *analysis.Pass, path string) []memory.Link {
	if doc := pass.Doc(path); doc != nil {
		return listedLinks.Of(doc)
	}
	return nil
}

// listsExactly reports whether an index has one entry for each of its lessons and
// no other, as most do. It then need not be parsed.
func listsExactly(pass *analysis.Pass, path string, own []*memory.Entry) bool {
	listed := map[*memory.Entry]bool{}
	links, catalog := listedIn(pass, path), pass.Catalog()
	for _, link := range links {
		listed[catalog.Follow(path, link)] = true
	}
	return len(links) == len(own) && !slices.ContainsFunc(own, func(lesson *memory.Entry) bool { return !listed[lesson] })
}

// checkedIndexes checks each index that the run is about, or that is to list such a
// lesson, and holds those that may be at fault. A rule that uses it needs listedLinks.
var checkedIndexes = &analysis.Shared[[]checkedIndex]{Compute: func(pass *analysis.Pass) []checkedIndex {
	own, wanted, catalog := map[*memory.Folder][]*memory.Entry{}, map[*memory.Folder]bool{}, pass.Catalog()
	for _, doc := range pass.All() {
		if doc.Kind&(analysis.Lessons|analysis.Indexes) == 0 || doc.Fault != "" {
			continue
		}
		owner := doc.File.Folder.Owner()
		if wanted[owner] = wanted[owner] || doc.Wanted; doc.Kind == analysis.Lessons && doc.File.Indexed() {
			own[owner] = append(own[owner], catalog.At(doc.Path))
		}
	}
	folders := slices.DeleteFunc(slices.Clone(pass.Listing().Folders), func(f *memory.Folder) bool { return !wanted[f] })
	checked := make([]checkedIndex, len(folders))
	parallel.Each(len(folders), func(i int) { checked[i] = checkIndex(pass, folders[i], own[folders[i]]) })
	return slices.DeleteFunc(checked, func(x checkedIndex) bool { return x.Index == nil })
}}

func checkIndex(pass *analysis.Pass, folder *memory.Folder, own []*memory.Entry) checkedIndex {
	if listsExactly(pass, folder.IndexPath(), own) {
		return checkedIndex{}
	}
	x := checkedIndex{Index: parseIndex(pass, folder)}
	if x.Index == nil {
		return x
	}
	lessons := index.Lessons{
		Own: own, Catalog: pass.Catalog(),
		Exists:  pass.Exists,
		Private: func() map[string]bool { return privateFiles.Of(pass) },
		Links:   func(lesson *memory.Entry) []memory.Link { return listedIn(pass, lesson.Path()) },
	}
	if top := pass.Listing().Folder(folder.Root.Path); top != nil && top != folder && top.Index != nil {
		lessons.Above = parseIndex(pass, top)
	}
	x.missing, x.dangling, x.strays = x.Missing(lessons), x.Dangling(lessons), x.Strays(lessons)
	x.conflicted = len(memory.Conflicts(x.Text)) > 0
	if len(x.missing) > 0 && len(x.dangling) > 0 {
		pairRenames(pass, &x)
	}
	return x
}

// parseIndex returns a folder's index: empty if it has none, nil if it cannot be read.
func parseIndex(pass *analysis.Pass, folder *memory.Folder) *index.Index {
	if folder.Index == nil {
		return index.Parse(memory.NewDocument(folder.IndexPath(), ""))
	}
	doc, err := pass.Read(folder.IndexPath())
	if err != nil || doc.Outline().Err != nil {
		return nil
	}
	return index.Parse(doc)
}

// pairRenames finds the unindexed lessons that dangling entries are meant for, so
// that mending keeps the hook that someone wrote. A lesson is recognised by its
// name key, by another spelling of its file's name, or by git's staged renames.
func pairRenames(pass *analysis.Pass, x *checkedIndex) {
	var staged map[string]string
	if repo := watchedRepo(pass); repo != nil && pass.Tree().Commit == "" && repo.Head().Commit != "" {
		staged, _ = repo.StagedRenames(pass.Context, repo.Head().Commit) // without them, the entry is dropped and a new one made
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
