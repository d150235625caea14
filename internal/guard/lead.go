package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/internal/task"
	"memo/memory"
)

// A leadPart is lines of one kind, the most needed first.
type leadPart struct {
	lines []string
	more  string // a format for the number left out
}

// Lead returns what an agent must know before anything else after a reset: the open
// task, its rejections, and stale assumptions. It is whole lines within a budget of tokens,
// and "" when there is nothing to say.
func (g *Guard) Lead(ctx context.Context, listing *memory.Listing, budget int) string {
	on, err := g.grounds(listing)
	if err != nil {
		g.Store.Warnf("%v", err) // the lessons are still worth having
	}
	var parts []leadPart
	if on.task != nil {
		parts = append(parts,
			leadPart{g.taskLines(on.task), "%d more lines of the task: memo task resume"},
			leadPart{g.rejectionLines(on.task, on.rejections, RejectedPrefix), "%d more rejections: memo list --type rejected"})
	}
	assumptions := leadPart{more: "%d more stale assumptions: memo list --type assumption"}
	stale, dates := g.staleAssumptions(ctx, on)
	for i, entry := range stale {
		assumptions.lines = append(assumptions.lines, fmt.Sprintf("Stale assumption (%s, from %s): %s", entry.File.Ref(), dates[i], entry.Description))
	}
	parts = append(parts, assumptions)
	for most, length := 12, 300; most > 0; most, length = most-1, length-20 {
		if text := leadText(parts, most, length); plain.Tokens(text) <= budget {
			return text
		}
	}
	if line := "A task is open: memo task resume\n"; on.task != nil && plain.Tokens(line) <= budget {
		return line
	}
	return ""
}

func leadText(parts []leadPart, most, length int) string {
	var text strings.Builder
	for _, part := range parts {
		for _, line := range part.lines[:min(len(part.lines), most)] {
			fmt.Fprintln(&text, plain.Cut(plain.Line(line), length))
		}
		if left := len(part.lines) - most; left > 0 {
			fmt.Fprintf(&text, "("+part.more+")\n", left)
		}
	}
	return text.String()
}

func (g *Guard) taskLines(t *task.Task) []string {
	lines := []string{"Open task (memo task resume has all of it): " + t.Goal}
	add := func(label string, items ...string) {
		if text := strings.Join(items, "; "); text != "" {
			lines = append(lines, "  "+label+": "+text)
		}
	}
	var done, rulings []string
	for _, step := range slices.Backward(t.Done) {
		done = append(done, step.Text)
	}
	for _, ruling := range slices.Backward(t.Rulings) {
		rulings = append(rulings, ruling.Text)
	}
	add("Next", t.Next)
	add("Criteria", t.Criteria...)
	add("Done", done...)
	add("Blocked by", t.Blockers...)
	add("Rulings", rulings...)
	add("Limits", t.Flags())
	if loops := t.Loops(); len(loops) > 0 {
		add("Loop", g.loopReason(loops[0]).Message)
	}
	return lines
}

// rejectionLines lists the ideas rejected while the task was open, and older ones on its subject.
func (g *Guard) rejectionLines(t *task.Task, rejections []*memory.Entry, label string) []string {
	if len(rejections) == 0 {
		return nil
	}
	subject := ReadProposal(g.words(), strings.Join(slices.Concat([]string{t.Goal, t.Next}, t.Criteria), ". "))
	started := memory.Day(t.Started.In(g.Store.Now().Location()))
	var recent, older []string
	for _, entry := range rejections {
		idea, isRecent := IdeaOf(entry.Description), !entry.Date.Before(started)
		if !isRecent && !subject.Touches(idea) {
			continue
		}
		line := label + idea
		if lesson, err := g.Store.Lesson(entry.File); err == nil && WhyOf(lesson) != "" {
			line += " — " + WhyOf(lesson)
		}
		if isRecent {
			recent = append(recent, line)
		} else {
			older = append(older, line)
		}
	}
	return append(recent, older...)
}
