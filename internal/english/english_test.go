package english_test

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"memo/internal/english"
)

func cut(text string, split func(string) iter.Seq2[int, int]) (parts []string) {
	for start, end := range split(text) {
		parts = append(parts, text[start:end])
	}
	return parts
}

func TestSentences(t *testing.T) {
	for text, want := range map[string][]string{
		"":                                    nil,
		"One. Two!  Three?":                   {"One", "Two", "Three?"},
		"Use v1.2 of a.go, e.g. here. Next":   {"Use v1.2 of a.go, e.g. here", "Next"},
		"A wrapped\r\nline.\r\n\r\nNext":      {"A wrapped\r\nline", "Next"},
		"Steps\n- one\n- two\n# Head\n| a |":  {"Steps", "- one", "- two", "# Head", "| a |"},
		"Run `a. b` and ``c`. d``. Then stop": {"Run `a. b` and ``c`. d``", "Then stop"},
		"1. One\n2. Use Go 1. Next":           {"1. One", "2. Use Go 1", "Next"},
		"A stray ` tick. Next":                {"A stray ` tick", "Next"},
		"**Bold.** (Aside.) End; still — one": {"Bold", "(Aside", "End; still — one"},
		"不要删除。可以吗？好":                          {"不要删除", "可以吗？", "好"},
	} {
		if got := cut(text, english.Sentences); !slices.Equal(got, want) {
			t.Errorf("Sentences(%q) = %q, want %q", text, got, want)
		}
	}
	got, want := cut("**Why:** it is slow; `a; b` fails — often. See a:b", english.Statements), []string{"Why", "it is slow", "`a; b` fails", "often", "See a:b"}
	if !slices.Equal(got, want) {
		t.Errorf("Statements = %q, want %q", got, want)
	}
}

func TestClauses(t *testing.T) {
	for _, want := range []string{
		"Drop Redis |and use Postgres",
		"Drop Redis and Memcached",
		"Do not touch billing, search or the schema",
		"Do not touch billing, |keep the schema",
		"Sort the list, |the schema must stay",
		"The API, the schema and billing must stay",
		"Use pnpm, not npm",
		"Use pnpm but not npm",
		"Use pnpm (not npm) in CI; |it is faster",
		"Retry |if it fails, |then stop. |Log it",
		"Do not, under any circumstances, use Redis",
		"If not, |use Redis",
	} {
		text := strings.ReplaceAll(want, "|", "")
		got := text
		for _, clause := range slices.Backward(english.Read(text).Clauses()[1:]) {
			got = got[:clause[0].Start] + "|" + got[clause[0].Start:]
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func redis(t *testing.T, text string) *english.Word {
	t.Helper()
	all := english.Read(text)
	at := all.Index("redis")
	if at < 0 {
		t.Fatalf("%q has no Redis", text)
	}
	return all.At(at)
}

func TestPolarity(t *testing.T) {
	for want, texts := range map[english.Polarity][]string{
		english.Affirmed: {
			"Use Redis", "Use Redis instead of files", "Instead of files, use Redis", "Instead of files use Redis", "Not files but Redis",
			"Never stop using Redis", "We can't avoid Redis", "We can't not use Redis", "Don't forget to start Redis",
			"We cannot scale without Redis", "Don't use files. Use Redis", "Don't use files; use Redis", "No, use Redis",
			"Why not use Redis?", "Why don't we use Redis?", "Use not only files but also Redis", "Keep no more than one Redis",
			"Pass --no-cache to Redis", "Run `not` in Redis", "Use files (not sockets) and Redis", "Use pnpm instead of npm in Redis",
			"Avoid delays by using Redis", "Serve it over Redis", "We prefer to use Redis", "Prefer Redis over files",
			"There is no reason not to use Redis", "If files don't scale use Redis", "To avoid delays use Redis", "Use nothing but Redis",
			"Data that isn't final should use Redis", "Touch nothing except Redis", "Never:\n- use files\n\nUse Redis", "It doesn't work:\n- try Redis",
		},
		english.Denied: {
			"Do not use Redis", "Do **not** use Redis", "NEVER use Redis", "Avoid Redis", "No Redis", "We no longer use Redis", "Run it without Redis",
			"Use neither files nor Redis", "Nobody should use Redis", "We are unable to use Redis", "There is no need to use Redis",
			"Under no circumstances use Redis", "We couldn't, sadly, use Redis", "I don't think we should use Redis",
			"Don't use files (or sockets) or Redis", "A non-Redis cache", "A RedisDB-free cache", "Do not\nuse Redis", "Refrain from using Redis",
			"Do not build and ship Redis", "Don't let services use Redis", "Do not:\n- use files\n- use Redis", "**Never touch:**\n\n1. files\n2. Redis",
			"Avoid:\n* files\n* Redis", "Do not touch billing code, search code or Redis",
		},
		english.Displaced: {
			"Use files instead of Redis", "Use files rather than Redis", "Use files, not Redis", "Use files, never Redis", "Use files (not Redis)",
			"Use files but not Redis", "Prefer files over Redis", "Prefer files to Redis", "We chose files over Redis", "Instead of Redis, use files",
			"Use files instead of keeping them in Redis", "Keep them in files, not in Redis", "Use files, rather than Redis",
			"Use files over Redis", "Use anything but Redis", "Use a store other than Redis",
		},
	} {
		for _, text := range texts {
			if got := redis(t, text).Polarity; got != want {
				t.Errorf("%q: polarity %d, want %d", text, got, want)
			}
		}
	}
}

func TestEveryContractionDeniesWithEveryApostrophe(t *testing.T) {
	for verb := range strings.FieldsSeq("ain aren can couldn daren didn doesn don hadn hasn haven isn mayn mightn mustn needn oughtn shan shouldn wasn weren won wouldn") {
		for _, apostrophe := range []string{"'", "’", "‘", "ʼ", "´", "`", "＇", ""} {
			text := "We " + verb + apostrophe + "t use Redis"
			for _, text := range []string{text, strings.ToUpper(text)} {
				if redis(t, text).Polarity != english.Denied || !english.Read(text).Negated() {
					t.Errorf("%q is not denied", text)
				}
			}
		}
	}
}

func TestNegated(t *testing.T) {
	for want, texts := range map[bool][]string{
		true: {"Never retry", "Avoid retries", "It needs no retry", "If it fails, do not retry", "Retries are forbidden", "Never deploy without tests", "不要重试"},
		false: {
			"Never stop retrying", "Retry unless it is not safe", "Retry without a delay", "Retry with no delay", "Retry, not fail",
			"Retry (it does not hurt)", "Retry jobs that do not finish", "Pin it to avoid surprises", "Retries are not forbidden",
		},
	} {
		for _, text := range texts {
			if got := english.Read(text).Negated(); got != want {
				t.Errorf("%q: Negated = %v", text, got)
			}
		}
	}
}

func TestStance(t *testing.T) {
	for want, texts := range map[english.Stance][]string{
		english.Taken: {
			"Replace files with Redis", "Move off files to Redis", "Do not remove Redis", "Drop files in favour of Redis",
			"Redis must not be removed", "Redis doesn't need a schema, so use it", "Redis is not forbidden",
		},
		english.Dropped: {"Remove Redis", "Turn Redis off", "Stop using Redis", "Move away from Redis", "Redis is forbidden", "Use files, not Redis"},
		english.Left:    {"Replace Redis with files", "Move from Redis to files", "Port the Redis code to files"},
		english.Discussed: {
			"Document why we use Redis", "Redis was ruled out", "The old Redis keys", "Redis won't work", "Redis cannot be used", "Redis is not an option", "We tried Redis but couldn't",
			"Add a test to ensure Redis is never imported",
		},
	} {
		for _, text := range texts {
			if got := redis(t, text).Stance; got != want {
				t.Errorf("%q: stance %d, want %d", text, got, want)
			}
		}
	}
}

func ExampleRead() {
	for _, w := range english.Read("Don’t use retryDelay. Use pnpm instead of npm.") {
		if w.IsContent() {
			fmt.Println(w.Text, []string{"affirmed", "denied", "displaced"}[w.Polarity])
		}
	}
	// Output:
	// retry denied
	// delay denied
	// pnpm affirmed
	// npm displaced
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"Use `a` (not b), never c; prefer d to e", "不要 no, not — ``` \n- x", "avoid to, instead of"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		all, previous := english.Read(text), 0
		for _, w := range all {
			if w.Start < previous || w.Written == "" || text[w.Start:w.End] != w.Written {
				t.Fatalf("%+v is out of place in %q", w, text)
			}
			previous = w.Start
		}
		if got := len(slices.Concat(all.Clauses()...)); got != len(all) {
			t.Fatalf("the clauses of %q hold %d of its %d words", text, got, len(all))
		}
	})
}
