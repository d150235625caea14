package past

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/memory/history"
)

// ErrNoVersion is wrapped when the past holds no such version of a file.
var ErrNoVersion = errors.New("no version")

// A Version is a file as it once was.
type Version struct {
	Content []byte
	// From is the ID of the step at which it was so.
	From string

	step   *Step
	before bool // it is from just before the step, which deleted it
}

// Links has, by path, the targets of the symbolic links that were removed with the file.
func (v *Version) Links() map[string]string {
	if !v.before {
		return nil
	}
	return v.step.Links
}

// Beside returns another file as it was at the same moment, or nil.
func (v *Version) Beside(path string) []byte {
	if content := v.step.file(path, v.before); content != nil {
		return content
	}
	for _, change := range v.step.Changes() { // another work tree may spell it differently
		if localPath(v.step.timeline.store, change.Path) == path {
			return v.step.file(change.Path, v.before)
		}
	}
	return nil
}

// file returns a file as the step left it or found it, or nil.
func (s *Step) file(path string, before bool) []byte {
	var version string
	switch {
	case s.history == nil && before:
		version = s.ID + "^:" + path
	case s.history == nil:
		version = s.ID + ":" + path
	case before:
		version, _ = s.history.VersionBefore(s.Entry, path)
	default:
		version, _ = s.history.Version(s.Entry, path)
	}
	return s.timeline.read(s.history, []string{version})[version]
}

// A sighting is the latest content of a file on one line of steps.
type sighting struct {
	Version
	name    string    // of its blob
	written time.Time // when it got that content, or memo deleted it
	shared  bool      // see isShared
	byMemo  bool      // an operation wrote or deleted it, so it was what the user had
}

// lastOn finds the last version of a file among steps, or nil.
func (t *Timeline) lastOn(steps iter.Seq[*Step], path string) (found *sighting) {
	var latest *Step
	for step := range steps {
		if latest == nil || latest.history != step.history {
			latest = step
		}
		changes := step.Changes()
		i := slices.IndexFunc(changes, func(c history.Change) bool { return localPath(t.store, c.Path) == path })
		if i < 0 {
			continue
		}
		if found == nil {
			name := lastOf(changes[i])
			content, readable := t.read(step.history, []string{name})[name]
			if !readable {
				continue
			}
			found = &sighting{Version: Version{content, step.ID, latest, false}, name: name, shared: t.isShared(changes[i])}
			if changes[i].After == "" {
				found.step, found.before = step, true
			}
		}
		found.written, found.byMemo = step.Time, step.Kind == history.KindOperation
		if changes[i].After != "" || found.byMemo {
			break
		}
	}
	return found
}

// Last returns the most recent version of a file that is gone. It looks in this
// work tree's history, in the others' if they share the file or this one has no
// version, and in the project's commits.
func (t *Timeline) Last(path string) (*Version, error) {
	saved := t.lastOn(t.Own(), path)
	if unknown := saved == nil; unknown || t.hasPrivateRoot() {
		for _, line := range t.others() {
			if other := t.lastOn(line, path); other != nil && (unknown || other.shared) && (saved == nil || other.written.After(saved.written)) {
				saved = other
			}
		}
	}
	committed := t.lastOn(t.commits(0), path)
	switch {
	case saved == nil && committed == nil:
		return nil, fmt.Errorf("%w of %s is in memo's history or the project's%s", ErrNoVersion, path, t.cloneHint())
	case saved == nil || committed != nil && t.supersedes(committed, saved, path):
		return &committed.Version, nil
	}
	return &saved.Version, nil
}

// supersedes says whether the project's last version is newer than memo's.
func (t *Timeline) supersedes(committed, saved *sighting, path string) bool {
	// Git may have converted the line endings, which history keeps.
	unixLines := func(content []byte) []byte { return bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")) }
	if bytes.Equal(unixLines(committed.Content), unixLines(saved.Content)) {
		return false
	}
	// A pulled commit can be dated before a snapshot of the version that it replaced.
	for step := range t.commits(0) {
		replaced := func(c history.Change) bool { return c.Path == path && c.Before == saved.name && c.After != "" }
		if !saved.byMemo && slices.ContainsFunc(step.Changes(), replaced) {
			return true
		}
	}
	return committed.written.After(saved.written)
}

// shortestID is the fewest characters taken for the start of an ID.
const shortestID = 4

// IsID reports whether typed is the ID of an entry, or enough of its start.
func IsID(entry history.Entry, typed string) bool {
	return len(typed) >= shortestID && strings.HasPrefix(entry.ID, typed)
}

// Entry returns the entry of any work tree that has this ID, or nil.
func (t *Timeline) Entry(id string) *Step {
	for step := range chain(t.Own(), chain(t.others()...)) {
		if IsID(step.Entry, id) {
			return step
		}
	}
	return nil
}

// At returns a file as it was at an entry or a git revision, under whatever path
// it had then. For the step that deleted it, that is the version before.
func (t *Timeline) At(path, revision string) (*Version, error) {
	step := t.Entry(revision)
	if r := git.Of(t.store); step == nil && r != nil {
		if name, err := r.ResolveCommit(t.ctx, revision); err == nil {
			step = &Step{Entry: history.Entry{ID: name, Kind: KindCommit}, timeline: t}
		}
	}
	if step == nil {
		return nil, fmt.Errorf("%w: %q is neither an id from memo log nor a git revision", ErrNoVersion, revision)
	}
	if content := step.file(path, false); content != nil {
		return &Version{content, step.ID, step, false}, nil
	}
	paths := slices.Concat(t.Traces(path).Paths, []string{path})
	for _, before := range []bool{false, true} {
		for _, former := range paths {
			if content := step.file(former, before); content != nil {
				return &Version{content, step.ID, step, before}, nil
			}
		}
	}
	return nil, fmt.Errorf("%w of %s is at %s; memo log lists those there are%s", ErrNoVersion, path, revision, t.cloneHint())
}

// cloneHint says why a version that the project has may not be here.
func (t *Timeline) cloneHint() string {
	switch r := git.Of(t.store); {
	case r != nil && r.Partial():
		return " (this partial clone lacks old content, which memo never fetches; git show REV:PATH does)"
	case r != nil && r.Shallow():
		return " (this shallow clone lacks older commits; git fetch --unshallow gets them)"
	}
	return ""
}
