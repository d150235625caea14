package cite

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"memo/internal/cache"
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
	// Rechecked is from its header. Keyless says that its answer may be in a side file instead.
	Rechecked, Keyless bool
}

// NotFullyChecked is the one flag that is no reason for doubt: git failed, or took too long.
const NotFullyChecked = "citations not fully checked"

// Flags returns, for each lesson, the reasons to doubt it: that it is stale, cites something gone
// or changed, or was confirmed against other code. With warm caches it starts no process and does
// not call scan, and still sees a file that was deleted a moment ago.
func (c *Checker) Flags(ctx context.Context, scan func() *memory.Listing, lessons []Served) [][]string {
	return c.flags(ctx, scan, lessons, false)
}

// BriefFlags is [Checker.Flags] for text that nobody asked for, such as a hook's. It names one
// thing that is gone, and none that whoever confirmed the lesson has seen. It gives the age only
// where [memory.Lifetimes.AgeMatters].
func (c *Checker) BriefFlags(ctx context.Context, scan func() *memory.Listing, lessons []Served) [][]string {
	return c.flags(ctx, scan, lessons, true)
}

func (c *Checker) flags(ctx context.Context, scan func() *memory.Listing, lessons []Served, brief bool) [][]string {
	mostLosses := 3 // keeps the warnings on a thoroughly rotten lesson shorter than its hook
	if brief {
		mostLosses = 1
	}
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
	now, lifetimes := c.store.Now(), c.store.Lifetimes()
	givesAge := func(lesson Served) bool { return !brief || lifetimes.AgeMatters(lesson.Type) }
	// A global lesson is about no one repository, so only its age can tell against it.
	own := filter(lessons, func(lesson Served) bool { return !c.store.IsGlobal(lesson.Path) && !memory.IsIndex(lesson.Path) })
	records, err := c.records(ctx, scan, own, func(lesson Served) bool { return givesAge(lesson) && lesson.Dated.IsZero() })
	standings := make([]Standing, len(lessons))
	if err == nil && c.repo != nil {
		standings, err = c.ServedStandings(ctx, lessons)
	}
	for i, lesson := range lessons {
		flags[i] = []string{}
		if memory.IsIndex(lesson.Path) { // one note in it is served, not the whole
			continue
		}
		record := records[lesson.Path]
		if givesAge(lesson) {
			since := ageFrom(c.store, lesson.Path, lesson.Dated, record.written)
			if lesson.Keyless && lifetimes.Stale(lesson.Type, since, now) {
				since = c.Renewed(lesson.Path, since)
			}
			if lifetimes.Stale(lesson.Type, since, now) {
				flags[i] = append(flags[i], fmt.Sprintf("stale: %d days old", memory.Age(since, now)))
			}
		}
		if c.store.IsGlobal(lesson.Path) {
			continue
		}
		evidence := c.lossFlags(record.claims, mostLosses)
		switch {
		case brief && standings[i].Status == Confirmed:
			evidence = nil
		case len(evidence) > 0:
		case standings[i].Status == Changed:
			evidence = []string{plain.Line(standings[i].Reason(mostLosses))}
		case brief && len(lessons) <= mostQuoting && err == nil && slices.ContainsFunc(record.claims, func(c claim) bool { return c.quotes }):
			evidence, err = c.quoteFlags(ctx, lesson)
		}
		flags[i] = append(flags[i], evidence...)
		if err != nil {
			flags[i] = append(flags[i], NotFullyChecked)
		}
	}
	return flags
}

// lossFlags names what the claims cite that is gone, each thing once. It starts no process.
func (c *Checker) lossFlags(claims []claim, most int) (flags []string) {
	seen := map[string]bool{}
	for _, claim := range claims {
		if seen[claim.name] || claim.quotes {
			continue
		}
		seen[claim.name] = true
		if slices.ContainsFunc(claim.places, func(place string) bool {
			info, err := os.Lstat(c.store.Abs(place))
			return err == nil && (claim.alive || !info.IsDir()) // a removed folder often lingers, with ignored files
		}) {
			continue
		}
		if claim.alive {
			claim.name = claim.places[0] // a partial name may have moved; this much is certain
		}
		flag := "cites " + claim.name + ", which is gone"
		if claim.movedTo != "" {
			flag += " (now " + claim.movedTo + ")"
		}
		flags = append(flags, plain.Line(flag))
	}
	if more := len(flags) - most; more > 0 {
		return append(flags[:most], fmt.Sprintf("cites %d more gone", more))
	}
	return flags
}

// mostQuoting is the number of lessons up to which their quotes are checked. That takes a search of
// the code, which is worth it for what a hook recalls, and not for a whole index.
const mostQuoting = 5

// quoteFlags names the first quote or cited line of a lesson that HEAD has changed.
func (c *Checker) quoteFlags(ctx context.Context, lesson Served) ([]string, error) {
	cached, name := newWatchedCache[[]string](c, lesson.Stamp), "quotes-"+cache.Name(lesson.Path)
	flags, current := cached.load(name)
	if current {
		return flags, nil
	}
	doc, err := c.store.Read(lesson.Path)
	if err != nil {
		return nil, err
	}
	request := Request{Sources: []Source{{lesson.Path, heeded(doc)}}, Commit: c.head(), Watch: cached.watch}
	for _, judge := range [...]func(context.Context, Request) (Report, error){c.JudgeQuotes, c.JudgeLines} {
		report, err := judge(ctx, request)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(report.Verdicts, func(v CheckedCitation) bool { return v.State == Dead }); i >= 0 {
			flags = []string{"quotes " + plain.Cut(plain.Line(report.Verdicts[i].Text), 40) + ", which has changed"}
			break
		}
	}
	cached.save(name, flags)
	return flags, nil
}
