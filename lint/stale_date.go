package lint

import (
	"fmt"
	"path"
	"slices"
	"time"

	"memo/memory"
)

var staleDate = Rule{
	Name:     "stale-date",
	Severity: Warning,
	On:       Lessons,
	Summary:  "Nobody has confirmed a lesson for longer than its type stays true",
	Explanation: "An old note looks just like a current one. Check that the lesson still holds and run " +
		"`memo confirm`, which stamps `verified`; otherwise rewrite or remove it.\n\n" +
		"Age runs from the latest date in the frontmatter, else from the commit that wrote the present text, else " +
		"from the file's time. Assumptions last 30 days, baselines and project notes 90, gotchas and references 180, " +
		"and the rest 365. `stale` in `.memo.yaml` changes these.\n\n" +
		"Lessons without a date tend to come of age together, and then what is due is one review of their folder. " +
		"Five or more in a folder are reported as one finding; `--all` gives one for each.",
	Needs: []*Fact{soundDates},
	Judge: judgeStaleDates,
}

func judgeStaleDates(pass *Pass) error {
	committed, err := pass.Cite.Dates(pass.Context)
	if pass.Repo != nil {
		pass.Watch(pass.Repo.ShallowFile())
	}
	shallow, undated := pass.Repo != nil && pass.Repo.Shallow(), false
	for _, doc := range pass.Docs {
		f, since, how := Finding{}, doc.Date, "dated"
		for _, date := range writtenDates(doc) {
			if date.day.Equal(doc.Date) {
				f.Start, f.End = date.Start, date.End
			}
		}
		if since.IsZero() {
			var tracked bool
			if since, tracked = committed.Changed(doc.Path); !tracked && doc.file.Size > 0 && err == nil {
				since = doc.file.ModTime()
			}
			how, undated = "last changed", undated || tracked
		}
		if !pass.Store.Lifetimes().Stale(doc.Type, since, pass.Now) {
			continue
		}
		kind := "a lesson"
		if doc.Type != "" {
			kind = "type " + doc.Type
		}
		f.Message = fmt.Sprintf("%s %s, %d days ago; the limit for %s is %d",
			how, since.Format(time.DateOnly), memory.Age(since, pass.Now), kind, pass.Store.Lifetimes().Days(doc.Type))
		f.Help = "if it still holds, run `memo confirm " + shellWord(doc.file.Ref()) + "`"
		f.extent = memory.Age(since, pass.Now)
		pass.Report(doc.Path, f)
	}
	if shallow && undated {
		pass.NotChecked("this is a shallow clone, so lessons without a date may be older than they look; run git fetch --unshallow")
	}
	return err
}

// staleTogether is the number of undated, stale lessons from which a folder gets
// one finding. Read one by one, about half of such findings in real stores were
// on lessons that gave no other sign of being wrong.
const staleTogether = 5

// FoldStale replaces the findings of each folder in which many lessons without a
// date have gone stale with one, on the oldest, whose related places are the rest.
func (r *Report) FoldStale() {
	folders := map[string][]*Finding{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Rule == staleDate.Name && f.End == 0 {
			folders[path.Dir(f.Path)] = append(folders[path.Dir(f.Path)], f)
		}
	}
	for _, stale := range folders {
		if len(stale) < staleTogether {
			continue
		}
		slices.SortStableFunc(stale, func(a, b *Finding) int { return b.extent - a.extent })
		oldest := stale[0]
		for _, f := range stale[1:] {
			oldest.Related = append(oldest.Related, Related{Path: f.Path, Line: f.Line, Note: f.Message})
			f.Severity = Off
		}
		oldest.Message = fmt.Sprintf("%d lessons in this folder are due for review; this, the oldest, was %s", len(stale), oldest.Message)
		oldest.Help = "go through them with `memo prune --interactive`; `memo lint --rule stale-date` lists them"
	}
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool { return f.Severity == Off })
}
