package lint

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/memory"
)

var badDate = Rule{
	Name:     "bad-date",
	Severity: Warning,
	On:       Lessons,
	Summary:  "A date in the frontmatter is impossible, ambiguous or in the future",
	Explanation: "A lesson's age runs from the latest date in its frontmatter. One that cannot be read, such as " +
		"`2026-02-30` or `03/04/2026`, is passed over, and one in the future keeps the lesson fresh for too long. " +
		"Write the day as `YYYY-MM-DD`, or run `memo confirm` to stamp today's.",
	Check: checkDates,
	Needs: []*Fact{soundDates},
	Judge: judgeFutureDates,
}

func checkDates(page *Page) {
	for _, date := range page.Doc.Dates() {
		if date.Err == nil {
			continue
		}
		if errors.Is(date.Err, memory.ErrNotADate) && date.Field.Key == "verified" && isYesOrNo(date.Field) {
			continue
		}
		value := valueSpan(page.Doc, date.Field)
		page.Report(Finding{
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

// soundDates is the key, day and place of each date that could be read.
var soundDates = &Fact{Collect: func(page *Page) []byte {
	var e cache.Encoder
	for _, date := range page.Doc.Dates() {
		if date.Err == nil {
			value := valueSpan(page.Doc, date.Field)
			e.Text(date.Field.Key)
			e.Text(date.Field.Value)
			e.Time(date.Day)
			e.Int(value.Start)
			e.Int(value.End)
		}
	}
	return e.Data
}}

// A writtenDate is one item of soundDates.
type writtenDate struct {
	key, value string
	day        time.Time
	memory.Span
}

func writtenDates(doc *Doc) []writtenDate {
	var dates []writtenDate
	for d := cache.NewDecoder(doc.Fact(soundDates)); d.More(); {
		dates = append(dates, writtenDate{d.Text(), d.Text(), d.Time(), memory.Span{Start: d.Int(), End: d.Int()}})
	}
	return dates
}

// inFuture allows a day, because it may be tomorrow already where a teammate is.
func inFuture(day, now time.Time) bool { return memory.Age(day, now) < -1 }

func judgeFutureDates(pass *Pass) error {
	for _, doc := range pass.Docs {
		for _, date := range writtenDates(doc) {
			if inFuture(date.day, pass.Now) {
				pass.Report(doc.Path, Finding{
					Start: date.Start, End: date.End, Target: date.value,
					Message: fmt.Sprintf("%s %q is %d days in the future", date.key, date.value, -memory.Age(date.day, pass.Now)),
					Help:    "write the day on which the lesson was written or checked",
				})
			}
		}
	}
	return nil
}
