package workspace

import (
	"os"
	"path/filepath"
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

// draftDirs returns the folders in which refused edits of these lessons were kept.
func (w *Workspace) draftDirs(lessons []string) []string {
	dirs := []string{}
	drafts, _ := memory.UserStateDir("drafts") // without it, none was ever made
	entries, _ := os.ReadDir(drafts)
	for _, entry := range entries {
		for _, lesson := range lessons {
			if strings.HasPrefix(entry.Name(), w.draftPrefix(lesson)) {
				dirs = append(dirs, filepath.Join(drafts, entry.Name()))
				break
			}
		}
	}
	return dirs
}
