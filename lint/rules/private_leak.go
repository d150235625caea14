package rules

import (
	"memo/internal/git"
	"memo/internal/shell"
	"memo/lint/analysis"
	"memo/memory"
)

var privateLeak = analysis.Rule{
	Name:     "private-leak",
	Severity: analysis.Error,
	On:       analysis.Lessons | analysis.Indexes,
	Fixable:  true,
	Summary:  "Words of a private lesson are about to be committed",
	Explanation: "A lesson that git ignores is private, and its line in a shared index would publish its name and hook. " +
		"memo writes no such line, but an editor or an agent may. `--fix` and `memo index` take it out, and recall still finds " +
		"the lesson. To share the lesson instead, `git add -f` it. A line that is committed already is left alone.\n\n" +
		"A commit that adds a file to `.claude/agent-memory-local` is stopped too.",
	Judge: judgePrivateLeaks,
}

// privateFiles is which of the lessons and indexes are private.
var privateFiles = &analysis.Shared[map[string]bool]{Compute: func(pass *analysis.Pass) map[string]bool {
	repo := watchedRepo(pass)
	if repo == nil {
		return nil
	}
	var indexes, files []string
	for _, folder := range pass.Listing().Active() {
		indexes = append(indexes, folder.Path+"/"+memory.IndexName)
		files = append(files, folder.IndexPath())
		for _, file := range folder.Files {
			files = append(files, file.Path())
		}
	}
	if pass.Watching() {
		for _, file := range append(repo.IgnoreFiles(indexes), repo.UserIgnoreFiles(pass.Context)...) {
			pass.Watch(file)
		}
	}
	return pass.Store().PrivateFiles(pass.Context, files...)
}}

func judgePrivateLeaks(pass *analysis.Pass) error {
	if pass.Tree().Commit != "" { // what is committed is no longer private
		return nil
	}
	private := privateFiles.Of(pass)
	for _, doc := range pass.Docs {
		if !doc.Wanted || private[doc.Path] {
			continue
		}
		committed := func() string { return pass.Store().Committed(pass.Context, doc.Path) }
		if memory.IsLocal(doc.Path) && git.Of(pass.Store()) != nil && committed() == "" {
			pass.Report(doc.Path, analysis.Finding{
				Message: "this folder is for private memory, and git is about to commit the file",
				Help:    "run `git rm --cached " + shell.Quote(doc.Path) + "`; memo mv --publish shares a lesson",
			})
		}
		if doc.Kind != analysis.Indexes || len(private) == 0 {
			continue
		}
		if x := parseIndex(pass, doc.File.Folder); x != nil {
			for _, leak := range x.Leaks(pass.Catalog(), private, committed) {
				link := leak.Link.Target
				pass.Report(x.Path, analysis.Finding{
					Start: link.Start, End: link.End, Target: link.In(x.Text), Edits: []memory.Edit{leak.Mend},
					Message: "git ignores " + leak.Link.Dest + ", and this line would publish its words",
					Help:    "run `memo index` to take the line out, or share the lesson with `git add -f " + shell.Quote(leak.Lesson) + "`",
				})
			}
		}
	}
	return nil
}
