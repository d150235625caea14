package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var soak = flag.Bool("soak", false, "run the fault tests as often as docs/reliability.md says")

// rounds picks the number of repetitions for a quick run or for -soak.
func rounds(quick, full int) int {
	if *soak {
		return full
	}
	return quick
}

const victimRoot = ".claude/agent-memory/"

// A victim is a repository that faults are done to.
type victim struct {
	*testing.T
	top, home string
}

func newVictim(t *testing.T, top string) victim {
	v := victim{t, top, t.TempDir()}
	v.must("git", "init", "-q")
	return v
}

func (v victim) check(err error) {
	v.Helper()
	if err != nil {
		v.Fatal(err)
	}
}

func (v victim) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = v.top, isolated(v.home)
	return cmd
}

// try runs a command that may fail.
func (v victim) try(args ...string) (stdout, stderr string, err error) {
	var out, errs bytes.Buffer
	cmd := v.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errs
	err = cmd.Run()
	return out.String(), errs.String(), err
}

// must runs a command that has to succeed without a word about history's health.
func (v victim) must(args ...string) string {
	v.Helper()
	stdout, stderr, err := v.try(args...)
	if err != nil || strings.Contains(stderr, "damaged") {
		v.Fatalf("%q: %v\n%s%s", args, err, stdout, stderr)
	}
	return stdout
}

func (v victim) write(path, text string) {
	v.Helper()
	path = filepath.Join(v.top, path)
	v.check(os.MkdirAll(filepath.Dir(path), 0o777))
	v.check(os.WriteFile(path, []byte(text), 0o666))
}

// lesson writes a lesson by hand, as "agent/name".
func (v victim) lesson(ref, body string) {
	v.Helper()
	v.write(victimRoot+ref+".md", fmt.Sprintf("---\ndescription: About %s\n---\n\n%s\n", filepath.Base(ref), body))
}

func (v victim) commit() {
	v.must("git", "add", "-A")
	v.must("git", "commit", "-q", "--allow-empty", "-m", "Work")
}

// files returns the content of every file in the store, by its path there.
func (v victim) files() map[string]string {
	v.Helper()
	files, root := map[string]string{}, os.DirFS(filepath.Join(v.top, victimRoot))
	v.check(fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(root, path)
		files[path] = string(content)
		return err
	}))
	return files
}

func (v victim) wantFiles(want map[string]string, when string) {
	v.Helper()
	got := v.files()
	for _, path := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		has, isThere := got[path]
		if wanted, shouldBe := want[path]; has != wanted || isThere != shouldBe {
			v.Fatalf("%s, %s holds %q (exists: %v), want %q\n%s", when, path, has, isThere, wanted, v.must("memo", "log", "-n", "6"))
		}
	}
}

// A loggedStep is an entry of "memo log --json", or the result of a write.
type loggedStep struct{ ID, Kind, Summary string }

func (v victim) log() []loggedStep {
	v.Helper()
	var log struct{ Entries []loggedStep }
	v.check(json.Unmarshal([]byte(v.must("memo", "log", "--json")), &log))
	return log.Entries
}

func (v victim) historyDir() string { return filepath.Join(v.top, ".git", "memo", "history.git") }

// historyCommits has git check history, and count the commits of all work trees.
func (v victim) historyCommits() int {
	v.Helper()
	if faults := v.must("git", "--git-dir", v.historyDir(), "fsck", "--strict", "--no-dangling"); faults != "" {
		v.Fatalf("git fsck: %s", faults)
	}
	count, err := strconv.Atoi(strings.TrimSpace(v.must("git", "--git-dir", v.historyDir(), "rev-list", "--count", "--all")))
	v.check(err)
	return count
}
