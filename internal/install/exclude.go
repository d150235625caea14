package install

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/memory"
)

// excludeMarkers names the work tree, since all of them share one info/exclude.
func excludeMarkers(store *memory.Store) markers {
	where := ""
	if r := git.Of(store); r != nil && r.GitDir != r.CommonDir {
		where = " in " + filepath.Base(r.GitDir)
	}
	return markers{begin: "# memo:begin (memo install --local" + where + ")", end: "# memo:end"}
}

// excludeCreated has git ignore the files that the plan creates. Hiding one that was
// there before could keep somebody's work out of their commit.
func (plan *Changeset) excludeCreated(ctx context.Context) error {
	if git.Of(plan.store) == nil {
		return nil
	}
	var created, edited []string
	for _, change := range plan.Changes {
		if change.Before == nil {
			created = append(created, change.Path)
		} else {
			edited = append(edited, change.Path)
		}
	}
	ignored, err := git.Of(plan.store).Excluded(ctx, edited)
	if err != nil {
		return err
	}
	for _, path := range edited {
		if !ignored[path] {
			plan.note("%s is untracked, but git does not ignore it", path)
		}
	}
	return plan.editExclusions(created, nil)
}

// editExclusions adds paths to memo's lines in info/exclude, and drops others.
func (plan *Changeset) editExclusions(add, drop []string) error {
	if git.Of(plan.store) == nil {
		return nil
	}
	path, marks := plan.store.Rel(git.Of(plan.store).ExcludeFile()), excludeMarkers(plan.store)
	before, err := atomicfile.Read(plan.store.Abs(path))
	if err != nil {
		return err
	}
	doc, err := memory.Decode(path, before)
	if err != nil {
		return err
	}
	var patterns []string
	if b, err := marks.find(doc.Text); err != nil {
		return notUnderstood(path, err)
	} else if b != nil {
		patterns = slices.Collect(strings.Lines(strings.ReplaceAll(b.inside.In(doc.Text), "\r", "")))
	}
	for _, added := range add {
		patterns = append(patterns, git.ExcludeLine(added))
	}
	for _, dropped := range drop {
		patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == git.ExcludeLine(dropped) })
	}
	slices.Sort(patterns)
	text, err := marks.cut(doc.Text)
	if len(patterns) > 0 {
		text, err = marks.put(doc.Text, strings.Join(slices.Compact(patterns), ""))
	}
	change := FileUpdate{Change: memory.Change{Path: path, Before: before}, Parts: []string{"ignore rules"}}
	if text != "" {
		change.After = doc.Encode(text)
	}
	if text != doc.Text {
		plan.Changes = append(plan.Changes, change)
	}
	return err
}
