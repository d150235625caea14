package git

import (
	"context"
	"slices"
	"strings"
)

// patchOptions give a patch with no context lines and no path prefixes, whatever the user's settings.
func patchOptions() []string {
	return []string{"-U0", "-M", "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
}

// WorkTreePatch returns how the tracked files differ from the commit base, which is ""
// before the first commit. It has no context lines and no path prefixes.
func (r *Repo) WorkTreePatch(ctx context.Context, base string) ([]byte, error) {
	return r.indexPatch(ctx, base)
}

// StagedPatch is [Repo.WorkTreePatch] for the index.
func (r *Repo) StagedPatch(ctx context.Context, base string) ([]byte, error) {
	return r.indexPatch(ctx, base, "--cached")
}

// indexPatch uses diff-index, which unlike git diff never refreshes the index.
func (r *Repo) indexPatch(ctx context.Context, base string, options ...string) ([]byte, error) {
	base, err := r.orEmptyTree(ctx, base)
	if err != nil {
		return nil, err
	}
	return r.Git(ctx, nil, slices.Concat([]string{"diff-index"}, patchOptions(), options, []string{"--end-of-options", base, "--"})...)
}

// CommitPatches returns the patches of the commits one after another, in the form of
// [Repo.WorkTreePatch]. A merge has none.
func (r *Repo) CommitPatches(ctx context.Context, commits []string) ([]byte, error) {
	if len(commits) == 0 {
		return nil, nil
	}
	return r.Git(ctx, []byte(strings.Join(commits, "\n")+"\n"), append([]string{"diff-tree", "--stdin", "-r", "--root", "--no-commit-id"}, patchOptions()...)...)
}

// Origins sorts the commits that HEAD has gained since base, merges aside. A commit was
// pulled if a remote has it and this work tree's reflog does not show it being made.
// Without a reflog, none is known to have been.
func (r *Repo) Origins(ctx context.Context, base string) (own, pulled []string, err error) {
	span := []string{"rev-list", "--no-merges", "--ignore-missing", "HEAD"}
	if base != "" {
		span = append(span, "^"+base)
	}
	gained, err := r.Git(ctx, nil, append(span, "--")...)
	if err != nil {
		return nil, nil, err
	}
	unpublished, err := r.Git(ctx, nil, append(span, "--not", "--remotes", "--")...)
	if err != nil || len(unpublished) == len(gained) {
		return strings.Fields(string(gained)), nil, err
	}
	reflog, err := r.Git(ctx, nil, "log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")
	if err != nil || len(reflog) == 0 {
		return strings.Fields(string(gained)), nil, err
	}
	isOwn := map[string]bool{}
	for commit := range strings.FieldsSeq(string(unpublished)) {
		isOwn[commit] = true
	}
	for line := range strings.Lines(string(reflog)) {
		commit, event, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(event, ": ")
		isOwn[commit] = isOwn[commit] || makesCommit(action)
	}
	for commit := range strings.FieldsSeq(string(gained)) {
		if isOwn[commit] {
			own = append(own, commit)
		} else {
			pulled = append(pulled, commit)
		}
	}
	return own, pulled, nil
}

// makesCommit tells an action in a reflog, such as "commit (amend)" or
// "pull --rebase (pick)", from one that only moves HEAD.
func makesCommit(action string) bool {
	verb, _, _ := strings.Cut(action, " ")
	step := action[strings.LastIndexByte(action, ' ')+1:]
	return slices.Contains([]string{"commit", "cherry-pick", "revert", "am"}, verb) ||
		slices.Contains([]string{"(pick)", "(continue)", "(reword)", "(edit)", "(squash)", "(fixup)"}, step)
}
