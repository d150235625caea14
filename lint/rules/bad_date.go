package rules

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"memo/lint/analysis"
	"memo/memory"
)

var badDate = analysis.Rule{
	Name:     "bad-date",
	Severity: analysis.Warning,
	On:       analysis.Lessons,
	Summary:  "A date in the frontmatter is impossible, ambiguous or in the future",
	Explanation: "A lesson's age runs from the latest date in its frontmatter. One that cannot be read, such as " +
		"`2026-02-30` or `03/04/2026`, is passed over, and one in the future keeps the lesson fresh for too long. " +
		"Write the day as `YYYY-MM-DD`, or run `memo confirm` to stamp today's.",
	Check: checkDates,
	Needs: []analysis.AnyFact{soundDates},
	Judge: judgeFutureDates,
}

func checkDates(page *analysis.Page) {
	for _, date := range page.Doc.Dates() {
		if date.Err == nil || errors.Is(date.Err, memory.ErrNotADate) && date.Field.Key == "verified" && isYesOrNo(date.Field) {
			continue
		}
		value := valueSpan(page.Doc, date.Field)
		page.Report(analysis.Finding{
			Start: value.Start, End: value.End, Target: date.Field.Value,
			Message: fmt.Sprintf("%s %q %s", date.Field.Key, date.Field.Value, date.Err),
			Help:    "write the day as YYYY-MM-DD",
		})
	}
}

// isYesOrNo tells "verified: true", which other tools write, from a date gone wrong.
func isYesOrNo(field memory.Field) bool {
	return field.Bool() || strings.EqualFold(field.Value, "false") || strings.EqualFold(field.Value, "no")
}

func valueSpan(doc *memory.Document, field memory.Field) memory.Span {
	start := field.Offset()
	return memory.Span{Start: start, End: start + len(strings.TrimRight(doc.Text[start:field.End], " \t\r\n"))}
}

// A writtenDate is a date in the frontmatter that could be read.
type writtenDate struct {
	key, value string
	day        time.Time
	memory.Span
}

var soundDates = &analysis.Fact[[]writtenDate]{Collect: func(page *analysis.Page) (dates []writtenDate) {
	for _, date := range page.Doc.Dates() {
		if date.Err == nil {
			dates = append(dates, writtenDate{date.Field.Key, date.Field.Value, date.Day, valueSpan(page.Doc, date.Field)})
		}
	}
	return dates
}}

// inFuture allows a day, because it may be tomorrow already where a teammate is.
func inFuture(day, now time.Time) bool { return memory.Age(day, now) < -1 }

func judgeFutureDates(pass *analysis.Pass) error {
	for _, doc := range pass.Docs {
		for _, date := range soundDates.Of(doc) {
			if inFuture(date.day, pass.Now()) {
				pass.Report(doc.Path, analysis.Finding{
					Start: date.Start, End: date.End, Target: date.value,
					Message: fmt.Sprintf("%s %q is %d days in the future", date.key, date.value, -memory.Age(date.day, pass.Now())),
					Help:    "write the day on which the lesson was written or checked",
				})
			}
		}
	}
	return nil
}
