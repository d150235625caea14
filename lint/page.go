package lint

import "memo/memory"

// A Page is one document, as [Rule.Check] and [Fact.Collect] see it.
type Page struct {
	Doc *memory.Document
	// Lesson is nil unless the document is a lesson.
	Lesson *memory.Lesson
	Kind   Kind

	rule     *Rule
	findings []Finding
}

// Report records a finding in this document.
func (p *Page) Report(f Finding) {
	f.Rule, f.Path = p.rule.Name, p.Doc.Path
	p.findings = append(p.findings, f)
}
