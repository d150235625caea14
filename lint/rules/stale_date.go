package rules

import (
	"fmt"
	"slices"
	"time"

	"memo/internal/git"
	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory"
)

// StaleDate is the rule on a lesson's age, which is the Extent of its finding in days.
var StaleDate = analysis.Rule{
	Name:     "stale-date",
	Severity: analysis.Warning,
	On:       analysis.Lessons,
	Summary:  "Nobody has confirmed a lesson for longer than its type stays true",
	Explanation: "An old note looks just like a current one. Check that the lesson still holds and run " +
		"`memo confirm`, which stamps `verified`; otherwise rewrite or remove it.\n\n" +
		"Age runs from the latest date in the frontmatter, else from the commit that last changed the wording, else " +
		"from the file's time. Assumptions last 30 days, baselines and project notes 90, gotchas and references 180, " +
		"and the rest 365. `stale` in `.memo.yaml` changes these.\n\n" +
		"Lessons without a date tend to come of age together, and then what is due is one review of their folder. " +
		"Five or more in a folder are reported as one finding; `--all` gives one for each.",
	Needs: []analysis.AnyFact{soundDates},
	Judge: judgeStaleDates,
}

func judgeStaleDates(pass *analysis.Pass) error {
	committed, err := pass.Cite().Dates(pass.Context)
	for _, file := range slices.Concat(committed.DependsOn, pass.Cite().SideFiles()) {
		pass.Watch(file)
	}
	repo := git.Of(pass.Store())
	shallow, undated := repo != nil && repo.Shallow(), false
	lifetimes, now := pass.Store().Lifetimes(), pass.Now()
	for _, doc := range pass.Docs {
		f, since, how := analysis.Finding{}, doc.Date, "dated"
		for _, date := range soundDates.Of(doc) {
			if date.day.Equal(doc.Date) {
				f.Start, f.End = date.Start, date.End
			}
		}
		if since.IsZero() {
			var tracked bool
			if since, tracked = committed.Changed(doc.Path); !tracked && doc.File.Size > 0 && err == nil {
				since = doc.File.ModTime()
			}
			how, undated = "last changed", undated || tracked
		}
		if lifetimes.Stale(doc.Type, since, now) && doc.File.Folder != nil && doc.File.Keyless() {
			if renewed := pass.Cite().Renewed(doc.Path, since); renewed.After(since) {
				since, how = renewed, "confirmed"
			}
		}
		if !lifetimes.Stale(doc.Type, since, now) {
			continue
		}
		kind := "a lesson"
		if doc.Type != "" {
			kind = "type " + doc.Type
		}
		f.Message = fmt.Sprintf("%s %s, %d days ago; the limit for %s is %d",
			how, since.Format(time.DateOnly), memory.Age(since, now), kind, lifetimes.Days(doc.Type))
		f.Help = "if it still holds, run `memo confirm " + shell.Quote(doc.File.Ref()) + "`"
		f.Extent = memory.Age(since, now)
		pass.Report(doc.Path, f)
	}
	if shallow && undated {
		pass.NotChecked("this is a shallow clone, so lessons without a date may be older than they look; run git fetch --unshallow")
	}
	return err
}
