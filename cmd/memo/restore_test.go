package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRestoreReturnsWhatWasDeleted edits one lesson on several branches, by memo and by hand, and
// merges or withdraws the edits. Now and then it deletes the lesson in some way and restores it.
func TestRestoreReturnsWhatWasDeleted(t *testing.T) {
	for seed := range rounds(2, 30) {
		random, v := rand.New(rand.NewPCG(uint64(seed), 6)), newVictim(t, t.TempDir())
		file := filepath.Join(v.top, victimRoot, "reviewer/queue.md")
		v.lesson("reviewer/queue", "one\n\n\n\ntwo\n\n\n\nthree")
		v.must("memo", "index")
		v.commit()
		branches := []string{"a", "b", "c"}
		for _, branch := range branches {
			v.must("git", "branch", branch)
		}
		var story []string
		run := func(args ...string) {
			story = append(story, strings.Join(args, " "))
			_, _, _ = v.try(args...) // a step that git or memo refuses is part of the story too
		}
		read := func() string { return v.files()["reviewer/queue.md"] }
		commit := func() {
			run("git", "add", "-A")
			run("git", "commit", "-qm", "Work")
		}
		run("git", "switch", "a")
		for step := range 30 {
			other := branches[random.IntN(len(branches))]
			switch random.IntN(8) {
			case 0:
				run("memo", "edit", "queue", "--description", fmt.Sprint("Described in step ", step))
			case 1: // by hand, and seen by git alone
				word := []string{"one", "two", "three"}[random.IntN(3)]
				v.check(os.WriteFile(file, []byte(strings.Replace(read(), word, fmt.Sprint(word, step), 1)), 0o666))
				story = append(story, "edit by hand")
				commit()
			case 2:
				commit()
			case 3:
				run("git", "switch", other)
			case 4:
				commit()
				run("git", "merge", "-X", "theirs", "--no-edit", other)
			case 5: // an edit that git takes back
				commit()
				run("memo", "edit", "queue", "--description", fmt.Sprint("Withdrawn in step ", step))
				withdrawal := [][]string{{"git", "stash"}, {"git", "revert", "--no-edit", "HEAD"}, {"git", "reset", "--hard", "HEAD~1"}}[random.IntN(3)]
				if withdrawal[1] != "stash" {
					commit()
				}
				run(withdrawal...)
			default:
				deleted := read()
				run([][]string{{"rm", file}, {"git", "rm", "-f", file}, {"memo", "rm", "queue"}}[random.IntN(3)]...)
				if random.IntN(3) == 0 {
					commit()
				}
				if run("memo", "restore", "queue"); read() != deleted {
					t.Fatalf("seed %d: deleted %q, restored %q, after:\n%s", seed, deleted, read(), strings.Join(story, "\n"))
				}
				commit()
			}
		}
	}
}
