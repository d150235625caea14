package workspace

import (
	"context"
	"path/filepath"
	"strings"

	"memo/memory"
)

// earlierDescriptions returns, by path, the one-line descriptions that lessons have
// had. Without them, hooks are taken for hand-written and stay, so a failure is safe.
func (w *Workspace) earlierDescriptions(ctx context.Context) map[string][]string {
	earlier := w.snapshotDescriptions(ctx)
	if w.Repo == nil {
		return earlier
	}
	args := []string{
		"log", "--format=", "--patch", "--unified=0", "--no-color", "--no-ext-diff", "--no-textconv", "--no-renames", "--no-prefix",
		"--regexp-ignore-case", "-G^[[:space:]]*description:", "--",
	}
	fixed := len(args)
	for _, root := range w.Store.Roots {
		if !filepath.IsAbs(root.Path) {
			args = append(args, ":(literal)"+root.Path)
		}
	}
	if len(args) == fixed {
		return earlier
	}
	patches, _ := w.Repo.Git(ctx, nil, args...)
	lesson := ""
	for line := range strings.Lines(string(patches)) {
		if name, found := strings.CutPrefix(line, "+++ "); found {
			lesson = strings.TrimRight(name, "\t\n")
		} else if added, found := strings.CutPrefix(line, "+"); found && strings.Contains(strings.ToLower(added[:min(len(added), 24)]), "description:") {
			earlier[lesson] = append(earlier[lesson], memory.NewDocument("", "---\n"+added+"---\n").Field("description").Value)
		}
	}
	return earlier
}
