package rules

import (
	"strings"

	"memo/internal/compare"
	"memo/lint/analysis"
	"memo/memory"
)

var statusNote = analysis.Rule{
	Name:     "status-note",
	Severity: analysis.Warning,
	Summary:  "A lesson records the state of a ticket, review or task",
	Explanation: `The tracker and git already hold that, and keep it current. The copy is wrong within
days and still costs a line of the index at the start of every task.

Reported when signs add up in the name and description: a ticket, pull request or plan as the
subject, a state such as "merged" or "blocked", a review or session, a date or commit; and in the
body, a status line, a ticked checklist or an opening that reports work done. Citing a ticket as the source of a lesson is fine.

Delete the note. If the work taught something, write that down instead, in words that will
hold after the ticket is closed.`,
	On:    analysis.Lessons,
	Check: checkStatusNote,
}

// enoughSigns is more than any common sign weighs alone: lessons cite tickets, and tests pass and fail.
const enoughSigns = 3

func checkStatusNote(page *analysis.Page) {
	if signs := readStatusSigns(page.Lesson); signs.total() >= enoughSigns {
		span := compare.DescriptionSpan(page.Doc)
		page.Report(analysis.Finding{
			Start: span.Start, End: span.End,
			Message: "records the state of work, not a lesson: “" + strings.Join(signs.evidence(), "”, “") + "”",
			Help:    "delete it, or rewrite it as what the work taught; `memo prune` lists such notes together",
		})
	}
}

// StatusCertainty says how sure the rule status-note is of a lesson that it reports:
// 0 if the signs only just suffice, and nearer 1 with each further one.
func StatusCertainty(lesson *memory.Lesson) float64 {
	surplus := float64(max(readStatusSigns(lesson).total()-enoughSigns, 0))
	return surplus / (surplus + 2)
}

func readStatusSigns(lesson *memory.Lesson) (signs statusSigns) {
	if lesson.Pinned || lesson.Enforces {
		return signs
	}
	signs.readHeadline(lesson.Description)
	signs.readName(memory.Stem(lesson.Path))
	if signs.total() > 0 {
		signs.readBody(lesson.Document)
	}
	switch lesson.Type {
	case memory.Feedback, memory.Gotcha, memory.Decision, memory.Rejected, memory.Assumption, memory.Baseline, memory.User:
		signs.note(adviceSign, -2, "")
	case memory.Reference:
		signs.note(adviceSign, -1, "")
	}
	return signs
}
