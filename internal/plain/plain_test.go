package plain

import (
	"encoding/json"
	"strings"
	"testing"
)

const token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"

func TestTextCannotDriveATerminal(t *testing.T) {
	const family = "👩\u200d👧 فارسی\u200c"
	if got := Line("a\x1b[2J\u009b\u202e\r\n" + family + " " + token); got != "a\ufffd[2J\ufffd\ufffd "+family+" [secret]" {
		t.Errorf("got %q", got)
	}
}

func TestJSONMasksSecretsAndKeepsTheRest(t *testing.T) {
	encoded, err := JSON([]string{"\"x\\\n" + token, "<\u009b\U000e0041>"})
	var decoded []string
	if err != nil || json.Unmarshal(encoded, &decoded) != nil || strings.ContainsAny(string(encoded), "\u009b\U000e0041") {
		t.Fatalf("%s, %v", encoded, err)
	}
	if decoded[0] != "\"x\\\n[secret]" || decoded[1] != "<\u009b\U000e0041>" {
		t.Errorf("got %q", decoded)
	}
}

func TestCut(t *testing.T) {
	for text, want := range map[string]string{"exactly 10": "exactly 10", "seventeen words": "seventeen…", "一二三四五六七八九十百": "一二三四五六七八九…"} {
		if got := Cut(text, 10); got != want {
			t.Errorf("%q gave %q", text, got)
		}
	}
}
