package workspace_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memo/lint"
	"memo/memory"
	"memo/memory/workspace"
)

// Whatever an index holds, each of its lines is still there after a split, as often as before and
// byte for byte; every lesson is listed; and one undo returns every byte.
func TestSplitLosesNoTextAndIsUndone(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	pieces := []string{ // "@" becomes a number
		"\n", "\n", "# Memory\n", "## Glaze\n", "## Trap @ of the exporter\n", "### Fix\n", "## 日本語\n", "## ***\n", "## Memory\n", "Title @\n=====\n",
		"- Note @.\n", "- The same note.\n", "  - nested @\n", "1. Step @  \n", "Prose @: \"quoted\" # not a comment\n", "**Rule:** keep @\n",
		"- [Kiln](kiln.md) — preheat @\n", "- See kiln.md @ before firing anything at all.\n", "- Care @: [[kiln]] · [[later]]\n",
		"```sh\n# make @\n```\n", "~~~\n", "    indented @\n", "| a@ | b |\n|---|---|\n| c | d |\n", "> quoted @\n", "---\n",
		"<!-- remark @ -->\n", "<details>\n", "bad \xff byte @\n", "[ref]: https://example.com/@\n",
	}
	split := 0
	rapid.Check(t, func(rt *rapid.T) {
		var text string
		for i, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 4, 40).Draw(rt, "pieces") {
			text += strings.ReplaceAll(piece, "@", fmt.Sprint(i))
		}
		if rapid.Bool().Draw(rt, "unended") {
			text = strings.TrimSuffix(text, "\n")
		}
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(rt, "ending"))
		top := t.TempDir()
		folder := filepath.Join(top, memory.DefaultRoot, memory.Shared)
		settings := fmt.Sprintf("index: {max-lines: %d}\n", rapid.IntRange(2, 30).Draw(rt, "cap"))
		for file, content := range map[string]string{
			filepath.Join(folder, memory.IndexName): text, filepath.Join(folder, "kiln.md"): "Preheat it.\n", filepath.Join(top, memory.SettingsName): settings,
		} {
			if os.MkdirAll(folder, 0o777) != nil || os.WriteFile(file, []byte(content), 0o666) != nil {
				rt.Fatalf("cannot write %s", file)
			}
		}
		w, err := workspace.Open(t.Context(), top, memory.Options{NoCache: true})
		if err != nil {
			rt.Fatal(err)
		}
		before := memoryFiles(rt, top)
		indexed, err := w.Index(t.Context(), workspace.IndexRequest{Split: true})
		if err != nil {
			rt.Fatal(err)
		} else if len(indexed.Indexes[0].Split) == 0 {
			return
		}
		split++

		after, left := memoryFiles(rt, top), map[string]int{}
		for _, content := range after {
			for line := range strings.Lines(content) {
				left[strings.TrimRight(line, "\r\n")]++
			}
		}
		for line := range strings.Lines(text) {
			line = strings.TrimRight(line, "\r\n")
			if left[line]--; left[line] < 0 && line != "" || left[line] > 0 && strings.HasPrefix(line, "- Note") {
				rt.Fatalf("%q is lost or doubled in\n%q", line, after)
			}
		}
		report, err := w.Lint(t.Context(), lint.Options{Rules: []string{"unindexed", "duplicate", "dangling-entry"}})
		if err != nil || report.Count(lint.Error) > 0 {
			rt.Fatalf("lint gives %v, %+v for\n%q", err, report, after)
		}
		if _, err := w.Undo(t.Context(), ""); err != nil {
			rt.Fatal(err)
		}
		if undone := memoryFiles(rt, top); !maps.Equal(before, undone) {
			rt.Fatalf("the files were\n%q\nand are\n%q", before, undone)
		}
	})
	if split == 0 {
		t.Error("no index was split")
	}
}
