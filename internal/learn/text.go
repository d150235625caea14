package learn

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"memo/internal/plain"
)

// Headline sums a report up in one line.
func (r Report) Headline() string {
	switch again := r.Recurring; {
	case again.Failures > 0:
		return fmt.Sprintf("%s came back %d times in %s", plain.Count(again.Failures, "failure"), again.Times, plain.Count(again.Conversations, "conversation"))
	case r.Conversations > 0:
		return fmt.Sprintf("%s in %s", plain.Count(len(r.Candidates)+r.Omitted, "candidate"), plain.Count(r.Conversations, "conversation"))
	}
	return plain.Count(len(r.Candidates)+r.Omitted, "candidate")
}

// Tally says how often a candidate was met and when last, or "" for a revert.
func (c Candidate) Tally() string {
	if len(c.Moments) == 0 {
		return ""
	}
	tally := "once"
	if len(c.Moments) > 1 {
		tally = strconv.Itoa(len(c.Moments)) + " times in " + plain.Count(c.Conversations, "conversation")
	}
	if last := slices.MaxFunc(c.Moments, func(a, b Moment) int { return a.Time.Compare(b.Time) }).Time; !last.IsZero() {
		tally += ", last on " + last.Format(time.DateOnly)
	}
	return tally
}

// Evidence returns all that there is to say of a candidate besides its summary, a line each.
func (c Candidate) Evidence() []string {
	lines := slices.Clone(c.Details)
	switch {
	case c.Known == "":
	case c.Draft == nil:
		lines = append(lines, c.Known+" had this already, and it was not enough: reword it, or have it enforced")
	default:
		lines = append(lines, c.Known+" had this already, and it was not enough. A lesson with these keys would stop it:")
		for _, key := range c.Draft.Frontmatter() {
			lines = append(lines, "  "+key)
		}
	}
	return lines
}
