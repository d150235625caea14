package lint

import (
	"context"
	"errors"
	"slices"
	"strings"

	"memo/memory"
	"memo/memory/stamp"
)

// An examiner does all the work that needs a file parsed. It runs every rule,
// whichever were asked for, so that what it saves serves any later run.
type examiner struct {
	view  *view
	rules []*Rule
	facts []*Fact
	kinds []Kind // the documents that each of facts is collected from
}

func newExaminer(v *view, rules []*Rule) *examiner {
	e := &examiner{view: v, rules: rules}
	for _, rule := range rules {
		for _, fact := range rule.Needs {
			if !slices.Contains(e.facts, fact) {
				e.facts, e.kinds = append(e.facts, fact), append(e.kinds, 0)
			}
			e.kinds[slices.Index(e.facts, fact)] |= rule.On
		}
	}
	return e
}

// docs returns every document of the view by path, parsing those that have changed.
// Once ctx is done it parses no more, and what it has parsed is kept for next time.
func (e *examiner) docs(ctx context.Context) ([]*Doc, error) {
	derive := func(file memory.File) (Doc, bool) {
		if ctx.Err() != nil {
			return Doc{}, false
		}
		return e.examine(file)
	}
	derivation := memory.Derivation[Doc]{Name: "lint", Indexes: true, Derive: derive}
	folders := append(e.view.listing.Active(), e.view.others)
	var docs []*Doc
	for i, derived := range derivation.Of(e.view.store, folders) {
		for j := range derived {
			doc := &derived[j]
			if j < len(folders[i].Files) {
				doc.file = folders[i].Files[j]
			} else {
				doc.file = *folders[i].Index
			}
			doc.Path, doc.Kind = e.identify(doc.file)
			doc.Folder, doc.Agent, doc.collected = folders[i].Path, folders[i].Agent, e.facts
			docs = append(docs, doc)
		}
	}
	slices.SortFunc(docs, func(a, b *Doc) int { return strings.Compare(a.Path, b.Path) })
	return docs, ctx.Err()
}

func (e *examiner) identify(file memory.File) (path string, kind Kind) {
	switch index := file.Folder.Index; {
	case file.Folder.Root == nil:
		return file.Name, Others
	case index != nil && index.Name == file.Name:
		return file.Path(), Indexes
	}
	return file.Path(), Lessons
}

func (e *examiner) examine(file memory.File) (doc Doc, keep bool) {
	path, kind := e.identify(file)
	text, err := e.view.read(path)
	if err != nil {
		doc.Name, doc.fault = memory.Stem(path), strings.TrimPrefix(err.Error(), path+" ")
		doc.volatile = !errors.Is(err, memory.ErrTooLarge) && !errors.Is(err, memory.ErrNotText)
		return doc, !doc.volatile
	}
	page := &Page{Doc: text, Kind: kind}
	if kind == Lessons {
		page.Lesson = memory.NewLesson(text)
		lesson := page.Lesson
		doc.Name, doc.Description, doc.Type, doc.Date, doc.Pinned = lesson.Name, lesson.Description, lesson.Type, lesson.Date, lesson.Pinned
	}
	for _, page.rule = range e.rules {
		if page.rule.Check != nil && page.rule.On&kind != 0 {
			page.reported = 0
			page.rule.Check(page)
		}
	}
	doc.facts = make([][]byte, len(e.facts))
	for i, fact := range e.facts {
		if e.kinds[i]&kind != 0 {
			doc.facts[i] = fact.Collect(page)
		}
	}
	doc.digest, doc.findings, doc.silencers = digest(text), page.findings, findSilencers(text)
	present(text, doc.findings)
	return doc, true
}

func digest(doc *memory.Document) stamp.Stamp { return stamp.Empty.WithText(doc.Text) }
