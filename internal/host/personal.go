package host

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/guard"
	"memo/memory"
	"memo/templates"
)

// sameEvent is the longest time between the starts of two hooks for one event, which some hosts run in turn.
const sameEvent = denyPatience + 2*time.Second

// claim reports whether this hook is the first to see the event. A project, a global install and a
// plugin each have the host run one, and which of them it trusts or even reads cannot be told from
// its settings. The same payload is another event when it comes by the same way again.
func claim(ctx context.Context, name string, p payload, e *event, options Options) bool {
	dir := cache.For("claims").Path()
	if dir == "" || options.Workspace.NoCache {
		return true
	}
	p = maps.Clone(p)
	delete(p, "timestamp")        // which may be that of the hook's start
	encoded, _ := json.Marshal(p) // it was decoded from JSON
	digest, now := cache.Name(string(encoded))+" ", options.Workspace.Now()
	claims := &conversation{path: filepath.Join(dir, cache.Name(name+" "+e.session))}
	ctx, cancel := context.WithTimeout(ctx, lockPatience) // two answers are better than none
	defer cancel()
	first := true
	claims.exclusively(ctx, func() {
		if claims.isIdle(now, sameEvent) {
			claims.forget()
		}
		// A mark has the time of the event and the ways that it has come by so far.
		last, way := "", "("+options.Via+")"
		if seen := claims.withPrefix(digest); len(seen) > 0 {
			last = seen[len(seen)-1]
		}
		at, ways, _ := strings.Cut(last, " ")
		since, _ := time.Parse(time.RFC3339, at)
		if first = now.Sub(since) > sameEvent || strings.Contains(ways, way); first {
			last = now.Format(time.RFC3339) + " "
		}
		claims.tally(digest + last + way)
	})
	if first && e.moment == start {
		claims.sweep(now)
	}
	return first
}

// hasOwnHooks reports whether memo is in the host's own settings, the project's or the person's.
func (a adapter) hasOwnHooks(ctx context.Context, store *memory.Store, home string) bool {
	return a.InstalledIn(ctx, store) || a.InstalledAtHome(ctx, home)
}

// isVisiting reports whether a person's hook is running in a repository that keeps no memory with
// memo. It may read what another tool keeps there, but writes nothing, not even into the git directory.
func (h *hook) isVisiting(store *memory.Store) bool {
	return h.options.Via != "" && len(store.OwnRoots()) == 0
}

// recordLater has a refusal logged in the repository's history once the reply is out.
func (h *hook) recordLater(g *guard.Guard, verdict guard.Verdict) {
	if !h.isVisiting(g.Store) {
		h.afterReply = func(ctx context.Context) { g.Record(ctx, verdict) }
	}
}

// guestAdvice keeps an agent from starting a store in a repository that may not want one.
const guestAdvice = "This repository shares no lessons yet. Save with `memo add --private` unless the user wants them committed.\n"

// addProtocol says what a project's instruction file would, for a person who has memo everywhere. Like
// that file, it is outside the frame and the budget.
func (h *hook) addProtocol(ctx context.Context, out *frame) {
	isProject := len(h.Store.Roots) > 0 || git.Of(h.Store) != nil && !h.Store.AtHome()
	if !isProject || h.conversation.has(protocolMark) && !h.lostIndex {
		return
	}
	// The project's hook may have claimed the event from the person's.
	if h.options.Via == "" && !h.host.InstalledAtHome(ctx, h.options.Workspace.Home) {
		return
	}
	h.conversation.mark(protocolMark)
	if h.host.ReadsProtocol(ctx, h.Store) {
		return
	}
	out.preface = strings.ReplaceAll(templates.Protocol, "this file", "the instruction file")
	if !slices.ContainsFunc(h.Store.Roots, func(root *memory.Root) bool { return !memory.IsLocal(root.Path + "/") }) {
		out.preface += guestAdvice
	}
}
