package history

import (
	"bytes"
	"slices"

	"memo/memory"
)

const (
	// renameShare is how much of a file must carry over for a move. It is above
	// git's half, since short lessons share much of their frontmatter.
	renameShare = 0.6
	// maxComparedFiles bounds the comparison of every removed file with every
	// added one. Past it, only files moved unchanged are paired.
	maxComparedFiles = 200
)

// PairRenames joins each removed file with an added one that is much the same,
// into one change with From set. It calls content only for files that did not
// move unchanged. Indexes are never paired, as all look alike.
func PairRenames(changes []Change, content func(version string) []byte) []Change {
	changes = slices.Clone(changes)
	var added, removed []*Change
	for i := range changes {
		switch change := &changes[i]; {
		case memory.IsIndex(change.Path):
		case change.Before == "":
			added = append(added, change)
		case change.After == "":
			removed = append(removed, change)
		}
	}
	paired := func(change *Change) bool { return change.Path == "" || change.From != "" }
	pair := func(from, to *Change) {
		to.From, to.Before = from.Path, from.Before
		*from = Change{}
	}
	byVersion := map[string]*Change{}
	for _, from := range removed {
		byVersion[from.Before] = from
	}
	for _, to := range added {
		if from := byVersion[to.After]; from != nil && !paired(from) {
			pair(from, to)
		}
	}
	added, removed = slices.DeleteFunc(added, paired), slices.DeleteFunc(removed, paired)
	if len(added) > 0 && len(removed) > 0 && len(added)+len(removed) <= maxComparedFiles {
		old := make([]lineSet, len(removed))
		for i, from := range removed {
			old[i] = linesOf(content(from.Before))
		}
		for _, to := range added {
			lines, best, bestShare := linesOf(content(to.After)), -1, renameShare
			for i, from := range removed {
				if share := lines.sharedWith(old[i]); !paired(from) && share >= bestShare {
					best, bestShare = i, share
				}
			}
			if best >= 0 {
				pair(removed[best], to)
			}
		}
	}
	return slices.DeleteFunc(changes, func(change Change) bool { return change.Path == "" })
}

type lineSet struct {
	lines map[string]bool
	size  int
}

// linesOf leaves out the name, which a rename changes, and the other keys whose
// values unrelated lessons have in common.
func linesOf(content []byte) lineSet {
	set := lineSet{lines: map[string]bool{}}
	for line := range bytes.Lines(content) {
		line = bytes.TrimSpace(line)
		switch key, _, _ := bytes.Cut(line, []byte(":")); string(key) {
		case "---", "name", "type", "date", "metadata", "node_type", "originSessionId":
			continue
		}
		if !set.lines[string(line)] {
			set.lines[string(line)] = true
			set.size += len(line)
		}
	}
	return set
}

func (s lineSet) sharedWith(other lineSet) float64 {
	shared := 0
	for line := range s.lines {
		if other.lines[line] {
			shared += len(line)
		}
	}
	return float64(shared) / float64(max(s.size, other.size, 1))
}
