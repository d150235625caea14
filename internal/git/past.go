package git

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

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
