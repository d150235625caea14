package cite

import (
	"math/rand/v2"
	"strings"
	"testing"

	"memo/memory"
)

func TestAQuoteIsFoundHoweverTheCodeIsLaidOut(t *testing.T) {
	for _, c := range []struct{ lesson, file, has, lacks string }{
		{"`limit = 50`", "a.go", "const limit int = 50 // rows", "const limit = 500 // limit = 50"},
		{"`MAX_WAIT` is 30s", "a.rs", "const MAX_WAIT: Duration =\n    Duration::from_secs(30);", "const MAX_WAIT: u8 = 3;\nlet x = 30;"},
		{"`retry_share: 0.5`", "a.json", `{"retry_share": 0.50}`, `{"retry_share": 0.25, "other": 0.5}`},
		{"`rows.map(r => r.id)`", "a.js", "rows\n  .map((r) => r.id);", "rows.map(r => r.key)"},
		{"`open('db', ..., lazy)`", "a.py", `open("db", mode, 3, lazy)`, `open("cache", mode, lazy)`},
		{"`load(path, mode) -> Table`", "a.rs", "fn load(&self, path: &Path, mode: Vec<A, B>) -> Table {", "fn load(path: &Path, mode: Mode) -> Rows {"},
		{"`fetch(url)`", "a.ts", "const fetch = async (url: string, init?: Init) => {", "function fetch(url, init) {"},
		{"`pnpm --filter web lint:fix`", "package.json", `{"scripts": {"lint:fix": "x"}}`, `{"scripts": {}, "config": {"lint:fix": 1}}`},
		{"`make -j4 docs`", "Makefile", "all docs: src\n", "docs := x\n.PHONY: docs\n\techo docs: x\n"},
		{"`just fmt`", "justfile", "fmt *args:\n", "check fmt:\n"},
		{"Built on Go 1.22.", "go.mod", "go 1.22.3\n", "go 1.2\n"},
		{"`serde` 1.0", "Cargo.toml", `serde = { version = "1.0.200" }`, `serde_json = "1.0"`},
		{"Runs on Node.js 20", ".nvmrc", "v20.11\n", "22\n"},
		{"Uses react@18", "package.json", `"react": "^18.2.0"`, `"@types/react": "^18.2.0", "react-dom": "18"`},
	} {
		quotes := Quotes(memory.NewDocument("a.md", c.lesson))
		if len(quotes) != 1 {
			t.Errorf("%s has the quotes %+v, want one", c.lesson, quotes)
		} else if quotes[0].findIn(c.file, c.has) < 0 || quotes[0].findIn(c.file, c.lacks) >= 0 {
			t.Errorf("%s must be found in %q and not in %q", c.lesson, c.has, c.lacks)
		}
	}
}

func TestWhatQuotesNothing(t *testing.T) {
	for _, lesson := range []string{"`flush()` `src/a.go:12` `git status --short`", "Since Go 1.22, or with Node 20+", "Avoid `rows = load(all)`."} {
		if quotes := Quotes(memory.NewDocument("a.md", lesson)); len(quotes) > 0 {
			t.Errorf("%s has the quotes %+v", lesson, quotes)
		}
	}
}

func TestAnyTextCanBeQuotedAndSearched(t *testing.T) {
	pieces := strings.Split("`|`|load|MAX_ROWS|func (|(|)|<|>|[|{|,|=|:| | |\n|5|1.2|...|'|\"|\\|make |a.go:2|é|日|// |```\n|v|#L3", "|")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var text strings.Builder
		for range random.IntN(16) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		return text.String()
	}
	for range 20_000 {
		doc, code := memory.NewDocument("a.md", text()+"`"+text()+"`"+text()), text()
		for _, c := range append(Quotes(doc), Lines(doc)...) {
			if c.Text != doc.Text[c.Start:c.End] {
				t.Fatalf("%q: %+v is not where it says", doc.Text, c)
			}
			for _, code := range []string{code, c.Text, c.Text + code} {
				if namesIn(code); c.Kind.IsQuote() && c.findIn("Makefile", code) > len(code) {
					t.Fatalf("%+v is found outside %q", c, code)
				}
				if c.Kind == Signature {
					stillFits(c.Name, code, c.Text)
				}
			}
		}
	}
}
