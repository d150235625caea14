package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// hasOwnMounts reports whether the test may mount. If not, it has run the test
// again in namespaces of its own, where it may, and the caller is done.
func hasOwnMounts(t *testing.T) bool {
	const marker = "MEMO_TEST_OWN_MOUNTS"
	if os.Getenv(marker) != "" {
		return true
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.v", fmt.Sprint("-soak=", *soak))
	cmd.Env = append(os.Environ(), marker+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := cmd.CombinedOutput()
	_, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case ran:
		t.Fatalf("%s", out)
	case err != nil || strings.Contains(string(out), "--- SKIP"):
		t.Skipf("this system allows no mounts in a user namespace: %v\n%s", err, out)
	}
	t.Logf("%s", out)
	return false
}

// smallDisk mounts an empty file system of a few megabytes.
func smallDisk(t *testing.T) string {
	dir := t.TempDir()
	if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=8m"); err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
	return dir
}

// TestFaultFullDisk leaves one more page free each time, so that the disk fills
// up at every step of a write in turn.
func TestFaultFullDisk(t *testing.T) {
	if !hasOwnMounts(t) {
		return
	}
	v := newVictim(t, smallDisk(t)).withWork()
	v.home = filepath.Join(v.top, ".git", "home") // the cache fills up too
	filler := filepath.Join(v.top, "filler")
	commands := [][]string{
		{"memo", "mv", "jitter", "tester/backoff"},
		{"memo", "add", "The proxy drops chunked uploads", "--agent", "reviewer"},
		{"memo", "rm", "twin-0", "twin-1"},
	}
	refused, succeeded := 0, 0
	for _, args := range commands[:rounds(1, len(commands))] {
		before, after := v.effect(args)
		for free := int64(0); free < 40; free += int64(rounds(3, 1)) {
			var disk syscall.Statfs_t
			v.check(syscall.Statfs(v.top, &disk))
			v.check(os.WriteFile(filler, make([]byte, (int64(disk.Bavail)-free)*int64(os.Getpagesize())), 0o666))
			if _, stderr, err := v.try(args...); err == nil {
				v.wantFiles(after, "after success")
				succeeded++
			} else if strings.Contains(stderr, "no space left") && !strings.Contains(stderr, "damaged") {
				v.wantFiles(before, "after failure")
				refused++
			} else {
				t.Fatalf("%q with %d pages free: %v\n%s", args, free, err, stderr)
			}
			v.check(os.Remove(filler))
			v.recover(before, after)
		}
	}
	v.historyCommits()
	if t.Logf("%d refused, %d succeeded", refused, succeeded); refused == 0 || succeeded == 0 {
		t.Error("the disk did not fill up during the write")
	}
}

// readOnly runs use while dir cannot be written, as in Codex's sandbox.
func (v victim) readOnly(dir string, use func()) {
	v.check(syscall.Mount(dir, dir, "", syscall.MS_BIND, ""))
	defer func() { v.check(syscall.Unmount(dir, 0)) }()
	v.check(syscall.Mount("", dir, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	use()
}

// TestFaultReadOnlyGitDirectory goes in and out of the sandbox, starting before
// there is any history.
func TestFaultReadOnlyGitDirectory(t *testing.T) {
	if !hasOwnMounts(t) {
		return
	}
	v := newVictim(t, smallDisk(t))
	v.lesson("reviewer/jitter", "Retries need jitter.")
	v.commit()
	gitDir, spool := filepath.Join(v.top, ".git"), filepath.Join(v.top, ".memo/.git/history/history.git")
	total, writes := rounds(2, 20), 0
	write := func(args ...string) {
		v.must(append([]string{"memo"}, args...)...)
		writes++
	}
	for round := range total {
		name := fmt.Sprint("lesson-", round)
		v.readOnly(gitDir, func() {
			write("add", "Learned in round "+name, "--name", name, "--force")
			before := v.files()
			write("mv", name, "tester/")
			write("undo")
			write("rm", name)
			write("restore", name)
			v.wantFiles(before, "after undo and restore")
			write("rm", name)
			v.must("git", "--git-dir", spool, "fsck", "--strict")
			if status := v.must("git", "--no-optional-locks", "status", "--porcelain"); strings.Contains(status, ".memo") {
				t.Fatalf("git sees the waiting entries:\n%s", status)
			}
		})
		write("undo")
		if _, err := os.Stat(spool); err == nil || v.files()["shared/"+name+".md"] == "" {
			t.Fatalf("the entries that waited were not taken in")
		}
	}
	operations := slices.DeleteFunc(v.log(), func(step loggedStep) bool { return step.Kind != "operation" })
	if commits := v.historyCommits(); len(operations) != writes || commits != writes+1 {
		t.Errorf("%d writes made %d operations and %d commits, the first snapshot included", writes, len(operations), commits)
	}
	t.Logf("%d writes, %d of them read-only, all in history", writes, writes-total)

	// Damage that is found while nothing can be set aside does not stop a write.
	v.check(os.WriteFile(filepath.Join(v.historyDir(), "refs/heads/main"), nil, 0o666))
	before := v.files()
	for _, step := range []func(string, func()){v.readOnly, func(_ string, use func()) { use() }} {
		step(gitDir, func() {
			if _, stderr, err := v.try("memo", "rm", "lesson-0"); err != nil || !strings.Contains(stderr, "damaged") {
				t.Fatalf("%v\n%s", err, stderr)
			}
			v.must("memo", "undo")
			v.wantFiles(before, "after undo")
		})
	}
	v.historyCommits()
}
