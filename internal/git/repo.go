// Package git answers questions about the user's git repository, and never
// changes it. Where the repository is and what HEAD names are read from files,
// since starting a process costs as much as a whole search; everything else is
// put to the git program, which opens every kind of repository there is.
package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// ErrNotFound means that a folder is in no git work tree.
var ErrNotFound = errors.New("not in a git repository")

// A Repo is one work tree of a repository. Its paths are absolute.
type Repo struct {
	Top       string // the top of the work tree, with symbolic links resolved
	GitDir    string // this work tree's own git directory
	CommonDir string // the git directory that all work trees share
}

// Find returns the work tree that holds dir, an absolute path.
func Find(dir string) (*Repo, error) {
	if gitDir, top := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"); gitDir != "" && top != "" {
		dir = resolve(dir, top)
		return at(dir, resolve(dir, gitDir))
	}
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	for {
		if r, err := at(dir, filepath.Join(dir, ".git")); err == nil {
			return r, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, ErrNotFound
		}
		dir = parent
	}
}

// at opens the work tree whose git directory is dotGit, or is named in that file.
func at(top, dotGit string) (*Repo, error) {
	info, err := os.Stat(dotGit)
	if err != nil {
		return nil, ErrNotFound
	}
	r := &Repo{Top: top, GitDir: dotGit, CommonDir: dotGit}
	if !info.IsDir() {
		r.GitDir = resolve(top, strings.TrimPrefix(firstLine(dotGit), "gitdir: "))
		r.CommonDir = resolve(r.GitDir, firstLine(filepath.Join(r.GitDir, "commondir")))
	}
	if _, err := os.Lstat(filepath.Join(r.GitDir, "HEAD")); err != nil {
		return nil, ErrNotFound
	}
	return r, nil
}

// Main returns the main checkout if r is a linked worktree of one, else nil.
func (r *Repo) Main() *Repo {
	if r.GitDir == r.CommonDir || filepath.Base(r.CommonDir) != ".git" {
		return nil
	}
	return &Repo{Top: filepath.Dir(r.CommonDir), GitDir: r.CommonDir, CommonDir: r.CommonDir}
}

// IndexFile returns the path of the index that git would use: in a commit hook,
// the one that is about to be committed.
func (r *Repo) IndexFile() string {
	if r.inheritsEnvironment() {
		return resolve(r.Top, cmp.Or(os.Getenv("GIT_INDEX_FILE"), filepath.Join(r.GitDir, "index")))
	}
	return filepath.Join(r.GitDir, "index")
}

// inheritsEnvironment reports whether git's variables, as set for a hook, are
// about this work tree rather than another.
func (r *Repo) inheritsEnvironment() bool {
	gitDir := os.Getenv("GIT_DIR")
	if gitDir == "" {
		return true
	}
	ours, _ := os.Stat(r.GitDir)
	theirs, _ := os.Stat(resolve(r.Top, gitDir))
	return os.SameFile(ours, theirs)
}

// Within reports whether path is dir or lies below it, going by their names alone.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

func resolve(base, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(base, path)
}

// firstLine returns the first line of a file, or "" if it cannot be read.
func firstLine(path string) string {
	data, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(data), "\n")
	return strings.TrimSuffix(line, "\r")
}

// A Checkout knows where its work tree and git directories are. Without git, all are "".
type Checkout interface {
	GitDirs() (top, gitDir, commonDir string)
}

// Of returns the work tree of a checkout, such as a store, or nil without git.
func Of(c Checkout) *Repo {
	top, gitDir, commonDir := c.GitDirs()
	if gitDir == "" {
		return nil
	}
	return &Repo{Top: top, GitDir: gitDir, CommonDir: commonDir}
}

// Head is what a work tree has checked out.
type Head struct {
	Commit string // "" before the first commit
	Branch string // "" when detached
}

// Head reads HEAD. It runs git only for a repository that keeps refs in a reftable.
func (r *Repo) Head() Head {
	line := firstLine(filepath.Join(r.GitDir, "HEAD"))
	ref, symbolic := strings.CutPrefix(line, "ref: ")
	if !symbolic {
		return Head{Commit: line}
	}
	commit := firstLine(filepath.Join(r.CommonDir, filepath.FromSlash(ref)))
	if ref == "refs/heads/.invalid" || strings.HasPrefix(commit, "ref: ") {
		return r.askHead()
	}
	if commit == "" {
		commit = r.packedRef(ref)
	}
	return Head{Commit: commit, Branch: strings.TrimPrefix(ref, "refs/heads/")}
}

func (r *Repo) packedRef(ref string) string {
	packed, _ := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	before, _, found := strings.Cut(string(packed), " "+ref+"\n")
	if !found {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func (r *Repo) askHead() Head {
	// Each fails, with no output, exactly when its answer is "none".
	commit, _ := r.line(context.Background(), "rev-parse", "-q", "--verify", "HEAD")
	branch, _ := r.line(context.Background(), "symbolic-ref", "-q", "--short", "HEAD")
	return Head{Commit: commit, Branch: branch}
}

// HooksDir returns the folder from which git runs hooks.
func (r *Repo) HooksDir(ctx context.Context) (string, error) {
	dir, err := r.line(ctx, "rev-parse", "--git-path", "hooks")
	return resolve(r.Top, dir), err
}

// WorkTrees returns the tops of all the repository's work trees, this one included.
func (r *Repo) WorkTrees(ctx context.Context) (tops []string, err error) {
	out, err := r.run(ctx, "", "worktree", "list", "--porcelain")
	for line := range strings.Lines(out) {
		if top, found := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); found {
			tops = append(tops, top)
		}
	}
	return tops, err
}

// PreviousBranch returns the branch that `git switch -` would go back to; "" if there is none.
func (r *Repo) PreviousBranch(ctx context.Context) string {
	ref, _ := r.line(ctx, "rev-parse", "-q", "--verify", "--symbolic-full-name", "@{-1}")
	return strings.TrimPrefix(ref, "refs/heads/")
}

// PushTarget returns the remote's branch that a push of this one goes to when none is named.
func (r *Repo) PushTarget(ctx context.Context, branch string) string {
	target, _ := r.line(ctx, "for-each-ref", "--format=%(push:lstrip=3)", "refs/heads/"+branch)
	return cmp.Or(target, branch)
}
