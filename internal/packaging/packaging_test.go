package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestTheCommittedPluginsAreCurrent(t *testing.T) {
	t.Chdir("../..")
	want, err := pluginFiles()
	if err != nil {
		t.Fatal(err)
	}
	var outdated []string
	for _, top := range generated {
		_ = fs.WalkDir(os.DirFS("."), top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				if text, _ := os.ReadFile(name); string(text) != want[name] {
					outdated = append(outdated, name)
				}
				delete(want, name)
			}
			return err // what is missing stays in want
		})
	}
	for name := range want {
		outdated = append(outdated, name)
	}
	if len(outdated) > 0 {
		t.Errorf("%s: out of date; run go run ./internal/packaging plugins", strings.Join(outdated, ", "))
	}
}

// standIn takes the binary's place. It shows its platform, its arguments and its input.
const standIn = "#!/bin/sh\nprintf '%s|' PLATFORM \"$@\"; read -r line; echo \"$line\"; exit 7\n"

// tarballs packs a stand-in for each target, and returns the package that people install first.
func tarballs(t *testing.T, targets ...string) []string {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	t.Chdir("../..")
	dir := t.TempDir()
	tarball := func(name string) string { return filepath.Join(dir, tarballName(name, "1.2.3")) }
	files := []string{tarball(npmName)}
	for _, target := range targets {
		binary := filepath.Join(dir, "binary")
		err := os.WriteFile(binary, []byte(strings.Replace(standIn, "PLATFORM", target, 1)), 0o666)
		if err = errors.Join(err, pack(dir, "1.2.3", target, binary)); err != nil {
			t.Fatal(err)
		}
		files = append(files, tarball(npmName+"-"+npmPlatforms[target]))
	}
	return files
}

// npm installs the files without a registry, under a new prefix that has a space in its name.
func npm(t *testing.T, files []string, flags ...string) (prefix string) {
	if _, err := exec.LookPath("npm"); err != nil {
		t.Skip(err)
	}
	home := t.TempDir()
	prefix = filepath.Join(home, "a prefix")
	args := append([]string{"install", "--offline", "--no-audit", "--no-update-notifier", "--prefix", prefix}, append(flags, files...)...)
	cmd := exec.CommandContext(t.Context(), "npm", args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return prefix
}

// launch runs the command with only the named programs on PATH, and returns what it printed and its status.
func launch(t *testing.T, command string, programs ...string) (string, int) {
	path := t.TempDir()
	for _, name := range programs {
		found, err := exec.LookPath(name)
		if err = errors.Join(err, os.Symlink(found, filepath.Join(path, name))); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.CommandContext(t.Context(), command, "two words", "")
	cmd.Env, cmd.Stdin = []string{"PATH=" + path}, bytes.NewBufferString("payload\n")
	out, _ := cmd.CombinedOutput()
	return string(out), cmd.ProcessState.ExitCode()
}

const here = runtime.GOOS + "/" + runtime.GOARCH

func runsTheBinary(t *testing.T, command string, programs ...string) {
	t.Helper()
	if out, status := launch(t, command, programs...); out != here+"|two words||payload\n" || status != 7 {
		t.Errorf("%s printed %q and ended with %d", command, out, status)
	}
}

func TestAGlobalInstallNeedsOnlyAShell(t *testing.T) {
	command := npm(t, tarballs(t, here), "--global") + "/bin/memo"
	runsTheBinary(t, command, "sh")

	link := filepath.Join(t.TempDir(), "memo")
	if err := os.Symlink(command, link); err != nil {
		t.Fatal(err)
	}
	runsTheBinary(t, link, "sh", "readlink")
}

func TestThisPlatformIsChosenAmongSeveral(t *testing.T) {
	prefix := npm(t, tarballs(t, "darwin/amd64", "darwin/arm64", "linux/amd64", "linux/arm64"), "--force")
	runsTheBinary(t, prefix+"/node_modules/.bin/memo", "sh", "readlink", "uname", "tr", "sed")
}

func TestAMissingPlatformIsNamed(t *testing.T) {
	prefix := npm(t, tarballs(t, here)[:1], "--global")
	out, status := launch(t, prefix+"/bin/memo", "sh", "uname", "tr", "sed")
	if !strings.Contains(out, npmName+"-"+npmPlatforms[here]+" is missing") || status != 127 {
		t.Errorf("it printed %q and ended with %d", out, status)
	}
}
