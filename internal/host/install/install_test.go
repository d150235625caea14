package install

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/memory"
)

// settingsText draws a JSON file as a person may have saved it.
func settingsText(t *rapid.T) string {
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

func project(t *rapid.T) map[string]string {
	files := map[string]string{}
	for _, path := range []string{".claude/settings.json", ".mcp.json", ".codex/hooks.json", ".codex/config.toml",
		".gemini/settings.json", ".cursor/hooks.json", "opencode.jsonc", "CLAUDE.md", "AGENTS.md"} {
		if !rapid.Bool().Draw(t, path) {
			continue
		}
		text := rapid.SampledFrom([]string{"", "# Mine", "# Mine\n", "# Mine\n\n\n"}).Draw(t, "text")
		if strings.Contains(path, ".json") && text != "" {
			text = settingsText(t)
		}
		if rapid.Bool().Draw(t, "CRLF") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		files[path] = rapid.SampledFrom([]string{"", "", "\ufeff"}).Draw(t, "BOM") + text
	}
	return files
}

func readTree(t *rapid.T, top string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(top), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var data []byte
			data, err = os.ReadFile(filepath.Join(top, path))
			files[path] = string(data)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// write carries out a plan without waiting for the disk.
func write(t *rapid.T, path string, data []byte) {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if data == nil {
		err = os.Remove(path)
	} else if err == nil {
		err = os.WriteFile(path, data, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	newFolder, ctx := t.TempDir, t.Context()
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		top := newFolder()
		before := project(t)
		for path, text := range before {
			write(t, filepath.Join(top, path), []byte(text))
		}
		store, err := memory.Open(ctx, top, memory.Options{NoCache: true})
		if err != nil {
			t.Fatal(err)
		}
		apply := func(plan *Plan, err error) int {
			if err != nil {
				t.Fatal(err)
			}
			for _, change := range plan.Changes {
				write(t, change.Path, change.After)
			}
			if plan.receipt != nil {
				write(t, plan.receipt.Path, plan.receipt.After)
			}
			return len(plan.Changes)
		}
		names := rapid.SliceOfNDistinct(rapid.SampledFrom(Names()), 1, 3, rapid.ID).Draw(t, "hosts")
		for _, name := range names {
			apply(Install(ctx, store, []string{name}, false))
			if again := apply(Install(ctx, store, []string{name}, false)); again > 0 {
				t.Fatalf("installing %s again changed %d files", name, again)
			}
		}
		for path, text := range readTree(t, top) {
			if strings.Contains(before[path], "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Fatalf("%s has mixed line endings: %q", path, text)
			}
		}
		for i, name := range rapid.Permutation(names).Draw(t, "order") {
			installed := Installed(ctx, store)
			for _, found := range installed {
				if len(found.Parts) < 3 || len(found.Parts) < 4 && found.Host != "opencode" {
					t.Fatalf("incomplete: %v", found)
				}
			}
			if len(installed) != len(names)-i {
				t.Fatalf("installed: %v", installed)
			}
			apply(Uninstall(ctx, store, []string{name}))
		}
		if after := readTree(t, top); !maps.Equal(before, after) {
			t.Fatalf("before %q\nafter  %q", before, after)
		}
	})
}

// A teammate who uninstalls has no receipt.
func TestRemovingAMemberUndoesAddingIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		before := settingsText(t)
		f, err := parseJSON(before)
		if err != nil || len(items(&f.root)) == 0 {
			t.Skip()
		}
		if err := f.add(nil, "new", `{"a":[1,2]}`); err != nil {
			t.Fatal(err)
		}
		at, _ := f.find(nil, "new")
		if err := f.remove(at); err != nil || f.text != before {
			t.Fatalf("%v\nbefore %q\nafter  %q", err, before, f.text)
		}
	})
}

func TestRemovingAnyMemberKeepsTheOthersAndTheComments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, _ := parseJSON(settingsText(t))
		at, ok := f.find(nil, "model")
		if !ok {
			t.Skip()
		}
		before, members := f.text, len(items(&f.root))
		if err := f.remove(at); err != nil || len(items(&f.root)) != members-1 || strings.Count(f.text, "/") != strings.Count(before, "/") {
			t.Fatalf("%v\nbefore %q\nafter  %q", err, before, f.text)
		}
	})
}

func FuzzSettingsStayValid(f *testing.F) {
	for _, seed := range []string{"", "{}", `{"hooks":{"Stop":[],},} // end` + "\n", "{ // why\n}", `{"hooks":null}`, `{"hooks":{},"hooks":{"Stop":[{"hooks":3}]}}`} {
		f.Add(seed)
	}
	hooks := claude().parts[0]
	f.Fuzz(func(t *testing.T, before string) {
		after, err := hooks.add(before)
		if err != nil {
			return
		}
		if json.Valid([]byte(before)) && !json.Valid([]byte(after)) {
			t.Fatalf("strict JSON became %q", after)
		}
		rest, err := hooks.remove(after)
		if _, invalid := hujson.Parse([]byte(rest)); err != nil || rest == after || rest != "" && invalid != nil {
			t.Fatalf("removing from %q gave %q: %v", after, rest, err)
		}
	})
}
