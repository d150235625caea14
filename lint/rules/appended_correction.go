package rules

import (
	"strings"
	"unicode"

	"memo/internal/english"
	"memo/lint/analysis"
	"memo/memory"
)

var appendedCorrection = analysis.Rule{
	Name:     "appended-correction",
	Severity: analysis.Warning,
	Summary:  "A lesson is annotated with an update instead of being rewritten",
	Explanation: `The old claim stays in place, usually first, and an agent that skims or gets a snippet
takes it for the truth.

Reported, once a lesson, for a note that opens with a label such as "UPDATE 2026-05-04",
"Correction:" or "RESOLVED".

Rewrite the lesson so that it says only what is true now, or delete it if the problem is
gone. ` + "`memo log`" + ` keeps the earlier versions.`,
	On:    analysis.Lessons,
	Check: checkAppendedCorrection,
}

func checkAppendedCorrection(page *analysis.Page) {
	doc := page.Doc
	for i, block := range doc.Outline().Blocks {
		if block.Kind == memory.CodeBlock || block.Kind == memory.TableRow {
			continue
		}
		for start := range english.Statements(block.In(doc.Text)) {
			start += block.Start
			before := strings.TrimRight(doc.Text[block.Start:start], "* ")
			if label, ok := correctionLabel(doc.Text[start:block.End], block.Kind, before == "" || strings.HasSuffix(before, "\n")); ok {
				if i == 0 && before == "" && strings.HasPrefix(doc.Text[start+label.Start:], "Updated 2") {
					continue // it dates the whole page
				}
				page.Report(analysis.Finding{
					Start: start + label.Start, End: start + label.End,
					Message: "“" + label.In(doc.Text[start:]) + "” corrects the lesson and leaves the old claim standing",
					Help:    "rewrite the lesson to say only what is true now; history keeps the rest",
				})
				return
			}
		}
	}
}

// correctionLabel returns the label, with its date, that opens text and announces a correction.
func correctionLabel(text string, kind memory.BlockKind, opensLine bool) (label memory.Span, ok bool) {
	label.Start = len(text) - len(strings.TrimLeftFunc(text, isDecoration))
	dateBefore := datePrefix(text[label.Start:])
	fromWord := strings.TrimLeft(text[label.Start+dateBefore:], "*:- ")
	fromWord = strings.TrimPrefix(fromWord, "— ")
	rest := strings.TrimLeftFunc(fromWord, unicode.IsLetter)
	word := fromWord[:len(fromWord)-len(rest)]
	// Some words announce a correction whenever they are a label, others only with a date or in capitals.
	lower := strings.ToLower(word)
	always := oneOf(lower, "update", "updated", "edit", "correction", "corrected", "addendum", "erratum", "amendment",
		"superseded", "retracted", "retraction", "更新", "更正", "订正", "追記", "訂正", "정정")
	if !always && !oneOf(lower, "resolved", "fixed", "revised", "amended", "obsolete", "outdated") {
		return label, false
	}
	label.End = len(text) - len(rest)
	shouted := word != lower && word == strings.ToUpper(word)
	if fromDate := strings.TrimLeft(rest, "*(,:—- "); datePrefix(fromDate) > 0 {
		label.End = len(text) - len(fromDate) + datePrefix(fromDate)
		// A date with nothing after it only stamps the page, and in the middle of
		// a paragraph "fixed 2026-05-04" is part of the story.
		remark, _, _ := strings.Cut(text[label.End:], "\n")
		return label, (opensLine || shouted) && (kind == memory.Heading || strings.ContainsFunc(remark, unicode.IsLetter))
	}
	switch {
	case !opensLabel(strings.TrimLeft(rest, "*])")):
		return label, false
	case dateBefore > 0:
		return label, true
	case rest == "": // a section called "Update" may be about updating
		return label, kind == memory.Heading && (shouted || lower == "correction")
	}
	return label, opensLine && kind != memory.ListItem && (always || shouted) || lower == "correction"
}

// isDecoration matches the emphasis, brackets and emoji that may stand before a label.
func isDecoration(c rune) bool {
	return c == '*' || c == '_' || c == '(' || c == '[' || c == ' ' || c > unicode.MaxASCII && unicode.In(c, unicode.So, unicode.Mn)
}

// datePrefix returns the length of the date, such as 2026-05-04 or 2026-05, that text starts with, or 0.
func datePrefix(text string) int {
	length := len(text) - len(strings.TrimLeft(text, "0123456789-/"))
	if length < len("2006-01") {
		return 0
	}
	if _, err := memory.ParseDate(text[:length]); err != nil {
		return 0
	}
	return length
}
