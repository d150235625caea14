package lint

import "memo/memory"

var danglingEntry = Rule{
	Name:     "dangling-entry",
	Severity: Error,
	On:       Lessons | Indexes,
	Fixable:  true,
	Summary:  "An index lists a lesson that is not there",
	Explanation: "The hook is still loaded on every task, and leads nowhere. `--fix` drops the entry, or points it " +
		"at the lesson's new name if it can tell that the file was renamed. `memo restore` brings back a lesson " +
		"that was deleted by mistake.\n\nExamples in code and comments are not entries.",
	Needs: []*Fact{listedLinks},
	Judge: judgeDanglingEntries,
}

func judgeDanglingEntries(pass *Pass) error {
	for _, x := range pass.indexes() {
		for _, entry := range x.dangling {
			link := entry.Link.Target
			f := Finding{
				Start: link.Start, End: link.End, Target: link.In(x.Text),
				Message: "there is no lesson " + entry.Link.Dest,
				Help:    "run `memo index` to drop the entry",
				Edits:   []memory.Edit{x.Drop(entry)},
			}
			if lesson := x.renamed[x.Target(entry)]; lesson != nil {
				f.Suggestion = memory.LinkTarget(x.Path, lesson.Path())
				f.Message += "; it is now " + f.Suggestion
				f.Help = "run `memo lint --fix`, which keeps the hook"
				f.Edits = []memory.Edit{{Start: link.Start, End: link.End, New: f.Suggestion}}
			} else if x.conflicted {
				f.Edits = nil
			} else if pass.Tree.Staged && pass.run.view.onDisk(x.Target(entry)) {
				f.Message = entry.Link.Dest + " is listed but is not part of this commit"
				f.Help, f.Edits = "run `git add "+shellWord(x.Target(entry))+"`", nil
			}
			pass.Report(x.Path, f)
		}
	}
	return nil
}
