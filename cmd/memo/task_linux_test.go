package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestTaskInAndOutOfTheSandbox uses one task in turn with and without a writable git directory.
func TestTaskInAndOutOfTheSandbox(t *testing.T) {
	if !hasOwnMounts(t) {
		return
	}
	v := newVictim(t, smallDisk(t))
	v.lesson("reviewer/jitter", "Retries need jitter.")
	v.commit()
	task := func(args ...string) string { return v.must(append([]string{"memo", "task"}, args...)...) }
	sandboxed := func(use func()) {
		v.readOnly(v.home, func() { v.readOnly(filepath.Join(v.top, ".git"), use) })
	}
	want := func(text string, parts ...string) {
		t.Helper()
		for _, part := range parts {
			if !strings.Contains(text, part) {
				t.Fatalf("no %q in:\n%s", part, text)
			}
		}
	}

	sandboxed(func() {
		task("start", "Spread the retries", "--allow-empty", "--test", "true inside")
		task("ledger", "reviewer", "--tokens", "5")
		v.must("git", "clean", "-xfdq")
		want(task("verify"), "[x] test: true inside")
		if status := v.must("git", "--no-optional-locks", "status", "--porcelain"); status != "" {
			t.Fatalf("git sees the task:\n%s", status)
		}
	})
	v.must("git", "clean", "-xfdq")
	task("amend", "--test", "true outside")
	if _, err := os.Stat(filepath.Join(v.top, ".memo", ".git")); err == nil {
		t.Error("the backups did not move to the git directory")
	}
	v.must("git", "clean", "-xffdq")
	sandboxed(func() {
		want(task("verify"), "[x] test: true inside", "[x] test: true outside")
		task("finish")
	})
	v.must("git", "clean", "-xfdq")
	want(task("show", "--json"), `"open": false`)
	task("start", "Cap the retries")
	v.must("git", "clean", "-xffdq")
	want(task("ledger"), "reviewer")
	task("next", "Read the queue")
	want(v.must("grep", "-r", "finish", ".memo/tasks"), "verified")
}
