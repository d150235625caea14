// Package workspace holds each of memo's operations once, for the command line,
// the hooks and the MCP server alike. Operations return what they found or did,
// and never print.
package workspace

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/internal/repo"
	"memo/internal/settings"
	"memo/memory"
)

// A Workspace is a store with its repository and settings. Roots and settings are
// as they were at Open, so a long-running caller opens one for each request.
type Workspace struct {
	Store    *memory.Store
	Repo     *repo.Repo // nil without git
	Settings *settings.Settings
	Cache    cache.Dir
	Now      func() time.Time

	dir  string
	warn func(string)
}

// Options say where a Workspace is and how it reaches its user.
type Options struct {
	Dir     string           // any folder of the work tree; relative paths start here
	Only    string           // the one folder of memory to use, if not the repository's
	NoCache bool             // work everything out afresh
	Now     func() time.Time // nil for the system's clock
	// Warn receives what the user should know besides the result. It may be nil.
	Warn func(message string)
	// BadSettings, if set, receives the fault in a settings file, and the defaults are used.
	BadSettings func(error)
}

// Open finds the store around options.Dir. It writes nothing to the work tree.
func Open(ctx context.Context, options Options) (*Workspace, error) {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	top, err := memory.Top(dir)
	if err != nil {
		return nil, err
	}
	loaded, err := settings.Load(top)
	if err != nil && options.BadSettings != nil {
		options.BadSettings(err)
		loaded = &settings.Settings{}
	} else if err != nil {
		return nil, err
	}
	storeOptions := memory.Options{Only: options.Only, NoCache: options.NoCache}
	for _, root := range loaded.Roots {
		storeOptions.Roots = append(storeOptions.Roots, string(root))
	}
	store, err := memory.Open(ctx, dir, storeOptions)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Store: store, Repo: store.Repo(), Settings: loaded, Cache: store.Cache(), Now: options.Now, dir: dir, warn: options.Warn}
	if w.Now == nil {
		w.Now = time.Now
	}
	return w, nil
}

func (w *Workspace) warnf(format string, args ...any) {
	if w.warn != nil {
		w.warn(fmt.Sprintf(format, args...))
	}
}

// Path turns a path as the user gave it, absolute or from the folder that they
// are in, into a path in the store.
func (w *Workspace) Path(typed string) string {
	if !filepath.IsAbs(typed) {
		typed = filepath.Join(w.dir, typed)
	}
	dir, rest := filepath.Split(filepath.Clean(typed))
	for dir != filepath.Dir(dir) { // links are resolved as far as the path exists
		if resolved, err := filepath.EvalSymlinks(dir); !os.IsNotExist(err) && resolved != "" {
			dir = resolved
			break
		}
		dir, rest = filepath.Dir(filepath.Clean(dir)), filepath.Join(filepath.Base(dir), rest)
	}
	return w.Store.Rel(filepath.Join(dir, rest))
}

// A Refusal is an operation that was understood and declined. Nothing changed.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }

func (r Refusal) Unwrap() error { return r.Err }

// refuse returns a Refusal. Its message says what to do instead.
func refuse(format string, args ...any) error { return Refusal{fmt.Errorf(format, args...)} }

// find returns the lesson that ref names exactly, or a Refusal with near names.
func (w *Workspace) find(catalog *memory.Catalog, ref string) (*memory.Entry, error) {
	if memory.IsMarkdown(ref) {
		if entry, err := catalog.Find(w.Path(ref)); err == nil {
			return entry, nil
		}
	}
	entry, err := catalog.Find(filepath.ToSlash(ref))
	if err != nil {
		return nil, Refusal{err}
	}
	return entry, nil
}

// agentNamed returns the existing agent that name is a spelling of, such as
// "code-reviewer" for "Code_Reviewer", or else name itself and false.
func agentNamed(listing *memory.Listing, name string) (agent string, exists bool) {
	letters := func(name string) string { return strings.ReplaceAll(memory.Slug(name), "-", "") }
	agent, wanted := name, letters(name)
	for _, known := range append(listing.Agents(), memory.Shared) {
		if known == name {
			return known, true
		}
		if !exists && letters(known) == wanted {
			agent, exists = known, true
		}
	}
	return agent, exists
}
