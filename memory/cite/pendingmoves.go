package cite

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path"
	"slices"
	"syscall"

	"memo/internal/git"
)

// findPendingMoves maps old paths to new for the files moved since the tip.
func (s *survey) findPendingMoves() map[string]string {
	switch {
	case s.Commit != "" || s.tipName == "":
		return nil
	case s.Staged:
		moves, err := s.repo.Renames(s.ctx, s.tipName, "")
		s.fail(err)
		return moves
	}
	return s.workTreeMoves()
}

// maxNewFiles bounds the reading done to find where a file went. A work tree
// with more is one where a dependency folder has not been ignored.
const maxNewFiles = 5000

// workTreeMoves pairs deleted files with new ones that share most of their
// lines. Git cannot: it sees a move only once both ends are staged.
func (s *survey) workTreeMoves() map[string]string {
	s.watchFolders()
	var deleted, blobs, added []string
	for _, change := range s.pending() {
		if change.After == "" {
			deleted, blobs = append(deleted, change.Path), append(blobs, change.Before)
		} else if change.Before == "" && change.Mode == git.Regular && len(added) < maxNewFiles {
			added = append(added, change.Path)
		}
	}
	sizes, holders := make([]int, len(added)), map[string][]int{}
	for i, file := range added {
		s.watch(file)
		for line := range distinctLines(s.readFile(file, nil)) {
			sizes[i] += len(line)
			holders[line] = append(holders[line], i)
		}
	}

	var pairs []likeness
	s.readBlobs(blobs, func(n int, data []byte) {
		size, shared := 0, map[int]int{}
		for line := range distinctLines(data) {
			size += len(line)
			for _, i := range holders[line] {
				shared[i] += len(line)
			}
		}
		for i, common := range shared {
			if percent := 100 * common / max(size, sizes[i]); percent >= minLikeness {
				if path.Base(deleted[n]) == path.Base(added[i]) {
					percent++ // among equals, the one that kept its name
				}
				pairs = append(pairs, likeness{deleted[n], added[i], percent})
			}
		}
	})
	return bestPairs(pairs)
}

// minLikeness is git's own threshold for a rename, so the answer holds after the commit.
const minLikeness = 50

type likeness struct {
	from, to string
	percent  int
}

// bestPairs uses each file at most once, the most alike first.
func bestPairs(pairs []likeness) map[string]string {
	slices.SortFunc(pairs, func(a, b likeness) int {
		return cmp.Or(b.percent-a.percent, cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	moves, taken := map[string]string{}, map[string]bool{}
	for _, pair := range pairs {
		if moves[pair.from] == "" && !taken[pair.to] {
			moves[pair.from], taken[pair.to] = pair.to, true
		}
	}
	return moves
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

// readFile returns a regular file of the work tree, in the buffer if it fits. It
// returns nothing for any other file, or one too large to be source code.
func (s *survey) readFile(file string, buffer []byte) []byte {
	info, err := os.Lstat(s.abs(file))
	if err != nil || !info.Mode().IsRegular() || info.Size() > git.MaxBlob {
		return buffer[:0]
	}
	opened, err := os.OpenFile(s.abs(file), os.O_RDONLY|syscall.O_NONBLOCK, 0) // or Go sets and unsets that flag, in four calls
	if err != nil {
		return buffer[:0]
	}
	defer opened.Close()
	buffer = slices.Grow(buffer[:0], int(info.Size()))[:info.Size()]
	n, _ := io.ReadFull(opened, buffer)
	return buffer[:n]
}
