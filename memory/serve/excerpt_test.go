package serve

import (
	"slices"
	"strings"
	"testing"

	"memo/memory"
)

func TestPassagesAboutAFile(t *testing.T) {
	filler := strings.Repeat("The weather was mild all week. ", 12)
	for name, c := range map[string]struct {
		body string
		want []string
	}{
		"wrapped paragraph": {"Before.\n\nIn `db/pool.go` the\nlimit is 4.\n\nAfter.", []string{"In `db/pool.go` the limit is 4."}},
		"table row":         {"| File | Note |\n|---|---|\n| `db/pool.go` | leaks |\n| `a.go` | fine |\n", []string{"| `db/pool.go` | leaks |"}},
		"nested list":       {"- first\n- `pool.go:12` waits\n  - for the lock\n- last\n", []string{"`pool.go:12` waits - for the lock"}},
		"long paragraph":    {filler + "Mind `db/pool.go`. It leaks. " + filler, []string{"Mind `db/pool.go`. It leaks."}},
		"a line each":       {strings.ReplaceAll(filler+"Mind `db/pool.go`. "+filler, ". ", ".\n"), []string{"Mind `db/pool.go`."}},
		"another file":      {"See `web/pool.go` and `db/pool.go.orig`.", nil},
		"only the first":    {"One `db/pool.go`, `pool.go`.\n\nTwo `pool.go`.\n\nThree `pool.go`.", []string{"One `db/pool.go`, `pool.go`.", "Two `pool.go`."}},
	} {
		if got, _ := passagesAbout(memory.NewDocument("a.md", c.body), []string{"db/pool.go"}); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
