package lint

import "memo/memory/cite"

var deadSymbol = Rule{
	Name:     "dead-symbol",
	Severity: Warning,
	On:       Everything,
	Summary:  "A cited identifier was in the code when the line was written, and is gone",
	Explanation: "A lesson about a function, type or setting that no longer exists teaches an agent to call it. " +
		"The finding names the file that last held the name and the commit that took it out: look there for what " +
		"replaced it, and reword or remove the lesson.\n\n" +
		"Only code spans that hold a name or a call count, and only names that cannot be ordinary words. Comments, " +
		"prose files and lock files are not code. A name with a word such as \"removed\" or \"old\" close by is passed over.",
	Needs: []*Fact{citedSymbols},
	Judge: judgeDeadSymbols,
}

var citedSymbols = &Fact{Collect: func(page *Page) []byte { return cite.Encode(cite.Symbols(page.Doc)) }}

func judgeDeadSymbols(pass *Pass) error {
	verdicts, err := judgeCitations(pass, citedSymbols, pass.Cite.JudgeSymbols)
	for _, v := range verdicts {
		f, when := citationFinding(pass, v)
		f.Message = v.Name + " is no longer in the code: it left " + v.Places[0] + " " + when
		f.Help = "name what replaced it, or remove what no longer holds" + editCommand(pass, v)
		pass.Report(v.Source, f)
	}
	return err
}
