package history

import (
	"testing"

	"memo/memory"
)

func TestRevert(t *testing.T) {
	const none, refused = "none", "refused"
	file := func(text string) []byte {
		if text == none {
			return nil
		}
		return append([]byte{}, text...)
	}
	for _, c := range []struct{ name, before, after, current, want string }{
		{"untouched", "a\n", "b\n", "b\n", "a\n"},
		{"already back", "a\n", "b\n", "a\n", "a\n"},
		{"created", none, "a\n", "a\n", none},
		{"emptied", "", "a\n", "a\n", ""},
		{"line added next to it", "a\n", "a\nb\n", "a\nb\nc\n", "a\nc\n"},
		{"edit elsewhere", "a\nx\nb\n", "A\nx\nb\n", "A\nx\nB\n", "a\nx\nB\n"},
		{"same line edited", "a\n", "b\n", "c\n", refused},
		{"line put inside it", "", "a\nb\n", "a\nx\nb\n", "x\n"},
		{"its neighbours deleted", "a\nb\nc\n", "a\nc\n", "", "b\n"},
		{"would join two lines", "a", "b\n", "b\nc\n", refused},
		{"created, then edited", none, "a\n", "a\nb\n", refused},
		{"deleted, then written anew", "a\n", none, "b\n", refused},
	} {
		got, ok := Revert(file(c.before), file(c.after), file(c.current))
		if ok != (c.want != refused) || ok && !memory.SameContent(got, file(c.want)) {
			t.Errorf("%s: got %q, %v; want %q", c.name, got, ok, c.want)
		}
	}
}
