package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func projectFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestREADMETranscriptIsWhatHappens(t *testing.T) {
	dir, home := t.TempDir(), t.TempDir()
	shell := func(line string) string {
		cmd := exec.CommandContext(t.Context(), "sh", "-c", line)
		cmd.Dir, cmd.Env = dir, isolated(home)
		out, _ := cmd.CombinedOutput() // a failure shows in what it prints
		return string(out)
	}
	shell(`git init -q && mkdir export && echo 'package export' > export/retry.go && git add -A && git commit -qm Start`)

	_, transcript, _ := strings.Cut(projectFile(t, "README.md"), "```console\n")
	transcript, _, _ = strings.Cut(transcript, "```\n")
	var replay strings.Builder
	for line := range strings.Lines(transcript) {
		if command, typed := strings.CutPrefix(line, "$ "); typed {
			replay.WriteString(line + shell(command))
		}
	}
	if transcript == "" || replay.String() != transcript {
		t.Errorf("the README should show:\n%s", &replay)
	}
}

func TestChangelogOpensWithTheNextVersion(t *testing.T) {
	if _, top, _ := strings.Cut(projectFile(t, "CHANGELOG.md"), "\n## "); !strings.HasPrefix(top, next+"\n") {
		t.Errorf("the changelog does not open with %s", next)
	}
}
