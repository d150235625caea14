package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"memo/internal/plain"
	"memo/internal/secret"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/cite"
)

// ChangedCode is the rule on quoted code and on pointers to lines.
var ChangedCode = analysis.Rule{
	Name:     "changed-code",
	Severity: analysis.Warning,
	On:       analysis.Everything,
	Summary:  "Quoted code, or the text at a cited line, is no longer what the code says",
	Explanation: "An agent trusts a quoted value more than it would a description. The finding shows what the code says " +
		"now: write that, or remove what no longer holds.\n\n" +
		"A snippet, a value, a signature, a dependency's version, a script or a make target counts only if the code had it " +
		"when it was written down and has it nowhere now. A `path:line` counts if that line's text has left the file. " +
		"Spacing, wrapping, quotes and trailing commas make no difference. A quote with a word such as \"old\" or \"avoid\" " +
		"close by is passed over, and so are the dated sections of a lesson that has three or more.",
	Needs: []analysis.AnyFact{quotedCode, citedLines, citedPaths},
	Judge: judgeChangedCode,
}

// MovedLine is the rule on pointers to lines that have kept their text.
var MovedLine = analysis.Rule{
	Name:     "moved-line",
	Severity: analysis.Info,
	On:       analysis.Everything,
	Fixable:  true,
	Summary:  "The text at a cited line is now at another line of its file",
	Explanation: "The lesson is as true as it was, but sends its reader to the wrong line. `--fix` writes the new number. " +
		"Nearly every commit moves some line, so the commit gate does not run this rule.",
	Needs: []analysis.AnyFact{citedLines},
	Judge: judgeMovedLines,
}

var quotedCode = &analysis.Fact[[]cite.Citation]{Collect: current(cite.Quotes)}

var citedLines = &analysis.Fact[[]cite.Citation]{Collect: current(cite.Lines)}

// current keeps what a page says of today's code. Where each dated entry of a file is a lesson of
// its own, the page is no lesson, and all of them count.
func current(extract func(*memory.Document) []cite.Citation) func(*analysis.Page) []cite.Citation {
	return func(page *analysis.Page) []cite.Citation {
		if page.Kind != analysis.Lessons {
			return extract(page.Doc)
		}
		return cite.WithoutRecords(page.Doc, extract(page.Doc))
	}
}

// judgedLines serves both rules, which look at the same documents.
var judgedLines = &analysis.Shared[judgement]{Compute: func(pass *analysis.Pass) (j judgement) {
	j.Report, j.err = pass.Cite().JudgeLines(pass.Context, citationRequest(pass, citedLines))
	return j
}}

type judgement struct {
	cite.Report
	err error
}

func judgeChangedCode(pass *analysis.Pass) error {
	judged := judgedLines.Of(pass)
	lines, linesErr := verdictsOf(pass, judged.Report, judged.err)
	quotes, err := judgeCitations(pass, pass.Cite().JudgeQuotes, quotedCode, citedPaths)
	for _, v := range slices.Concat(quotes, lines) {
		if v.State != cite.Dead {
			continue
		}
		f := analysis.Finding{Start: v.Start, End: v.End, Target: v.Text, Message: whatChanged(v)}
		if v.Now.Line > 0 {
			f.Message += fmt.Sprintf("; %s:%d now has: %s", v.Now.Path, v.Now.Line, codeLine(v.Now.Text))
			f.Related = []analysis.Related{{Path: v.Now.Path, Line: v.Now.Line, Note: "the code as it is now"}}
		} else {
			f.Message += "; it was in " + v.Places[0] + ", and nothing like it is left"
		}
		f.Help = "write what holds now, or remove it" + editCommand(pass, v)
		pass.Report(v.Source, f)
	}
	return cmp.Or(linesErr, err)
}

func whatChanged(v cite.CheckedCitation) string {
	name, rest, _ := strings.Cut(v.Name, " ")
	switch v.Kind {
	case cite.Line:
		return v.Text + " no longer has: " + strings.TrimSuffix(codeLine(v.Was), ";")
	case cite.Value:
		return name + " is no longer " + rest
	case cite.Version:
		return name + " is no longer at version " + rest
	case cite.Script:
		return "there is no longer a script or target named " + rest
	}
	return codeLine(v.Text) + " is no longer in the code"
}

// codeLine makes a line of the project's code fit to show.
func codeLine(text string) string {
	const width = 120
	return plain.Cut(secret.Mask(strings.Join(strings.Fields(text), " ")), width)
}

func judgeMovedLines(pass *analysis.Pass) error {
	if pass.Tree().Staged {
		return nil
	}
	judged := judgedLines.Of(pass)
	verdicts, err := verdictsOf(pass, judged.Report, judged.err)
	for _, v := range verdicts {
		if v.State == cite.Shifted {
			pass.Report(v.Source, analysis.Finding{
				Start: v.Start, End: v.End, Target: v.Text, Suggestion: v.Suggestion,
				Message: "the text at " + v.Text + " is now at " + v.Suggestion,
				Help:    "run `memo lint --fix` to write the new number",
				Edits:   []memory.Edit{{Start: v.Start, End: v.End, New: v.Suggestion}},
			})
		}
	}
	return err
}
