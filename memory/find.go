package memory

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the lesson that ref names exactly, or a Refusal with near names.
func (s *Store) Find(catalog *Catalog, ref string) (*Entry, error) {
	if IsMarkdown(ref) {
		if entry, err := catalog.Find(s.Path(ref)); err == nil {
			return entry, nil
		}
	}
	entry, err := catalog.Find(filepath.ToSlash(ref))
	if err != nil {
		return nil, Refusal{Err: err}
	}
	return entry, nil
}

// AgentNamed returns the existing agent that name is a spelling of, such as
// "code-reviewer" for "Code_Reviewer", or else name itself and false.
func (l *Listing) AgentNamed(name string) (agent string, exists bool) {
	letters := func(name string) string { return strings.ReplaceAll(Slug(name), "-", "") }
	agent, wanted := name, letters(name)
	for _, known := range append(l.Agents(), Shared) {
		if known == name {
			return known, true
		}
		if !exists && letters(known) == wanted {
			agent, exists = known, true
		}
	}
	return agent, exists
}

// KnownAgent is AgentNamed for a filter, where a name that matches nothing is a slip.
func (l *Listing) KnownAgent(name string) (string, error) {
	agent, exists := l.AgentNamed(name)
	if name == "" || exists {
		return agent, nil
	}
	if near := Near(name, l.Agents()); len(near) > 0 {
		return "", Refuse("no agent %q; did you mean %s?", name, strings.Join(near, " or "))
	}
	return agent, nil
}

// RootAt returns the root that a typed path names, from the current folder or
// from the top, or nil.
func (s *Store) RootAt(typed string) *Root {
	for _, dir := range []string{s.Path(typed), path.Clean(typed)} {
		if i := slices.IndexFunc(s.Roots, func(root *Root) bool { return root.Path == dir }); i >= 0 {
			return s.Roots[i]
		}
	}
	return nil
}
