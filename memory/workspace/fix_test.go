package workspace_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"memo/lint"
	"memo/lint/analysis"
	"memo/memory"
	"memo/memory/workspace"
)

func TestFixMakesTheEditsOfAnExtraRule(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	const lesson = ".claude/memory/quota.md"
	top := t.TempDir()
	err := os.CopyFS(top, fstest.MapFS{
		".claude/memory/MEMORY.md": {Data: []byte("- [Quota](quota.md) — uploads stop at 5 GB\n")},
		lesson:                     {Data: []byte("Uploads stop at 5 GB; see http://wiki.internal/quota.\n")},
	})
	if err != nil {
		t.Fatal(err)
	}
	w, err := workspace.Open(t.Context(), top, memory.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rule := &lint.Rule{Name: "acme/plain-http", Severity: lint.Error, On: analysis.Lessons, Fixable: true, Check: func(page *analysis.Page) {
		if at := strings.Index(page.Doc.Text, "http://"); at >= 0 {
			page.Report(lint.Finding{Start: at, End: at + 4, Message: "not encrypted", Edits: []memory.Edit{{Start: at, End: at + 4, New: "https"}}})
		}
	}}
	fixed, err := w.Fix(t.Context(), lint.Options{Extra: []*lint.Rule{rule}})
	if err != nil || len(fixed.Mended) != 1 || len(fixed.Left.Findings) != 0 {
		t.Fatalf("got %+v, %v; want one finding mended and none left", fixed, err)
	}
	if text, _ := os.ReadFile(filepath.Join(top, lesson)); string(text) != "Uploads stop at 5 GB; see https://wiki.internal/quota.\n" {
		t.Errorf("the lesson is now %q", text)
	}
}
