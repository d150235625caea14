package rules

import (
	"memo/internal/git"
	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/stamp"
)

var danglingEntry = analysis.Rule{
	Name:     "dangling-entry",
	Severity: analysis.Error,
	On:       analysis.Lessons | analysis.Indexes,
	Fixable:  true,
	Summary:  "An index lists a lesson that is not there",
	Explanation: "The hook is still loaded on every task, and leads nowhere. `--fix` drops the entry, or points it " +
		"at the lesson's new name if it can tell that the file was renamed. `memo restore` brings back a lesson " +
		"that was deleted by mistake.\n\nWhere git ignores the lesson but not the index, a teammate may have it: " +
		"that is a warning, and the entry stays.\n\nEach of several links on a line, a table row with a link for a cell and a reference link are entries too. A link within a " +
		"sentence is a warning, and is left to you. Examples in code and comments are not entries.",
	Needs: []analysis.AnyFact{listedLinks},
	Judge: judgeDanglingEntries,
}

func judgeDanglingEntries(pass *analysis.Pass) error {
	for _, x := range checkedIndexes.Of(pass) {
		private := keptPrivate(pass, x)
		for _, entry := range x.dangling {
			link := entry.Link.Target
			f := analysis.Finding{
				Start: link.Start, End: link.End, Target: link.In(x.Text),
				Message: "there is no lesson " + entry.Link.Dest,
				Help:    "run `memo index` to drop the entry",
				Edits:   []memory.Edit{x.Drop(entry)},
			}
			switch lesson := x.renamed[x.Target(entry)]; {
			case lesson != nil:
				f.Suggestion = memory.LinkTarget(x.Path, lesson.Path())
				f.Message += "; it is now " + f.Suggestion
				f.Help = "run `memo lint --fix`, which keeps the hook"
				f.Edits = []memory.Edit{{Start: link.Start, End: link.End, New: f.Suggestion}}
			case private[x.Target(entry)]:
				f.Message = entry.Link.Dest + " is listed, but git ignores it, so it can be in some clones only"
				f.Help = "whoever has it can share it with `git add -f`; if nobody has, delete the entry"
				f.Severity, f.Edits = analysis.Warning, nil
			case x.conflicted:
				f.Edits = nil
			case pass.Tree().Staged && stamp.Of(pass.Store().Abs(x.Target(entry))) != stamp.Missing:
				f.Message = entry.Link.Dest + " is listed but is not part of this commit"
				f.Help, f.Edits = "run `git add "+shell.Quote(x.Target(entry))+"`", nil
			}
			pass.Report(x.Path, f)
		}
		for _, stray := range x.strays {
			link := stray.Link.Target
			pass.Report(x.Path, analysis.Finding{
				Start: link.Start, End: link.End, Target: link.In(x.Text), Severity: analysis.Warning,
				Message: "there is no lesson " + stray.Link.Dest, Help: "correct the link, or reword the text around it",
			})
		}
	}
	return nil
}

// keptPrivate returns the set of an index's missing lessons that other clones may have.
func keptPrivate(pass *analysis.Pass, x checkedIndex) map[string]bool {
	if len(x.dangling) == 0 || git.Of(pass.Store()) == nil {
		return nil
	}
	privateFiles.Of(pass) // which watches what decides
	return git.Of(pass.Store()).KeptPrivate(pass.Context, x.Path, x.Targets(x.dangling))
}
