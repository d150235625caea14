// Package analysis holds the types that a lint rule is written against. Package
// rules has memo's own rules, and package lint runs them and any others.
//
// A [Rule] that can decide from one file has a Check, which gets a [Page]. One
// that compares files, or needs the date, the settings or git, declares a [Fact]
// to be collected from each file and has a Judge, which gets a [Pass].
package analysis

import (
	"slices"

	"memo/memory"
)

// A Rule is one check, with the words that explain it. It has a Check, a
// Judge, or both.
type Rule struct {
	// Name says what is wrong, in lower-case words with hyphens: "dead-path".
	// A rule that is not memo's own should have a prefix, as in "acme/no-ticket":
	// the memo command passes over such names in settings and silencers, where it
	// would take any other unknown name for a slip.
	Name string `json:"name"`
	// Severity is the default; settings may change it.
	Severity Severity `json:"severity"`
	// Summary is one line without a full stop.
	Summary string `json:"summary"`
	// Explanation is Markdown without headings: why the fault matters, when it
	// is reported and how to mend it.
	Explanation string `json:"explanation"`
	// Fixable says that some of the rule's findings can be mended unattended.
	Fixable bool `json:"fixable"`
	// On is the kinds of document that the rule looks at.
	On Kind `json:"-"`

	// Check looks at one document. It must depend on nothing but the Page,
	// because its findings are kept until the file changes. Documents are checked
	// concurrently.
	Check func(*Page) `json:"-"`

	// Needs lists the facts that Judge reads.
	Needs []AnyFact `json:"-"`
	// Judge looks at the whole store. It must learn everything through the Pass,
	// because its findings are kept until something that it asked for there
	// changes. Different rules are judged concurrently.
	Judge func(*Pass) error `json:"-"`
	// Memoize is for a Judge that is slow. Whenever it has used only [Pass.Docs],
	// their facts and [Pass.Read], its findings are kept until that text changes,
	// whatever else does. This affects speed and never the findings.
	Memoize bool `json:"-"`

	// Version lets results be cached when the rule is not one of memo's own. It
	// must change with whatever the rule is configured by at run time; building the
	// program anew drops the cache in any case. A run that includes a rule without
	// a Version examines every file afresh.
	Version string `json:"-"`
}

// Kind tells the sorts of document apart. Kinds combine with |.
type Kind uint8

// The kinds of document.
const (
	Lessons Kind = 1 << iota
	Indexes
	// Others is Markdown outside memory, named by a path argument or by the
	// "also" setting.
	Others
	// Unserved is the files in a memory folder that no agent is given: archived
	// lessons, a README, and any other. They are committed with the rest.
	Unserved

	// Everything is all that agents read.
	Everything = Lessons | Indexes | Others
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
