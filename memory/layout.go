package memory

import (
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"memo/internal/cache"
	"memo/memory/stamp"
)

// A Layout is the way in which another tool, or a custom, keeps memory.
type Layout struct {
	Name string // as people know it
	Path string // of its folder, or of its one file
	// Host loads these files by itself: always, or if Scoped, those that have paths or are pinned.
	Host   string
	Scoped bool

	suffix  string   // of its lessons' files; "" for ".md"
	logs    bool     // each file holds many lessons
	keys    bool     // its lessons have frontmatter, which may be added to
	indexed bool     // it is laid out like one of memo's own flat roots
	status  []string // the stems of the files that are meant to hold status; "*" for all
	undated bool     // the dates in its headings are not to be trusted
	// recognise tells it from other things by that name. It is nil if the path says enough.
	recognise func(p *probe, at string) bool `cache:"-"`
}

func otherLayouts() []Layout {
	return []Layout{
		{Name: "Serena's memories", Path: ".serena/memories"},
		{Name: "Compound Engineering's solutions", Path: "docs/solutions", keys: true, recognise: hasSolutionKeys},
		{Name: "lessons with an index", Path: "memory", keys: true, indexed: true, recognise: hasIndexOfLessons},
		{Name: "a memory bank", Path: "memory-bank", status: []string{"*"}, recognise: hasBankDocuments},
		{Name: "a log of lessons", Path: "tasks/lessons.md", logs: true},
		{Name: "a log of lessons", Path: "LEARNINGS.md", logs: true, recognise: isKeptForAgents},
		{Name: "logs of lessons and errors", Path: ".learnings", logs: true, status: []string{"ERRORS", "FEATURE_REQUESTS"}},
		{Name: "Jules's journals", Path: ".jules", logs: true, undated: true},
		{Name: "Jules's journals", Path: ".Jules", logs: true, undated: true},
		{Name: "Claude Code's rules", Path: ".claude/rules", Host: "claude"},
		{Name: "Cursor's rules", Path: ".cursor/rules", suffix: ".mdc", Host: "cursor", Scoped: true},
		{Name: "Copilot's instructions", Path: ".github/instructions", suffix: ".instructions.md", Host: "copilot", Scoped: true},
	}
}

// layoutAt returns the layout whose path a root's ends in, or nil. One that is laid out like
// memo's own needs none once it is owned.
func layoutAt(root string) *Layout {
	for _, layout := range otherLayouts() {
		if strings.HasSuffix("/"+root, "/"+layout.Path) && !layout.indexed {
			return &layout
		}
	}
	return nil
}

// ByPath says what a file's path alone, wherever it lies, makes of it: a log of many lessons, or a
// file of another tool's layout, whose folders are topics and not agents.
func ByPath(file string) (isLog, inLayout bool) {
	for ; file != path.Dir(file); file = path.Dir(file) {
		if layout := layoutAt(file); layout != nil {
			return layout.logs, true
		}
	}
	return false, false
}

// IsFile reports whether the root is one file of many lessons rather than a folder.
func (r *Root) IsFile() bool { return r.Layout != nil && IsMarkdown(r.Layout.Path) }

// top returns the root's own folder, with nothing in it yet. That of a file is the one around it.
func (r *Root) top() *Folder {
	if r.IsFile() {
		return &Folder{Root: r, Path: path.Dir(r.Path), Agent: Shared}
	}
	return &Folder{Root: r, Path: r.Path, Agent: Shared}
}

func (r *Root) holds(file string) bool {
	rest, under := strings.CutPrefix(file, r.Path)
	return under && (rest == "" && r.IsFile() || strings.HasPrefix(rest, "/"))
}

// keeps reports whether a file by this name is memory. A README describes its folder to people, and
// among a host's rules, the one named memo is the protocol that memo install --local puts there.
func (r *Root) keeps(name string) bool {
	if r.Layout != nil && r.Layout.suffix != "" {
		stem, isRule := strings.CutSuffix(strings.ToLower(name), r.Layout.suffix)
		return isRule && stem != "readme" && stem != "memo"
	}
	return IsMarkdown(name) && !strings.EqualFold(name, "README.md")
}

// hasAgents reports whether the root's subfolders may be agents' rather than topics.
func (r *Root) hasAgents() bool { return r.Layout == nil || r.Layout.indexed }

// Indexed reports whether the folder's lessons belong in an index. Another tool's layout has
// one only if somebody has made it.
func (f *Folder) Indexed() bool { return f.Root.Layout == nil || f.Owner().Index != nil }

// Guest reports whether memo found the lesson by itself, in a layout or in an index's text, so that
// it may neither change it unasked nor fail a check for it.
func (f File) Guest() bool {
	return f.Folder.Root != nil && (f.Folder.Root.Guest || f.IsSection() && IsIndex(FileOf(f.Name)))
}

// Keyless reports whether frontmatter is foreign to the lesson's file, or means more there than memo knows.
func (f File) Keyless() bool { return f.IsSection() || f.Guest() && !f.Folder.Root.Layout.keys }

// HoldsStatus reports whether the lesson's file is meant to say where work stands.
func (f File) HoldsStatus() bool {
	layout := f.layout()
	return slices.Contains(layout.status, "*") || slices.Contains(layout.status, Stem(FileOf(f.Name)))
}

// IsLog reports whether the file holds many lessons, and is no index.
func (f File) IsLog() bool { return f.layout().logs && !f.IsSection() }

// MayHoldSections reports whether the file is a log or an index, whose sections are lessons.
func (f File) MayHoldSections() bool { return f.IsLog() || IsIndex(f.Name) }

// Indexed reports whether the lesson belongs in an index.
func (f File) Indexed() bool { return !f.IsSection() && f.Folder.Indexed() }

// Kept reports whether the lesson is a file in a folder that memo keeps in its own way, with an
// index and an archive.
func (f File) Kept() bool { return !f.Guest() && f.Indexed() }

// Ext returns the extension that the lesson's file takes if it moves to a folder.
func (f File) Ext(to *Folder) string {
	if layout := to.Root.Layout; layout != nil && layout.suffix != "" {
		return layout.suffix
	} else if IsMarkdown(f.Name) {
		return path.Ext(f.Name)
	}
	return ".md"
}

// Heeding returns a lesson's header without what its layout does not mean as memo would.
func (f File) Heeding(h Header) Header {
	if f.layout().undated {
		h.Date = time.Time{}
	}
	h.Enforces = h.Enforces && !f.Guest() // to another tool, deny and pattern are words like any other
	return h
}

// LoadedBy returns the host that loads the lesson by itself, or "".
func (f File) LoadedBy(h Header) string {
	if layout := f.layout(); !layout.Scoped || h.Pinned || len(h.Paths) > 0 {
		return layout.Host
	}
	return ""
}

func (f File) layout() Layout {
	if root := f.Folder.Root; root != nil && root.Layout != nil {
		return *root.Layout
	}
	return Layout{}
}

// Guest reports whether a path lies in a layout that memo found by itself.
func (s *Store) Guest(file string) bool {
	root := s.rootOf(FileOf(file))
	return root != nil && root.Guest
}

// OwnRoots returns the roots in which memo is no guest.
func (s *Store) OwnRoots() []*Root {
	return slices.DeleteFunc(slices.Clone(s.Roots), func(root *Root) bool { return root.Guest })
}

// findLayouts adds the other layouts at the top that are neither owned nor disowned. Each that is
// absent costs one stat.
func (s *Store) findLayouts() {
	for _, layout := range otherLayouts() {
		info, err := stamp.Stat(s.Abs(layout.Path))
		if err != nil || s.Settings.Disowns(layout.Path) || !s.isSpelled(layout.Path) {
			continue
		}
		root := &Root{Path: layout.Path, Flat: true, Layout: new(layout), Guest: true}
		if root.IsFile() == (info.Type == fs.ModeDir) || !s.recognises(root) {
			continue
		}
		resolved, err := s.Resolve(root.Path)
		root.Path = s.Rel(resolved)
		if err == nil && resolved != s.Top && root.IsFile() == IsMarkdown(resolved) && s.rootOf(root.Path+"/") == nil &&
			!slices.ContainsFunc(s.Roots, func(known *Root) bool { return known.top().Path == root.top().Path }) {
			s.Roots = append(s.Roots, root)
		}
	}
}

// isSpelled reports whether a path that exists has this very spelling, where the system ignores letter case.
func (s *Store) isSpelled(file string) bool {
	if runtime.GOOS == "linux" {
		return true
	}
	entries, _ := os.ReadDir(s.Abs(path.Dir(file)))
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == path.Base(file) })
}

// A verdict says whether a path holds a layout, and which files that was told from.
type verdict struct {
	files []string
	is    bool
}

// recognises reads files only if one that it read the last time has changed.
func (s *Store) recognises(root *Root) bool {
	if root.Layout.recognise == nil {
		return true
	}
	saved := cache.Keyed[verdict]{Dir: s.cache, Name: "layout-" + Slug(root.Path)}
	last, key := saved.Load()
	p := &probe{store: s, key: stamp.Empty}
	for _, file := range last.files {
		p.watch(file)
	}
	if p.key.Same(key) {
		return last.is
	}
	p = &probe{store: s, key: stamp.Empty}
	is := root.Layout.recognise(p, root.Path)
	if p.key != stamp.Unsettled {
		saved.Save(p.key, &verdict{p.files, is})
	}
	return is
}
