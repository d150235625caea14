package lint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"memo/memory"
)

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

func someLesson(random *rand.Rand) string {
	head := pick(random, "", "---\ndescription: Symptom: uploads stall\n---\n", "---\ntype: assumption\ndate: 2026-01-10\n---\n",
		"---\nlint-ignore: dead-path\n---\n")
	for range 1 + random.IntN(2) {
		head += pick(random, "Retries live in `src/one.go`.\n", "Retries live in `src/two.go`.\n", "Everything in `lib/` is generated.\n",
			"Call `flushQueue` first.\n", "It failed yesterday.\n", "See [the other](b.md) and [[c]].\n", "<<<<<<< HEAD\n",
			"The upload worker always waits 5 seconds between two attempts to reach the queue.\n",
			"The upload worker always waits 9 seconds between two attempts to reach the queue.\n")
	}
	return head
}

// changeSomething makes one random change to the files, git, the settings or the clock.
func changeSomething(f fixture, random *rand.Rand, options *Options) string {
	folder := pick(random, ".claude/agent-memory/ops/", ".claude/agent-memory/ops/", ".claude/memory/")
	lesson := folder + pick(random, "a.md", "b.md", "c.md", "archive/c.md")
	code := pick(random, "src/one.go", "src/two.go", "lib/three.go", "lib/one.go")
	switch step := random.IntN(14); step {
	case 0, 1, 2:
		f.write(lesson, someLesson(random))
		return "write " + lesson
	case 3:
		f.write(folder+"MEMORY.md", "- [A](a.md) — one\n"+pick(random, "", "- [B](b.md) — two\n", "- [A](a.md) — again\n", "- [R](README.md)\n"))
		return "index " + folder
	case 4, 5:
		gone := pick(random, lesson, code, code, "lib", "CLAUDE.md", ".gitignore", folder+"README.md")
		os.RemoveAll(filepath.Join(f.top, gone))
		return "remove " + gone
	case 6:
		text := pick(random, "func flushQueue() {}\n", "func drainQueue() {}\n")
		f.write(code, text)
		return "write " + code + ": " + text
	case 7:
		other := pick(random, "CLAUDE.md", folder+"README.md")
		f.write(other, someLesson(random))
		return "write " + other
	case 8:
		f.git("add", "-A")
		return "stage"
	case 9:
		f.commit()
		return "commit"
	case 10:
		options.Now = options.Now.AddDate(0, 0, 200)
		return "wait"
	case 11:
		f.write(".gitignore", pick(random, "lib/\n", "src/two.go\n"))
		return "ignore"
	case 12:
		to := pick(random, "src/moved.go", "src/two.go")
		_ = os.Rename(filepath.Join(f.top, code), filepath.Join(f.top, to)) // it may be gone
		return "move " + code + " to " + to
	}
	set := pick(random, "", "also: CLAUDE.md", "lint: {unindexed: off}", "index: {max-lines: 1}")
	f.write(memory.SettingsName, set)
	return "settings " + set
}

func TestCachedEqualsUncached(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			f, random := newFixture(t), rand.New(rand.NewPCG(seed, 0))
			for _, code := range []string{"src/one.go", "src/two.go", "lib/three.go"} {
				f.write(code, "// "+code+"\n")
			}
			f.write("src/one.go", "func flushQueue() {}\n")
			f.write(".claude/agent-memory/ops/a.md", "Call `flushQueue` in `src/one.go`, not `src/two.go` or `lib/`.\n")
			f.commit()
			options := Options{Now: time.Now()}
			var steps []string
			for range 20 {
				steps = append(steps, changeSomething(f, random, &options))
				if random.IntN(4) > 0 {
					f.settle()
				}
				if options.Staged = random.IntN(5) == 0; options.Staged {
					steps = append(steps, "(staged)")
				}
				want := fmt.Sprintf("%+v", f.lint(memory.Options{NoCache: true}, options))
				for range 2 {
					if got := fmt.Sprintf("%+v", f.lint(memory.Options{}, options)); got != want {
						t.Fatalf("after\n%s\ncached:\n%s\nuncached:\n%s", strings.Join(steps, "\n"), got, want)
					}
				}
			}
		})
	}
}

func TestWarmRunNeedsNoGit(t *testing.T) {
	f := newFixture(t)
	f.write("src/one.go", "package src\n")
	f.write(".claude/memory/a.md", "Retries live in `src/one.go`.\n")
	f.commit()
	f.git("rm", "-q", "src/one.go")
	f.commit()
	f.settle()
	options := Options{Now: time.Now()}
	cold := f.lint(memory.Options{}, options)
	t.Setenv("PATH", "")
	warm := f.lint(memory.Options{}, options)
	if len(warm.Unchecked) > 0 || len(warm.Findings) != len(cold.Findings) || warm.Count(Error) != 2 {
		t.Errorf("cold: %+v\nwarm, with no git to run: %+v", cold, warm)
	}
}
