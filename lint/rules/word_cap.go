package rules

import (
	"fmt"

	"memo/internal/words"
	"memo/lint/analysis"
)

var wordCap = analysis.Rule{
	Name:     "word-cap",
	Severity: analysis.Warning,
	On:       analysis.Everything,
	Summary:  "A file has more words than its `max-words` allows",
	Explanation: "Instruction files and skills are paid for on every task, and they only ever grow. " +
		"An entry under `also` in `.memo.yaml` can cap the files that it names; where several match, the lowest " +
		"cap holds. Frontmatter and markup are not counted, and a Chinese or Japanese character counts as a word.",
	Judge: func(pass *analysis.Pass) error {
		for _, doc := range pass.Docs {
			limit, glob := 0, ""
			for _, also := range pass.Settings().Also {
				if also.MaxWords > 0 && (limit == 0 || also.MaxWords < limit) && also.Matches(doc.Path) {
					limit, glob = also.MaxWords, also.Path
				}
			}
			if limit == 0 || !doc.Wanted {
				continue
			}
			text, err := pass.Read(doc.Path)
			if err != nil {
				return err
			}
			if count := words.Count(text.Body()); count > limit {
				pass.Report(doc.Path, analysis.Finding{
					Message: fmt.Sprintf("%d words, and the cap for %s is %d", count, glob, limit),
					Help:    "cut it, or move what is seldom needed into a file that it links to",
					Extent:  count,
				})
			}
		}
		return nil
	},
}
