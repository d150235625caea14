//go:build unix

package main

import (
	"strings"
	"testing"
	"unicode/utf8"
)

// TestControlsNeverReachTheTerminal puts them wherever a pull can: in text, names and commits.
func TestControlsNeverReachTheTerminal(t *testing.T) {
	const loud = "\x1b]0;title\a\u009b\u202e\r"
	v := newVictim(t, t.TempDir())
	lesson := victimRoot + "agent" + loud + "/file" + loud + ".md"
	v.write("src/"+loud+".go", "package src\n")
	v.write("src/gone.go", "package src\n\nfunc goneSoon() {}\n")
	v.lesson("shared/target", "Quiet.")
	v.write(lesson, strings.ReplaceAll("---\nname: loud\ndescription: \"Zebras stampede \\e[2J\"\ntype: t@\ndate: d@\npaths: [src/gone.go]\n---\n"+
		"Zebras @ in `src/gone.go`, `goneSoon()` and `src/@.go`. See [[target]] and [[@]].\n", "@", loud))
	v.write(victimRoot+"agent"+loud+"/MEMORY.md", "- [Title"+loud+"](gone"+loud+".md) — zebras "+loud+"\n")
	v.commit()
	v.must("git", "rm", "-q", "src/gone.go")
	v.must("git", "commit", "-q", "-m", "Subject"+loud, "--author", "a"+loud+"z <test@example.invalid>")
	v.must("git", "checkout", "-q", "-b", "branch\u009b\u202e")

	for _, args := range [][]string{
		{"list"}, {"search", "zebras"}, {"recall"}, {"recall", "zebras stampede"}, {"show", "loud"}, {"show", "target"},
		{"lint"}, {"lint", "--since", "HEAD~"}, {"prune"}, {"status"}, {"index", "--check"}, {"index"}, {"confirm", "loud"},
		{"rm", "target"}, {"undo"}, {"rm", "loud"}, {"restore", "loud"}, {"log"}, {"log", "-p", "loud"},
		{"task", "start", "Goal" + loud, "--test", `printf '\033[2J'; false`}, {"task", "verify"}, {"task", "resume"},
		{"__complete", "show", ""},
	} {
		for _, format := range [][]string{nil, {"--json"}} {
			stdout, stderr, _ := v.try(append(append([]string{"memo"}, args...), format...)...)
			if out := stdout + stderr; out == "" || strings.Contains(out, "--help") || strings.ContainsAny(out, "\x1b\a\u009b\u202e\r") || !utf8.ValidString(out) {
				t.Errorf("memo %q %s printed %q", args, format, out)
			}
		}
	}
}
