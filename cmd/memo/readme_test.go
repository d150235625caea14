package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	shell(`git init -q && mkdir export && printf 'package export\n\n// In seconds.\nconst retryDelay = 5\n' > export/retry.go &&
		git add -A && git commit -qm Start && git checkout -qb wait-longer &&
		printf 'package export\n\n// In seconds.\nconst retryDelay = 30\n' > export/retry.go && git commit -qam Wait && git checkout -q main
		chats=$HOME/.claude/projects/$(pwd -P | tr -c 'A-Za-z0-9\n' -); mkdir -p $chats
		for n in 1 2; do
			printf '{"type":"user","uuid":"%s","sessionId":"%s","cwd":"%s","timestamp":"2027-01-0%sT12:00:00Z","message":{"content":"%s"}}\n' \
				$n $n "$(pwd -P)" $n 'Never retry exports without jitter, they stampede the queue.' > $chats/$n.jsonl
		done`)

	_, transcript, _ := strings.Cut(projectFile(t, "README.md"), "```console\n")
	transcript, _, _ = strings.Cut(transcript, "```\n")
	var replay strings.Builder
	for line := range strings.Lines(transcript) {
		if command, typed := strings.CutPrefix(line, "$ "); typed {
			replay.WriteString(line + shell(command))
		}
	}
	shown := regexp.MustCompile(`^` + strings.ReplaceAll(regexp.QuoteMeta(transcript), "…\n", `([^$\n].*\n|\n)+`) + `$`) // an ellipsis stands for lines of output
	if transcript == "" || !shown.MatchString(replay.String()) {
		t.Errorf("the README should show:\n%s", &replay)
	}
}

func TestChangelogOpensWithTheNextVersion(t *testing.T) {
	if _, top, _ := strings.Cut(projectFile(t, "CHANGELOG.md"), "\n## "); !strings.HasPrefix(top, next+"\n") {
		t.Errorf("the changelog does not open with %s", next)
	}
}
