package main

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A checkout is a work tree of some awkward kind, in which memo does its main job.
type checkout struct {
	victim
	base    string   // holds it and every repository around it
	env     []string // for memo alone
	unborn  bool     // it has no commit, so nothing was ever in its history
	gitless bool     // memo cannot run git
}

// newProject makes a repository with two commits and one lesson.
func newProject(t *testing.T, top string, initFlags ...string) victim {
	v := victim{t, top, t.TempDir()}
	v.check(os.MkdirAll(top, 0o777))
	if _, stderr, err := v.try(append([]string{"git", "init", "-q"}, initFlags...)...); err != nil {
		t.Skipf("git is too old: %.60s", stderr)
	}
	v.write("src/retry.go", "package src\n\nfunc retryDelay() {}\n")
	v.write("far/away.go", "package far\n\nfunc farAway() {}\n")
	v.write("notes.txt", "first\n")
	v.lesson("shared/delay", "Workers sleep in `src/retry.go`, by `retryDelay()`.\nSee also `far/away.go` and `farAway()`.")
	v.write(victimRoot+"shared/MEMORY.md", "- [Delay](delay.md) — how long workers sleep between attempts\n")
	v.commit()
	v.write("notes.txt", "second\n")
	v.commit()
	return v
}

// clone moves to a new clone, which could fetch more at any time.
func (c *checkout) clone(flags ...string) {
	origin, clone := c.top, filepath.Join(c.base, "clone")
	if slices.Contains(flags, "--bare") {
		clone += ".git"
	}
	c.must("git", "config", "uploadpack.allowFilter", "true")
	c.must(slices.Concat([]string{"git", "clone", "-q"}, flags, []string{"file://" + filepath.ToSlash(origin), clone})...)
	c.top = clone
}

func (c *checkout) sparse(flags ...string) {
	c.must(slices.Concat([]string{"git", "sparse-checkout", "set"}, flags, []string{".claude", "src"})...)
}

func (c *checkout) linkWorktree(flags ...string) {
	linked := filepath.Join(c.base, "linked")
	c.must(slices.Concat([]string{"git", "worktree", "add", "-q"}, flags, []string{linked})...)
	c.top = linked
}

func (c *checkout) becomeSubmodule() {
	outer := newProject(c.T, filepath.Join(c.base, "outer"))
	outer.must("git", "-c", "protocol.file.allow=always", "submodule", "add", "-q", c.top, "inner")
	outer.commit()
	c.top = filepath.Join(outer.top, "inner")
}

// stopAtConflict runs a merge or a rebase that cannot finish.
func (c *checkout) stopAtConflict(verb string) {
	c.must("git", "checkout", "-q", "-b", "side", "HEAD~")
	c.write("notes.txt", "other\n")
	c.commit()
	if _, _, err := c.try("git", verb, "main"); err == nil {
		c.Fatal("there was no conflict")
	}
}

func (c *checkout) hideGit() {
	program, err := exec.LookPath("memo")
	c.check(err)
	c.env, c.gitless = []string{"PATH=" + filepath.Dir(program)}, true
}

func TestMainJobInAwkwardRepositories(t *testing.T) {
	for name, kind := range map[string]struct {
		folder  string
		init    []string
		prepare func(*checkout)
	}{
		"linked worktree": {prepare: func(c *checkout) { c.linkWorktree() }},
		"worktree of a bare clone": {prepare: func(c *checkout) {
			c.clone("--bare")
			c.linkWorktree("--detach")
		}},
		"submodule": {prepare: (*checkout).becomeSubmodule},
		"sparse":    {prepare: func(c *checkout) { c.sparse("--sparse-index") }},
		"shallow":   {prepare: func(c *checkout) { c.clone("--depth=1") }},
		"partial and sparse": {prepare: func(c *checkout) {
			c.clone("--filter=blob:none", "--sparse")
			c.sparse()
		}},
		"treeless":    {prepare: func(c *checkout) { c.clone("--filter=tree:0") }},
		"autocrlf":    {prepare: func(c *checkout) { c.clone("--config=core.autocrlf=true") }},
		"split index": {prepare: func(c *checkout) { c.must("git", "update-index", "--split-index") }},
		"SHA-256":     {init: []string{"--object-format=sha256"}},
		"reftable":    {init: []string{"--ref-format=reftable"}},
		"mid-merge":   {prepare: func(c *checkout) { c.stopAtConflict("merge") }},
		"mid-rebase":  {prepare: func(c *checkout) { c.stopAtConflict("rebase") }},
		"no commits": {prepare: func(c *checkout) {
			c.check(os.RemoveAll(filepath.Join(c.top, ".git")))
			c.must("git", "init", "-q")
			c.must("git", "add", "-A")
			c.unborn = true
		}},
		"no identity": {prepare: func(c *checkout) {
			c.env = []string{"GIT_AUTHOR_NAME=", "GIT_AUTHOR_EMAIL=", "GIT_COMMITTER_NAME=", "GIT_COMMITTER_EMAIL="}
		}},
		"no git":   {prepare: (*checkout).hideGit},
		"odd path": {folder: "Mes projets/café [2] 日本語"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			base := t.TempDir()
			c := &checkout{victim: newProject(t, filepath.Join(base, "project", kind.folder), kind.init...), base: base}
			if kind.prepare != nil {
				kind.prepare(c)
			}
			c.mainJob()
		})
	}
}

func (c *checkout) mainJob() {
	before := c.gitFiles()
	c.memo(0, `^Added shared/jitter`, "add", "Synchronised retries stampede the queue", "--name", "jitter", "--body", "Spread them in `src/retry.go`. See [[delay]].")
	c.memo(0, `shared/jitter`, "search", "stampede")
	c.memo(0, `jitter\.md`, "recall", "why do retries stampede the queue")
	c.memo(0, `Spread them`, "hook", "claude")
	c.memo(0, `3 files checked`, "lint")
	c.wantGitFiles(before)

	c.must("git", "mv", "src/retry.go", "src/backoff.go")
	before = c.gitFiles()
	switch {
	case c.gitless:
		c.memo(0, `(?i)not checked`, "lint")
	case c.unborn:
		c.memo(0, ``, "lint")
		c.memo(0, ``, "lint", "--staged")
	default:
		const renamed = `delay\.md:5:\d+: error: src/retry\.go was renamed.* src/backoff\.go`
		c.memo(1, renamed, "lint")
		c.memo(1, renamed, "lint", "--staged")
		c.memo(0, `cites src/retry\.go`, "search", "stampede")
		c.memo(0, ``, "lint", "--fix")
		c.memo(0, "in `src/backoff\\.go`.*\n.*`far/away\\.go`", "show", "delay")
	}

	c.memo(0, `shared/pause`, "mv", "delay", "pause")
	c.memo(0, `\[\[pause\]\]`, "show", "jitter")
	files := c.files()
	c.memo(0, `shared/pause`, "rm", "pause")
	c.memo(0, `shared/pause`, "restore", "pause")
	c.wantFiles(files, "after restore")
	c.memo(0, `shared/jitter`, "prune", "--apply", "--as", "delete", "jitter")
	c.memo(0, `prune`, "undo")
	c.wantFiles(files, "after undo")
	c.memo(0, `(?s)rm shared/pause.*mv shared/delay.*add shared/jitter`, "log")
	c.memo(0, `shared`, "status")

	c.memo(0, ``, "task", "start", "Spread the retries", "--require", "src/jitter.go")
	if c.gitless { // a result is tied to the content of the files, which only git can list
		c.memo(3, `"git".* not found`, "task", "verify")
	} else {
		c.memo(2, `src/jitter\.go`, "task", "verify")
		c.write("src/jitter.go", "package src\n")
		c.memo(0, `complete`, "task", "verify")
	}
	c.wantGitFiles(before)
}

// memo runs the program, with a prompt's event on its standard input.
func (c *checkout) memo(status int, pattern string, args ...string) {
	c.Helper()
	cmd := c.command(append([]string{"memo"}, args...)...)
	cmd.Env = slices.Concat(cmd.Env, c.env, []string{"MEMO_HOOK_TIMEOUT=1m"})
	cmd.Stdin = strings.NewReader(`{"hook_event_name":"UserPromptSubmit","prompt":"why do retries stampede the queue"}`)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !regexp.MustCompile(pattern).Match(out) {
		c.Errorf("memo %q: %v, want status %d and %#q in:\n%s", args, err, status, pattern, out)
	}
}

// gitFiles sums every file of every git directory, but for memo's own history. An
// object that was fetched would be among them.
func (c *checkout) gitFiles() map[string][32]byte {
	sums, base := map[string][32]byte{}, os.DirFS(c.base)
	c.check(fs.WalkDir(base, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(path, ".git/") && !strings.Contains(path, "/memo/") {
			content, failed := fs.ReadFile(base, path)
			sums[path], err = sha256.Sum256(content), failed
		}
		return err
	}))
	return sums
}

func (c *checkout) wantGitFiles(want map[string][32]byte) {
	c.Helper()
	got := c.gitFiles()
	for _, path := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		if got[path] != want[path] {
			c.Fatalf("memo changed %s", path)
		}
	}
}

// TestTwoBuildsShareACacheFolder has each build read what the other has just cached.
func TestTwoBuildsShareACacheFolder(t *testing.T) {
	v := newProject(t, t.TempDir())
	path, err := exec.LookPath("memo")
	v.check(err)
	program, err := os.ReadFile(path)
	v.check(err)
	other := filepath.Join(t.TempDir(), filepath.Base(path))
	v.check(os.WriteFile(other, append(program, 0), 0o777))

	builds := []string{"memo", other}
	for round, word := range []string{"aardvark", "barnacle", "capybara", "dormouse"} {
		v.lesson("shared/changing", word)
		for _, build := range []string{builds[round%2], builds[1-round%2]} {
			if hits := v.must(build, "search", word); !strings.HasPrefix(hits, "shared/changing") {
				t.Errorf("%s found %q for %s", build, hits, word)
			}
			if findings, _, _ := v.try(build, "lint"); !strings.Contains(findings, "[unindexed]") {
				t.Errorf("%s reported %q", build, findings)
			}
		}
	}
}
