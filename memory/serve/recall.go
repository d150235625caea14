package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"memo/index/search"
	"memo/internal/git"
	"memo/internal/plain"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/usage"
)

// DefaultBudget is the tokens that a recall may take unless told otherwise: as
// much as the strictest host passes on from a hook.
const DefaultBudget = 2500

// A RecallRequest describes the work at hand. One with no Task, Paths, Command,
// Failure or Diff asks for the overview that a conversation starts with.
type RecallRequest struct {
	Agent   string   // only this agent's lessons and the shared ones
	Task    string   // what was asked for
	Paths   []string // files being read or changed, relative to the top
	Diff    bool     // add the files that differ from the last commit
	Command string   // a shell line being run
	Failure string   // the output of a command that failed
	Dir     string   // where the work is, relative to the top; "" for the user's folder
	Budget  int      // in tokens of Text; 0 for DefaultBudget, negative for no limit
	// Unasked is for text that an agent is sent without asking, as by a hook. A file then gets only
	// the lessons that are most about it, flags are brief, and unless the store is small the
	// overview has one line for each folder but the agent's own and the shared one.
	Unasked bool
	// IndexBudget, if set, is the part of Budget that the overview may spend on what is
	// neither its lead nor pinned.
	IndexBudget int
	// Skip leaves out the hits whose Key it accepts. Weaker lessons do not take
	// their place, and they do not count as omitted.
	Skip func(key string) bool
	// Host leaves out, in the same way, the rules that this host loads by itself.
	Host string
}

func (r RecallRequest) skips(hit search.Hit) bool {
	return r.Host != "" && hit.File.LoadedBy(hit.Header) == r.Host || r.Skip != nil && r.Skip(located(hit).Key())
}

// Recalled is what to tell an agent.
type Recalled struct {
	// Lead is the open task, its rejections and stale assumptions, in whole lines.
	// Only the overview has one.
	Lead string `json:"lead"`
	Hits

	overview bool
	others   string // lines about the folders that are not listed
}

// Recall returns the few lessons that apply to the work, or the overview.
func Recall(ctx context.Context, store *memory.Store, request RecallRequest) (Recalled, error) {
	if request.Budget = cmp.Or(request.Budget, DefaultBudget); request.Budget < 0 {
		request.Budget = math.MaxInt32
	}
	if request.Diff {
		changed, err := uncommittedPaths(ctx, store)
		if err != nil {
			return Recalled{}, err
		}
		request.Paths = slices.Concat(request.Paths, changed)
	}
	listing := store.ScanWithGlobal()
	scope := recallScope(store, listing, request)
	if strings.TrimSpace(request.Task)+request.Command+request.Failure == "" && len(request.Paths) == 0 && !request.Diff {
		return overview(ctx, store, listing, scope, request)
	}
	cue := search.Cue{Task: request.Task, Failure: request.Failure, Files: request.Paths, Command: commandCue(request.Command), Scope: scope, Few: request.Unasked}
	if request.Skip != nil || request.Host != "" {
		cue.Skip = request.skips
	}
	result, err := search.Recall(ctx, store, listing, cue)
	if err != nil {
		return Recalled{}, err
	}
	served := flagged(ctx, store, listing, result, flaggerFor(store, request.Unasked))
	page := longestWithin(request.Budget, len(served.Hits), func(n int) Recalled {
		return Recalled{Hits: Hits{Hits: served.Hits[:n], Omitted: served.Omitted + len(served.Hits) - n}}
	})
	if !request.Unasked { // a hook counts what it goes on to send
		var keys []string
		for _, hit := range page.Hits.Hits {
			keys = append(keys, hit.Key())
		}
		usage.Count(store, usage.Tally{Served: 1}, keys...)
	}
	return page, nil
}

// FilesAt returns paths as the user typed them as paths in the store, each folder
// followed by the files that git tracks in it.
func FilesAt(ctx context.Context, store *memory.Store, typed []string) ([]string, error) {
	var paths, folders []string
	for _, one := range typed {
		one = store.Path(one)
		if paths = append(paths, one); filepath.IsLocal(one) && store.IsFolder(one) {
			folders = append(folders, one)
		}
	}
	if len(folders) == 0 || git.Of(store) == nil {
		return paths, nil
	}
	files, err := git.Of(store).IndexFiles(ctx, folders...)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths, err
}

func uncommittedPaths(ctx context.Context, store *memory.Store) ([]string, error) {
	if git.Of(store) == nil {
		return nil, errors.New("there is no diff outside a git repository; name the files with --path")
	}
	changes, err := git.Of(store).Uncommitted(ctx, git.Of(store).Head().Commit)
	var paths []string
	for _, change := range changes {
		if _, isMemory := store.Classify(change.Path); !isMemory {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// recallScope keeps a subproject's lessons from work that is known to be elsewhere.
// An agent that has no folder yet is no mistake: it gets the shared lessons.
func recallScope(store *memory.Store, listing *memory.Listing, request RecallRequest) search.Scope {
	agent := ""
	if request.Agent != "" {
		agent, _ = listing.AgentNamed(request.Agent)
	}
	places := workPlaces(store, request.Dir, request.Paths)
	return func(folder *memory.Folder) float64 {
		// A folder that stands for a project is named after it, not after an agent.
		project := projectOf(store, folder)
		forAgent := agent == "" || folder.Agent == agent || folder.Agent == memory.Shared || project != folder.Root.Project
		switch {
		case folder.Archived || !forAgent:
			return 0
		case folder.Root.Global:
			return globalWeight
		case inProject(project, places):
			return 1
		case len(places) == 0:
			return otherProject
		}
		return 0
	}
}

func commandCue(line string) search.Command {
	if line == "" {
		return search.Command{}
	}
	calls := shell.Calls(line)
	command := search.Command{Runs: func(prefix string) bool { return shell.Runs(calls, prefix) }}
	for _, call := range calls {
		command.Programs = append(command.Programs, call.Args[0])
	}
	return command
}

// longestWithin returns the page of the most hits, up to count, whose Text is within
// the budget. However small that is, the number left out is told.
func longestWithin(budget, count int, page func(hits int) Recalled) Recalled {
	fits := func(hits int) bool { return plain.Tokens(page(hits).Text()) <= budget }
	if !fits(count) {
		count = max(0, sort.Search(count, func(hits int) bool { return !fits(hits) })-1)
	}
	return page(count)
}

// Text returns what was recalled as whole lines that are safe to print, ending with
// the number left out; "" if there is nothing to say.
func (r Recalled) Text() string {
	var text strings.Builder
	text.WriteString(r.Lead)
	folder := ""
	for _, hit := range r.Hits.Hits {
		if !r.overview {
			text.WriteString(hit.Entry())
			if hit.Snippet != "" {
				text.WriteString("  " + hit.Snippet + "\n")
			}
			continue
		}
		if dir := path.Dir(hit.Path); dir != folder {
			folder = dir
			text.WriteString("In " + plain.Line(dir) + "/:\n")
		}
		text.WriteString(hit.line(path.Base(hit.Place())))
	}
	if r.Omitted > 0 {
		fmt.Fprintf(&text, "%d more left out; `memo search WORDS` finds them.\n", r.Omitted)
	}
	return text.String() + r.others
}

// Entry returns the hit as one line of a list, which is safe to print.
func (h Hit) Entry() string { return h.line(h.Place()) }

func (h Hit) line(label string) string {
	line := "- " + plain.Line(label)
	if h.Global {
		line += " (global)"
	}
	if h.Pinned {
		line += " (pinned)"
	}
	if len(h.Flags) > 0 {
		line += " [" + strings.Join(h.Flags, "; ") + "]"
	}
	if h.Description != "" {
		line += " — " + h.Description
	}
	return line + "\n"
}
