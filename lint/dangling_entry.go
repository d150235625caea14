package lint

import (
	"memo/memory"
)

var danglingEntry = Rule{
	Name:     "dangling-entry",
	Severity: Error,
	On:       Lessons | Indexes,
	Fixable:  true,
	Summary:  "An index lists a lesson that is not there",
	Explanation: "The hook is still loaded on every task, and leads nowhere. `--fix` drops the entry, or points it " +
		"at the lesson's new name if it can tell that the file was renamed. `memo restore` brings back a lesson " +
		"that was deleted by mistake.\n\nWhere git ignores the lesson but not the index, a teammate may have it: " +
		"that is a warning, and the entry stays.\n\nExamples in code and comments are not entries.",
	Needs: []*Fact{listedLinks},
	Judge: judgeDanglingEntries,
}

func judgeDanglingEntries(pass *Pass) error {
	for _, x := range pass.indexes() {
		private := pass.keptPrivate(x)
		for _, entry := range x.dangling {
			link := entry.Link.Target
			f := Finding{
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
				f.Severity, f.Edits = Warning, nil
			case x.conflicted:
				f.Edits = nil
			case pass.Tree.Staged && pass.run.view.onDisk(x.Target(entry)):
				f.Message = entry.Link.Dest + " is listed but is not part of this commit"
				f.Help, f.Edits = "run `git add "+shellWord(x.Target(entry))+"`", nil
			}
			pass.Report(x.Path, f)
		}
	}
	return nil
}

// keptPrivate returns the set of an index's missing lessons that other clones may have.
func (p *Pass) keptPrivate(x checkedIndex) map[string]bool {
	if p.Repo == nil || len(x.dangling) == 0 {
		return nil
	}
	targets := x.Targets(x.dangling)
	if p.run.watches.kept() {
		p.Watch(p.Repo.IndexFile())
		for _, file := range append(p.Repo.IgnoreFiles(targets), p.Repo.UserIgnoreFiles(p.Context)...) {
			p.Watch(file)
		}
	}
	return p.Repo.KeptPrivate(p.Context, x.Path, targets)
}
