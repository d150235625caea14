package rules

import (
	"fmt"
	"slices"
	"strings"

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
	text, outline := page.Doc.Text, page.Doc.Outline()
	var prose []memory.Span
	if description := page.Doc.Field("description"); description.Key != "" {
		value := valueSpan(page.Doc, description)
		if strings.HasPrefix(value.In(text), `"`) {
			value.Start++
		}
		prose = append(prose, value)
	}
	for _, block := range outline.Blocks {
		if block.Kind != memory.CodeBlock && !block.Quoted {
			prose = append(prose, block.Span)
		}
	}
	for _, block := range prose {
		for _, phrase := range relativePhrases(text, block) {
			if isGeneric(text[max(block.Start, phrase.Start-nearby):phrase.Start], text[phrase.End:block.End]) ||
				covers(outline.Code, phrase.Start) || covers(outline.HTML, phrase.Start) ||
				inQuotation(text[max(block.Start, phrase.Start-nearby):phrase.Start]) ||
				givesDate(text[max(block.Start, phrase.Start-nearby):min(block.End, phrase.End+nearby)]) {
				continue
			}
			page.Report(analysis.Finding{
				Start: phrase.Start, End: phrase.End, Target: phrase.In(text),
				Message: fmt.Sprintf("%q will not say when to a later reader", strings.Join(strings.Fields(phrase.In(text)), " ")),
				Help:    "write the date, as YYYY-MM-DD",
			})
		}
	}
}

// isGeneric reports whether the phrase between these texts means any day at all, as in
// "the cache then serves yesterday's prices". Opening a sentence or after a
// preposition, a possessive tells of one day.
func isGeneric(before, after string) bool {
	before = strings.TrimRight(before, " \t\r\n*")
	switch strings.ToLower(before[strings.LastIndexAny(before, " \n")+1:]) {
	case "", "in", "from", "during", "after", "since", "by":
		return false
	}
	return (strings.HasPrefix(after, "'s") || strings.HasPrefix(after, "’s")) && isAlphanumeric(before[len(before)-1])
}

// nearby is about the length of a sentence, in bytes.
const nearby = 120

// relativePhrases finds the phrases in a block that count from the day of writing.
func relativePhrases(text string, block memory.Span) []memory.Span {
	var phrases []memory.Span
	for at := block.Start; at+3 <= block.End; at++ {
		if at+3 < block.End && isAlphanumeric(text[at+3]) || !endsTimeWord(text[at]|0x20, text[at+1]|0x20, text[at+2]|0x20) ||
			at+3 < block.End && inWord(text, at+3) {
			continue
		}
		var words [4]string // the last first
		var starts [4]int
		for i, end := 0, at+3; i < len(words); i++ {
			for starts[i] = end; starts[i] > block.Start && inWord(text, starts[i]-1); {
				starts[i]--
			}
			words[i] = strings.ToLower(text[starts[i]:end])
			// A phrase runs across spaces and emphasis, but not across punctuation.
			end = block.Start + len(strings.TrimRight(text[block.Start:starts[i]], " \t\r\n*"))
		}
		if n := phraseLength(words[0], words[1], words[2], words[3]); n > 0 {
			phrases = append(phrases, memory.Span{Start: starts[n-1], End: at + 3})
		}
	}
	return phrases
}

// endsTimeWord reports whether these are the last letters of a word that
// phraseLength knows, which spares nearly all text a closer look.
func endsTimeWord(a, b, c byte) bool {
	switch ending := [...]byte{a, b, c}; string(ending[:]) {
	case "day", "row", "ght", "ago", "ing", "oon", "eek", "end", "nth", "ter", "ear", "int":
		return true
	}
	return false
}

// inWord keeps names such as last-week.csv and next_month in one piece.
func inWord(text string, at int) bool {
	switch text[at] {
	case '-', '_', '/', '.':
		return at > 0 && at+1 < len(text) && isAlphanumeric(text[at-1]) && isAlphanumeric(text[at+1])
	}
	return isAlphanumeric(text[at])
}

func isAlphanumeric(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }

// phraseLength returns how many words make a relative date that ends with last;
// 0 if they make none. The other words are those before it, nearest first.
func phraseLength(last, second, third, fourth string) int {
	switch last {
	case "yesterday", "tomorrow", "tonight":
		return 1
	case "today":
		if second == "earlier" || second == "later" {
			return 2
		}
	case "ago":
		switch strings.TrimSuffix(second, "s") {
		case "hour", "day", "week", "month", "year", "sprint":
			if third == "" {
				return 2
			}
			if fourth == "than" { // "more than 30 days ago" is a rule, not a day
				return 0
			}
			return 3
		}
	case "morning", "afternoon", "evening":
		if second == "this" {
			return 2
		}
	case "night", "week", "weekend", "month", "quarter", "year", "sprint",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		switch third {
		case "the", "a", "an", "its", "their", "each", "every":
			return 0
		}
		// "This sprint" and the like mostly mean the one that is being spoken of.
		if second == "last" || second == "next" || second == "this" && last != "sprint" && last != "night" {
			return 2
		}
	}
	return 0
}

// inQuotation reports whether a quotation is open at the end of text.
func inQuotation(text string) bool {
	if strings.LastIndex(text, "“") > strings.LastIndex(text, "”") {
		return true
	}
	at := strings.LastIndexByte(text, '"')
	return at >= 0 && (at == 0 || strings.IndexByte(" \t\n([*_:", text[at-1]) >= 0)
}

// givesDate reports whether text has a year of this century, as any absolute date does.
func givesDate(text string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(c rune) bool { return c < '0' || c > '9' }), func(number string) bool {
		return len(number) == 4 && strings.HasPrefix(number, "20")
	})
}
