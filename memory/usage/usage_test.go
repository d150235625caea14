package usage

import (
	"os"
	"slices"
	"testing"
	"time"

	"memo/memory"
)

func TestFoldingKeepsEveryCountAndTheFirstDay(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	store, err := memory.Open(t.Context(), t.TempDir(), memory.Options{Now: func() time.Time { return now }})
	if err != nil {
		t.Fatal(err)
	}
	Count(store, Tally{Opened: 1}, "a.md")
	Move(store, "1", "a.md", "b.md")
	now = now.AddDate(0, 0, 1)
	for range 20 {
		Count(store, Tally{Served: 1}, slices.Repeat([]string{"b.md"}, 1000)...)
	}
	counts := Read(store)
	if got, want := counts.Of("b.md"), (Tally{Served: 20_000, Opened: 1, Last: "2026-03-02"}); got != want || counts.Since != "2026-03-01" {
		t.Errorf("got %+v since %s, want %+v since 2026-03-01", got, counts.Since, want)
	}
	if got := counts.Of("a.md"); got != (Tally{}) {
		t.Errorf("the old path still has %+v", got)
	}
	if info, err := os.Stat(logPath(store)); err != nil || info.Size() > foldEvery {
		t.Errorf("the log was not folded: %v, %v", info, err)
	}
}
