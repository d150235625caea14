package lint

import (
	"fmt"
	"path"
	"slices"

	"memo/lint/rules"
)

// A Report is the outcome of a run.
type Report struct {
	Findings  []Finding   `json:"findings"` // by path and position
	Unchecked []Unchecked `json:"unchecked"`
	Files     int         `json:"files"` // how many were looked at

	volatile bool // another run might differ although no file has changed
}

// Count returns the number of findings with this severity.
func (r *Report) Count(severity Severity) int {
	return r.count(func(f *Finding) bool { return f.Severity == severity })
}

// Fails reports whether a run with these findings fails: for an error, or if it is strict, for a
// warning about memory in which memo is no guest.
func (r *Report) Fails(strict bool) bool {
	return r.count(func(f *Finding) bool { return f.Severity == Error || strict && f.Severity == Warning && !f.Guest }) > 0
}

// Fixable returns the number of findings that can be mended unattended.
func (r *Report) Fixable() int { return r.count(func(f *Finding) bool { return f.Fixable }) }

func (r *Report) count(counts func(*Finding) bool) (n int) {
	for i := range r.Findings {
		if counts(&r.Findings[i]) {
			n++
		}
	}
	return n
}

// staleTogether is the number of undated, stale lessons from which a folder gets
// one finding. Read one by one, about half of such findings in real stores were
// on lessons that gave no other sign of being wrong.
const staleTogether = 5

// FoldStale replaces the findings of each folder in which many lessons without a
// date have gone stale with one, on the oldest, whose related places are the rest.
func (r *Report) FoldStale() {
	type group struct {
		folder string
		guest  bool
	}
	folders := map[group][]*Finding{}
	for i := range r.Findings {
		if f := &r.Findings[i]; f.Rule == rules.StaleDate.Name && f.End == f.Start {
			at := group{path.Dir(f.Path), f.Guest}
			folders[at] = append(folders[at], f)
		}
	}
	for _, stale := range folders {
		if len(stale) < staleTogether {
			continue
		}
		slices.SortStableFunc(stale, func(a, b *Finding) int { return b.Extent - a.Extent })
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
