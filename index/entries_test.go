package index

import (
	"slices"
	"strings"
	"testing"

	"memo/memory"
)

func TestCompactedEntries(t *testing.T) {
	const table = "| Lesson | When |\n|---|---|\n"
	for _, test := range []struct{ text, hooks string }{ // hooks has "stem=hook" for each entry
		{"- [A](a.md) · [B](b.md) — hot · [[c]]\n", "a=;b=hot;c="},
		{"- ★ [A](a.md) — cold, wet. | ★ **[B](b.md)** — hot\n", "a=cold, wet.;b=hot"},
		{"- **Kiln care:** [A](a.md), [B](b.md) (hot), [C](c.md)\n", "a=;b=(hot);c="},
		{"- [A](a.md) — cold; [B](b.md) — hot\n", "a=cold;b=hot"},
		{"- [A](a.md) ·\n  [B](b.md)\n", "a=;b="},
		{"Kiln: [[a]] / [[b]]\n[C](c.md) — hot\n", "a=;b=;c=hot"},
		{table + "| [A](a.md) | cold \\| wet |\n| [[b|Bee]] | hot |\n", "a=cold \\| wet;b=hot"},
		{table + "| Kiln | [A](a.md), [B](b.md) |\n| [C](c.md) | [D](d.md) |\n", "a=;b=;c=;d="},
		{"- [A](a.md) — cold, [B](b.md) says why\n", "a=cold, [B](b.md) says why"},
		{"- [A](a.md) — cold; see [B](b.md)\n", "a=cold; see [B](b.md)"},
		{"- Never fire a kiln that is cold: [A](a.md), [B](b.md)\n", ""},
		{"[A](a.md) says why.\n", ""},
		{table + "| Kiln | see [A](a.md) first |\n", ""},
	} {
		x := parse(test.text)
		var hooks []string
		for _, entry := range x.Entries {
			hooks = append(hooks, memory.Stem(entry.Link.Dest)+"="+entry.Hook.In(x.Text))
		}
		if got := strings.Join(hooks, ";"); got != test.hooks {
			t.Errorf("%q has the entries %q, want %q", test.text, got, test.hooks)
		}
		if hasNotes := len(x.Notes()) > 0; hasNotes != (test.hooks == "") {
			t.Errorf("%q has the notes %v", test.text, x.Notes())
		}
	}
}

func TestReconcileCompacted(t *testing.T) {
	const line, table = "- Kiln: [A](a.md) — cold · [B](b.md) · [C](c.md) — hot\n", "| Lesson | When |\n|---|---|\n"
	for _, test := range []struct{ lessons, before, after string }{
		{"a b c", line, line},
		{"b c", line, "- Kiln: [B](b.md) · [C](c.md) — hot\n"},
		{"a c", line, "- Kiln: [A](a.md) — cold · [C](c.md) — hot\n"},
		{"a", line, "- Kiln: [A](a.md) — cold\n"},
		{"", line, ""},
		{"a ab b c", line, line + "- [Ab](ab.md) — about ab\n"},
		{"a", table + "| Kiln | [A](a.md), [B](b.md) |\n| [C](c.md) | [D](d.md) |\n", table + "| Kiln | [A](a.md) |\n"},
		{"a b", table + "| [A](a.md) | an old description |\n", table + "| [A](a.md) | about a |\n\n- [B](b.md) — about b\n"},
	} {
		options := Options{Earlier: func(string) []string { return []string{"an old description"} }}
		if after, _ := parse(test.before).Reconcile(lessonsNamed(strings.Fields(test.lessons)...), options); after.Text != test.after {
			t.Errorf("with the lessons %q, %q becomes %q, want %q", test.lessons, test.before, after.Text, test.after)
		}
	}
}

func TestListed(t *testing.T) {
	const prose = "The kiln cracks its glaze when it is fired from cold, so preheat it for an hour.\n\n"
	for text, want := range map[string][]string{
		"- [[a]]\n- [[b]], [[c]]\n":             {"a", "b", "c"},
		prose + "- [[a]] — preheat\n":           {"a"},
		prose + "Related: [[a]], [[b]]\n":       nil,
		prose + "See [[a]] and [this](b.md).\n": {"b.md"},
	} {
		var got []string
		for _, link := range Listed(memory.NewDocument("m/hub.md", text)) {
			got = append(got, link.Dest)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q lists %q, want %q", text, got, want)
		}
	}
}
