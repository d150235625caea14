package memory

import (
	"bytes"
	"strings"
	"testing"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	_ "memo/internal/seeded"
)

func TestSetKeepsEveryOtherByte(t *testing.T) {
	const before = "\n---\n# a remark\nName:   x\ndescription: Broken: yes\nmetadata: \n  Verified: 1999-01-01\n  other: [a,   b]\n---\nBody \xe9\n"
	for _, c := range []struct{ key, value, old, want string }{
		{"verified", "2027-01-02", "1999-01-01", "2027-01-02"},
		{"pinned", "true", "b]\n", "b]\npinned: true\n"},
		{"name", "", "Name:   x\n", ""},
	} {
		utf16 := func(text string) []byte {
			raw, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
			return raw
		}
		for form, save := range map[string]func(string) []byte{
			"plain": func(text string) []byte { return []byte(text) },
			"crlf":  func(text string) []byte { return []byte(strings.ReplaceAll(text, "\n", "\r\n")) },
			"bom":   func(text string) []byte { return []byte("\ufeff" + text) },
			"utf16": utf16,
		} {
			doc, err := Decode("a.md", save(before))
			if err != nil {
				t.Fatal(err)
			}
			doc = doc.With(doc.Set(c.key, c.value))
			if got := doc.Encode(doc.Text); !bytes.Equal(got, save(strings.Replace(before, c.old, c.want, 1))) {
				t.Errorf("%s, %s: got %q", c.key, form, got)
			}
		}
	}
}

func TestQuotedTextIsReadBackByYAMLAndByMemo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.TrimSpace(rapid.OneOf(rapid.String(), rapid.StringMatching(`[a1 :#'"\\!&*{\[,.~-]{0,6}`)).Draw(t, "text"))
		var parsed struct{ Key string }
		if err := yaml.Unmarshal([]byte("key: "+Quote(text)), &parsed); err != nil || parsed.Key != text {
			t.Fatalf("YAML read %s as %q, %v", Quote(text), parsed.Key, err)
		}
		doc := NewDocument("", "---\nreason: "+Quote(text)+"\n---\n")
		if got := doc.Field("reason").Value; got != text || len(doc.Problems) > 0 {
			t.Fatalf("read %s as %q, %v", Quote(text), got, doc.Problems)
		}
	})
}

func FuzzSet(f *testing.F) {
	for _, seed := range []string{
		"", "Body only", "---\n---", "---\nname: a\n---\nBody", "---\r\nmetadata:\r\n\tverified: x\r\n---\r\n",
		"---\n  name: indented\n  paths:\n  - a\n---\n", "---\nmetadata: {verified: 1}\ndescription: |\n  a\n\n  b\n---\n", "---\nname: open",
		"---\n name: a\ntype: b\n---\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		before := lessonFrom(text)
		after := NewLesson(before.With(before.Set("verified", "2027-01-02")))
		if got := after.Field("verified").Value; got != "2027-01-02" && len(text) < maxFrontmatter/2 {
			t.Fatalf("verified is %q in %q", got, after.Text)
		}
		if !strings.HasSuffix(after.Body(), before.Body()) || after.Name != before.Name || after.Type != before.Type {
			t.Fatalf("%q became %q", text, after.Text)
		}
		for _, problem := range before.Problems {
			if problem.Fix != nil && utf8.ValidString(text) && NewLesson(before.With(*problem.Fix)).Description != before.Description {
				t.Fatalf("%s: its fix changes the description of %q", problem.Message, text)
			}
		}
	})
}
