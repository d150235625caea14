// Package workspace holds each of memo's operations once, for the command line,
// the hooks and the MCP server alike. Operations return what they found or did,
// and never print.
package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"memo/memory"
)

// A Workspace is a store with its operations.
type Workspace struct{ Store *memory.Store }

// Open finds the store around dir. It writes nothing to the work tree.
func Open(ctx context.Context, dir string, options memory.Options) (*Workspace, error) {
	store, err := memory.Open(ctx, dir, options)
	if err != nil {
		return nil, err
	}
	return &Workspace{store}, nil
}

// find returns the lesson that ref names exactly, or a Refusal with near names.
func (w *Workspace) find(catalog *memory.Catalog, ref string) (*memory.Entry, error) {
	if memory.IsMarkdown(ref) {
		if entry, err := catalog.Find(w.Store.Path(ref)); err == nil {
			return entry, nil
		}
	}
	entry, err := catalog.Find(filepath.ToSlash(ref))
	if err != nil {
		return nil, memory.Refusal{Err: err}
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
