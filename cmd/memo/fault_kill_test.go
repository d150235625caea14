package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// withWork gives mv links to rewrite, lint paths to mend and prune copies to
// delete, so that each changes several files. The last edits are not committed.
func (v victim) withWork() victim {
	v.write("src/retry.go", "package retry\n\n// Sleep waits before the next attempt.\nfunc Sleep() {}\n")
	v.lesson("reviewer/jitter", "Retries need jitter.")
	for n := range 5 {
		v.lesson(fmt.Sprint("reviewer/cites-", n), fmt.Sprintf("Case %d is in `src/retry.go`. See [[jitter]].", n))
		v.lesson(fmt.Sprint("tester/only-", n), fmt.Sprintf("Fixture %d is slow.", n))
	}
	v.commit()
	v.check(os.Rename(filepath.Join(v.top, "src/retry.go"), filepath.Join(v.top, "src/backoff.go")))
	v.commit()
	for n := range 5 {
		v.write(fmt.Sprintf("%stester/twin-%d.md", victimRoot, n), v.files()[fmt.Sprintf("tester/only-%d.md", n)])
	}
	v.must("memo", "index")
	return v
}

// recover runs the next write after a fault, then undoes it and whatever the
// faulty command did. It reports how much of its work that command had done.
func (v victim) recover(before, after map[string]string) (outcome string) {
	v.Helper()
	for path, text := range v.files() {
		if !strings.HasPrefix(filepath.Base(path), ".") && text != before[path] && text != after[path] {
			v.Fatalf("%s is neither as it was nor as it should become: %q", path, text)
		}
	}
	v.must("memo", "add", "The next command works", "--agent", "probe")
	v.must("memo", "undo")
	switch files := v.files(); {
	case maps.Equal(files, before):
		return "nothing"
	case maps.Equal(files, after):
		outcome = "all"
	default:
		outcome = "part"
	}
	v.must("memo", "undo")
	v.wantFiles(before, "after undo")
	return outcome
}

// effect returns the store before and after a command, which it then undoes.
func (v victim) effect(args []string) (before, after map[string]string) {
	before = v.files()
	v.must(args...)
	if after = v.files(); maps.Equal(before, after) {
		v.Fatalf("%q changes nothing", args)
	}
	v.must("memo", "undo")
	v.wantFiles(before, "after undo")
	return before, after
}

// TestFaultKill kills writers until enough have died before they could exit. One
// history takes all the kills of a command, so some fall while it is being packed.
func TestFaultKill(t *testing.T) {
	for _, args := range [][]string{
		{"memo", "add", "The proxy drops chunked uploads", "--agent", "reviewer"},
		{"memo", "mv", "jitter", "tester/backoff"},
		{"memo", "lint", "--fix", victimRoot + "reviewer"},
		{"memo", "prune", "--apply"},
	} {
		t.Run(args[1], func(t *testing.T) {
			v := newVictim(t, t.TempDir()).withWork()
			before, after := v.effect(args)
			window, random := v.typicalRun(args), rand.New(rand.NewPCG(2, 2))
			outcomes := map[string]int{}
			for kills := 0; kills < rounds(6, 125); {
				cmd := v.command(args...)
				v.check(cmd.Start())
				time.Sleep(window - time.Duration(random.Float64()*random.Float64()*float64(window))) // writing comes last
				_ = cmd.Process.Kill()
				if err := cmd.Wait(); err == nil {
					v.wantFiles(after, "after success")
					v.recover(before, after)
					window = window * 97 / 100
					continue
				} else if cmd.ProcessState.Exited() && cmd.ProcessState.ExitCode() != 1 { // 1 is a kill on Windows
					t.Fatal(err)
				}
				kills++
				outcome := v.recover(before, after)
				if outcomes[outcome]++; outcome == "nothing" {
					window = window * 102 / 100
				}
			}
			v.historyCommits()
			t.Logf("changes made when killed: %v", outcomes)
		})
	}
}

// TestFaultDamagedHistory harms one file of history at a time. The next deletion
// must work, and be undone byte for byte.
func TestFaultDamagedHistory(t *testing.T) {
	v := newVictim(t, t.TempDir()).withWork()
	random := rand.New(rand.NewPCG(3, 3))
	total, setAside := rounds(8, 200), 0
	for round := range total {
		v.lesson("reviewer/jitter", fmt.Sprint("Only in round ", round))
		v.must("memo", "confirm", "jitter")
		before := v.files()

		var files []string
		for _, pattern := range []string{"HEAD", "config", "refs/heads/*", "objects/pack/*"} {
			found, _ := filepath.Glob(filepath.Join(v.historyDir(), pattern))
			files = append(files, found...)
		}
		file := files[random.IntN(len(files))]
		content, err := os.ReadFile(file)
		v.check(err)
		v.check(os.Remove(file))
		switch at := random.IntN(len(content)); round % 4 {
		case 0:
			content[at] ^= 0x10
		case 1:
			content = content[:at]
		case 2:
			clear(content)
		case 3:
			content = nil
		}
		if content != nil {
			v.check(os.WriteFile(file, content, 0o666))
		}

		if _, stderr, err := v.try("memo", "log", "-p"); err != nil {
			t.Fatalf("log with %s damaged: %v\n%s", file, err, stderr)
		}
		_, stderr, err := v.try("memo", "rm", "jitter")
		if err != nil {
			t.Fatalf("rm with %s damaged: %v\n%s", file, err, stderr)
		}
		if strings.Contains(stderr, "set aside") {
			setAside++
		}
		v.must("memo", "undo")
		v.wantFiles(before, "after undo")
		v.check(os.Remove(filepath.Join(v.top, victimRoot, "tester/twin-0.md")))
		v.must("memo", "restore", "twin-0")
		v.wantFiles(before, "after restore")
		v.historyCommits()
	}
	t.Logf("%d files harmed; history set aside %d times", total, setAside)
}
