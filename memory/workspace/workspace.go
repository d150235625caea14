// Package workspace is the way into memo for a Go program. Its operations give the answers
// that the command does, since the command line, the hooks and the MCP server all call them.
// They return what they found or did, and never print.
//
// Start with [Open]. An operation that is understood and declined returns a
// [memory.Refusal], and has changed nothing. Each change is one step in history, which
// [Workspace.Undo] takes back.
package workspace

import (
	"context"
	"slices"

	"memo/memory"
	"memo/memory/serve"
	"memo/prune"
)

// A Workspace is a store with its operations.
type Workspace struct{ Store *memory.Store }

// Open finds the store around dir. It writes nothing to the work tree.
func Open(ctx context.Context, dir string, options memory.Options) (*Workspace, error) {
	store, err := memory.Open(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	return On(store), nil
}

// On returns the workspace of a store that is open. If that has a local root, which an agent may
// have made, it has git ignore it.
func On(store *memory.Store) *Workspace {
	if slices.ContainsFunc(store.Roots, func(root *memory.Root) bool { return memory.IsLocal(root.Path + "/") }) {
		store.HideLocalRoots()
	}
	return &Workspace{store}
}

// Search ranks lessons and index notes by the words of a query.
func (w *Workspace) Search(ctx context.Context, request serve.SearchRequest) (serve.Hits, error) {
	return serve.Search(ctx, w.Store, request)
}

// Recall returns the few lessons that apply to a piece of work, or with none, an overview.
func (w *Workspace) Recall(ctx context.Context, request serve.RecallRequest) (serve.Recalled, error) {
	return serve.Recall(ctx, w.Store, request)
}

// Plan works out what is worth pruning. It changes nothing.
func (w *Workspace) Plan(ctx context.Context, request prune.Request) (*prune.Plan, error) {
	return prune.Propose(ctx, w.Store, request)
}

// Prune carries out the chosen steps of a plan, as one operation.
func (w *Workspace) Prune(ctx context.Context, chosen prune.Selection) (prune.Applied, error) {
	return prune.Apply(ctx, w.Store, chosen)
}
