package lint

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/stamp"
)

// An examined is all that is worked out from one file, and cached until it changes.
type examined struct {
	analysis.Doc
	findings  []Finding // from each rule's Check
	silencers []memory.Silencer
	volatile  bool // it could not be read, for a reason that may pass without its changing
}

// examine returns every document of a view by path, parsing those that have changed.
// It runs every rule, whichever were asked for, so that what it saves serves any
// later run. Once ctx is done it parses no more, and what it has parsed is kept.
func (l *linter) examine(ctx context.Context, v *view) ([]*examined, error) {
	suite := analysis.NewSuite(l.all...)
	derivation := memory.Derivation[examined]{Name: l.cacheName("lint"), Indexes: true, Costly: true}
	derivation.Derive = func(file memory.File) (examined, bool) {
		if ctx.Err() != nil {
			return examined{}, false
		}
		e := examineFile(suite, v, file)
		return e, !e.volatile && l.version != stamp.Unsettled
	}
	folders := append(slices.Clip(v.listing.Folders), v.others, v.unserved)
	var docs []*examined
	for i, derived := range derivation.Of(v.store, folders) {
		for j, file := range derivation.Files(folders[i]) {
			path, kind := identify(file)
			if kind != analysis.Unserved || !v.isOther(path) { // one that was named by path is checked in full
				suite.Place(&derived[j].Doc, path, kind, file)
				docs = append(docs, &derived[j])
			}
		}
	}
	slices.SortFunc(docs, func(a, b *examined) int { return strings.Compare(a.Path, b.Path) })
	return docs, ctx.Err()
}

func identify(file memory.File) (path string, kind analysis.Kind) {
	switch index := file.Folder.Index; {
	case file.Folder.Root == nil && file.Folder.Archived:
		return file.Name, analysis.Unserved
	case file.Folder.Root == nil:
		return file.Name, analysis.Others
	case file.Folder.Archived:
		return file.Path(), analysis.Unserved
	case index != nil && index.Name == file.Name:
		return file.Path(), analysis.Indexes
	case file.IsLog():
		return file.Path(), analysis.Others
	}
	return file.Path(), analysis.Lessons
}

func examineFile(suite *analysis.Suite, v *view, file memory.File) (e examined) {
	path, kind := identify(file)
	text, err := v.read(path)
	var fault error // why it is no document
	if errors.Is(err, memory.ErrTooLarge) || errors.Is(err, memory.ErrNotText) {
		if kind != analysis.Unserved {
			fault, kind = err, analysis.Unserved // it is committed all the same
		}
		text, err = v.readAny(path)
	}
	if err == nil {
		e.Doc, e.findings = suite.Examine(text, kind)
	}
	if fault = cmp.Or(err, fault); fault != nil {
		e.Name, e.Fault, e.volatile = memory.Stem(path), strings.TrimPrefix(fault.Error(), path+" "), err != nil && !errors.Is(err, errTooLargeToScan)
	}
	if err != nil {
		return e
	}
	if e.Header = file.Heeding(e.Header); file.IsSection() { // its findings are presented and silenced with those of its file
		return e
	}
	if kind != analysis.Unserved || len(e.findings) > 0 {
		e.silencers = text.Silencers()
	}
	present(text, e.findings)
	return e
}
