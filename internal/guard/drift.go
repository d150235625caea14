package guard

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"memo/internal/drift"
	"memo/internal/git"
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
	t.Scope = t.ScopeIn(g.Store.Top)
	return drift.New(g.words(), t.Spec).Diff(files), nil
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
