package cite

import (
	"context"
	"errors"
	"os/exec"
	"slices"

	"memo/memory"
)

// Evidence sums up how far the code has moved from under one document.
type Evidence struct {
	// Cited counts the different things in this repository that it cites, and
	// Dead those of them that are gone.
	Cited, Dead int
}

// FolderEvidence holds the lessons in the folders against the work tree, and returns what it
// found by their paths. Without git there is none.
func (c *Checker) FolderEvidence(ctx context.Context, folders []*memory.Folder) (map[string]Evidence, error) {
	evidence := map[string]Evidence{}
	_, err := c.judge(ctx, Request{Sources: c.citations(folders, func(string) bool { return true }), WithAlive: true}, func(s *survey) []CheckedCitation {
		type mention struct{ source, name string }
		counted := map[mention]bool{}
		for _, v := range slices.Concat(s.judgePaths(), s.judgeSymbols()) {
			if key := (mention{v.Source, v.Name}); !counted[key] {
				counted[key] = true
				e := evidence[v.Source]
				if e.Cited++; v.State != Alive {
					e.Dead++
				}
				evidence[v.Source] = e
			}
		}
		return nil
	})
	if errors.Is(err, ErrNoRepository) || errors.Is(err, exec.ErrNotFound) { // lint names what was not checked
		return nil, nil
	}
	return evidence, err
}
