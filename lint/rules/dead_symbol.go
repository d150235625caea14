package rules

import (
	"memo/lint/analysis"
	"memo/memory/cite"
)

// DeadSymbol is the rule on cited identifiers.
var DeadSymbol = analysis.Rule{
	Name:     "dead-symbol",
	Severity: analysis.Warning,
	On:       analysis.Everything,
	Summary:  "A cited identifier was in the code when the line was written, and is gone",
	Explanation: "A lesson about a function, type or setting that no longer exists teaches an agent to call it. " +
		"The finding names the file that last held the name and the commit that took it out: look there for what " +
		"replaced it, and reword or remove the lesson.\n\n" +
		"Only code spans that hold a name or a call count, and only names that cannot be ordinary words. Comments, " +
		"prose files and lock files are not code. A name with a word such as \"removed\" or \"old\" close by is passed over, " +
		"and so are a test that is named in an account of past work and a library's call that the lesson warns against.",
	Needs: []analysis.AnyFact{citedSymbols},
	Judge: judgeDeadSymbols,
}

var citedSymbols = &analysis.Fact[[]cite.Citation]{Collect: func(page *analysis.Page) []cite.Citation { return cite.Symbols(page.Doc) }}

func judgeDeadSymbols(pass *analysis.Pass) error {
	verdicts, err := judgeCitations(pass, pass.Cite().JudgeSymbols, citedSymbols)
	for _, v := range verdicts {
		f, when := citationFinding(pass, v)
		f.Message = v.Name + " is no longer in the code: it left " + v.Places[0] + " " + when
		f.Help = "name what replaced it, or remove what no longer holds" + editCommand(pass, v)
		pass.Report(v.Source, f)
	}
	return err
}
