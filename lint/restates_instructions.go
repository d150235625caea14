package lint

import (
	"fmt"

	"memo/internal/statement"
	"memo/memory"
)

var restatesInstructions = Rule{
	Name:     "restates-instructions",
	Severity: Warning,
	Summary:  "A lesson repeats what the instruction file already says",
	Explanation: `Agents load ` + "`CLAUDE.md` or `AGENTS.md`" + ` for every task, so a copy in memory teaches them
nothing, and goes stale when the original is changed. A fact has one home.

Reported when the instruction file says most of a lesson's description, or half of its body,
in nearly the same words. Quoting a rule in order to add to it is fine, and so is a lesson
that enforces one with ` + "`deny` or `pattern`" + `.

Delete the lesson, or cut it down to what the instructions do not say.`,
	On:    Lessons,
	Needs: []*Fact{statementsFact},
	Judge: judgeRestatements,
}

func judgeRestatements(pass *Pass) error {
	for project, docs := range byProject(pass) {
		files := instructionFiles(pass, project)
		if project != "" {
			files = append(files, instructionFiles(pass, "")...)
		}
		reported := map[*Doc]bool{}
		for _, file := range files {
			source := statement.NewSource(statement.In(file))
			for _, doc := range docs {
				if !doc.Wanted || reported[doc] {
					continue
				}
				copied, original := restated(source, statement.Decode(doc.Fact(statementsFact)))
				if copied == nil || enforcesItself(pass, doc) {
					continue
				}
				reported[doc] = true
				line, _ := file.Position(original.Start)
				pass.Report(doc.Path, Finding{
					Start: copied.Start, End: copied.End,
					Message: fmt.Sprintf("%s:%d already says this: “%s”", file.Path, line, sentenceAt(pass, file.Path, original.Span)),
					Target:  file.Path,
					Help:    "delete the lesson, or cut it down to what the instructions do not say",
					Related: []Related{{Path: file.Path, Start: original.Start, Note: "the original"}},
				})
			}
		}
	}
	return nil
}

// restated returns a statement of the lesson and its original in the source, if
// the source says most of the description or half of the body.
func restated(source *statement.Source, lesson []statement.Statement) (copied, original *statement.Statement) {
	var headline, body struct{ all, repeated int }
	for i := range lesson {
		s, tally := &lesson[i], &body
		if s.Headline {
			tally = &headline
		}
		tally.all += s.Size()
		if other := source.Says(s); other != nil {
			if tally.repeated += s.Size(); copied == nil {
				copied, original = s, other
			}
		}
	}
	if 3*headline.repeated > 2*headline.all || body.all > 0 && 2*body.repeated >= body.all {
		return copied, original
	}
	return nil, nil
}

func enforcesItself(pass *Pass, doc *Doc) bool {
	text, err := pass.Read(doc.Path)
	return err == nil && memory.NewLesson(text).Enforces
}
