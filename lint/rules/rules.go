// Package rules holds memo's own lint rules. Each is an [analysis.Rule] in a file
// of its own, and [All] lists them. Package lint runs them.
package rules

import (
	"slices"
	"sort"

	"memo/internal/git"
	"memo/lint/analysis"
	"memo/memory"
)

// All returns every rule, by name.
func All() []*analysis.Rule {
	return []*analysis.Rule{
		&appendedCorrection,
		&badDate,
		&ChangedCode,
		&ConflictMarker,
		&contradiction,
		&danglingEntry,
		&DeadPath,
		&DeadSymbol,
		&duplicate,
		&duplicateEntry,
		&frontmatter,
		&hiddenText,
		&indexSize,
		&longLesson,
		&misplacedStore,
		&missingProvenance,
		&MovedLine,
		&NewBinding,
		&privateLeak,
		&relativeDate,
		&restatesInstructions,
		&ruleExamples,
		&secretRule,
		&similarRule,
		&StaleDate,
		&statusNote,
		&unindexed,
		&unreadable,
		&UnusedSilencer,
		&unwrittenLink,
		&vagueHook,
		&wordCap,
	}
}

// covers reports whether one of the spans, which are in order, holds the offset.
func covers(spans []memory.Span, offset int) bool {
	i := sort.Search(len(spans), func(i int) bool { return spans[i].End > offset })
	return i < len(spans) && spans[i].Start <= offset
}

// watchedRepo returns the git repository, or nil, and watches its index, on which
// most of git's answers depend.
func watchedRepo(pass *analysis.Pass) *git.Repo {
	repo := git.Of(pass.Store())
	if repo != nil {
		pass.Watch(repo.IndexFile())
	}
	return repo
}

func oneOf(word string, candidates ...string) bool { return slices.Contains(candidates, word) }
