package history

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memo/internal/git"
)

// ErrNoVersion is wrapped when the past holds no such version of a file.
var ErrNoVersion = errors.New("no version")

// Staged is [Version.From] for a version that only git's index has.
const Staged = "staged"

// A Version is a file as it once was.
type Version struct {
	Content []byte
	// From is the ID of the step at which it was so, or [Staged].
	From string

	step   *Revision // the last at which it was so
	before bool      // it is from just before the step, which deleted it
	shared bool      // all work trees share the file
}

// Links has, by path, the targets of the symbolic links that were removed with the file.
func (v *Version) Links() map[string]string {
	if !v.before {
		return nil
	}
	return v.step.Links
}

// Beside returns another file as it was at the same moment, or nil.
func (v *Version) Beside(path string) []byte { return v.step.file(path, v.before) }

// At returns a file as it was at an entry or a git revision, under whatever path
// it had then. For the step that deleted it, that is the version before.
func (h *History) At(path, revision string) (*Version, error) {
	step := h.Step(revision)
	if step == nil && h.repo != nil {
		if name, err := h.repo.ResolveCommit(h.ctx, revision); err == nil {
			step = h.commitStep(name)
		}
	}
	if step == nil {
		return nil, fmt.Errorf("%w: %q is neither an id from memo log nor a git revision", ErrNoVersion, revision)
	}
	if content := step.file(path, false); content != nil {
		return &Version{Content: content, From: step.ID, step: step}, nil
	}
	paths := append([]string{path}, h.Traces(path).Paths...)
	for _, before := range []bool{false, true} {
		for _, former := range paths {
			if content := step.file(former, before); content != nil {
				return &Version{Content: content, From: step.ID, step: step, before: before}, nil
			}
		}
	}
	return nil, fmt.Errorf("%w of %s is at %s; memo log lists those there are%s", ErrNoVersion, path, revision, h.cloneHint())
}

func (h *History) commitStep(revision string) *Revision {
	return &Revision{LogEntry: LogEntry{ID: revision, Kind: KindCommit}, reader: h}
}

// cloneHint says why a version that the project has may not be here.
func (h *History) cloneHint() string {
	switch {
	case h.repo != nil && h.repo.Partial():
		return " (this partial clone lacks old content, which memo never fetches; git show REV:PATH does)"
	case h.repo != nil && h.repo.Shallow():
		return " (this shallow clone lacks older commits; git fetch --unshallow gets them)"
	}
	return ""
}

// Last returns a file that is gone, as it was when it was deleted here. That is the last version
// that history saw on this branch, unless git has put another in its place since. If this work
// tree never had the file, it is one that was left behind in a work tree since removed.
func (h *History) Last(path string) (*Version, error) {
	s := lastSearch{History: h, path: path, committed: map[string]git.LastVersion{}}
	var saved, leftBehind *Version
	for _, line := range h.lines(true) {
		if saved == nil {
			saved = s.lastOn(line)
		}
	}
	for _, line := range h.lines(false) {
		switch other := s.lastOn(line); {
		case other == nil:
		case other.shared:
			saved = later(saved, other)
		case h.hasWorkTree(line.workTree):
			s.elsewhere = later(s.elsewhere, other)
		default:
			leftBehind = later(leftBehind, other)
		}
	}
	// Git may have converted the line endings, which history keeps.
	if tracked := s.newerInGit(saved); tracked != nil && (saved == nil || !sameLines(tracked.Content, saved.Content)) {
		return tracked, nil
	}
	switch last := cmp.Or(saved, leftBehind); {
	case last != nil:
		return last, nil
	case s.elsewhere != nil:
		return nil, fmt.Errorf("%w of %s was ever on this branch; for the one from %s, pass --at %s",
			ErrNoVersion, path, cmp.Or(s.elsewhere.step.Branch, "a detached HEAD"), s.elsewhere.From)
	}
	return nil, fmt.Errorf("%w of %s is in memo's history or the project's%s", ErrNoVersion, path, h.cloneHint())
}

func later(a, b *Version) *Version {
	if a == nil || b.step.Time.After(a.step.Time) {
		return b
	}
	return a
}

func sameLines(a, b []byte) bool {
	return bytes.Equal(bytes.ReplaceAll(a, []byte("\r\n"), []byte("\n")), bytes.ReplaceAll(b, []byte("\r\n"), []byte("\n")))
}

// hasWorkTree reports whether the work tree with this line of entries still exists.
func (h *History) hasWorkTree(name string) bool {
	if h.repo == nil {
		return false
	}
	linked, _ := os.ReadDir(filepath.Join(h.repo.CommonDir, "worktrees"))
	return name == mainWorkTree || slices.ContainsFunc(linked, func(entry os.DirEntry) bool { return linkedName(entry.Name()) == name })
}

// A lastSearch looks for the last version of one file.
type lastSearch struct {
	*History
	path      string
	committed map[string]git.LastVersion // by revision
	elsewhere *Version                   // the newest that belongs to another branch or work tree
}

// versions yields what the file held along a line, newest first.
func (s *lastSearch) versions(line line) iter.Seq[*Version] {
	return func(yield func(*Version) bool) {
		var seen *Revision // the newest to find the file as the next change back left it
		for step := range line.steps {
			if step.Kind != KindAudit { // which looks at no file
				seen = cmp.Or(seen, step)
			}
			i := slices.IndexFunc(step.Changes(), func(c Change) bool { return c.Path == s.path })
			if i < 0 {
				continue
			}
			change := step.Changes()[i]
			version := &Version{step.content(change.last()), step.ID, seen, false, change.shared}
			if seen = nil; change.After == "" {
				version.step, version.before = step, true
			}
			// A snapshot tells only that the file went at some time, not what it held then.
			if version.Content != nil && (!version.before || step.Kind == KindOperation) && !yield(version) {
				return
			}
		}
	}
}

// lastOn returns the newest version along a line that was on this branch, or nil.
// Behind one from another branch, only a version that memo deleted is known to have been last.
func (s *lastSearch) lastOn(line line) *Version {
	behind := false
	for version := range s.versions(line) {
		if behind && !version.before {
			continue
		}
		if version.shared || !s.isOnOtherBranch(version) {
			return version
		}
		s.elsewhere, behind = later(s.elsewhere, version), true
	}
	return nil
}

// isOnOtherBranch tells a version that stayed on another branch from one that was never
// committed, which a checkout carries along.
func (s *lastSearch) isOnOtherBranch(version *Version) bool {
	if s.repo == nil || !filepath.IsLocal(s.path) || version.step.Branch == s.repo.Head().Branch {
		return false
	}
	if branch := s.repo.BranchToday(s.ctx, version.step.Branch); branch != "" {
		return s.lastCommitted("refs/heads/"+branch).Changed != s.lastCommitted(s.repo.Head().Commit).Changed
	}
	return s.repo.HasContent(s.ctx, s.path, version.Content)
}

func (s *lastSearch) lastCommitted(revision string) git.LastVersion {
	last, known := s.committed[revision]
	if !known {
		var err error
		last, err = s.repo.LastVersion(s.ctx, revision, s.path)
		s.note(nil, err)
		s.committed[revision] = last
	}
	return last
}

// newerInGit returns the version that git last put in the work tree, if that was after history
// saw the saved one, which may be nil.
func (s *lastSearch) newerInGit(saved *Version) *Version {
	if s.repo == nil || !filepath.IsLocal(s.path) {
		return nil
	}
	last := s.lastCommitted(s.repo.Head().Commit)
	version := &Version{From: last.Changed, step: s.commitStep(last.Holder)}
	staged, written, err := s.repo.StagedFile(s.ctx, s.path)
	s.note(nil, err)
	if saved != nil && !s.isOverwritten(saved, written) {
		return nil
	}
	if staged != "" && staged != last.Blob {
		last.Blob, version = staged, &Version{From: Staged, step: s.commitStep("")}
	}
	if version.Content = s.contents(nil, last.Blob)[last.Blob]; version.Content == nil {
		return nil
	}
	return version
}

// isOverwritten reports whether git has put its own version in the place of a saved one. The
// index knows when git last wrote the file. If it has lost the file too, commits tell, though
// not by their times, as a merge brings old ones: either another version is checked out now,
// or the saved one went into a stash or a commit, and was then taken back.
func (s *lastSearch) isOverwritten(saved *Version, written time.Time) bool {
	if written.After(saved.step.Time) || written.Unix() == 0 {
		return written.Unix() != 0
	}
	return s.lastCommitted(saved.step.Head).Blob != s.lastCommitted(s.repo.Head().Commit).Blob ||
		written.IsZero() && !saved.before && s.repo.KeptSince(s.ctx, saved.step.Head, s.path, saved.Content)
}
