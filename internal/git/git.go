package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Command prepares a git command at the top of the work tree that takes no
// optional lock, fetches nothing, prompts for nothing and speaks English. It does
// not flush after each record, so its input must be closed before its output is awaited.
func (r *Repo) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.quotePath=false", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "log.follow=false",
	}, args...)...)
	cmd.Dir = r.Top
	inherits := r.inheritsEnvironment()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		switch name, _, _ := strings.Cut(variable, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE":
			return !inherits
		case "GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS":
			return true
		}
		return false
	})
	// Git before 2.45 does not know GIT_NO_LAZY_FETCH; there, the fetch finds no protocol allowed.
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_FLUSH=0")
	return cmd
}

// Git runs Command with the given input and returns what it printed, also when
// it fails. The error holds git's own last words.
func (r *Repo) Git(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	cmd := r.Command(ctx, args...)
	if stdin != nil {
		cmd.Stdin = bytes.NewReader(stdin)
	}
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		words := bytes.TrimSpace(exit.Stderr)
		return out, fmt.Errorf("git %s: %s: %w", args[0], words[bytes.LastIndexByte(words, '\n')+1:], err)
	}
	if err != nil {
		return out, fmt.Errorf("git %s: %w", args[0], err)
	}
	return out, nil
}

// Fields splits the output of a git command run with -z.
func Fields(out []byte) []string {
	if len(out) == 0 {
		return nil
	}
	return strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00")
}

// Ignored returns the set of those paths that git ignores. They need not exist;
// a folder is given with a closing slash.
func (r *Repo) Ignored(ctx context.Context, paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	out, err := r.Git(ctx, []byte(strings.Join(paths, "\x00")), "check-ignore", "-z", "--stdin")
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 { // none is
		err = nil
	}
	for _, path := range Fields(out) {
		ignored[path] = true
	}
	return ignored, err
}
