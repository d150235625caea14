package shell

import (
	"slices"
	"testing"
)

func TestOutputLinesDropColourAndBlankLines(t *testing.T) {
	got := slices.Collect(OutputLines("\x1b[1;31merror\x1b[0m: no disk\r\n\n\x1b[2K\n  done \x1b["))
	if want := []string{"error: no disk", "done"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestErrorLines(t *testing.T) {
	for _, c := range []struct {
		line            string
		mentions, fails bool
	}{
		{"--- FAIL: TestSum (0.00s)", true, true},
		{"./a.go:3:2: too many arguments", true, true},
		{"=== 2 failed, 9 passed in 1.2s ===", true, true},
		{"KeyError: 'x'", true, true},
		{"\x1b[31merror[E0425]\x1b[0m: cannot find value", true, true},
		{"sum_test.go:12: total is off by one", true, false},
		{"test result: ok. 9 passed; 0 failed", true, false},
		{"ok  \tshop/errors\t0.1s", true, false},
		{"12:30:01 listening on localhost:8080", false, false},
	} {
		if mentions, fails := MentionsError(c.line), Judge("make", c.line, Unknown) == Failed; mentions != c.mentions || fails != c.fails {
			t.Errorf("%q: mentions an error = %v, looks failed = %v", c.line, mentions, fails)
		}
	}
}
