package memory

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

func TestOutlineFindsLinksOutsideCodeAndComments(t *testing.T) {
	doc := NewDocument("a.md", "---\nname: '[[not-body]]'\n---\n"+
		"[a](my%20file.md#top), [[Other Name|label]], [r][ref], `[[code]]`, if [[ -f x ]], [[:alpha:]]\n\n"+
		"<!-- [b](hidden.md) -->\n\n```\n[c](fenced.md)\n```\n\n[ref]: <far away.md>\n")
	var got []string
	for _, link := range doc.Outline().Links {
		got = append(got, link.Dest, link.Target.In(doc.Text))
	}
	want := []string{"my file.md", "my%20file.md", "Other Name", "Other Name", "far away.md", "far away.md"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
	if code := doc.Outline().Code; len(code) != 1 || code[0].In(doc.Text) != "[[code]]" {
		t.Errorf("code %v", code)
	}
}

func TestMarkdownBuiltToBeSlowIsRefused(t *testing.T) {
	for _, unit := range []string{"- ", "> ", "[a](", "a<!--", "1. ", "[a]\n"} {
		for _, lead := range []string{"", "~~~\n```\n~~~\n"} {
			if err := ParseOutline(lead+"x\n\n"+strings.Repeat(unit, 100_000), 0).Err; !errors.Is(err, ErrTooIntricate) {
				t.Errorf("%q repeated after %q: %v", unit, lead, err)
			}
		}
	}
	for _, unit := range []string{"- [Title](file.md) — a hook with `code`\n", "A sentence with [a link](a.md).\n\n", "*a_ "} {
		if err := ParseOutline(strings.Repeat(unit, 20_000), 0).Err; err != nil {
			t.Errorf("%q repeated: %v", unit, err)
		}
	}
}

func TestPositionCountsCharacters(t *testing.T) {
	doc := NewDocument("a.md", "one\r\n重试 two\n")
	if line, column := doc.Position(strings.Index(doc.Text, "two")); line != 2 || column != 4 || doc.Line(1) != "one" {
		t.Errorf("%d:%d, %q", line, column, doc.Line(1))
	}
}

func FuzzOutline(f *testing.F) {
	f.Add("# H\n- [a](b.md) `c`\n\t- [[d]]\n\n| a |\n|---|\n> <b>x</b>\n\n[r]: e.md\n[r]")
	f.Fuzz(func(t *testing.T, text string) {
		outline := ParseOutline(text, 0)
		spans := append(outline.Code, outline.HTML...) //nolint:gocritic // the outline is not used again
		for _, block := range outline.Blocks {
			spans = append(spans, block.Span)
		}
		for _, link := range outline.Links {
			spans = append(spans, link.Target, Span{link.Start, link.Start + 1})
		}
		for _, span := range spans {
			if span.Start < 0 || span.Start > span.End || span.End > len(text) {
				t.Fatalf("%v is not in %q", span, text)
			}
		}
	})
}
