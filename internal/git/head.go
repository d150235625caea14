package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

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
	commit, _ := r.Git(context.Background(), nil, "rev-parse", "-q", "--verify", "HEAD")
	branch, _ := r.Git(context.Background(), nil, "symbolic-ref", "-q", "--short", "HEAD")
	return Head{Commit: strings.TrimSpace(string(commit)), Branch: strings.TrimSpace(string(branch))}
}
