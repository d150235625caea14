package rules

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"memo/internal/pathglob"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/cite"
)

// DeadPath is the rule on cited files.
var DeadPath = analysis.Rule{
	Name:     "dead-path",
	Severity: analysis.Error,
	On:       analysis.Everything,
	Fixable:  true,
	Summary:  "A cited file or folder has been deleted or renamed",
	Explanation: "An agent that is sent to a missing file searches in vain, or writes it again. The finding names the " +
		"commit that removed the path. If the file was renamed, `--fix` writes the new path and keeps the line number " +
		"and the form of a link. A file that became a folder, or moved with its folder, counts as renamed. If something " +
		"else took its place, `--fix --repoint OLD=NEW` mends every citation; otherwise check whether the rest still " +
		"holds, and reword or remove it.\n\n" +
		"Full, partial and bare names count, in code spans, prose, links and `paths`, but only if they named something " +
		"in this repository when they were written, or since. Code blocks, paths that git now ignores and those that " +
		"the text itself calls gone are passed over. A full path that had gone before it was written is a warning.",
	Needs: []analysis.AnyFact{citedPaths},
	Judge: judgeDeadPaths,
}

var citedPaths = &analysis.Fact[[]cite.Citation]{Collect: func(page *analysis.Page) []cite.Citation { return cite.Paths(page.Doc) }}

func judgeDeadPaths(pass *analysis.Pass) error {
	verdicts, err := judgeCitations(pass, pass.Cite().JudgePaths, citedPaths)
	for _, v := range verdicts {
		if v.MovedTo != "" && !v.Repointed && tellsOfRename(pass, v) {
			continue
		}
		f, when := citationFinding(pass, v)
		switch {
		case v.Form == cite.Glob:
			f.Message = v.Text + " matches nothing: its last file went " + when
		case v.MovedTo != "":
			f.Message = v.Places[0] + " was renamed " + when + " and is now " + v.MovedTo
			if v.Ambiguous {
				f.Message += "; the name may also mean another file that has gone"
			}
		default:
			f.Message = v.Places[0] + " was deleted " + when
		}
		if v.State == cite.AlreadyGone {
			f.Severity, f.Message = analysis.Warning, f.Message+"; it was gone before this was written"
		}
		f.Help, f.Missing = "check what still holds, and reword or remove it"+editCommand(pass, v), v.Places[0]
		if edit, ok := repointing(pass, v); ok {
			f.Edits = []memory.Edit{edit}
			f.Help = "run `memo lint --fix` to write the new path"
		}
		pass.Report(v.Source, f)
	}
	return err
}

// repointing returns the edit that writes a verdict's new path, unless that would be read
// as something else where it stands: by YAML, as a glob, or as two words of a sentence.
func repointing(pass *analysis.Pass, v cite.CheckedCitation) (edit memory.Edit, ok bool) {
	edit = memory.Edit{Start: v.Start, End: v.End, New: v.Suggestion}
	awkward := strings.ContainsFunc(edit.New, func(c rune) bool {
		return !unicode.In(c, unicode.L, unicode.N, unicode.M) && !strings.ContainsRune("/._-"+v.Text, c)
	})
	if edit.New == "" || !awkward && strings.Contains(strings.TrimSuffix(edit.New, "/"), "/") {
		return edit, edit.New != ""
	}
	doc, err := pass.Read(v.Source)
	switch {
	case err != nil || v.End > len(doc.Text): // it changed during the run
		return edit, false
	case v.Start < doc.BodyStart:
		if doc.Field("paths").Contains(v.Start) && strings.Contains(strings.TrimSuffix(v.Text, "/"), "/") {
			edit.New = pathglob.Anchor(edit.New) // a name alone would match in every folder
		}
		return edit, !awkward
	}
	line := doc.WholeLines(memory.Span{Start: v.Start, End: v.End})
	reworded := memory.NewDocument(doc.Path, strings.TrimSpace(doc.Text[line.Start:v.Start]+edit.New+doc.Text[v.End:line.End]))
	return edit, !awkward || slices.ContainsFunc(cite.Paths(reworded), func(c cite.Citation) bool {
		return c.Text == edit.New && path.Base(c.Name) == path.Base(v.MovedTo)
	})
}

// tellsOfRename reports whether the new name stands beside the old one, as in
// "a.go becomes b.go", which is as true as ever and which a fix would turn into nonsense.
func tellsOfRename(pass *analysis.Pass, v cite.CheckedCitation) bool {
	const reach = 60 // a few words
	for _, c := range citedPaths.Of(pass.Doc(v.Source)) {
		isNew := strings.HasSuffix(path.Clean("/"+v.MovedTo), "/"+c.Name) && !strings.HasSuffix("/"+v.Places[0], "/"+c.Name)
		if isNew && (c.Start >= v.End || c.End <= v.Start) && c.Start < v.End+reach && v.Start < c.End+reach {
			return true
		}
	}
	return false
}
