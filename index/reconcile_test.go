package index

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/memory"
)

// lessonsNamed makes lessons in the folder "m", each described as "about NAME".
// The one named "hub" has a Markdown link to spoke.md.
func lessonsNamed(names ...string) Lessons {
	folder := &memory.Folder{Root: &memory.Root{Path: "m"}, Path: "m", Agent: memory.Shared}
	var entries []memory.Entry
	for _, name := range names {
		entries = append(entries, memory.Entry{
			File: memory.File{Folder: folder, Name: name + ".md"}, Header: memory.Header{Name: name, Description: "about " + name},
		})
	}
	lessons := Lessons{Catalog: memory.NewCatalog(entries), Exists: func(path string) bool { return path == "m/README.md" }}
	for i := range entries {
		lessons.Own = append(lessons.Own, &entries[i])
	}
	lessons.Links = func(lesson *memory.Entry) []memory.Link {
		if lesson.Name == "hub" {
			return []memory.Link{{Dest: "spoke.md"}}
		}
		return nil
	}
	return lessons
}

func parse(text string) *Index { return Parse(memory.NewDocument("m/MEMORY.md", text)) }

func TestReconcile(t *testing.T) {
	const a, b, c = "- [A](a.md) — about a\n", "- [B](b.md) — about b\n", "- [C](c.md) — about c\n"
	conflict := func(ours, theirs string) string {
		return "<<<<<<< HEAD\n" + ours + "=======\n" + theirs + ">>>>>>> topic\n"
	}
	options := Options{Earlier: func(string) []string { return []string{"an old description"} }}
	for _, test := range []struct{ name, lessons, before, after string }{
		{"from nothing", "b a", "", a + b},
		{"in order", "a b c", "# Title\n\n" + a + c + "\nA note.\n", "# Title\n\n" + a + b + c + "\nA note.\n"},
		{"last in order, above a note", "a b", a + "\nA note.\n", a + b + "\nA note.\n"},
		{"at the end when unsorted", "a b c", c + a, c + a + b},
		{"at the end under headings", "a b c", "# X\n" + a + "# Y\n" + c, "# X\n" + a + "# Y\n" + c + b},
		{"after prose with no newline", "a", "A note.", "A note.\n\n" + a},
		{"outside an open fence", "a", "```\ncode\n", a + "```\ncode\n"},
		{"in the file's own style", "a b", "* [A](a.md): mine\r\n", "* [A](a.md): mine\r\n* [B](b.md) — about b\r\n"},
		{"gone", "a", a + "- [B](b.md) — wrapped\n  hook\nA note right below.\n", a + "A note right below.\n"},
		{"gone, with notes under it", "", "- [B](b.md) — hook\n  - a note\n", "- B — hook\n  - a note\n"},
		{"gone, beside another", "a", "- [B](b.md), [A](a.md)\n", "- [A](a.md)\n"},
		{"gone, with another in its hook", "a", "- [B](b.md) — like [A](a.md)\n", "- B — like [A](a.md)\n"},
		{"examples and citations", "", "`- [B](b.md)`\n\n<!--\n" + b + "-->\n- [Doc](../doc.md)\n- [R](README.md)\n- [[unwritten]]\n", "="},
		{"named in any form", "a b-b c", "See `a.md`, b-b and [[C]].\n", "="},
		{"a plain word is no name", "a", "This is a note.\n", "This is a note.\n\n" + a},
		{"listed by an indexed lesson", "hub spoke", "- [Hub](hub.md)\n", "="},
		{"a generated hook follows", "a b", "- [A](a.md) — an old description\n- [B](b.md) — mine\n", a + "- [B](b.md) — mine\n"},
		{"a generated line gives way", "a", a + "- [A](a.md) — mine\n", "- [A](a.md) — mine\n"},
		{"two written lines stay", "a", "- [A](a.md) — mine\n- [A](a.md) — yours\n", "="},
		{"both sides added", "a b c", a + conflict(b, c), a + b + c},
		{"one side deleted", "a c", a + conflict("", b+c), a + c},
		{"notes in a conflict", "a", conflict("Ours.\n"+a, "Theirs.\n"+a), "Ours.\n" + a + "Theirs.\n"},
		{"the base is dropped", "a", conflict("- [A](a.md) — new\n||||||| base\n- [A](a.md) — old\n", "- [A](a.md) — old\n"), "- [A](a.md) — new\n"},
		{"code on both sides", "", conflict("```sh\nmake\n```\n", "Or:\n```sh\njust\n```\n"), "```sh\nmake\n```\nOr:\n```sh\njust\n```\n"},
		{"the same code on both sides", "", conflict("One.\n```\nmake\n```\n", "Two.\n```\nmake\n```\n"), "One.\n```\nmake\n```\nTwo.\n"},
		{"code whose last fence git shared", "", conflict("One.\n```\nmake\n", "Two.\n```\njust\n") + "```\n", "One.\n```\nmake\n```\nTwo.\n```\njust\n```\n"},
		{"a table on both sides", "", conflict("| k |\n|---|\n| 1 |\n", "\n# Two\n| k |\n|---|\n| 2 |\n"), "| k |\n|---|\n| 1 |\n\n# Two\n| k |\n|---|\n| 2 |\n"},
		{"one remark under two entries", "b c", conflict(b+"  - Linux only\n", c+"  - Linux only\n"), b + "  - Linux only\n" + c + "  - Linux only\n"},
		{"no-break spaces", "a", "-\u00a0[A](a.md)\u00a0—\u00a0an old description\n-\u00a0[B](b.md) — gone\n", "-\u00a0[A](a.md)\u00a0—\u00a0about a\n"},
		{"a conflict as an example", "", "```\n" + conflict("x\n", "y\n") + "```\n", "="},
	} {
		lessons := lessonsNamed(strings.Fields(test.lessons)...)
		if test.after == "=" {
			test.after = test.before
		}
		once, _ := parse(test.before).Reconcile(lessons, options)
		if twice, _ := once.Reconcile(lessons, options); once.Text != test.after || twice.Text != once.Text {
			t.Errorf("%s:\n%s--- then\n%s", test.name, once.Text, twice.Text)
		}
	}
}

func TestSettlingLosesNoLine(t *testing.T) {
	lines := rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"\n", "```\n", "```sh\n", "  ~~~\n", "make\n", "    indented\n", "| k |\n", "|---|\n", "# Title\n", "- item\n", "  - nested\n", "> ```\n",
	}), 0, 6), func(lines []string) string { return strings.Join(lines, "") })
	rapid.Check(t, func(t *rapid.T) {
		before, ours, theirs, after := lines.Draw(t, "before"), lines.Draw(t, "ours"), lines.Draw(t, "theirs"), lines.Draw(t, "after")
		settled, _ := parse(before+"<<<<<<< a\n"+ours+"=======\n"+theirs+">>>>>>> b\n"+after).Reconcile(lessonsNamed(), Options{})
		kept := lineSet(settled.Text)
		for line := range lineSet(theirs) {
			if !kept[line] {
				t.Fatalf("%q lacks %q", settled.Text, line)
			}
		}
		if !strings.HasPrefix(settled.Text, before) || !strings.Contains(settled.Text, ours) || !strings.HasSuffix(settled.Text, after) {
			t.Fatalf("got %q", settled.Text)
		}
	})
}

func TestAnyDescriptionStaysOneEntry(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
			"[", "]", "(b.md)", "[[b]]", "![", "<b>", "<!--", "-->", "`", `\`, "\n- ", " ", "word", "\x1b", "重",
		})), func(parts []string) string { return strings.Join(parts, "") })
		header := memory.Header{Name: "n" + text.Draw(t, "name"), Description: text.Draw(t, "description")}
		x := parse("- " + Line("m/MEMORY.md", "m/a (1).md", header) + "\n- [Z](z.md)\n")
		if outline := x.Outline(); len(x.Entries) != 2 || len(outline.Links) != 2 || len(outline.HTML) > 0 ||
			x.Target(x.Entries[0]) != "m/a (1).md" || !x.Generated(x.Entries[0], header.Description) {
			t.Fatalf("%q has %+v", x.Text, x.Entries)
		}
	})
}

func TestCapCountsAsTheHostDoes(t *testing.T) {
	text := "\n<!-- c -->\n重试😀\r\nlast\n\n"
	if size := Measure(text); size != (Size{Lines: 3, Units: 21}) {
		t.Errorf("measured %+v", size)
	}
	for limit, lost := range map[Size]string{{3, 21}: "", {3, 20}: "last\n\n", {2, 99}: "last\n\n", {9, 9}: text[1:]} {
		if got := text[Cutoff(text, limit):]; got != lost {
			t.Errorf("%+v loses %q", limit, got)
		}
	}
}

func FuzzReconcile(f *testing.F) {
	f.Add("# T\n- [A](a.md) — x\n- [G](gone.md)\n  - note\n<<<<<<< a\n- [B](b.md)\n=======\n* [[b]]: y\n>>>>>>> b\n")
	f.Add("1. **[A](<a.md> \"t\")** - x\n\n[r]: gone.md\n- [r]\n<!--")
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || parse(text).Outline().Err != nil {
			t.Skip()
		}
		lessons := lessonsNamed("a", "b")
		once, _ := parse(text).Reconcile(lessons, Options{})
		if twice, _ := once.Reconcile(lessons, Options{}); twice.Text != once.Text || len(once.Missing(lessons)) > 0 {
			t.Fatalf("%q became %q, then %q", text, once.Text, twice.Text)
		}
		for line := range strings.Lines(text) {
			if !strings.Contains(text, "<<<<<<<") && !strings.Contains(line, "]") && line[0] != ' ' && line[0] != '\t' &&
				!strings.Contains(line, ".md") && !strings.Contains(once.Text, strings.TrimSpace(line)) {
				t.Fatalf("%q lost %q", text, line)
			}
		}
	})
}
