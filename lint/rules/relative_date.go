package rules

import (
	"fmt"
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/internal/english"
	"memo/lint/analysis"
	"memo/memory"
)

var relativeDate = analysis.Rule{
	Name:     "relative-date",
	Severity: analysis.Warning,
	On:       analysis.Lessons | analysis.Indexes,
	Summary:  "A day is given as \"yesterday\", \"next week\" or the like",
	Explanation: "A lesson is read months after it was written, when \"last week\" no longer says when. Write the date.\n\n" +
		"Not reported: code, quotations, a line that also gives a date, phrases such as \"the next week\" or " +
		"\"every Monday\" that do not count from the day of writing, and \"today\", which nearly always means " +
		"\"as things stand\". Only English is checked.",
	Check: checkRelativeDates,
}

func checkRelativeDates(page *analysis.Page) {
	doc := page.Doc
	prose := []memory.Span{compare.DescriptionSpan(doc)}
	for _, block := range doc.Outline().Blocks {
		if block.Kind != memory.CodeBlock && !block.Quoted {
			prose = append(prose, block.Span)
		}
	}
	for _, block := range prose {
		text := block.In(doc.Text)
		if !mentionsTime(text) {
			continue
		}
		all := english.Read(withoutQuotations(text))
		for i := range all {
			n := phraseLength(all[:i+1])
			if n == 0 || isGeneric(all, i) {
				continue
			}
			const nearby = 120 // about the length of a sentence, in bytes
			start, end := all[i+1-n].Start, all[i].Start+len(all[i].Text)
			if givesDate(text[max(0, start-nearby):min(len(text), end+nearby)]) || covers(doc.Outline().HTML, block.Start+start) {
				continue
			}
			page.Report(analysis.Finding{
				Start: block.Start + start, End: block.Start + end, Target: text[start:end],
				Message: fmt.Sprintf("%q will not say when to a later reader", strings.Join(strings.Fields(text[start:end]), " ")),
				Help:    "write the date, as YYYY-MM-DD",
			})
		}
	}
}

// mentionsTime spares nearly all text a closer look. Every relative date has one of these parts.
func mentionsTime(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"day", "morrow", "night", "hour", "morning", "noon", "evening", "week", "month", "quarter", "year", "sprint"},
		func(part string) bool { return strings.Contains(text, part) })
}

// isGeneric reports whether word i means any day at all, as in "the cache then serves
// yesterday's prices". Opening a sentence or after a preposition, a possessive tells of one day.
func isGeneric(all english.Words, i int) bool {
	possessive := len(all[i].Written) > len(all[i].Text)
	first := i + 1 - phraseLength(all[:i+1])
	return possessive && first > 0 && isSpace(all[first].Gap) && !all[first-1].Is("in", "from", "during", "after", "since", "by")
}

// isSpace reports whether a gap between words has no punctuation, and so does not end a phrase.
func isSpace(gap string) bool { return gap != "" && strings.Trim(gap, " \t\r\n*") == "" }

// phraseLength returns how many of the last words make a relative date, or 0.
func phraseLength(all english.Words) int {
	var phrase [4]string // the last first
	for n, i := 0, len(all)-1; n < len(phrase) && i >= 0 && !all[i].Literal && (n == 0 || isSpace(all[i+1].Gap)); n, i = n+1, i-1 {
		phrase[n] = all[i].Text
	}
	last, second, third, fourth := phrase[0], phrase[1], phrase[2], phrase[3]
	switch last {
	case "yesterday", "tomorrow", "tonight":
		return 1
	case "today":
		if second == "earlier" || second == "later" {
			return 2
		}
	case "ago":
		switch {
		case !oneOf(strings.TrimSuffix(second, "s"), "hour", "day", "week", "month", "year", "sprint"):
		case third == "":
			return 2
		case !strings.HasSuffix(fourth, "than"): // "more than 30 days ago" is a rule, not a day
			return 3
		}
	case "morning", "afternoon", "evening":
		if second == "this" {
			return 2
		}
	case "night", "week", "weekend", "month", "quarter", "year", "sprint",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		if oneOf(third, "the", "a", "an", "its", "their", "each", "every") {
			return 0
		}
		// "This sprint" and the like mostly mean the one that is being spoken of.
		if second == "last" || second == "next" || second == "this" && last != "sprint" && last != "night" {
			return 2
		}
	}
	return 0
}

// givesDate reports whether text has a year of this century, as any absolute date does.
func givesDate(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' }), func(number string) bool {
		return len(number) == 4 && strings.HasPrefix(number, "20")
	})
}
