package cli

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"memo/internal/plain"
)

// advice returns a text of memo's own with this run's --dir in each command that
// it suggests. Pasted without it, `memo undo` would act on the repository's lessons.
func (a *app) advice(text string) string {
	dir, err := syntax.Quote(a.only, syntax.LangPOSIX)
	if a.only == "" || err != nil {
		return text
	}
	for _, verb := range []string{
		"add", "check", "confirm", "edit", "forget", "index", "lint", "list", "log",
		"mv", "prune", "reopen", "restore", "rm", "search", "show", "undo",
	} {
		text = strings.ReplaceAll(text, "memo "+verb, "memo --dir "+plain.Line(dir)+" "+verb)
	}
	return text
}
