package lint

// A Rule is one check, with the words that explain it. It has a Check, a
// Judge, or both.
type Rule struct {
	// Name says what is wrong, in words: "dead-path".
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

	// Check looks at one document. It must depend on nothing but the Page: not
	// on the clock, the settings, git or other files. Its findings are kept until
	// the file changes. Documents are checked concurrently.
	Check func(*Page) `json:"-"`

	// Needs lists the facts that Judge reads.
	Needs []*Fact `json:"-"`
	// Judge looks at the whole store through the facts that were collected. Its
	// findings are kept until a document, the settings, HEAD, the calendar day
	// or something that it passed to [Pass.Watch] changes. Different rules are
	// judged concurrently.
	Judge func(*Pass) error `json:"-"`
	// TextOnly says that Judge depends on nothing but the documents and the
	// instruction files. Its findings are then kept until one of those changes.
	TextOnly bool `json:"-"`
}

// A Fact is what rules that compare documents, or consult git, need to know
// about each one. It is collected when the file changes and cached, so that
// judging a store parses nothing. Rules may share a fact.
type Fact struct {
	// Collect has the contract of [Rule.Check], and reports nothing. It is
	// called for the kinds of document that the rules needing it look at.
	Collect func(*Page) []byte
}

// Kind tells lessons, indexes and other Markdown apart. Kinds combine with |.
type Kind uint8

// The kinds of document.
const (
	Lessons Kind = 1 << iota
	Indexes
	// Others is Markdown outside memory, named by a path argument or by the
	// "also" setting.
	Others

	Everything = Lessons | Indexes | Others
)
