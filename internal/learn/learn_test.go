package learn

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"memo/internal/cache"
	"memo/internal/git"
	"memo/internal/shell"
	"memo/internal/transcript"
)

func TestStatesRule(t *testing.T) {
	for prompt, want := range map[string]bool{
		"Never mock the database. Remember this":                 true,
		"always run the linter before you commit":                true,
		"From now on, write dates in ISO form":                   true,
		"No, don't use npm here, we use pnpm. Please keep to it": true,
		"Do not edit generated files":                            true,
		"We should keep handlers thin everywhere":                true,
		"Don't push the branch yet, I want a look":               false,
		"Don't use npm, use pnpm":                                true,
		"The helper is defined but never called":                 false,
		"We never commit to main":                                true,
		"Make sure to always run the linter":                     true,
		"Please don't ever push by force":                        true,
		"Stop adding comments to every function":                 true,
		"That should never happen":                               false,
		"Do you remember where the config is?":                   false,
		"Why does it always fail on Tuesdays?":                   false,
		"never mind, go on":                                      false,
		"It never returns when the queue is empty":               false,
		"Use the second option":                                  false,
		"```\nAlways use tabs\n```":                              false,
		"error: never call this twice\n  always check the lock":  false,
		"<task-notification>Always retry</task-notification>":    false,
	} {
		if StatesRule(prompt) != want {
			t.Errorf("%q: want %v", prompt, want)
		}
	}
}

func TestRepeatsAreGroupedAndOppositesAreNot(t *testing.T) {
	var prompts []*prompt
	for _, text := range []string{"Never mock the database in tests", "I told you: don't mock the database", "Always mock the database in tests", "Use tabs in makefiles"} {
		p := &prompt{text: text}
		p.signs, p.rule = readSigns(text)
		prompts = append(prompts, p)
	}
	var sizes []int
	for _, group := range groupRules(prompts) {
		sizes = append(sizes, len(group))
	}
	if !slices.Equal(sizes, []int{2, 1, 1}) {
		t.Errorf("got groups of %v", sizes)
	}
}

func TestBannedOutright(t *testing.T) {
	for text, want := range map[string]string{
		"Never run `git stash`":                     "git stash",
		"**Don't** use `git add -A`; name files":    "git add -A",
		"Never run `go test` without the race flag": "",
		"Never run `git push` on main":              "",
		"Always run `make lint`":                    "",
	} {
		if got := bannedOutright(text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestMask(t *testing.T) {
	t.Setenv("HOME", "/srv/me")
	t.Setenv("USERPROFILE", "/srv/me")
	got := mask(`/srv/me/a /srv/media /home/u1/b "/Users/u2" C:\Users\u3\c /home/ x/-home-u4-repo/d`)
	if want := `~/a /srv/media ~/b "~" ~\c /home/ x~/d`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAPasswordIsMaskedByItsPlace(t *testing.T) {
	for _, want := range []string{
		"mysql -uroot -p% app", "sshpass -p '%' true", "docker login -u me -p %", "redis-cli -a % ping", "curl -u me:%\n\tx", `DB_PASSWORD="%" make`,
		"psql postgres://me:%@localhost/tulip7", "the password is % here", "tool --token %",
		"mkdir -p build2 && ls -a x1", "the password is wrong", "--token is required", "unknown flag: --token\nUsage:", "docker run -u 1:1 x",
		"TOKEN=$TOKEN make", "mysql -p && ssh -p 22 host", "http://localhost:80/a@b",
	} {
		if got := mask(strings.ReplaceAll(want, "%", "tulip7")); got != strings.ReplaceAll(want, "%", "[secret]") {
			t.Errorf("%q: got %q", want, got)
		}
	}
}

func TestReadRevert(t *testing.T) {
	for _, c := range []struct{ subject, body, idea, reason string }{
		{`Revert "Cache sessions"`, "This reverts commit abc123.\n\nIt served stale logins.\n\nSigned-off-by: A <a@example.invalid>", "Cache sessions", "It served stale logins."},
		{`Revert "Merge x" (#4)`, "This reverts commit abc123, reversing\nchanges made to def456.", "Merge x", ""},
		{"revert: lazy loading", "Too slow.", "lazy loading", "Too slow."},
		{"Reverted state is kept", "", "", ""},
	} {
		if r, isRevert := readRevert(git.Message{Subject: c.subject, Body: c.body}); isRevert != (c.idea != "") || isRevert && (r.idea != c.idea || r.reason != c.reason) {
			t.Errorf("%s: got %+v", c.subject, r)
		}
	}
}

func typed(text string) string { return `{"type":"user","message":{"content":"` + text + "\"}}\n" }

func TestASecondReadTakesOnlyWhatIsNew(t *testing.T) {
	dir, path := cache.At(t.TempDir()), filepath.Join(t.TempDir(), "log.jsonl")
	padding := strings.Repeat("{\"type\":\"system\"}\n", 50)
	texts := func(log string) (texts []string) {
		if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
			t.Fatal(err)
		}
		for _, p := range digestOf(t.Context(), dir, path).prompts {
			texts = append(texts, p.text)
		}
		return texts
	}
	texts(padding + typed("one") + padding)
	// No host changes the middle of a log, so a reader that shows the change has gone over it again.
	if got := texts(padding + typed("ONE") + padding + typed("two")); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("after it grew: %q", got)
	}
	if got := texts(typed("three") + padding + padding + padding); !slices.Equal(got, []string{"three"}) {
		t.Errorf("after it was rewritten: %q", got)
	}
}

// FuzzCandidates takes any words through all that ranks them and drafts from them.
func FuzzCandidates(f *testing.F) {
	f.Add("Never run `git stash`, and don't use os.Exit", "git stash -u | tail", "error: unknown option --x 'y'")
	f.Fuzz(func(t *testing.T, said, line, output string) {
		d := &digest{path: "log"}
		d.reader.Host = "claude"
		d.addEdit(transcript.Event{Text: line, File: output})
		d.addCommand(place{line: 1, time: time.Unix(1, 0)}, transcript.Event{Text: line, Output: output, Status: shell.Failed})
		d.addCommand(place{line: 2, time: time.Unix(2, 0)}, transcript.Event{Text: said, Status: shell.Passed})
		d.addPrompt(place{line: 3, time: time.Unix(3, 0)}, transcript.Event{Text: said})
		all, known := merge([]*digest{d}), &knowledge{users: map[string][]int32{}}
		known.add(&origin{name: "shared/lesson", isLesson: true}, sentencesOf(said+"\n\n"+output, 0))
		for _, c := range append(corrections(all, known), traps(all, known)...) {
			if text := c.Summary + strings.Join(c.Details, ""); strings.ContainsAny(text, "\x1b\r") {
				t.Errorf("%q is not safe to print", text)
			}
		}
	})
}
