package cite

import (
	"bytes"
	"context"
	"errors"
	"os/exec"
	"slices"

	"memo/internal/git"
	"memo/internal/git/timeline"
	"memo/memory"
)

// Evidence sums up how far the code has moved from under one document.
type Evidence struct {
	// Cited counts the different things in this repository that it cites, and
	// Dead those of them that are gone.
	Cited, Dead int
	Churn       []Churn
}

// Churn is a cited file that is still there but has lost much of what it held
// when the document was last written. Only some three in ten such documents are
// wrong, so it is a hint for a person and no finding.
type Churn struct {
	Path           string
	Lines, Deleted int // different non-blank lines then, and how many of them are gone
}

// A file counts as rewritten once it has lost half its lines, unless it was so
// short that one edit would do that.
const (
	minChurnPercent = 50
	minChurnLines   = 20
)

// FolderEvidence holds the lessons in the folders against the work tree, and returns what it
// found by their paths. Without git there is none.
func (c *Checker) FolderEvidence(ctx context.Context, folders []*memory.Folder) (map[string]Evidence, error) {
	evidence := map[string]Evidence{}
	_, err := c.judge(ctx, Request{Sources: c.citations(folders), WithAlive: true}, func(s *survey) []CheckedCitation {
		paths := s.judgePaths()
		type mention struct{ source, name string }
		counted := map[mention]bool{}
		for _, v := range slices.Concat(paths, s.judgeSymbols()) {
			if key := (mention{v.Source, v.Name}); !counted[key] {
				counted[key] = true
				e := evidence[v.Source]
				if e.Cited++; v.State != Alive {
					e.Dead++
				}
				evidence[v.Source] = e
			}
		}
		s.addChurn(evidence, paths)
		return nil
	})
	if errors.Is(err, ErrNoRepository) || errors.Is(err, exec.ErrNotFound) { // lint names what was not checked
		return nil, nil
	}
	return evidence, err
}

func (s *survey) addChurn(evidence map[string]Evidence, verdicts []CheckedCitation) {
	type change struct{ path, then string }
	citers := map[change][]string{}
	var changes []change
	var blobs []string // for each change: the file then, and now
	written := s.written()
	for _, v := range verdicts {
		if v.State != Alive || len(v.Places) != 1 || !isCode(v.Places[0]) {
			continue
		}
		at, committed := written[v.Source]
		if _, edited := s.pendingAt(v.Source); edited || !committed {
			at = s.lastWritten(v.Source)
		}
		f := s.past.File(v.Places[0])
		then, now := s.past.At(f, at), s.past.At(f, s.tip)
		key := change{f.Path, then.Blob}
		if at == timeline.Nowhere || then.Mode != git.Regular || now.Mode != git.Regular || then.Blob == now.Blob ||
			slices.Contains(citers[key], v.Source) {
			continue
		}
		if citers[key] == nil {
			changes, blobs = append(changes, key), append(blobs, then.Blob, now.Blob)
		}
		citers[key] = append(citers[key], v.Source)
	}

	var before map[string]bool
	last := -1
	s.readBlobs(blobs, func(n int, data []byte) {
		if n%2 == 0 {
			before, last = distinctLines(data), n
			return
		}
		churn := Churn{Path: changes[n/2].path, Lines: len(before), Deleted: len(before)}
		for line := range distinctLines(data) {
			if before[line] {
				churn.Deleted--
			}
		}
		if last == n-1 && churn.Lines >= minChurnLines && 100*churn.Deleted >= minChurnPercent*churn.Lines {
			for _, source := range citers[changes[n/2]] {
				e := evidence[source]
				e.Churn = append(e.Churn, churn)
				evidence[source] = e
			}
		}
	})
}

// distinctLines returns the lines that are not blank, without their indentation.
func distinctLines(data []byte) map[string]bool {
	lines := map[string]bool{}
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines[string(line)] = true
		}
	}
	return lines
}
