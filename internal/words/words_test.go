package words_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"memo/internal/words"
)

func terms(text string) []string {
	var stems []string
	for _, token := range words.Tokens(text) {
		if !words.IsStop(token.Text) {
			stems = append(stems, words.Stem(token.Text))
		}
	}
	return stems
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]string{
		"The workers were retrying":  "worker retri",
		"retryDelay":                 "retri delay retrydelay",
		"RETRY_DELAY --retry-delay":  "retri delay retrydelay retri delay retrydelay",
		"HTTPServer URLs E2E":        "http server httpserver url e2e",
		"base64Encode __init__":      "base64 encod base64encode init",
		"src/lib/i18n.ts @scope/pkg": "src lib i18n ts scope pkg",
		"v1.2.3, then 1.2. Done":     "1.2.3 1.2 done",
		"the queue’s cap won't hold": "queue cap hold",
		"we'll see l'usine":          "see l usin",
		"Café Straße ＡＰＩ":            "cafe strass api",
		"数据库lock和表":                  "数据 据库 lock 和表",
		"锁 バグ 배포를":                   "锁 バグ 배포 포를",
		strings.Repeat("x", 200):     "",
	} {
		for _, form := range []norm.Form{norm.NFC, norm.NFD} {
			if got := strings.Join(terms(form.String(text)), " "); got != want {
				t.Errorf("terms(%+q) = %q, want %q", form.String(text), got, want)
			}
		}
	}
}

func TestFold(t *testing.T) {
	for _, form := range []norm.Form{norm.NFC, norm.NFD} {
		if got := words.Fold(form.String("Élan-Vital 배포")); got != "elan-vital 배포" {
			t.Errorf("Fold gave %+q", got)
		}
	}
}

func ExampleTokens() {
	for _, token := range words.Tokens("Don't dry-run") {
		fmt.Println(token.Text, token.Start, token.End)
	}
	// Output:
	// dont 0 5
	// dry 6 9
	// run 10 13
	// dryrun 6 13
}

func FuzzScan(f *testing.F) {
	f.Add("it's parseHTTPRequests v1.2 ﾊﾞｸﾞ e\u0301 a__b- \xff")
	f.Fuzz(func(t *testing.T, text string) {
		for _, token := range words.Tokens(text) {
			if token.Text == "" || token.Start < 0 || token.Start >= token.End || token.End > len(text) {
				t.Fatalf("bad token %+v", token)
			}
		}
		var table words.StemTable
		var stems []string
		words.Scan(text, func(word []byte, _, _ int, _ words.TokenKind) {
			if number := table.Number(word); number != words.Stop {
				stems = append(stems, table.Stems[number])
			}
		})
		if want := terms(text); !slices.Equal(stems, want) {
			t.Fatalf("vocabulary gave %q, Stem %q", stems, want)
		}
	})
}

func BenchmarkVocabulary(b *testing.B) {
	text := strings.Repeat("Every worker wakes on the same tick — `internal/export/retry.go` calls sleepFlat(5). ", 25)
	var table words.StemTable
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		words.Scan(text, func(word []byte, _, _ int, _ words.TokenKind) { table.Number(word) })
	}
}
