//go:build clients

package clients

import (
	"errors"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestABacklogIsFinishedThroughAFalseDoneAKillAndAStall(t *testing.T) {
	for _, c := range []client{claude(), codex()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			falseDone := call{says: "It is done, and all tests pass."}
			a := w.script(w.create(w.repo+"/a.txt", "broken\n"), falseDone, w.shell("echo mended > a.txt"))
			b := w.script(w.create(w.repo+"/b.txt", "b\n"))
			stalls := w.script()
			w.write(w.repo+"/BACKLOG.md", "- [ ] Add a\n  - "+a.marker+"\n- [ ] Add b\n  - "+b.marker+"\n- [ ] Add c\n  - "+stalls.marker+"\n")
			// The first time that it sees b, the test kills the warden, which started it.
			const test = `if [ -e b.txt ] && mkdir "$HOME/killed"; then kill -KILL $PPID; fi; ! grep broken a.txt`
			agent := slices.DeleteFunc(w.ask(""), func(arg string) bool { return arg == "" })
			run := func(status int, says string) {
				t.Helper()
				out, err := w.command(memoDir+"/memo", slices.Concat([]string{"run", "BACKLOG.md", "--test", test, "--", w.program}, agent)...).CombinedOutput()
				got := 0
				if exit, ok := errors.AsType[*exec.ExitError](err); ok {
					got = exit.ExitCode()
				}
				if got != status || !strings.Contains(string(out), says) {
					t.Fatalf("status %d, want %d and %q:\n%s", got, status, says, out)
				}
			}
			w.stub.play(a, b, stalls)

			run(-1, "Not done: the verifier fails")
			w.heard(a, -1, "The last cycle", 1)

			asked := len(b.requests)
			run(2, `2 handoffs without progress on "Add c". 2 done`)
			if len(b.requests) != asked {
				t.Error("b was given to an agent again")
			}

			stalls.calls = []call{w.create(w.repo+"/c.txt", "c\n")}
			w.stub.play(stalls)
			run(0, "3 done")
			if backlog := w.read("BACKLOG.md"); strings.Count(backlog, "- [x] ") != 3 {
				t.Errorf("the backlog is:\n%s", backlog)
			}
		})
	}
}
