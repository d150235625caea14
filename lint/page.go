package lint

import (
	"slices"
	"sort"

	"memo/memory"
)

// mostPerFile bounds one rule's findings, and the silencers, in one file. Placing
// each takes time in the length of its line, and no real lesson has fifty.
const mostPerFile = 500

// A Page is one document, as [Rule.Check] and [Fact.Collect] see it.
type Page struct {
	Doc *memory.Document
	// Lesson is nil unless the document is a lesson.
	Lesson *memory.Lesson
	Kind   Kind

	rule     *Rule
	reported int // by that rule
	findings []Finding
}

// Report records a finding in this document.
func (p *Page) Report(f Finding) {
	if p.reported++; p.reported == mostPerFile {
		f.Message += "; any more like it in this file are not listed"
	}
	if p.reported <= mostPerFile {
		f.Rule, f.Path = p.rule.Name, p.Doc.Path
		p.findings = append(p.findings, f)
	}
}

// breaks reports whether a rule's Check has found fault with this document. Every
// Check is done before the first fact is collected.
func (p *Page) breaks(rule *Rule) bool {
	return slices.ContainsFunc(p.findings, func(f Finding) bool { return f.Rule == rule.Name })
}

// covers reports whether one of the spans, which are in order, holds the offset.
func covers(spans []memory.Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}
