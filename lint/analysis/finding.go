package analysis

import (
	"fmt"
	"slices"

	"memo/memory"
	"memo/memory/stamp"
)

// A Finding is one fault in one place.
//
// A rule fills in Start, End and Message, and whichever of Target, Suggestion,
// Help, Commit, Related, Edits and Extent it has. The engine fills in the rest, masks
// secrets and removes control characters.
type Finding struct {
	Rule string `json:"rule"`
	// Severity is the rule's. A rule may set it on a finding that it is less
	// sure of, as a ceiling.
	Severity Severity `json:"severity"`
	Path     string   `json:"path"`
	// Line and Column count from 1, the column in characters.
	Line   int `json:"line"`
	Column int `json:"column"`
	// EndLine and EndColumn are the position just after the fault.
	EndLine, EndColumn int `json:"-"`
	// Start and End are byte offsets into the document's text. Both are zero
	// for a finding about the whole file.
	Start int `json:"-"`
	End   int `json:"-"`

	// Message says what is wrong, with the evidence.
	Message string `json:"message"`
	// Target is the offending text exactly as written. With the rule and the
	// path it identifies a finding from one commit to the next.
	Target string `json:"target"`
	// Suggestion is what to write in place of Target.
	Suggestion string `json:"suggestion"`
	// Help says how to mend the fault, as a command where there is one.
	Help string `json:"help"`
	// Commit is the full name of the commit that caused the fault, if known.
	Commit string `json:"commit,omitempty"`
	// Missing is the full path that has gone, if the fault is that it is cited.
	Missing string    `json:"missing,omitempty"`
	Related []Related `json:"related"`

	// Edits mend the fault in the finding's own document. They are applied
	// unattended, so they must keep its meaning.
	Edits []memory.Edit `json:"-"`
	// ListIn is the path of an index in which an entry for this lesson mends the fault.
	ListIn string `json:"-"`
	// Fixable says that Edits or ListIn is set.
	Fixable bool `json:"fixable"`
	// Guest says that it is about memory that memo found by itself, so that it fails no run.
	Guest bool `json:"guest,omitempty"`

	// Excerpt is the part of the line around the fault.
	Excerpt Excerpt `json:"-"`

	// Extent is set by a rule whose one finding can grow, such as a count over a
	// limit. A commit that makes it larger brings the finding anew.
	Extent int `json:"-"`

	// These are the engine's. Digest stamps the text that the offsets refer to,
	// Identity the offending text before masking, and Source all that a Judge said.
	Digest, Identity, Source stamp.Stamp `json:"-"`
}

// Related is another place that a finding is about, such as the other half of
// a duplicate. A rule fills in Path, Start and Note.
type Related struct {
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Start int    `json:"-"`
	Note  string `json:"note"`
}

// An Excerpt is a stretch of one line, safe to print, split around the fault.
type Excerpt struct {
	Before, Fault, After string
}

// Unchecked names a rule that could not do all of its work, and why.
type Unchecked struct {
	Rule   string `json:"rule"`
	Reason string `json:"reason"`
}

// Severity says how much a finding matters. Only errors fail a run.
type Severity uint8

// The severities, least first. The zero value means "not set".
const (
	Off Severity = iota + 1
	Info
	Warning
	Error
)

var severityNames = [...]string{"unset", Off: "off", Info: "info", Warning: "warning", Error: "error"}

// String returns the name that settings and reports use.
func (s Severity) String() string {
	if s > Error {
		s = 0
	}
	return severityNames[s]
}

// MarshalText implements [encoding.TextMarshaler].
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (s *Severity) UnmarshalText(text []byte) error {
	known := slices.Index(severityNames[:], string(text))
	if known < int(Off) {
		return fmt.Errorf("%q is not a severity; use error, warning, info or off", text)
	}
	*s = Severity(known)
	return nil
}
