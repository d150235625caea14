package guard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"memo/internal/drift"
	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/internal/task"
)

// Drift judges an activity against the open task, or with none, all that has changed since
// the task started.
func (g *Guard) Drift(ctx context.Context, activity string) (drift.Assessment, error) {
	t, err := g.Tasks.Open()
	if err != nil {
		return drift.Assessment{}, err
	}
	if strings.TrimSpace(activity) != "" {
		return drift.New(g.words(), t.Spec).Activity(activity), nil
	}
	if git.Of(g.Store) == nil {
		return drift.Assessment{}, errors.New("without git there is no diff to judge; describe the activity instead")
	}
	changes, err := g.Tasks.Changes(ctx, t)
	if err != nil {
		return drift.Assessment{}, fmt.Errorf("compare with the start of the task: %w", err)
	}
	var files []drift.ChangedFile
	for _, change := range changes {
		var added strings.Builder
		for _, line := range change.Added {
			added.WriteString(line.Text + "\n")
		}
		files = append(files, drift.ChangedFile{Path: change.Path, Added: added.String()})
	}
	crossings, err := g.Tasks.Crossings(ctx, t, changes)
	if err != nil {
		g.Store.Warnf("%v", err)
	}
	t.Scope = t.ScopeIn(g.Store.Top)
	return drift.New(g.words(), t.Spec).Diff(files, crossings), nil
}

// readLimits finds the limits that a spec puts in words, on the paths that the repository has.
func (g *Guard) readLimits(ctx context.Context, spec task.Spec) []task.StatedLimit {
	if git.Of(g.Store) == nil {
		return nil
	}
	files := sync.OnceValue(func() []string {
		paths, _ := git.Of(g.Store).Untracked(ctx) // a limit that is not understood is not printed as such
		tracked, _ := git.Of(g.Store).IndexFiles(ctx)
		for _, file := range tracked {
			paths = append(paths, file.Path)
		}
		return paths
	})
	names := func(glob string) bool {
		list := pathglob.Compile(glob)
		return slices.ContainsFunc(files(), func(file string) bool { return list.Match(file) })
	}
	return drift.Checkable(g.words(), spec, func(name string, plainly bool) string {
		glob, err := g.Store.GlobFromTop(name)
		if glob = strings.TrimSuffix(glob, "/"); err != nil || strings.Trim(glob, "*./") == "" || pathglob.Excludes(glob) {
			return ""
		}
		folder, fromTop := strings.TrimPrefix(glob, "/")+"/**", pathglob.Anchor(glob)
		candidates := []string{folder, fromTop}
		if strings.Contains(glob, "*") {
			candidates = []string{glob}
		} else if plainly {
			candidates = append(candidates, "**/"+folder, "**/"+glob)
		}
		for _, candidate := range candidates {
			if names(candidate) {
				return candidate
			}
		}
		return ""
	})
}

// DriftDecision says what a level of drift leads to: a warning, unless the settings let
// high drift block.
func (g *Guard) DriftDecision(result drift.Assessment) Decision {
	switch {
	case result.Level == drift.High && g.Store.Settings.Guard.DriftBlocks:
		return Block
	case result.Level != drift.OnTask:
		return Warn
	}
	return Allow
}

func (g *Guard) driftReason(result drift.Assessment) Objection {
	reason := Objection{Module: Drift, Risk: result.Score, Message: strings.Join(result.Evidence, "; ")}
	if reason.Decision = g.grade(result.Score); reason.Decision != Allow {
		reason.Decision = Warn
	}
	if g.DriftDecision(result) == Block {
		reason.Decision = Block
	}
	return reason
}
