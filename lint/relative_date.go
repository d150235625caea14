package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"memo/memory"
)

var relativeDate = Rule{
	Name:     "relative-date",
	Severity: Warning,
	On:       Lessons | Indexes,
	Summary:  "A day is given as \"yesterday\", \"next week\" or the like",
	Explanation: "A lesson is read months after it was written, when \"last week\" no longer says when. Write the date.\n\n" +
		"Not reported: code, quotations, a line that also gives a date, phrases such as \"the next week\" or " +
		"\"every Monday\" that do not count from the day of writing, and \"today\", which nearly always means " +
		"\"as things stand\". Only English is checked.",
	Check: checkRelativeDates,
}

func checkRelativeDates(page *Page) {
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
			if covers(outline.Code, phrase.Start) || covers(outline.HTML, phrase.Start) ||
				inQuotation(text[max(block.Start, phrase.Start-nearby):phrase.Start]) ||
				givesDate(text[max(block.Start, phrase.Start-nearby):min(block.End, phrase.End+nearby)]) {
				continue
			}
			page.Report(Finding{
				Start: phrase.Start, End: phrase.End, Target: phrase.In(text),
				Message: fmt.Sprintf("%q will not say when to a later reader", strings.Join(strings.Fields(phrase.In(text)), " ")),
				Help:    "write the date, as YYYY-MM-DD",
			})
		}
	}
}

// nearby is about the length of a sentence, in bytes.
const nearby = 120

// relativePhrases finds the phrases in a block that count from the day of writing.
func relativePhrases(text string, block memory.Span) []memory.Span {
	var phrases []memory.Span
	var recent [4]memory.Span // the latest word first
	word := func(i int) string { return strings.ToLower(recent[i].In(text)) }
	for at := block.Start; at < block.End; at++ {
		start := at
		for at < block.End && !isWordGap(text, at) {
			at++
		}
		if at == start {
			if !unicode.IsSpace(rune(text[at])) && text[at] != '*' {
				recent = [4]memory.Span{} // a phrase does not run across punctuation
			}
			continue
		}
		recent = [4]memory.Span{{Start: start, End: at}, recent[0], recent[1], recent[2]}
		at--
		if !mayEndPhrase(text[at]) {
			continue
		}
		if n := phraseLength(word(0), word(1), word(2), word(3)); n > 0 {
			phrases = append(phrases, memory.Span{Start: recent[n-1].Start, End: recent[0].End})
		}
	}
	return phrases
}

// isWordGap keeps names such as last-week.csv and next_month in one piece.
func isWordGap(text string, at int) bool {
	isLetter := func(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' }
	switch c := text[at]; c {
	case '-', '_', '/', '.':
		return at == 0 || at+1 == len(text) || !isLetter(text[at-1]) || !isLetter(text[at+1])
	default:
		return !isLetter(c)
	}
}

// mayEndPhrase spares most words a closer look, by their last letter.
func mayEndPhrase(last byte) bool { return strings.IndexByte("yowthkrgnd", last|0x20) >= 0 }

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
