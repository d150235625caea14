package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A mixedWrite is one writer's command, and the text that it must leave in a
// file; "" for no such file.
type mixedWrite struct {
	args       []string
	file, text string
}

func mixedWriteFor(n int, name string) mixedWrite {
	switch ref := "reviewer/" + name; n % 5 {
	case 0:
		return mixedWrite{[]string{"add", "New " + name, "--name", "new-" + name, "--agent", "reviewer", "--force"}, "reviewer/new-" + name, "New " + name}
	case 1:
		return mixedWrite{[]string{"edit", ref, "--description", "Edited " + name}, ref, "Edited " + name}
	case 2:
		return mixedWrite{[]string{"confirm", ref}, ref, "verified:"}
	case 3:
		return mixedWrite{[]string{"mv", ref, "tester/"}, "tester/" + name, "Body of " + name}
	default:
		return mixedWrite{[]string{"rm", ref}, ref, ""}
	}
}

// TestFaultParallelWriters starts all writers at once, a quarter of them in a
// linked worktree that shares the history repository.
func TestFaultParallelWriters(t *testing.T) {
	const writers = 64
	total := rounds(1, 10)
	main := newVictim(t, t.TempDir())
	name := func(round, n int) string { return fmt.Sprintf("lesson-%d-%d", round, n) }
	for i := range total * writers {
		main.lesson("reviewer/"+name(i/writers, i%writers), "Body of "+name(i/writers, i%writers))
	}
	main.must("memo", "index")
	main.commit()
	linked := victim{t, filepath.Join(t.TempDir(), "linked"), main.home}
	main.must("git", "worktree", "add", "-q", linked.top)
	linked.must("memo", "add", "The linked worktree has a history too")
	places, before := []victim{main, main, main, linked}, main.historyCommits()

	for round := range total {
		results := make([]loggedStep, writers)
		var group sync.WaitGroup
		for n := range writers {
			group.Go(func() {
				stdout, stderr, err := places[n%4].try(append([]string{"memo", "--json"}, mixedWriteFor(n, name(round, n)).args...)...)
				if err != nil || json.Unmarshal([]byte(stdout), &results[n]) != nil {
					t.Errorf("writer %d: %v\n%s", n, err, stderr)
				}
			})
		}
		group.Wait()
		for first, place := range map[int]victim{0: main, 3: linked} {
			files, log := place.files(), place.log()
			for n := range writers {
				if write := mixedWriteFor(n, name(round, n)); places[n%4].top == places[first].top {
					text, exists := files[write.file+".md"]
					lines := strings.Count(files[filepath.Dir(write.file)+"/MEMORY.md"], "("+filepath.Base(write.file)+".md)")
					if wanted := write.text != ""; exists != wanted || !strings.Contains(text, write.text) || (lines == 1) != wanted || lines > 1 {
						t.Errorf("%q left %q, with %d index lines", write.args, text, lines)
					}
					if !slices.ContainsFunc(log, func(step loggedStep) bool { return step.ID == results[n].ID }) {
						t.Errorf("%q is not in the log", write.args)
					}
				}
			}
			place.must("memo", "index", "--check")
		}
	}
	if commits := main.historyCommits() - before; commits != total*writers {
		t.Errorf("%d writes made %d commits in history", total*writers, commits)
	}
	t.Logf("%d writes, %d at once, as many commits", total*writers, writers)
}

// typicalRun returns how long a command takes, undoing it each time.
func (v victim) typicalRun(args []string) time.Duration {
	var times []time.Duration
	for range 3 {
		start := time.Now()
		v.must(args...)
		times = append(times, time.Since(start))
		v.must("memo", "undo")
	}
	slices.Sort(times)
	return times[1]
}

// TestFaultEditorSaves has an editor save a lesson while memo changes it. The
// saved text must end in the file or, after rm, in history.
func TestFaultEditorSaves(t *testing.T) {
	v := newVictim(t, t.TempDir())
	v.lesson("reviewer/jitter", "First.")
	v.must("memo", "index")
	file := filepath.Join(v.top, victimRoot, "reviewer/jitter.md")
	commands := [][]string{{"memo", "confirm", "jitter"}, {"memo", "edit", "jitter", "--type", "decision"}, {"memo", "rm", "jitter"}}
	window, random := v.typicalRun(commands[0]), rand.New(rand.NewPCG(1, 1))
	total, refused := rounds(24, 600), 0
	for round := range total {
		v.lesson("reviewer/jitter", "First.")
		saved := fmt.Sprintf("Saved in round %d.", round)
		text := []byte("---\ndescription: About jitter\n---\n\n" + saved + "\n")
		cmd := v.command(commands[round%3]...)
		v.check(cmd.Start())
		time.Sleep(time.Duration(random.Int64N(int64(window))))
		if round%2 == 0 {
			half := 0
			if runtime.GOOS == "linux" { // only it tells of a file that is half written
				half = random.IntN(2) * len(text) / 2
			}
			v.saveInPlace(file, text, half, []time.Duration{0, 8, 80, 300}[round/2%4]*time.Millisecond)
		} else { // as editors do that never truncate
			v.check(os.WriteFile(file+"~", text, 0o666))
			v.check(os.Rename(file+"~", file))
		}
		if err := cmd.Wait(); cmd.ProcessState.ExitCode() == 1 {
			refused++
		} else if err != nil {
			t.Fatalf("%q: %v", cmd.Args, err)
		}
		if _, err := os.Stat(file); err != nil {
			v.must("memo", "restore", "jitter")
		}
		if got := v.files()["reviewer/jitter.md"]; !strings.Contains(got, saved) {
			t.Fatalf("%q overwrote the save of round %d: %q", cmd.Args, round, got)
		}
	}
	v.historyCommits()
	t.Logf("%d saves kept; memo refused %d times", total, refused)
}

// saveInPlace empties a file, writes the text up to half, and the rest after a pause.
func (v victim) saveInPlace(path string, text []byte, half int, pause time.Duration) {
	file, err := os.Create(path)
	v.check(err)
	_, first := file.Write(text[:half])
	time.Sleep(pause)
	_, second := file.Write(text[half:])
	v.check(errors.Join(first, second, file.Close()))
}
