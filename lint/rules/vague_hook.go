package rules

import (
	"fmt"
	"slices"

	"memo/index"
	"memo/internal/compare"
	"memo/internal/english"
	"memo/internal/words"
	"memo/lint/analysis"
	"memo/memory"
)

var vagueHook = analysis.Rule{
	Name:     "vague-hook",
	Severity: analysis.Warning,
	Summary:  "A description or index hook names a topic and says nothing about it",
	Explanation: `The hook is all that an agent sees when it decides whether to open a lesson. "Muxer bug"
does not tell it when the lesson applies; "The muxer drops audio when the first frame is
late" does.

Reported for a description, or a hand-written index entry, of at most two specific words
beside filler such as "bug" or "notes". A short rule such as "Use pnpm" is fine.

Say what happens, and when.`,
	On:    analysis.Lessons | analysis.Indexes,
	Check: checkVagueDescription,
	Needs: []analysis.AnyFact{vagueEntries},
	Judge: judgeVagueEntries,
}

func checkVagueDescription(page *analysis.Page) {
	span := compare.DescriptionSpan(page.Doc)
	if page.Lesson != nil && span.End > 0 && isVague(page.Lesson.Description) {
		page.Report(vagueFinding(span, page.Lesson.Description))
	}
}

// A vagueEntry is an index entry with a vague hook.
type vagueEntry struct {
	memory.Span  // of the hook
	hook, target string
}

var vagueEntries = &analysis.Fact[[]vagueEntry]{Collect: func(page *analysis.Page) (entries []vagueEntry) {
	if page.Kind != analysis.Indexes {
		return nil
	}
	x := index.Parse(page.Doc)
	for _, entry := range x.Entries {
		if hook := entry.Hook.In(x.Text); hook != "" && isVague(hook) && isVague(entry.Title+" "+hook) {
			entries = append(entries, vagueEntry{entry.Hook, hook, x.Target(entry)})
		}
	}
	return entries
}}

// judgeVagueEntries reports hand-written hooks. One that repeats its lesson's description is reported there.
func judgeVagueEntries(pass *analysis.Pass) error {
	for _, doc := range pass.Docs {
		for _, entry := range vagueEntries.Of(doc) {
			if lesson := pass.Catalog().At(entry.target); lesson != nil && index.Hook(lesson.Description) != entry.hook {
				pass.Report(doc.Path, vagueFinding(entry.Span, entry.hook))
			}
		}
	}
	return nil
}

func vagueFinding(span memory.Span, hook string) analysis.Finding {
	return analysis.Finding{
		Start: span.Start, End: span.End,
		Message: fmt.Sprintf("“%s” does not tell an agent when to open the lesson", hook),
		Target:  hook,
		Help:    "say what happens, and when",
	}
}

func isVague(hook string) bool {
	if len(hook) > 80 {
		return false
	}
	var specific []string
	hasFiller, hasVerb := false, false
	for _, token := range words.Tokens(hook) {
		switch token.Text {
		case "bug", "bugs", "issue", "issues", "problem", "problems", "fix", "fixes", "note", "notes", "stuff", "thing", "things",
			"misc", "miscellaneous", "general", "various", "other", "info", "information", "details", "tips", "gotcha", "gotchas",
			"quirks", "learnings", "lesson", "lessons", "important", "useful", "weird", "workaround", "todo", "tbd":
			hasFiller = true
		case "use", "prefer", "always", "must", "is", "are", "needs":
			hasVerb = true
		default:
			hasVerb = hasVerb || english.Negates(token.Text)
			if token.Kind != words.Joined && !words.IsStop(token.Text) && !slices.Contains(specific, token.Text) {
				specific = append(specific, token.Text)
			}
		}
	}
	return !hasVerb && (len(specific) <= 1 || len(specific) == 2 && hasFiller)
}
