package analysis

import (
	"slices"

	"memo/memory"
)

// MostPerFile bounds one rule's findings in one file. Placing each takes time in
// the length of its line, and no real lesson has fifty.
const MostPerFile = 500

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
	if p.reported++; p.reported == MostPerFile {
		f.Message += "; any more like it in this file are not listed"
	}
	if p.reported <= MostPerFile {
		f.Rule, f.Path = p.rule.Name, p.Doc.Path
		p.findings = append(p.findings, f)
	}
}

// Breaks tells a [Fact.Collect] whether a rule's Check found fault with this document.
func (p *Page) Breaks(rule *Rule) bool {
	return slices.ContainsFunc(p.findings, func(f Finding) bool { return f.Rule == rule.Name })
}
