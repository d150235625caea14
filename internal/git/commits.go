package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Commit is one commit of the project.
type Commit struct {
	Name                string   // in full
	Parents             []string // none at the edge of a shallow clone
	Authored, Committed time.Time
	Subject             string
	Tree                string // the name of its content
}

// Commits lists the ancestors of tips, themselves included, that are not
// ancestors of known, parents before children. Known commits need not exist.
func (r *Repo) Commits(ctx context.Context, tips, known []string) ([]Commit, error) {
	return r.revList(ctx, tips, known, "--topo-order", "--reverse")
}

// BranchCommits lists the commits along HEAD's first parents that the known ones do not
// reach, latest first and without merges.
func (r *Repo) BranchCommits(ctx context.Context, known ...string) ([]Commit, error) {
	return r.revList(ctx, []string{"HEAD"}, known, "--first-parent", "--no-merges")
}

// Describe returns the named commit, and whether this clone has it.
func (r *Repo) Describe(ctx context.Context, name string) (Commit, bool) {
	if commits, _ := r.revList(ctx, []string{name}, nil, "--no-walk"); len(commits) == 1 {
		return commits[0], true
	}
	return Commit{}, false
}

func (r *Repo) revList(ctx context.Context, tips, known []string, options ...string) (commits []Commit, err error) {
	request := slices.Clone(tips)
	for _, name := range known {
		if name != "" {
			request = append(request, "^"+name)
		}
	}
	fields, err := r.list(ctx, strings.Join(request, "\n")+"\n", slices.Concat([]string{"rev-list"}, options, []string{
		"--encoding=UTF-8", "--format=%x00%H%x00%P%x00%at%x00%ct%x00%s%x00%T%x00", "--ignore-missing", "--stdin",
	})...)
	if err != nil {
		return nil, err
	}
	for ; len(fields) >= 7; fields = fields[7:] { // the first is git's own heading
		commits = append(commits, Commit{
			Name: fields[1], Parents: strings.Fields(fields[2]),
			Authored: unixTime(fields[3]), Committed: unixTime(fields[4]), Subject: fields[5], Tree: fields[6],
		})
	}
	return commits, nil
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(seconds, 10, 64) // git prints nothing for a malformed date
	return time.Unix(n, 0).UTC()
}

// Changes returns, for each of some commits, how it differs from its first parent, whose Tree it
// looks up in trees. It reads no blobs, so a move is a deletion and an addition.
func (r *Repo) Changes(ctx context.Context, commits []Commit, trees map[string]string) ([][]Delta, error) {
	var request strings.Builder
	headings := make([]string, len(commits))
	for i, commit := range slices.Backward(commits) { // git packs an older tree as a change to a newer one
		line := commit.Name
		if headings[i] = line + "\x00"; len(commit.Parents) > 0 {
			line += " " + commit.Parents[0]
			if before := trees[commit.Parents[0]]; before != "" { // which spares git reading both commits again
				line = before + " " + commit.Tree
				headings[i] = line + "\n"
			}
		}
		request.WriteString(line + "\n")
	}
	out, err := r.run(ctx, request.String(), "diff-tree", "--stdin", "-r", "-z", "--root", "--always", "--no-renames", "--ignore-submodules=none")
	if err != nil {
		return nil, err
	}
	changes := make([][]Delta, len(commits))
	for i, heading := range slices.Backward(headings) {
		records, found := strings.CutPrefix(out, heading)
		if !found {
			return nil, fmt.Errorf("git diff-tree: cannot read commit %s", commits[i].Name)
		}
		changes[i], out = cutDeltas(records)
	}
	return changes, nil
}

// ErrNoCommit means that a revision stands for no commit.
var ErrNoCommit = errors.New("names no commit in this clone; check the spelling, or fetch it")

// ResolveCommit returns the name of the commit that a revision stands for, or [ErrNoCommit].
func (r *Repo) ResolveCommit(ctx context.Context, revision string) (string, error) {
	name, err := r.line(ctx, "rev-parse", "-q", "--verify", "--end-of-options", revision+"^{commit}")
	if saidNo(err) {
		return "", fmt.Errorf("%q %w", revision, ErrNoCommit)
	}
	return name, err
}

// Reaches reports whether a commit is known to be in the history of tip.
func (r *Repo) Reaches(ctx context.Context, tip, commit string) bool {
	_, err := r.line(ctx, "merge-base", "--is-ancestor", "--end-of-options", commit, tip)
	return err == nil
}

// MergeBase returns the commit at which HEAD parted from the revision.
func (r *Repo) MergeBase(ctx context.Context, revision string) (string, error) {
	commit, err := r.ResolveCommit(ctx, revision)
	if err != nil {
		return "", err
	}
	switch base, err := r.line(ctx, "merge-base", commit, "HEAD"); {
	case !saidNo(err):
		return base, err
	case r.Shallow():
		return "", fmt.Errorf("this shallow clone does not reach back to %q; run git fetch --unshallow", revision)
	}
	return "", fmt.Errorf("%q shares no history with HEAD", revision)
}

// PartedAt is [Repo.MergeBase], but where a shallow clone does not reach that far, it
// returns the revision's own commit, which is not exact.
func (r *Repo) PartedAt(ctx context.Context, revision string) (commit string, exact bool, err error) {
	commit, err = r.MergeBase(ctx, revision)
	if err != nil && r.Shallow() {
		if tip, unknown := r.ResolveCommit(ctx, revision); unknown == nil {
			return tip, false, nil
		}
	}
	return commit, true, err
}

// ForkPoint returns the latest commit that HEAD shares with main or master, here or at origin.
func (r *Repo) ForkPoint(ctx context.Context) (string, error) {
	trunks, _ := r.line(ctx, "for-each-ref", "--format=%(objectname)",
		"refs/heads/main", "refs/heads/master", "refs/remotes/origin/main", "refs/remotes/origin/master")
	return r.line(ctx, append([]string{"merge-base", "HEAD"}, strings.Fields(trunks)...)...) // it fails with no trunk
}

// MergeFile returns the path of the file that exists while a merge is under way.
func (r *Repo) MergeFile() string { return filepath.Join(r.GitDir, "MERGE_HEAD") }

// MergeHeads returns the commits being merged into HEAD. It runs git only while a merge is under way.
func (r *Repo) MergeHeads() []string {
	content, _ := os.ReadFile(r.MergeFile())
	heads := strings.Fields(string(content))
	for i, name := range heads {
		// Where an annotated tag is being merged, the file names the tag.
		if commit, err := r.ResolveCommit(context.Background(), name); err == nil {
			heads[i] = commit
		}
	}
	return heads
}

// GraftFiles lists the files that change which parents commits have: the edges of a shallow
// clone, and grafts. They need not exist.
func (r *Repo) GraftFiles() []string {
	return []string{filepath.Join(r.CommonDir, "shallow"), filepath.Join(r.CommonDir, "info", "grafts")}
}

// Shallow reports whether the clone lacks the older part of history.
func (r *Repo) Shallow() bool { return firstLine(filepath.Join(r.CommonDir, "shallow")) != "" }

// CommittedAfter reports whether a commit was made after a moment. Commits are
// dated to the second; within that second the time of its file decides, and a
// commit that has been packed counts as later.
func (r *Repo) CommittedAfter(commit Commit, moment time.Time) bool {
	if commit.Committed.Unix() != moment.Unix() {
		return commit.Committed.After(moment)
	}
	info, err := os.Stat(filepath.Join(r.CommonDir, "objects", commit.Name[:2], commit.Name[2:]))
	return err != nil || info.ModTime().After(moment)
}

// A Touch is a commit with what it changed under some paths.
type Touch struct {
	Commit
	Author  string
	Changes []Delta
}

// Touching lists the commits on HEAD that changed files at or under the paths,
// newest first and at most limit of them, or all for 0. It reads no blobs, so a
// move is a deletion and an addition.
func (r *Repo) Touching(ctx context.Context, limit int, paths []string) ([]Touch, error) {
	if len(paths) == 0 || r.Head().Commit == "" {
		return nil, nil
	}
	args := []string{
		"log", "--raw", "-z", "--root", "--no-abbrev", "--no-renames", "--no-merges", "--date-order",
		"--no-show-signature", "--no-color", "--encoding=UTF-8", "--format=%H%x00%ct%x00%an%x00%s",
	}
	if limit > 0 {
		args = append(args, "--max-count="+strconv.Itoa(limit))
	}
	out, err := r.run(ctx, "", under(paths, append(args, "HEAD")...)...)
	var touches []Touch
	for fields := strings.SplitN(out, "\x00", 5); len(fields) == 5; fields = strings.SplitN(out, "\x00", 5) {
		touch := Touch{Commit: Commit{Name: strings.TrimPrefix(fields[0], "\n"), Committed: unixTime(fields[1]), Subject: fields[3]}, Author: fields[2]}
		touch.Changes, out = cutDeltas(strings.TrimPrefix(fields[4], "\n"))
		touches = append(touches, touch)
	}
	return touches, err
}

// Origins sorts the commits that HEAD has gained since base, merges aside. A commit was
// pulled if a remote has it and this work tree's reflog does not show it being made.
// Without a reflog, none is known to have been.
func (r *Repo) Origins(ctx context.Context, base string) (own, pulled []string, err error) {
	span := []string{"rev-list", "--no-merges", "--ignore-missing", "HEAD"}
	if base != "" {
		span = append(span, "^"+base)
	}
	gained, err := r.run(ctx, "", append(span, "--")...)
	if err != nil {
		return nil, nil, err
	}
	unpublished, err := r.run(ctx, "", append(span, "--not", "--remotes", "--")...)
	if err != nil || len(unpublished) == len(gained) {
		return strings.Fields(gained), nil, err
	}
	reflog, err := r.run(ctx, "", "log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")
	if err != nil || reflog == "" {
		return strings.Fields(gained), nil, err
	}
	isOwn := map[string]bool{}
	for commit := range strings.FieldsSeq(unpublished) {
		isOwn[commit] = true
	}
	for line := range strings.Lines(reflog) {
		commit, event, _ := strings.Cut(line, " ")
		action, _, _ := strings.Cut(event, ": ")
		isOwn[commit] = isOwn[commit] || makesCommit(action)
	}
	for commit := range strings.FieldsSeq(gained) {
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

// A LastVersion is the content that a path had last in the history of some commit.
// It is zero if the path never had any.
type LastVersion struct {
	Blob string
	// Changed is the last commit that wrote or deleted the file. Holder has the blob:
	// it is that commit, or the one before a deletion.
	Changed, Holder string
}

// LastVersion looks a path up in the history of a commit, which need not exist. It follows
// the side of each merge that prevailed, and the others only if that never had the file.
func (r *Repo) LastVersion(ctx context.Context, commit, path string) (last LastVersion, err error) {
	for _, options := range [][]string{nil, {"--full-history", "--no-merges"}} {
		if commit != "" && last.Changed == "" && err == nil {
			last.Changed, err = r.line(ctx, under([]string{path}, slices.Concat([]string{"rev-list", "-1", "--ignore-missing"}, options, []string{commit})...)...)
		}
	}
	if last.Changed == "" {
		return LastVersion{}, err
	}
	for _, last.Holder = range []string{last.Changed, last.Changed + "^"} {
		if last.Blob, err = r.line(ctx, "rev-parse", "-q", "--verify", last.Holder+":"+path); !saidNo(err) {
			return last, err
		}
	}
	return LastVersion{}, nil
}

// StagedFile returns a path's blob in the index, or "" for none, and the file's time when git last
// knew it to hold that blob. That is the start of 1970 if it never did, as after a mixed reset.
func (r *Repo) StagedFile(ctx context.Context, path string) (blob string, written time.Time, err error) {
	out, err := r.run(ctx, "", under([]string{path}, "ls-files", "-z", "--stage", "--debug")...)
	entry, details, _ := strings.Cut(out, "\x00")
	if fields := strings.Fields(entry); len(fields) > 3 && fields[2] == "0" && parseMode(fields[0]) == Regular {
		blob = fields[1]
	}
	var seconds, nanoseconds int64
	_, details, _ = strings.Cut(details, "mtime: ")
	if n, _ := fmt.Sscanf(details, "%d:%d", &seconds, &nanoseconds); n == 2 && blob != "" {
		written = time.Unix(seconds, nanoseconds)
	}
	return blob, written, err
}

// HasContent reports whether a file with this content was ever staged, stashed or committed,
// as far as git still knows.
func (r *Repo) HasContent(ctx context.Context, path string, content []byte) bool {
	_, err := r.line(ctx, "cat-file", "-e", r.blobOf(ctx, path, content))
	return err == nil
}

// KeptSince reports whether a stash, or a commit that base does not have, holds this content at
// the path. Commits that only a reflog remembers count too. Base may be empty.
func (r *Repo) KeptSince(ctx context.Context, base, path string, content []byte) bool {
	args := []string{"log", "-1", "--reflog", "--full-history", "-m", "--format=%H", "--ignore-missing", "--find-object=" + r.blobOf(ctx, path, content)}
	if base != "" {
		args = append(args, "^"+base)
	}
	found, _ := r.run(ctx, "", under([]string{path}, args...)...)
	return found != ""
}

// blobOf returns the name that git would give this content at the path, or "" if it fails.
func (r *Repo) blobOf(ctx context.Context, path string, content []byte) string {
	name, _ := r.run(ctx, string(content), "hash-object", "--stdin", "--path="+path)
	return strings.TrimSpace(name)
}

// BranchToday returns the present name of the branch that once had the given one, or "" if
// it is gone. Renames are known from the reflogs. Of two branches that have had the name,
// it prefers the one that is checked out, and then the one that has it still.
func (r *Repo) BranchToday(ctx context.Context, name string) string {
	current := r.Head().Branch
	if name == current || name == "" {
		return name
	}
	var renamed []string
	events, _ := r.run(ctx, "", "log", "--walk-reflogs", "--branches", "--format=%gD %gs", "--")
	for event := range strings.Lines(events) {
		if reflog, _, found := strings.Cut(event, " Branch: renamed refs/heads/"+name+" to "); found {
			renamed = append(renamed, strings.TrimPrefix(reflog[:strings.LastIndex(reflog, "@{")], "refs/heads/"))
		}
	}
	if slices.Contains(renamed, current) {
		return current
	}
	if _, err := r.ResolveCommit(ctx, "refs/heads/"+name); err == nil {
		return name
	}
	return append(renamed, "")[0]
}

// EverTracked reports whether the index, or any commit that a ref or a reflog reaches, has a
// file that match accepts at or under a path, in any letter case.
func (r *Repo) EverTracked(ctx context.Context, path string, match func(file string) bool) (bool, error) {
	for _, args := range [][]string{
		{"ls-files", "-z"},
		{"log", "--all", "--reflog", "--full-history", "-m", "--root", "--no-renames", "--ignore-submodules=none", "--name-only", "-z", "--format="},
	} {
		files, err := r.list(ctx, "", append(args, "--", ":(icase,literal)"+path)...)
		if err != nil || slices.ContainsFunc(files, match) {
			return err == nil, err
		}
	}
	return false, nil
}
