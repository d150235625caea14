package workspace

import (
	"cmp"
	"context"
	"os"

	"memo/index"
	"memo/internal/automemory"
	"memo/internal/git"
	"memo/internal/txn"
	"memo/memory"
)

// privateRoot returns the root for an agent's private lesson: the home root if the whole store is
// private, and otherwise the local one, which it makes.
func (w *Workspace) privateRoot(ctx context.Context, agent string) (*memory.Root, error) {
	if w.Store.Detached {
		return nil, memory.Refuse("--private saves beside a repository's store, so it does not go with another folder of lessons")
	}
	if home := w.Store.Home(); w.Store.Private(ctx, home) && !memory.IsLocal(home.Path+"/") {
		return home, nil
	}
	// A lesson joins its agent's folder in any root. So the folder that it would join today is made
	// first, lest every later lesson follow this one out of git. While empty, git does not see it.
	usual, err := txn.On(ctx, w.Store, w.Store.Scan()).FolderFor(cmp.Or(agent, memory.Shared), nil)
	if err != nil {
		return nil, err
	}
	dir, err := w.Store.Resolve(usual.Path)
	if err == nil {
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil {
		return nil, err
	}
	return w.Store.InitLocal(ctx)
}

// placeFor returns the workspace that a new lesson is saved in, and its root if that is not left
// to the agent's folder.
func (w *Workspace) placeFor(ctx context.Context, request AddRequest) (place *Workspace, root *memory.Root, err error) {
	if request.Replace != "" {
		w = w.Holder(request.Replace)
	}
	switch {
	case request.Global && (request.Private || w.Store.Detached && w.Store.Origin == ""):
		return nil, nil, memory.Refuse("a global lesson has a place of its own, so name no other")
	case request.Global:
		place, err = w.Global()
		return place, nil, err
	case w.Store.AtHome() && len(w.Store.Roots) == 0:
		return nil, nil, memory.Refuse("this is your home folder and no project; memo add --global saves a lesson for all your repositories")
	case request.Private && w.Store.Origin == "" && request.Replace == "":
		root, err = w.privateRoot(ctx, request.Agent)
	}
	return w, root, err
}

// AutoMemoryDir returns the folder of Claude Code's automatic memory for this project. Open it with
// [memory.Options.Only] to work on it in place; it is never part of the store.
func (w *Workspace) AutoMemoryDir() (string, error) {
	top := cmp.Or(w.Store.Origin, w.Store.Top)
	if r, err := git.Find(top); err == nil && r.Main() != nil {
		top = r.Main().Top
	}
	return automemory.Find(top)
}

// Personal sums up the memory that a person has beside the project's. What they lack is nil.
type Personal struct {
	Global     *PersonalFolder `json:"global"`
	AutoMemory *PersonalFolder `json:"auto_memory"`
}

// A PersonalFolder is a folder of lessons outside the repository.
type PersonalFolder struct {
	Path    string     `json:"path"`
	Lessons int        `json:"lessons"`
	Index   index.Size `json:"index"`
}

// Personal looks for the global lessons and Claude Code's automatic memory of this project.
func (w *Workspace) Personal(ctx context.Context) (personal Personal) {
	if global := w.beside(); global != nil {
		personal.Global = sumUp(global.Store)
	}
	if dir, err := w.AutoMemoryDir(); err == nil && !w.Store.Detached {
		if store, err := memory.Open(ctx, w.Store.Dir, memory.Options{Only: dir}); err == nil {
			personal.AutoMemory = sumUp(store)
		}
	}
	return personal
}

// sumUp describes a store of one root; nil if that is empty.
func sumUp(store *memory.Store) *PersonalFolder {
	listing, sum := store.Scan(), &PersonalFolder{Path: store.Roots[0].Path}
	for _, folder := range listing.Active() {
		sum.Lessons += len(folder.Files)
	}
	if file := listing.Folder(sum.Path).Index; file != nil {
		if doc, err := store.Document(*file); err == nil { // lint reports one that cannot be read
			sum.Index = index.Measure(doc.Text)
		}
	}
	if sum.Lessons+sum.Index.Lines == 0 {
		return nil
	}
	return sum
}
