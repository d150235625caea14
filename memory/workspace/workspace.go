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

	"memo/internal/git"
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

// Initialised reports where the store is.
type Initialised struct {
	Root    string `json:"root"`
	Created bool   `json:"created"`
	Private bool   `json:"private"` // git ignores it
}

// Init makes the store's folder and nothing in it. A private store is kept out of
// git by this clone's info/exclude, and lives in the main checkout, where every
// linked worktree finds it.
func (w *Workspace) Init(ctx context.Context, private bool) (Initialised, error) {
	store := w.Store
	if private {
		if git.Of(w.Store) == nil || store.Detached {
			return Initialised{}, memory.Refuse("--private keeps a repository's store out of git, and this is none; run memo init without it")
		}
		if main := git.Of(w.Store).Main(); main != nil {
			var err error
			if store, err = memory.Open(ctx, main.Top, memory.Options{}); err != nil {
				return Initialised{}, err
			}
		}
		if err := exclude(ctx, store); err != nil {
			return Initialised{}, err
		}
	}
	root, created, err := store.Init()
	if err != nil {
		return Initialised{}, err
	}
	w.Store.HideLocalRoots()
	return Initialised{w.Store.Rel(store.Abs(root.Path)), created, store.Private(ctx, root)}, nil
}

// exclude has git ignore the root that new lessons go to.
func exclude(ctx context.Context, store *memory.Store) error {
	root, r := store.Home(), git.Of(store)
	tracked, err := r.Tracks(ctx, root.Path)
	if err != nil {
		return err
	}
	if tracked {
		return memory.Refuse("git already tracks files in %s, and would go on; run git rm -r --cached %[1]s first", root.Path)
	}
	if store.Private(ctx, root) {
		return nil
	}
	if err := r.Exclude(git.ExcludeLine(root.Path + "/")); err != nil {
		return err
	}
	if !store.Private(ctx, root) {
		return memory.Refuse("a .gitignore brings %s back with a \"!\" line, which outranks info/exclude; remove that line", root.Path)
	}
	return nil
}
