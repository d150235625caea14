package plain

import (
	"slices"
	"testing"
)

func TestListCountsWhatItLeavesOut(t *testing.T) {
	items := []string{"a", "b", "c"}
	for n, want := range map[int]string{1: "a and 2 more", 2: "a, b and 1 more", 3: "a, b, c"} {
		if got := List(items, n); got != want {
			t.Errorf("List(%d) = %q, want %q", n, got, want)
		}
	}
	if !slices.Equal(items, []string{"a", "b", "c"}) {
		t.Errorf("the caller's items became %q", items)
	}
}
