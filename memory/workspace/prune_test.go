package workspace_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	_ "memo/internal/seeded"
	"memo/lint"
	"memo/memory"
	"memo/memory/workspace"
	"memo/prune"
)

// Any steps at all are either refused, changing nothing, or applied so that no text
// is lost unasked, the indexes stay whole, and one undo returns every byte.
func TestPruneThenUndoRestoresTheTree(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	applied := 0
	rapid.Check(t, func(rt *rapid.T) {
		top := t.TempDir()
		refs := drawStoreToPrune(rt, top)
		w, err := workspace.Open(t.Context(), top, memory.Options{NoCache: true})
		if err != nil {
			rt.Fatal(err)
		}
		request := drawPrune(rt, w, refs)
		before := memoryFiles(rt, top)

		pruned, err := w.Prune(t.Context(), request)
		if _, refused := errors.AsType[memory.Refusal](err); err != nil && !refused {
			rt.Fatal(err)
		}
		if err == nil && len(pruned.Changed) > 0 {
			applied++
			checkPruned(rt, w, pruned.Steps, before, memoryFiles(rt, top))
			if _, err := w.Undo(t.Context(), ""); err != nil {
				rt.Fatal(err)
			}
		}
		if after := memoryFiles(rt, top); !maps.Equal(before, after) {
			rt.Fatalf("the tree was\n%q\nand is\n%q", before, after)
		}
	})
	if applied == 0 {
		t.Error("every plan was refused")
	}
}

// drawStoreToPrune writes uncommitted lessons that link to and repeat each other, and returns their names.
func drawStoreToPrune(t *rapid.T, top string) []string {
	if out, err := exec.Command("git", "init", "-q", top).CombinedOutput(); err != nil {
		t.Fatalf("git init: %v: %s", err, out)
	}
	var all []string
	for _, agent := range []string{"builder", "reviewer", "shared"} {
		for _, name := range []string{"alpha", "beta", "gamma"} {
			all = append(all, agent+"/"+name)
		}
	}
	refs := rapid.SliceOfNDistinct(rapid.SampledFrom(all), 2, 7, rapid.ID).Draw(t, "lessons")
	files := map[string]string{}
	for _, ref := range refs {
		agent, name, _ := strings.Cut(ref, "/")
		other := rapid.SampledFrom(refs).Draw(t, "link")
		text := rapid.SampledFrom([]string{"", "\ufeff---\nname: " + name + "\n---\n", "---\ndescription: about: " + name + "\npaths: [src/" + name + "]\n---\n\n"}).Draw(t, "head") +
			rapid.SampledFrom([]string{"The same advice, word for word, as others give.\n", "Fact-of-" + ref + ". See [[" + other + "]].", "Fact-of-" + ref + ". See [it](../" + other + ".md).\n"}).Draw(t, "body")
		if rapid.Bool().Draw(t, "crlf") {
			text = strings.ReplaceAll(text, "\n", "\r\n")
		}
		files[ref+".md"] = text
		files[agent+"/MEMORY.md"] += fmt.Sprintf("- [%s](%[1]s.md) — a hook by hand\n", name) + rapid.SampledFrom([]string{"", "\nA note.\n\n", "- [gone](gone-" + name + ".md)\n"}).Draw(t, "extra")
	}
	if rapid.Bool().Draw(t, "archive") {
		files["builder/archive/alpha.md"] = "Archived earlier.\n"
	}
	for name, text := range files {
		file := filepath.Join(top, memory.DefaultRoot, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return refs
}

// drawPrune returns the proposed plan, or one edited at random.
func drawPrune(t *rapid.T, w *workspace.Workspace, refs []string) prune.Selection {
	request := prune.Request{}
	edited := rapid.IntRange(0, 3).Draw(t, "edited") > 0
	if edited {
		request = prune.Request{Refs: refs, As: prune.Archive}
	}
	plan, err := w.Plan(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	for i := range plan.Steps {
		if step := &plan.Steps[i]; edited {
			others := slices.DeleteFunc(slices.Sorted(maps.Keys(plan.Digests)), func(file string) bool { return file == step.Path })
			step.Action = rapid.SampledFrom(prune.Actions()).Draw(t, "action")
			step.Into = rapid.SampledFrom(append(others, "")).Draw(t, "into")
			step.With = rapid.SliceOfNDistinct(rapid.SampledFrom(others), 0, 2, rapid.ID).Draw(t, "with")
			step.Text = "Fact-of-" + step.Ref + ". Rewritten.\n"
		}
	}
	return prune.Selection{Steps: plan.Steps, Digests: plan.Digests}
}

func checkPruned(t *rapid.T, w *workspace.Workspace, steps []prune.Step, before, after map[string]string) {
	all := strings.Join(slices.Collect(maps.Values(after)), "\n")
	for file, text := range before {
		fact := "Fact-of-" + strings.TrimSuffix(strings.TrimPrefix(file, memory.DefaultRoot+"/"), "md")
		deleted := slices.ContainsFunc(steps, func(s prune.Step) bool { return s.Path == file && s.Action == prune.Delete })
		if strings.Contains(text, fact) && !deleted && !strings.Contains(all, fact) {
			t.Fatalf("%s is lost from %q", fact, after)
		}
	}
	report, err := w.Lint(t.Context(), lint.Options{Rules: []string{"unindexed", "dangling-entry"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range report.Findings {
		if !strings.HasPrefix(finding.Target, "gone-") {
			t.Fatalf("%s: %s, in %q", finding.Path, finding.Message, after)
		}
	}
}

// memoryFiles returns every file of the default root by its path in the store.
func memoryFiles(t *rapid.T, top string) map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(top), memory.DefaultRoot, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(top, file))
		files[file] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
