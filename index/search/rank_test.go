package search

import (
	"context"
	"strings"
	"testing"
	"unicode/utf8"
)

func workshop(t testing.TB) *fixture {
	f := newFixture(t, isolate(t))
	f.lesson("shared/muxer", "Samsung phones drop frames in the muxer", "Call `flushPendingFrames` before stopping the encoder.")
	f.lesson("shared/locale", "Translations load lazily", "See `src/lib/i18n.ts`, which wraps @acme/polyglot 1.2.3.")
	f.lesson("shared/deploy", "Deploys need a --dry-run first", "The café's staging cluster shares a database with billing.")
	f.lesson("shared/migrate", "数据库迁移必须先加锁", "否则两个进程会同时执行。")
	f.lesson("shared/pool", "The connection pool starves under load", "Each request holds a connection while it renders the invoice.")
	f.lesson("shared/swim", "Office outings", "The pool is closed. Ask the venue, whose connection with us is old, about load limits.")
	return f
}

func TestFind(t *testing.T) {
	f := workshop(t)
	listing := f.settled()
	for query, want := range map[string]string{
		"dropped frame":         "muxer all",
		"muxer samsung":         "muxer all",
		"flush_pending_frames":  "muxer all",
		"flushpendingframes":    "muxer all",
		"smsng mux":             "muxer fuzzy",
		"trnsltns":              "locale fuzzy",
		"samsnug":               "muxer fuzzy",
		"xamsung":               "muxer fuzzy",
		"stoppnig":              "muxer fuzzy",
		"samsung zeppelin":      "muxer some",
		"src/lib/i18n.ts":       "locale all",
		"@acme/polyglot":        "locale all",
		"v1.2.3":                "locale all",
		"1.2.4":                 "",
		"dry-run":               "deploy all",
		"DryRun":                "deploy all",
		"CAFE\u0301":            "deploy all",
		"迁移":                    "migrate all",
		"锁":                     "migrate all",
		"connection pool":       "pool all, swim all",
		"db":                    "deploy fuzzy",
		"transl":                "locale fuzzy",
		"zeppelin":              "",
		"\"(*) OR \x02 -- \xff": "",
	} {
		if got := f.find(listing, query); got != want {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

func TestWordsCountForMoreTogetherAndEarly(t *testing.T) {
	f := newFixture(t, isolate(t))
	filler := strings.Repeat("Plain filler sits here. ", 20)
	// Each has the same words, and the names would put them in the opposite order.
	f.lesson("shared/c", "Lesson", "The invoice has a watermark. "+filler+filler)
	f.lesson("shared/b", "Lesson", filler+"The watermark has an invoice. "+filler)
	f.lesson("shared/a1", "Lesson", filler+filler+"The invoice has a watermark.")
	f.lesson("shared/a0", "Lesson", filler+"The invoice. "+filler+"A watermark.")
	if got := f.find(f.settled(), "invoice watermark"); got != "c all, b all, a1 all, a0 all" {
		t.Errorf("found %q", got)
	}
}

func TestKnownWordDoesNotFindLongerOnes(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.lesson("shared/list", "The list is paged", "Fifty at a time.")
	f.lesson("shared/socket", "Listen on loopback", "Never on all addresses.")
	if got := f.find(f.settled(), "list"); got != "list all" {
		t.Errorf("found %q", got)
	}
}

func TestRecallByWords(t *testing.T) {
	f := workshop(t)
	listing := f.settled()
	log := strings.Repeat("INFO 12:00:01 scheduler tick finished, next in 30 s\n", 300)
	for _, test := range []struct {
		name string
		cue  Cue
		want string
	}{
		{"task", Cue{Task: "The recording loses frames on Samsung devices when we stop the encoder"}, "muxer some"},
		{"short task", Cue{Task: "fix the samsung muxer"}, "muxer some"},
		{"Chinese task", Cue{Task: "帮我写一个数据库迁移"}, "migrate some"},
		{"chatter", Cue{Task: "Thanks, go ahead with the first one"}, ""},
		{"one shared word", Cue{Task: "Draw a favicon that looks good on phones"}, ""},
		{"request above a paste", Cue{Task: "Why does the connection pool starve?\n" + log}, "pool all"},
		{"request below a paste", Cue{Task: log + "Why does the connection pool starve?"}, "pool all"},
		{"only a paste", Cue{Task: "What is this?\n" + log}, ""},
		{"failure", Cue{Failure: log + "\x1b[31merror\x1b[0m: \x1b[1mconnection pool starved, request for invoice dropped\n" + log}, "pool some"},
		{"other failure", Cue{Failure: "error: connection refused by proxy on port 8080"}, ""},
	} {
		result, err := Recall(context.Background(), f.cached, listing, test.cue)
		if got := names(result); err != nil || got != test.want {
			t.Errorf("%s: recalled %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestRecallFromOneLesson(t *testing.T) {
	f := newFixture(t, isolate(t))
	f.lesson("shared/jitter", "Fixed-delay retries stampede the queue", "Add jitter to every retry loop in the worker.")
	for task, want := range map[string]int{"Make the worker retry failed jobs": 1, "Add a page about pricing": 0, "ok": 0} {
		result, err := Recall(context.Background(), f.cached, f.cached.Scan(), Cue{Task: task})
		if err != nil || len(result.Hits) != want {
			t.Errorf("%q recalled %q, %v", task, names(result), err)
		}
	}
}

func TestSkippedLessonsLeaveNoRoomForWeakerOnes(t *testing.T) {
	f := newFixture(t, isolate(t))
	for name := range strings.FieldsSeq("a b c d e f g") {
		f.lesson("shared/"+name, "Lesson", "See `db/pool.go`.")
	}
	cue := Cue{Files: []string{"db/pool.go"}, Skip: func(hit Hit) bool { return hit.Name < "e" }}
	result, err := Recall(context.Background(), f.cached, f.cached.Scan(), cue)
	if err != nil || names(result) != "e all" || result.Omitted != 2 {
		t.Errorf("recalled %q and omitted %d: %v", names(result), result.Omitted, err)
	}
}

func TestSnippetShowsWhereTheWordsMeet(t *testing.T) {
	filler := strings.Repeat("Nothing of note happens here. ", 20)
	got := snippet("A lock. "+filler+"The locked\ntable stalls. "+filler, []string{"lock", "tabl"})
	if !strings.HasPrefix(got, "The locked table stalls.") || utf8.RuneCountInString(got) > snippetLength {
		t.Errorf("snippet is %q", got)
	}
}

func TestSnippetStartsAtItsSentence(t *testing.T) {
	filler := strings.Repeat("Nothing of note happens here. ", 5)
	for text, want := range map[string]string{
		"**A bold rule.** Take the lock":   "Take the lock",
		"Wait for it, e.g. with a lock":    "Wait for it, e.g. with a lock",
		"Steps:\n\n- **Take** the lock":    "**Take** the lock",
		strings.Repeat("on ", 30) + "lock": "…" + strings.Repeat("on ", 16) + "lock",
	} {
		if got := snippet(filler+text, []string{"lock"}); got != want {
			t.Errorf("snippet of %q is %q, want %q", text, got, want)
		}
	}
}

func FuzzQuery(f *testing.F) {
	store := workshop(f)
	listing := store.settled()
	f.Add("smsng `src/lib/i18n.ts` 锁\n\nerror: \x1b[1m" + strings.Repeat("pool é ", 90))
	f.Fuzz(func(t *testing.T, text string) {
		found, err := Find(t.Context(), store.cached, listing, Query{Text: text, Limit: 2})
		if err != nil || len(found.Hits) > 2 {
			t.Fatalf("found %q, %v", names(found), err)
		}
		recalled, err := Recall(t.Context(), store.cached, listing, Cue{Task: text, Failure: text, Files: []string{text}})
		if err != nil || len(recalled.Hits) > MaxRecalled {
			t.Fatalf("recalled %q, %v", names(recalled), err)
		}
		if got := snippet(text, []string{"pool", "i18n.ts", ""}); !utf8.ValidString(got) {
			t.Fatalf("snippet is %q", got)
		}
	})
}
