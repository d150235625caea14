package rules

import (
	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory"
)

var unindexed = analysis.Rule{
	Name:     "unindexed",
	Severity: analysis.Error,
	On:       analysis.Lessons,
	Fixable:  true,
	Summary:  "A lesson is not in its index",
	Explanation: "An agent starts from `MEMORY.md` and never opens a lesson that is not there. A lesson counts as " +
		"indexed if the index links to it or names it in any way, or if an indexed lesson has a Markdown link to it or lists it as a `[[link]]`. " +
		"`--fix` and `memo index` add an entry with the lesson's description as its hook.",
	Needs: []analysis.AnyFact{listedLinks},
	Judge: judgeUnindexed,
}

func judgeUnindexed(pass *analysis.Pass) error {
	for _, x := range checkedIndexes.Of(pass) {
		for _, lesson := range x.missing {
			why := x.Path + " does not list it"
			if absent := lesson.File.Folder.Owner().Index == nil; absent && pass.Tree().Staged {
				why = "the commit has no " + x.Path
			} else if absent {
				why = "there is no " + x.Path
			}
			f := analysis.Finding{Message: "no agent will find this lesson: " + why, Help: "run `memo index`"}
			if pass.Tree().Staged && !memory.IsLocal(x.Path) {
				f.Help += ", then `git add " + shell.Quote(x.Path) + "`"
			}
			if !x.conflicted {
				f.ListIn = x.Path
			}
			pass.Report(lesson.Path(), f)
		}
	}
	return nil
}
