// Package git answers questions about the user's git repository, and never
// changes it. Where the repository is and what HEAD names are read from files,
// since starting a process costs as much as a whole search; everything else is
// put to the git program, which opens every kind of repository there is.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// command prepares a git command at the top of the work tree that takes no optional lock,
// fetches nothing, prompts for nothing and speaks English. It does not flush after each
// record, so its input must be closed before its output is awaited.
//
// Replace refs are ignored, as they are by a push: a commit or a blob is then the same in
// every clone and at every time, and can be cached under its name.
func (r *Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	if end := slices.Index(args, "--"); args[0] == "ls-files" && 0 < end && end < len(args)-1 {
		// Git cuts the index down to the folder that the paths share, and on expanding a sparse
		// index it stores that as a tree. With this path, which matches nothing, they share none.
		if _, err := os.Stat(r.SparseFile()); err == nil {
			args = append(slices.Clip(args), ":(literal).git")
		}
	}
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.quotePath=false", "-c", "core.fsmonitor=false", "-c", "core.useReplaceRefs=false",
		"-c", "log.showSignature=false", "-c", "log.follow=false",
	}, args...)...)
	cmd.Dir = r.Top
	inherits := r.inheritsEnvironment()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE":
			return !inherits
		case "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE":
			return true
		default:
			return strings.HasPrefix(name, "GIT_") && strings.HasSuffix(name, "_PATHSPECS")
		}
	})
	// Git before 2.45 does not know GIT_NO_LAZY_FETCH; there, the fetch finds no protocol allowed.
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_FLUSH=0")
	return cmd
}

// run runs git with the given input and returns what it printed, also when it fails.
func (r *Repo) run(ctx context.Context, stdin string, args ...string) (string, error) {
	var out, stderr strings.Builder
	cmd := r.command(ctx, args...)
	if cmd.Stdout, cmd.Stderr = &out, &stderr; stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err := cmd.Run()
	return out.String(), failure(args[0], stderr.String(), err)
}

// failure gives an error git's own words, from its first complaint on, since those that
// follow say what to do.
func failure(command, stderr string, err error) error {
	if err == nil {
		return nil
	}
	for _, mark := range []string{"\nerror: ", "\nfatal: "} {
		if _, complaint, found := strings.Cut("\n"+stderr, mark); found {
			stderr = complaint
			break
		}
	}
	if words := strings.Fields(stderr); len(words) > 0 {
		return fmt.Errorf("git %s: %s (%w)", command, strings.Join(words, " "), err)
	}
	return fmt.Errorf("git %s: %w", command, err)
}

// saidNo reports whether git ran well and its answer is "none", which some commands give by
// exit status 1. Any other error is a failure of git, and must not pass for an answer.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// line runs git for one line of output.
func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, "", args...)
	return strings.TrimRight(out, "\r\n"), err
}

// list runs git for output that NULs divide, as after -z.
func (r *Repo) list(ctx context.Context, stdin string, args ...string) ([]string, error) {
	out, err := r.run(ctx, stdin, args...)
	if out == "" {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00"), err
}

// under ends a command line with paths. Git does not read those such as app/[id] as patterns.
func under(paths []string, args ...string) []string {
	args = append(slices.Clip(args), "--")
	for _, path := range paths {
		args = append(args, ":(literal)"+path)
	}
	return args
}
