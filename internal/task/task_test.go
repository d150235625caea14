package task

import (
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"memo/internal/git"
	"memo/internal/plain"
	_ "memo/internal/seeded"
	"memo/memory"
)

var noon = time.Date(2027, 1, 4, 12, 0, 0, 0, time.UTC)

func taskOf(entries ...Event) *Task {
	return replay(parseLog(render(noon, append([]Event{Spec{Goal: "A goal"}.start(Position{}, nil)}, entries...))))
}

func FuzzLog(f *testing.F) {
	f.Add("x\n- 2027-01-04T12:00:00Z amend: y\n  - test: z", `"quoted"`)
	f.Add(" padded: ", "\xff\r")
	f.Fuzz(func(t *testing.T, text, value string) {
		entry := Event{At: noon, Kind: "done", Text: text, Fields: []LogField{{"commit", value}}}
		if got := parseLog(entry.String()); !reflect.DeepEqual(got, []Event{entry}) {
			t.Fatalf("%q came back as %q", entry, got)
		}
		replay(parseLog(text))
	})
}

func TestParallelWritersLoseNothing(t *testing.T) {
	const writers = 32
	top := t.TempDir()
	tracker := func() Tracker {
		store, err := memory.Open(t.Context(), top, memory.Options{NoCache: true})
		if err != nil {
			t.Fatal(err)
		}
		return Tracker{Store: store}
	}
	if _, err := tracker().Start(t.Context(), Spec{Goal: "A goal"}); err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for i := range writers {
		writer := tracker()
		group.Go(func() {
			if _, err := writer.Note(DoneStep{Text: fmt.Sprint("step ", i), Commits: []string{"abc"}}.Entry()); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if got, err := tracker().Open(); err != nil || len(got.Done) != writers || len(got.Commits()) != writers {
		t.Fatalf("read back %+v, %v", got, err)
	}
}

func TestCheckpointIsBounded(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := func(label string) []string {
			text := strings.Repeat(rapid.SampledFrom([]string{"word ", "重试", "a\n"}).Draw(t, label), rapid.IntRange(1, 300).Draw(t, "length"))
			list := make([]string, rapid.IntRange(1, 60).Draw(t, "count"))
			for i := range list {
				list[i] = fmt.Sprint(i, text)
			}
			return list
		}
		task := &Task{Spec: Spec{Goal: texts("goal")[0], Criteria: texts("criteria"), Limits: Limits{Scope: texts("scope")}, Tests: texts("tests")}, Blockers: texts("blockers"), Next: "Go on"}
		for _, text := range texts("steps") {
			task.Done, task.Rulings = append(task.Done, DoneStep{Text: text}), append(task.Rulings, Ruling{text, text})
		}
		text := task.Checkpoint(WorkState{InFlight: texts("files")}, texts("rejected"))
		if lines, tokens := strings.Count(text, "\n"), plain.Tokens(text); lines > checkpointLines || tokens > checkpointTokens {
			t.Fatalf("%d lines and %d tokens", lines, tokens)
		}
		if !strings.Contains(text, "- Go on\n") || !strings.Contains(text, "memo task verify") {
			t.Fatalf("the next action or the verifier is missing:\n%s", text)
		}
	})
}

func TestFailuresAlike(t *testing.T) {
	tests := []struct {
		a, b  string
		alike bool
	}{
		{"2027-01-04T10:00:01Z main.go:12:3: nil map", "2027-02-05T23:59:59.12+01:00 main.go:98:11: nil map", true},
		{`File "app.py", line 12, in load: KeyError`, `File "app.py", line 140, in load: KeyError`, true},
		{"Jan  4 09:00:00 db[311]: refused", "Feb 11 10:00:07 db[9]: refused", true},
		{"--- FAIL: TestSave (0.02s)", "\x1b[31m--- FAIL: TestSave (1m3.5s)\x1b[0m", true},
		{"panic at 0xc000123 in /tmp/go-build11/x", "panic at 0xc000fff in /tmp/go-build97/x", true},
		{"app.ts(3,14): error TS2304", "app.ts(30,2): error TS2304", true},
		{"app.ts(3,14): error TS2304", "app.ts(3,14): error TS2551", false},
		{"--- FAIL: TestSave (0.02s)", "--- FAIL: TestLoad (0.02s)", false},
		{"request failed with status 401", "request failed with status 500", false},
		{strings.Repeat("ok\n", 50) + "error: no disk\nBuild stopped", strings.Repeat("ok\n", 50) + "error: no licence\nBuild stopped", false},
	}
	for _, test := range tests {
		task := taskOf(Attempt{Fix: "a", Failure: test.a}.Entry(), Attempt{Fix: "b", Failure: test.b}.Entry())
		if alike := len(task.LatestLoop()) == 2; alike != test.alike {
			t.Errorf("%q and %q: alike = %v", test.a, test.b, alike)
		}
	}
}

func TestAFailureSeenByTheHookAndTheAgentCountsOnce(t *testing.T) {
	task := taskOf(Attempt{Command: "make", Failure: "no rule"}.Entry(), Attempt{Fix: "Add the rule", Failure: "no rule"}.Entry())
	if got := task.Attempts; len(got) != 1 || got[0].Fix != "Add the rule" || got[0].Command != "make" {
		t.Errorf("attempts: %+v", got)
	}
}

func TestAPassEndsItsOwnLoop(t *testing.T) {
	tests := []struct {
		failed, passed string
		ends           bool
	}{
		{"go test ./api", "go test ./api", true},
		{"go test -v ./api 2>&1", "cd svc && go test ./...", true},
		{"pytest tests/test_a.py", "pytest -q", true},
		{"go build ./... && go test ./api", "go test ./api", true},
		{"go build ./... && go test ./api", "go build ./...", false},
		{"go test ./api", "go test ./web", false},
		{"go test ./api", "go test ./api | tail", true},
		{"go test ./api", "go test ./api | grep ok", false},
		{"go test ./api", "go test --help", false},
		{"make test", "make", false},
		{"make test", "ls", false},
	}
	for _, test := range tests {
		if ends := taskOf(Attempt{Command: test.failed, Failure: "error"}.Entry()).Settles(test.passed); ends != test.ends {
			t.Errorf("%q failed and %q passed: ends = %v", test.failed, test.passed, ends)
		}
	}
}

func TestFindPlaceholders(t *testing.T) {
	for line, want := range map[string]CheckStatus{
		"x := 1 // TODO handle zero":             Fail,
		"# fixme: slow":                          Fail,
		"<!-- TBD -->":                           Fail,
		"- TODO: write this":                     Fail,
		"    raise NotImplementedError":          Fail,
		`throw new Error("Not yet implemented")`: Fail,
		"todo!()":                                Fail,
		"// ... rest of the code":                Fail,
		"ctx := context.TODO()":                  Pass,
		`case "TODO":`:                           Pass,
		"TODO = 1":                               Pass,
		"mktemp /tmp/a.XXXXXX":                   Pass,
		`<input placeholder="Name">`:             Pass,
		"// Lists each todo of the user.":        Pass,
		"except NotImplementedError:":            Pass,
	} {
		if got, _ := findPlaceholders([]git.FileDiff{git.AddedFile("f", line)}); got != want {
			t.Errorf("%q: %s", line, got)
		}
	}
}

func BenchmarkReplayLongLog(b *testing.B) {
	entries := []Event{Spec{Goal: "A goal"}.start(Position{}, nil)}
	for i := range 1000 {
		command := fmt.Sprint("go test ./pkg", i)
		entries = append(entries, Attempt{Command: command, Failure: strings.Repeat(fmt.Sprintf("a_test.go:12: case%d: got 3, expected 4\n", i), 4)}.Entry())
		if i%4 == 0 {
			entries = append(entries, Passed(command))
		}
	}
	text := render(noon, entries)
	for b.Loop() {
		replay(parseLog(text))
	}
}

func TestLongCommandIsCutAndStillSettles(t *testing.T) {
	script := "python3 - <<EOF\n" + strings.Repeat("print(rows)\n", 10_000) + "EOF"
	failed := Attempt{Command: script, Failure: "NameError: rows"}.Entry()
	if size := len(failed.String()); size > 3000 {
		t.Errorf("the entry takes %d bytes", size)
	}
	if task := replay([]Event{newEntry("start", "Count rows"), failed}); !task.Settles(script) {
		t.Error("a pass of the same command does not end its failure")
	}
}
