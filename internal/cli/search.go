package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"memo/index/search"
	"memo/memory"
	"memo/memory/serve"
	"memo/memory/workspace"
)

func (a *app) searchCommand() *cobra.Command {
	var request serve.SearchRequest
	cmd := &cobra.Command{
		Use:     "search QUERY...",
		GroupID: groupRead,
		Short:   "Find lessons by their words, best first",
		Long: `Search ranks the hooks, names and bodies of lessons, and the notes written in
indexes. A lesson needs only one of the words. Word endings, the spelling of
identifiers, accents and a typo do not matter, and a hook may be abbreviated.`,
		Example: `  memo search retry jitter
  memo search -n 3 --agent reviewer src/lib/i18n.ts
  memo search --archived -- --dry-run`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if request.Query = strings.Join(args, " "); strings.TrimSpace(request.Query) == "" {
				return usagef("search needs words to look for; memo list shows every lesson")
			}
			if request.Limit < 1 {
				return usagef("-n must be at least 1")
			}
			found, err := w.Search(cmd.Context(), request)
			return a.finish(found, err, func() { a.printHits(found) })
		}),
	}
	cmd.Flags().IntVarP(&request.Limit, "limit", "n", serve.DefaultLimit, "show at most this `number` of hits")
	a.agentFlag(cmd, &request.Agent, "only this `agent`'s lessons")
	typeFlag(cmd, &request.Type, "only lessons of this `type`")
	cmd.Flags().BoolVar(&request.Archived, "archived", false, "look in the archives too")
	return cmd
}

func (a *app) printHits(found serve.Hits) {
	names := labels(found.Hits, func(hit serve.Hit) (string, string) { return hit.Agent + "/" + memory.Stem(hit.Path), hit.Path })
	for i, hit := range found.Hits {
		label, remark := names[i], ""
		if hit.Line > 0 {
			label = hit.Key()
		}
		if strings.Contains(hit.Path, "/"+memory.ArchiveName+"/") {
			remark += " (archived)"
		}
		switch hit.Match {
		case search.Some:
			remark += " (some words)"
		case search.Fuzzy:
			remark += " (near spelling)"
		}
		if hit.Snippet == hit.Description {
			hit.Snippet = ""
		}
		if hit.Description != "" {
			hit.Description = " — " + hit.Description
		}
		a.printf("%s%s%s\n", a.paint(bold, label), styled(hit.Description), a.paint(dim, remark))
		if hit.Snippet != "" {
			a.printf("  %s\n", a.paint(dim, hit.Snippet))
		}
		for _, flag := range hit.Flags {
			a.printf("  %s\n", a.paint(yellow, "! "+flag))
		}
	}
	switch {
	case len(found.Hits) == 0:
		a.notef("No lesson matches.\n")
	case found.Omitted > 0:
		a.notef("%d more; -n %d shows them all.\n", found.Omitted, len(found.Hits)+found.Omitted)
	}
}
