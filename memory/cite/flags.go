package cite

import (
	"context"
	"fmt"
	"time"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/stamp"
)

// Served is a lesson that is about to be shown.
type Served struct {
	Path  string
	Stamp stamp.Stamp // from the listing
	Type  string
	Dated time.Time // the latest date in its frontmatter; zero if there is none
}

// maxLossFlags keeps the warnings on a thoroughly rotten lesson shorter than its hook.
const maxLossFlags = 3

// Flags returns, for each lesson, the reasons to doubt it: that it is stale, or cites
// something gone. It starts no process, and does not call scan, unless HEAD or one of the
// lessons has changed, and still sees a file that was deleted a moment ago.
func (c *Checker) Flags(ctx context.Context, scan func() *memory.Listing, lessons []Served) [][]string {
	flags := make([][]string, len(lessons))
	if len(lessons) == 0 {
		return flags
	}
	if deadline, limited := ctx.Deadline(); limited {
		// Unchecked hits beat none. What git had said by then is kept for the next call.
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	ages, now := c.Ages(ctx), c.store.Now()
	claims, err := c.claims(ctx, scan, lessons)
	for i, lesson := range lessons {
		flags[i] = []string{}
		if memory.IsIndex(lesson.Path) { // one note in it is served, not the whole
			continue
		}
		if since := ages.Of(lesson.Path, lesson.Dated); c.store.Lifetimes().Stale(lesson.Type, since, now) {
			flags[i] = append(flags[i], fmt.Sprintf("stale: %d days old", memory.Age(since, now)))
		}
		flags[i] = append(flags[i], lossFlags(c.Losses(claims[lesson.Path]))...)
		if err != nil {
			flags[i] = append(flags[i], "citations not fully checked")
		}
	}
	return flags
}

func lossFlags(losses []Loss) []string {
	var flags []string
	for _, loss := range losses[:min(len(losses), maxLossFlags)] {
		flag := "cites " + loss.Name + ", which is gone"
		if loss.MovedTo != "" {
			flag += " (now " + loss.MovedTo + ")"
		}
		flags = append(flags, plain.Line(flag))
	}
	if more := len(losses) - maxLossFlags; more > 0 {
		flags = append(flags, fmt.Sprintf("cites %d more gone", more))
	}
	return flags
}
