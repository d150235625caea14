package rules

import (
	"fmt"
	"strings"

	"memo/internal/compare"
	"memo/lint/analysis"
	"memo/memory"
)

var restatesInstructions = analysis.Rule{
	Name:     "restates-instructions",
	Severity: analysis.Warning,
	Summary:  "A lesson repeats what the instruction file already says",
	Explanation: `Agents load ` + "`CLAUDE.md` or `AGENTS.md`" + ` for every task, so a copy in memory teaches them
nothing, and goes stale when the original is changed. A fact has one home.

Reported when one paragraph of the instruction file has most of the words of a lesson's
description, or the file has half of its body. Quoting a rule in order to add to it is fine.
So is a lesson that the instructions point to, or that enforces them with ` + "`deny` or `pattern`" + `.

Delete the lesson, or cut it down to what the instructions do not say.`,
	On:    analysis.Lessons,
	Needs: []analysis.AnyFact{statementsFact},
	Judge: judgeRestatements,

	Memoize: true,
}

func judgeRestatements(pass *analysis.Pass) error {
	for project, docs := range byProject(pass.Docs) {
		files := instructionFiles(pass, project)
		if project != "" {
			files = append(files, instructionFiles(pass, "")...)
		}
		reported := map[*analysis.Doc]bool{}
		for _, file := range files {
			source := compare.NewOriginal(file)
			for _, doc := range docs {
				if !doc.Wanted || reported[doc] {
					continue
				}
				copied, original := restated(source, statementsFact.Of(doc).Unpack())
				if copied == nil || isCitedBy(file, doc) || doc.Enforces {
					continue
				}
				reported[doc] = true
				line, _ := file.Position(original.Start)
				pass.Report(doc.Path, analysis.Finding{
					Start: copied.Start, End: copied.End,
					Message: fmt.Sprintf("%s:%d already says this: “%s”", file.Path, line, sentenceAt(pass, file.Path, original.Span)),
					Target:  file.Path,
					Help:    "delete the lesson, or cut it down to what the instructions do not say",
					Related: []analysis.Related{{Path: file.Path, Start: original.Start, Note: "the original"}},
				})
			}
		}
	}
	return nil
}

// restated returns a statement of the lesson and its original in the source, if
// the source says what the description does, or half of the body.
func restated(source *compare.Original, lesson []compare.Statement) (copied, original *compare.Statement) {
	headline := 0
	for headline < len(lesson) && lesson[headline].Headline {
		headline++
	}
	if original = source.Says(lesson[:headline]); original != nil {
		return &lesson[0], original
	}
	body := lesson[headline:]
	all, own := 0, 0
	for i := range body {
		all += body[i].Size()
	}
	for i := range body {
		if other := source.Says(body[i : i+1]); other == nil {
			if own += body[i].Size(); 2*own > all {
				return nil, nil
			}
		} else if copied == nil {
			copied, original = &body[i], other
		}
	}
	return copied, original
}

// isCitedBy reports whether an instruction file sends its readers to the lesson, and so means to be its summary.
func isCitedBy(file *memory.Document, lesson *analysis.Doc) bool {
	stem := memory.Stem(lesson.Path)
	return strings.Contains(file.Text, stem+".md") || strings.Contains(file.Text, "[["+stem+"]]")
}
