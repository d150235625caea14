package task

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/manifest"
	"memo/internal/pathglob"
	"memo/internal/shell"
	"memo/memory"
)

// Limits say what a task's diff may hold. Memory and the backlog are within any limits.
type Limits struct {
	Scope             []string `json:"scope"`  // globs of the paths it may change; with none, all
	Forbid            []string `json:"forbid"` // globs of the paths it may not change, even in scope
	NoNewDependencies bool     `json:"no_new_dependencies"`
}

// limitChecks are the checks of the limits, one for each kind.
var limitChecks = [...]CheckKind{ScopeCheck, ForbidCheck, DependencyCheck}

// Items returns each of the limits by the name that drops it from a task.
func (l Limits) Items() []string {
	return slices.Concat(l.itemsOf(ScopeCheck), l.itemsOf(ForbidCheck), l.itemsOf(DependencyCheck))
}

func (l Limits) itemsOf(kind CheckKind) []string {
	switch {
	case kind == ScopeCheck:
		return l.Scope
	case kind == ForbidCheck:
		return l.Forbid
	case kind == DependencyCheck && l.NoNewDependencies:
		return []string{noNewDependencies}
	}
	return nil
}

// nameOf names the check of one kind of limit, or is "" if there is none of that kind. It names
// every glob, so that a result does not hold for other limits.
func (l Limits) nameOf(kind CheckKind) string { return strings.Join(l.itemsOf(kind), ", ") }

// Flags returns the limits as they are given on a command line.
func (l Limits) Flags() string {
	var flags []string
	for _, kind := range []CheckKind{ScopeCheck, ForbidCheck} {
		for _, glob := range l.itemsOf(kind) {
			flags = append(flags, "--"+string(kind)+" "+shell.Quote(glob))
		}
	}
	if l.NoNewDependencies {
		flags = append(flags, "--"+noNewDependencies)
	}
	return strings.Join(flags, " ")
}

// prohibitions returns in words the limits other than the scope.
func (l Limits) prohibitions() (lines []string) {
	if len(l.Forbid) > 0 {
		lines = append(lines, "Do not change "+l.nameOf(ForbidCheck))
	}
	if l.NoNewDependencies {
		lines = append(lines, "No new dependencies")
	}
	return lines
}

func (e Event) withLimits(l Limits) Event {
	return e.withExact("scope", l.Scope...).withExact("forbid", l.Forbid...).withSwitch(noNewDependencies, l.NoNewDependencies)
}

// A StatedLimit is a limit that was read from the words of a goal or a criterion.
type StatedLimit struct {
	Stated string `json:"stated"`
	Limits
	// Criterion is the criterion that it came from, if checking the limit checks all that this says.
	Criterion string `json:"-"`
}

// understand adds to a spec the limits that it puts in words, and returns them. A scope that
// was given as such is never widened by one.
func (tr Tracker) understand(ctx context.Context, spec *Spec, t *Task) []StatedLimit {
	understood := []StatedLimit{}
	if tr.ReadLimits == nil {
		return understood
	}
	scoped := len(spec.Scope)+len(t.Scope) > 0
	for _, limit := range tr.ReadLimits(ctx, *spec) {
		if scoped && len(limit.Scope) > 0 {
			continue
		}
		limit.Scope, limit.Forbid = append([]string{}, limit.Scope...), append([]string{}, limit.Forbid...)
		spec.Scope, spec.Forbid = slices.Concat(spec.Scope, limit.Scope), slices.Concat(limit.Forbid, spec.Forbid)
		spec.NoNewDependencies = spec.NoNewDependencies || limit.NoNewDependencies
		understood = append(understood, limit)
	}
	return understood
}

// A Crossing is a change that a limit rules out.
type Crossing struct {
	Check CheckKind // the kind of limit
	What  string    // the path, and for a dependency its name too
	limit string
}

func (c Crossing) String() string {
	switch c.Check {
	case ScopeCheck:
		return c.What + " is outside the scope " + c.limit
	case ForbidCheck:
		return c.What + " must not change (forbid " + c.limit + ")"
	}
	return c.What + " is a new dependency, and the task allows none"
}

// Crossings returns what a task's [Tracker.Changes] do against its limits.
func (tr Tracker) Crossings(ctx context.Context, t *Task, changes []git.FileDiff) (all []Crossing, err error) {
	for _, kind := range limitChecks {
		found, kindErr := tr.crossings(ctx, t, kind, changes)
		all, err = append(all, found...), errors.Join(err, kindErr)
	}
	return all, err
}

func (tr Tracker) crossings(ctx context.Context, t *Task, kind CheckKind, changes []git.FileDiff) ([]Crossing, error) {
	if kind == DependencyCheck && t.NoNewDependencies {
		return tr.newDependencies(ctx, t, changes)
	}
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return slices.DeleteFunc(tr.OffLimits(t, paths), func(c Crossing) bool { return c.Check != kind }), nil
}

// OffLimits returns the crossings that changing some files would be, going by their paths alone.
func (tr Tracker) OffLimits(t *Task, paths []string) (found []Crossing) {
	scope, forbidden := pathglob.Compile(t.ScopeIn(tr.Store.Top)...), pathglob.Compile(t.Forbid...)
	for _, path := range paths {
		if tr.isBookkeeping(t, path) {
			continue
		}
		// A submodule is a folder, though git lists it as it does a file.
		spellings := []string{path}
		if info, err := os.Lstat(tr.Store.Abs(path)); err == nil && info.IsDir() {
			spellings = append(spellings, path+"/", path+"/.git")
		}
		if len(t.Scope) > 0 && !scope.Match(spellings...) {
			found = append(found, Crossing{ScopeCheck, path, t.nameOf(ScopeCheck)})
		}
		if forbidden.Match(spellings...) {
			found = append(found, Crossing{ForbidCheck, path, t.nameOf(ForbidCheck)})
		}
	}
	return found
}

// newDependencies returns those that the changed manifests name, and none of them named at the
// task's base. So one that moves to another section or manifest is not new, nor is another version.
func (tr Tracker) newDependencies(ctx context.Context, t *Task, changes []git.FileDiff) (found []Crossing, err error) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c git.FileDiff) bool { return !manifest.Is(c.Path) })
	read := func(path string, content []byte) ([]string, error) {
		text, _ := memory.DecodeText(content)
		return manifest.Dependencies(path, text)
	}
	var former []string
	if base := tr.taskBase(ctx, t); base != "" {
		var blobs []string
		for _, change := range changes {
			blobs = append(blobs, base+":"+change.Path)
		}
		err = git.Of(tr.Store).Blobs(ctx, blobs, func(i int, content []byte) {
			names, _ := read(changes[i].Path, content) // the added lines still narrow it down
			former = append(former, names...)
		})
	}
	for _, change := range changes {
		names, readErr := read(change.Path, git.Of(tr.Store).ReadFile(change.Path, nil))
		err = errors.Join(err, readErr)
		for _, name := range names {
			adds := func(line git.Line) bool { return strings.Contains(manifest.Fold(line.Text), name) }
			if !slices.Contains(former, name) && slices.ContainsFunc(change.Added, adds) {
				found = append(found, Crossing{Check: DependencyCheck, What: name + " in " + change.Path})
			}
		}
	}
	return found, err
}
