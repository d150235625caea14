package rules

import (
	"cmp"
	"fmt"
	"strings"

	"memo/index"
	"memo/internal/plain"
	"memo/lint/analysis"
	"memo/memory"
)

var indexSize = analysis.Rule{
	Name:     "index-size",
	Severity: analysis.Error,
	On:       analysis.Lessons | analysis.Indexes,
	Summary:  "Part of an index is past what the agent loads",
	Explanation: "The host loads the first 200 lines or 25,000 characters of `MEMORY.md` and drops the rest unseen, " +
		"which is usually the newest lessons. The finding stands on the first line that is lost and names the " +
		"entries that will not load. From 80% of either limit it is a warning. `index` in `.memo.yaml` sets the limits.\n\n" +
		"`memo index --split` turns the notes in an index into lessons, and `memo prune --fit` also archives the coldest ones. " +
		"The commit gate stops a commit that takes an index over the cap, or loses more lines of one that is over already, " +
		"unless it is a merge or only lists lessons that had no entry.",
	Needs: []analysis.AnyFact{measure, listedLinks},
	Judge: judgeIndexSizes,
}

const (
	// nearlyFull leaves an owner some forty entries' notice.
	nearlyFull = 0.8
	// mostNamed is how many lost entries fit in a message. All are in Related.
	mostNamed = 12
)

var measure = &analysis.Fact[index.Size]{Collect: func(page *analysis.Page) (size index.Size) {
	if page.Kind == analysis.Indexes {
		size = index.Measure(page.Doc.Text)
	}
	return size
}}

func judgeIndexSizes(pass *analysis.Pass) error {
	limit := index.Cap(pass.Settings())
	completed := completedOverflows(pass, limit)
	if pass.Tree().Commit != "" { // the commit that a change is compared with
		for path, f := range completed {
			pass.Report(path, f)
		}
	}
	for _, doc := range pass.Docs {
		size := measure.Of(doc)
		switch share := size.Share(limit); {
		case !doc.Wanted || pass.Tree().Commit != "" && completed[doc.Path].Extent > 0:
		case share > 1:
			text, err := pass.Read(doc.Path)
			if err != nil {
				return err
			}
			x := index.Parse(text)
			f := overflow(x, size, limit)
			if remedy := x.Remedy(limit, pass.Catalog()); remedy != "" && !doc.File.Guest() {
				f.Help = "run `" + remedy + "`"
			}
			f.Extent = max(f.Extent, completed[doc.Path].Extent)
			pass.Report(doc.Path, f)
		case share >= nearlyFull:
			pass.Report(doc.Path, analysis.Finding{
				Severity: analysis.Warning,
				Message:  fmt.Sprintf("this index is %d%% full: %s", int(share*100), tighterLimit(size, limit)),
				Help:     "shorten its hooks, or see what `memo prune` proposes",
				Extent:   1,
			})
		}
	}
	return nil
}

// completedOverflows returns the findings that indexes would have if they listed all their lessons.
// An agent sees an unlisted lesson no more than a line past the cap, so the gate counts both alike,
// and the change that only lists such lessons brings nothing.
func completedOverflows(pass *analysis.Pass, limit index.Size) map[string]analysis.Finding {
	findings := map[string]analysis.Finding{}
	for _, x := range checkedIndexes.Of(pass) {
		var additions []index.Addition
		for _, lesson := range x.missing {
			additions = append(additions, x.AdditionFor(lesson.Path(), lesson.Header))
		}
		doc := x.With(x.Insert(additions...)...)
		if size := index.Measure(doc.Text); len(additions) > 0 && size.Share(limit) > 1 {
			findings[x.Path] = overflow(index.Parse(doc), size, limit)
		}
	}
	return findings
}

func overflow(x *index.Index, size, limit index.Size) analysis.Finding {
	cutoff := index.Cutoff(x.Text, limit)
	lostText := strings.TrimSpace(x.Text[cutoff:])
	first, _, _ := strings.Cut(lostText, "\n")
	f := analysis.Finding{Start: len(x.Text) - len(strings.TrimLeft(x.Text[cutoff:], " \t\r\n")), Extent: 1 + index.Measure(lostText).Lines}
	f.End = f.Start + len(strings.TrimSpace(first))
	f.Message = fmt.Sprintf("this index has %s; from here on it will not load", tighterLimit(size, limit))
	f.Help = "shorten it"

	var names []string
	for _, entry := range x.Unloaded(limit) {
		names = append(names, memory.Stem(entry.Link.Dest))
		f.Related = append(f.Related, analysis.Related{
			Path: x.Path, Start: entry.Lines.Start, Note: cmp.Or(entry.Title, entry.Link.Dest) + " will not load",
		})
	}
	if len(names) > 0 {
		f.Message += ": " + strings.Join(plain.Few(names, mostNamed), ", ")
	}
	return f
}

func tighterLimit(size, limit index.Size) string {
	if size.Lines*limit.Units >= size.Units*limit.Lines {
		return fmt.Sprintf("%d lines of the %d allowed", size.Lines, limit.Lines)
	}
	return fmt.Sprintf("%d characters of the %d allowed", size.Units, limit.Units)
}
