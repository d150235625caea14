package install_test

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memo/internal/host"
	"memo/internal/install"
	"memo/memory"
)

func project(t *rapid.T) map[string]string {
	files := map[string]string{}
	for _, path := range []string{".claude/settings.json", ".mcp.json", ".codex/hooks.json", ".codex/config.toml",
		".gemini/settings.json", ".cursor/hooks.json", "opencode.jsonc", "CLAUDE.md", "AGENTS.md"} {
		if !rapid.Bool().Draw(t, path) {
			continue
		}
		text := rapid.SampledFrom([]string{"", "# Mine", "# Mine\n", "# Mine\n\n\n"}).Draw(t, "text")
		if strings.Contains(path, ".json") && text != "" {
			text = install.SettingsText(t)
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
	newFolder, ctx, agents := t.TempDir, t.Context(), host.Agents()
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
		apply := func(plan *install.Changeset, err error) int {
			if err != nil {
				t.Fatal(err)
			}
			for _, change := range plan.Changes {
				write(t, store.Abs(change.Path), change.After)
			}
			if receipt := plan.Receipt(); !memory.SameContent(receipt.Before, receipt.After) {
				write(t, receipt.Path, receipt.After)
			}
			return len(plan.Changes)
		}
		names := rapid.SliceOfNDistinct(rapid.SampledFrom(agents.Names()), 1, 3, rapid.ID).Draw(t, "hosts")
		for _, name := range names {
			apply(agents.Install(ctx, store, []string{name}, false))
			if again := apply(agents.Install(ctx, store, []string{name}, false)); again > 0 {
				t.Fatalf("installing %s again changed %d files", name, again)
			}
		}
		for path, text := range readTree(t, top) {
			if strings.Contains(before[path], "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
				t.Fatalf("%s has mixed line endings: %q", path, text)
			}
		}
		for i, name := range rapid.Permutation(names).Draw(t, "order") {
			installed := agents.Installed(ctx, store)
			for _, found := range installed {
				if len(found.Parts) < 4 {
					t.Fatalf("incomplete: %v", found)
				}
			}
			if len(installed) != len(names)-i {
				t.Fatalf("installed: %v", installed)
			}
			apply(agents.Uninstall(ctx, store, []string{name}))
		}
		if after := readTree(t, top); !maps.Equal(before, after) {
			t.Fatalf("before %q\nafter  %q", before, after)
		}
	})
}
