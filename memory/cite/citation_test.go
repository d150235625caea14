package cite_test

import (
	"fmt"
	"strings"
	"testing"

	"memo/memory"
	"memo/memory/cite"
)

func extract(find func(*memory.Document) []cite.Citation, text string) string {
	var found []string
	for _, c := range find(memory.NewDocument("notes/lesson.md", text)) {
		if c.Name == c.Text {
			found = append(found, c.Name)
		} else {
			found = append(found, c.Text+"="+c.Name)
		}
	}
	return strings.Join(found, " | ")
}

func TestPaths(t *testing.T) {
	for text, want := range map[string]string{
		"`a/b.go:3-9,12` and `c.rs::run`":           "a/b.go:3-9,12=a/b.go | c.rs::run=c.rs",
		"See a/b.go, (c.go) or **d.go**.":           "a/b.go | c.go | d.go",
		"either/or, version 1.25, read/write/":      "read/write/=read/write",
		"`app/(auth)/[id]/x.ts` `(auth)/y.ts`":      "app/(auth)/[id]/x.ts | (auth)/y.ts",
		"`make -f build/x.mk OUT=dist/`":            "build/x.mk | dist/=dist",
		"`Dockerfile` `build` `.env`":               "Dockerfile | .env",
		"`src/*.go` `src/<name>.go` `a/{b,c}.go`":   "",
		"`/api/users` `~/x.conf` https://a.io/b.js": "",
		"[x](../a%20b.md#top) [[c.md]] [y](#z)":     "../a%20b.md=../a b.md",
		"@docs/style.md":                            "docs/style.md",
		"`cafe\u0301.go`":                           "cafe\u0301.go=caf\u00e9.go",
		"```\na/b.go\n```\n<!-- c/d.go -->":         "",
		"---\npaths:\n  - src/**\n  - a.go\n---\n":  "src/** | a.go",

		"---\nmetadata:\n    description: about `a.go`\n---\n": "a.go",

		// What the text itself calls gone is no claim.
		"`a.go` and `b.go` are both gone. Use `c.go`.": "c.go",
		"`a.go` has been removed":                      "",
		"`a.go` (deleted)":                             "",
		"~~`a.go`~~ `b.go`":                            "b.go",
		"Moved from `a.go` to `b.go`":                  "b.go",
		"`a.go` — now `a/`":                            "a/=a",
		"`a.go` now calls `b.go`":                      "a.go | b.go",
		"There is no `a.go`":                           "",
		"If `a.lock` is deleted, builds fail":          "a.lock",
		"`a.go` keeps rows that were deleted":          "a.go",
		"`a.go` was removed from the build":            "a.go",
		"- `a.go`\n- was removed":                      "a.go",
	} {
		if got := extract(cite.Paths, text); got != want {
			t.Errorf("%q cites %q, want %q", text, got, want)
		}
	}
}

func TestSymbols(t *testing.T) {
	for text, want := range map[string]string{
		"`retryDelay` `MAX_ROWS` `flush()`":      "retryDelay | MAX_ROWS | flush()=flush",
		"`pool::Worker->stop(now)`":              "pool::Worker->stop(now)=Worker | pool::Worker->stop(now)=stop",
		"`<NavBar />` `$API_KEY`":                "<NavBar />=NavBar | $API_KEY=API_KEY",
		"`true` `id` `retry_loop.py` `a/Widget`": "",
		"`Run the tests` and retryDelay":         "",
		"The old `makePool` leaked":              "",
		"Prefer a short name, e.g. `maxRows`":    "",
		"`makePool` → `newPool`":                 "newPool",
		"`readRow()` → `RowData`":                "readRow()=readRow | RowData",
		"Call `newPool`, not `makePool`":         "newPool",
		"`readRow` → `mapRow` → `saveRow`":       "readRow | mapRow | saveRow",

		"Dropped `firstLongHelperName`, `secondLongHelperName` and `makePool`":      "",
		"`makePool`, `firstLongHelperName` and `secondLongHelperName` do not exist": "",

		// The reach of a word of removal ends within "threshold" and "older".
		"A threshold is what the job scheduler passes to `makePool`": "makePool",
		"`makePool` keeps each of the idle sockets when older":       "makePool",

		"In `src/old.go`, `makePool` leaks":       "makePool",
		"## Removed\n\nText.\n\nThen `makePool`.": "",
	} {
		if got := extract(cite.Symbols, text); got != want {
			t.Errorf("%q cites %q, want %q", text, got, want)
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add("---\ndescription: `a.go` and `Foo()`\npaths: [\"a/**\", b]\n---\n[x](../y.md#z) (见src/a.go:1,2) ~~`b/`~~ was removed")
	f.Add("\ufeff---\r\nmetadata: {description: a.go, paths: x}\r\n---\r\n| `A.b_c` | <b>d.e</b> |\r\n|-|-|\r\n[r]\r\n\r\n[r]: <a b.md>")
	f.Fuzz(func(t *testing.T, text string) {
		citations := cite.Extract(memory.NewDocument("a/b.md", text))
		for _, c := range citations {
			if c.Name == "" || c.Start >= c.End || text[c.Start:c.End] != c.Text {
				t.Errorf("%+v is not what the text has there", c)
			}
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	text := strings.Repeat("Every worker wakes on one tick, because `internal/export/retry.go:12` has `sleepFor(5)` in it. ", 24)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		cite.Extract(memory.NewDocument("a.md", text))
	}
}

func ExampleExtract() {
	doc := memory.NewDocument("lesson.md", "`withJitter()` lives in `export/retry.go:12`.")
	for _, c := range cite.Extract(doc) {
		fmt.Println(c.Name, c.Kind.Rule(), c.Names("internal/export/retry.go"))
	}
	// Output:
	// export/retry.go dead-path true
	// withJitter dead-symbol false
	// export/retry.go changed-code false
}
