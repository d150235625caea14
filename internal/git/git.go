package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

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
