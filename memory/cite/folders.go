package cite

import (
	"path"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/git/timeline"
)

// A reshaping is the files that one change added and removed, each sorted.
type reshaping struct{ added, removed []string }

// findReshaping reads a commit or, for Nowhere, the pending changes.
func (s *survey) findReshaping(at timeline.Point) (r reshaping) {
	var changes []git.Delta
	if at == timeline.Nowhere {
		changes = s.pending()
	} else {
		changes = s.past.Changes(at)
	}
	for _, change := range changes {
		if change.Before == "" && change.After != "" {
			r.added = append(r.added, change.Path)
		} else if change.After == "" {
			r.removed = append(r.removed, change.Path)
		}
	}
	return r
}

// within returns those of some sorted paths that start with a prefix.
func within(paths []string, prefix string) []string {
	start, _ := slices.BinarySearch(paths, prefix)
	end, _ := slices.BinarySearch(paths, prefix+"\xff")
	return paths[start:end]
}

func withoutExtension(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// followByName returns the present path of a file that no file's content carries on: the folder of
// its name that it became, with a closing slash, or the place where its own folder took it. Or "".
func (s *survey) followByName(f timeline.PathHistory) string {
	at, before := timeline.Nowhere, s.tip
	if !s.heldAt(f, s.tip) {
		if at = s.deletion(f); at == timeline.Nowhere {
			return ""
		}
		before = s.past.Parent(at)
	}
	r := s.reshapingAt(at)
	// arrival returns what the change brought for a file that was due at a path.
	arrival := func(due string) string {
		if _, found := slices.BinarySearch(r.added, due); found {
			return due
		}
		folder, kind := withoutExtension(due), strings.TrimSuffix(path.Ext(due), "x") // .tsx goes with .ts
		if kind != "" && slices.ContainsFunc(within(r.added, folder+"/"), func(part string) bool {
			isEntry := path.Dir(part) == folder && slices.Contains([]string{"mod", "index", "__init__", "init", "README"}, withoutExtension(path.Base(part)))
			return strings.TrimSuffix(path.Ext(part), "x") == kind && (isEntry || !s.holds(s.folder(folder), before))
		}) {
			return folder + "/"
		}
		return ""
	}
	next := arrival(f.Path)
	if next == "" {
		next = s.movedWithFolder(f.Path, r, before, arrival)
	}
	switch folder, isFolder := strings.CutSuffix(next, "/"); {
	case next == "", !isFolder && s.movesAt(at)[backward][next] != "": // that is another file's successor
		return ""
	case isFolder && s.hasFolder(folder), !isFolder && s.hasFile(s.past.File(next)):
		return next
	case !isFolder:
		return s.trace(s.past.File(next))
	default:
		if moved := s.movedTo(s.folder(folder)); moved != "" {
			return strings.TrimSuffix(moved, "/") + "/"
		}
		return ""
	}
}

func (s *survey) folder(dir string) *place {
	return &place{path: dir, name: dir, kind: aFolder, files: s.past.Under(dir)}
}

// movedWithFolder returns where a removed file arrived, if a change emptied a folder above it and most of
// that folder's files turned up in one other. A lone file must have kept its folder's name too.
func (s *survey) movedWithFolder(file string, r reshaping, before timeline.Point, arrival func(due string) string) (found string) {
	const mostNamesakes = 50 // beyond which a name says nothing
	name, stem := "/"+path.Base(file), "/"+withoutExtension(path.Base(file))+"/"
	var dirs []string
	for _, added := range r.added {
		if dir, isNamesake := strings.CutSuffix(added, name); isNamesake {
			dirs = append(dirs, dir)
		} else if at := strings.LastIndex(added, stem); at > 0 {
			dirs = append(dirs, added[:at])
		}
	}
	if dirs = slices.Compact(dirs); len(dirs) > mostNamesakes {
		return ""
	}
	for _, to := range dirs {
		for from, due := path.Dir(file), to+name; from != "." && to != "."; from, to = path.Dir(from), path.Dir(to) {
			left, keptName := within(r.removed, from+"/"), path.Base(from) == path.Base(to)
			if len(left) < len(filter(s.past.Under(from), func(f timeline.PathHistory) bool { return s.heldAt(f, before) })) {
				break
			}
			arrived := len(filter(left, func(old string) bool { return arrival(to+old[len(from):]) != "" }))
			if next := arrival(due); next != "" && 2*arrived > len(left) && (arrived > 1 || keptName) {
				if found != "" && found != next {
					return ""
				}
				found = next
			}
			if !keptName {
				break
			}
		}
	}
	return found
}
