package install

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/memory"
)

const excludePart = "ignore rules"

// excludeMarkers names the work tree, since all of them share one info/exclude.
func excludeMarkers(store *memory.Store) markers {
	where := ""
	if r := git.Of(store); r != nil && r.GitDir != r.CommonDir {
		where = " in " + filepath.Base(r.GitDir)
	}
	return markers{"# memo:begin (memo install --local" + where + ")", "# memo:end"}
}

func tracked(ctx context.Context, store *memory.Store, path string) (bool, error) {
	if git.Of(store) == nil {
		return false, nil
	}
	return git.Of(store).Tracks(ctx, path)
}

// exclude has git ignore the files that a local install creates. A shared install
// takes those rules back, or its files could never be committed.
func (plan *Plan) exclude(ctx context.Context, d *draft, used []*file, local bool) error {
	if !local {
		return editExclusions(d, func(patterns []string) []string {
			return without(patterns, used)
		})
	}
	if git.Of(d.store) == nil {
		return nil
	}
	var paths, wanted []string
	for _, f := range used {
		paths = append(paths, f.path)
	}
	ignored, err := git.Of(d.store).Ignored(ctx, paths)
	if err != nil {
		return err
	}
	for _, f := range used {
		switch {
		case f.before == nil:
			wanted = append(wanted, git.ExcludeLine(f.path))
		case f.changed() && !ignored[f.path]: // hiding it could keep somebody's work out of their commit
			plan.note("%s is untracked, but git does not ignore it", f.path)
		}
	}
	return editExclusions(d, func(patterns []string) []string { return append(patterns, wanted...) })
}

// unexclude drops the rules for files that are gone. One that stays has gained
// settings meanwhile that were never meant to be committed.
func (plan *Plan) unexclude(d *draft) error {
	gone := slices.DeleteFunc(slices.Clone(d.files), func(f *file) bool { return !f.gone() })
	return editExclusions(d, func(patterns []string) []string { return without(patterns, gone) })
}

func without(patterns []string, files []*file) []string {
	return slices.DeleteFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(files, func(f *file) bool { return git.ExcludeLine(f.path) == pattern })
	})
}

// editExclusions rewrites memo's lines in info/exclude.
func editExclusions(d *draft, edit func(patterns []string) []string) error {
	if git.Of(d.store) == nil {
		return nil
	}
	f, err := d.openOwn(git.Of(d.store).ExcludeFile())
	if err != nil {
		return err
	}
	b, err := excludeMarkers(d.store).find(f.text)
	if err != nil {
		return f.refuse(err)
	}
	var patterns []string
	if b != nil {
		patterns = slices.Collect(strings.Lines(strings.ReplaceAll(f.text[b.inside:b.insideEnd], "\r", "")))
	}
	patterns = slices.Compact(slices.Sorted(slices.Values(edit(patterns))))
	text, err := excludeMarkers(d.store).cut(f.text)
	if len(patterns) > 0 {
		text, err = excludeMarkers(d.store).put(f.text, strings.Join(patterns, ""))
	}
	f.edit(excludePart, text)
	return err
}
