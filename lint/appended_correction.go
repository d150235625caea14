package lint

import (
	"strings"
	"unicode"

	"memo/internal/statement"
	"memo/memory"
)

var appendedCorrection = Rule{
	Name:     "appended-correction",
	Severity: Warning,
	Summary:  "A lesson is annotated with an update instead of being rewritten",
	Explanation: `The old claim stays in place, usually first, and an agent that skims or gets a snippet
takes it for the truth.

Reported, once a lesson, for a note that opens with a label such as "UPDATE 2026-05-04",
"Correction:" or "RESOLVED".

Rewrite the lesson so that it says only what is true now, or delete it if the problem is
gone. ` + "`memo log`" + ` keeps the earlier versions.`,
	On:    Lessons,
	Check: checkAppendedCorrection,
}

func checkAppendedCorrection(page *Page) {
	doc := page.Doc
	for _, block := range doc.Outline().Blocks {
		if block.Kind == memory.CodeBlock || block.Kind == memory.TableRow {
			continue
		}
		for sentence := range statement.Sentences(doc, block.Span) {
			opensParagraph := block.Kind != memory.ListItem && strings.Trim(doc.Text[block.Start:sentence.Start], "* ") == ""
			if label, ok := correctionLabel(doc.Text[sentence.Start:block.End], opensParagraph, block.Kind == memory.Heading); ok {
				page.Report(Finding{
					Start: sentence.Start + label.Start, End: sentence.Start + label.End,
					Message: "“" + label.In(doc.Text[sentence.Start:]) + "” corrects the lesson and leaves the old claim standing",
					Help:    "rewrite the lesson to say only what is true now; history keeps the rest",
				})
				return
			}
		}
	}
}

// correctionLabel returns the label, with its date, that opens text and announces a correction.
func correctionLabel(text string, opensParagraph, isHeading bool) (label memory.Span, ok bool) {
	const decoration = "*_([★⚠\ufe0f❗ "
	label.Start = len(text) - len(strings.TrimLeft(text, decoration))
	dateBefore := datePrefix(text[label.Start:])
	fromWord := strings.TrimLeft(text[label.Start+dateBefore:], "*:—- ")
	rest := strings.TrimLeftFunc(fromWord, unicode.IsLetter)
	word := fromWord[:len(fromWord)-len(rest)]
	always, sometimes := correctionWord(word)
	if !always && !sometimes {
		return label, false
	}
	label.End = len(text) - len(rest)
	if fromDate := strings.TrimLeft(rest, "*(,:—- "); datePrefix(fromDate) > 0 {
		label.End = len(text) - len(fromDate) + datePrefix(fromDate)
		// A date with nothing after it only stamps the page.
		remark, _, _ := strings.Cut(text[label.End:], "\n")
		return label, isHeading || strings.ContainsFunc(remark, unicode.IsLetter)
	}
	shouted := word != strings.ToLower(word) && word == strings.ToUpper(word)
	switch {
	case !opensLabel(strings.TrimLeft(rest, "*])")):
		return label, false
	case dateBefore > 0:
		return label, true
	case rest == "": // a section called "Update" may be about updating
		return label, isHeading && (shouted || strings.EqualFold(word, "correction"))
	}
	return label, opensParagraph && (always || shouted) || strings.EqualFold(word, "correction")
}

// correctionWord tells a word that announces a correction whenever it is a label
// from one that does so only with a date or in capitals.
func correctionWord(word string) (always, sometimes bool) {
	if len(word) > len("correction") {
		return false, false
	}
	switch strings.ToLower(word) {
	case "update", "updated", "edit", "correction", "corrected", "addendum", "erratum", "amendment", "superseded", "retracted", "retraction",
		"更新", "更正", "订正", "追記", "訂正", "정정":
		return true, false
	case "resolved", "fixed", "revised", "amended", "obsolete", "outdated":
		return false, true
	}
	return false, false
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
