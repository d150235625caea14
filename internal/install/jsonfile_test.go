package install

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/memory"
)

// SettingsText draws a JSON file as a person may have saved it.
func SettingsText(t *rapid.T) string {
	indent := rapid.SampledFrom([]string{"  ", "    ", "\t"}).Draw(t, "indent")
	oneLine := rapid.IntRange(0, 4).Draw(t, "style") == 0
	gap := func(depth int) string {
		comment := rapid.SampledFrom([]string{"", "", "", " /* a, b */", " // c }"}).Draw(t, "comment")
		if oneLine && !strings.Contains(comment, "//") {
			return comment
		}
		return comment + "\n" + strings.Repeat(indent, depth)
	}
	list := func(brackets string, depth int, items ...string) string {
		text := brackets[:1]
		items = rapid.Permutation(items).Draw(t, "order")
		items = items[:rapid.IntRange(0, len(items)).Draw(t, "count")]
		for i, item := range items {
			text += gap(depth+1) + item
			if i < len(items)-1 || rapid.IntRange(0, 5).Draw(t, "trailing comma") == 0 {
				text += ","
			}
		}
		if len(items) > 0 || rapid.Bool().Draw(t, "open") {
			text += gap(depth)
		}
		return text + brackets[1:]
	}
	theirs := `{"hooks": [{"type": "command", "command": "make fmt"}]}`
	return list("{}", 0,
		`"model": "größer"`,
		`"version": 1`,
		`"hooks": `+list("{}", 1, `"Stop": `+list("[]", 2, theirs), `"Notification": `+list("[]", 2, theirs)),
		`"mcpServers": `+list("{}", 1, `"db": {"command": "db"}`),
	) + rapid.SampledFrom([]string{"", "\n", "\n\n", " // end\n"}).Draw(t, "end")
}

// A teammate who uninstalls has no receipt.
func TestRemovingAMemberUndoesAddingIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := SettingsText(t)
		f := parseJSON(before)
		if f.err != nil || len(items(&f.root)) == 0 {
			t.Skip()
		}
		f.add(nil, "new", `{"a":[1,2]}`)
		at, _ := f.find(nil, "new")
		if f.remove(at); f.err != nil || f.text != before {
			t.Fatalf("%v\nbefore %q\nafter  %q", f.err, before, f.text)
		}
	})
}

func TestRemovingAnyMemberKeepsTheOthersAndTheComments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := parseJSON(SettingsText(t))
		at, ok := f.find(nil, "model")
		if !ok {
			t.Skip()
		}
		before, members := f.text, len(items(&f.root))
		if f.remove(at); f.err != nil || len(items(&f.root)) != members-1 || strings.Count(f.text, "/") != strings.Count(before, "/") {
			t.Fatalf("%v\nbefore %q\nafter  %q", f.err, before, f.text)
		}
	})
}

func FuzzSettingsStayValid(f *testing.F) {
	for _, seed := range []string{"", "{}", `{"hooks":{"Stop":[],},} // end` + "\n", "{ // why\n}", `{"hooks":null}`, `{"hooks":{},"hooks":{"Stop":[{"hooks":3}]}}`} {
		f.Add(seed)
	}
	hooks := Hooks{Agent: "claude", Grouped: true, On: []Trigger{{Event: "Stop", Matcher: ""}, {Event: "PreToolUse", Matcher: "Bash"}}}.Part()
	f.Fuzz(func(t *testing.T, before string) {
		after, err := hooks.Add(before)
		if err != nil {
			return
		}
		if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
			t.Fatalf("strict JSON became %q", after)
		}
		rest, err := hooks.Remove(after)
		if _, invalid := hujson.Parse([]byte(rest)); err != nil || rest == after || rest != "" && invalid != nil {
			t.Fatalf("removing from %q gave %q: %v", after, rest, err)
		}
	})
}

// Receipt is for the test that carries out plans by itself.
func (plan *Changeset) Receipt() memory.Change { return plan.receipt }
