package workspace

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/memory"
)

// NewDraftDir makes a private folder for an editor's copy of the lesson at this path,
// or for "", of a new one. Forget finds it by that path.
func (w *Workspace) NewDraftDir(lesson string) (string, error) {
	drafts, err := memory.UserStateDir("drafts")
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(drafts, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(drafts, w.draftPrefix(lesson))
}

func (w *Workspace) draftPrefix(lesson string) string { return cache.Name(w.Store.Abs(lesson)) + "-" }

// findDrafts returns the folders in which refused edits of these lessons were kept. A draft that
// only has a lesson's file name is unreached: it is from before this folder was moved, or from
// another project.
func (w *Workspace) findDrafts(lessons []string) (dirs []string, unreached []Unreached) {
	dirs, unreached = []string{}, []Unreached{}
	drafts, _ := memory.UserStateDir("drafts") // without it, none was ever made
	entries, _ := os.ReadDir(drafts)
	for _, entry := range entries {
		dir := filepath.Join(drafts, entry.Name())
		if slices.ContainsFunc(lessons, func(lesson string) bool { return strings.HasPrefix(entry.Name(), w.draftPrefix(lesson)) }) {
			dirs = append(dirs, dir)
			continue
		}
		for _, lesson := range lessons {
			file := filepath.Join(dir, path.Base(lesson))
			if content, err := os.ReadFile(file); err == nil {
				unreached = append(unreached, Unreached{Path: file, Draft: true, HoldsSecret: holdsSecret(content)})
				break
			}
		}
	}
	return dirs, unreached
}
