package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// buildClient builds testdata/client as a module of its own, which Go keeps out of memo/internal.
func buildClient(t *testing.T) string {
	module := victim{t, t.TempDir(), ""}
	here, err := filepath.Abs("../..")
	module.check(err)
	module.check(os.CopyFS(module.top, os.DirFS(filepath.Join(here, "testdata", "client"))))
	for _, name := range []string{"go.mod", "go.sum"} { // for the same versions of every library
		text, err := os.ReadFile(filepath.Join(here, name))
		module.check(err)
		module.write(name, string(text))
	}
	for _, args := range [][]string{
		{"mod", "edit", "-module=example.invalid/client", "-require=memo@v0.0.0", "-replace=memo=" + here},
		{"build", "-o", "client.exe"},
	} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = module.top
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, out)
		}
	}
	return filepath.Join(module.top, "client.exe")
}

func TestAnOutsideModuleGetsTheCommandsAnswers(t *testing.T) {
	client, v := buildClient(t), newProject(t, t.TempDir())
	v.write(".memo.yaml", "roots: [docs/notes]\nlint: {unwritten-link: off}\n")
	v.write("docs/notes/kiln.md", "The kiln cracks glaze when it is cold.\n\nTODO: see [[preheating]].\n")
	v.lesson("shared/twin", "Workers sleep in `src/retry.go`, by `retryDelay()`.\nSee also `far/away.go` and `farAway()`.")
	v.must("memo", "index")
	v.commit()
	v.must("git", "mv", "far/away.go", "far/gone.go")
	v.commit()

	v.must(client, "add", "Wet clay slumps on the upper shelf")
	if listed := v.must("memo", "list"); !strings.Contains(listed, "Wet clay slumps") {
		t.Errorf("the command does not list what the library added:\n%s", listed)
	}
	for _, ask := range []struct{ args, says string }{
		{"search glaze", "docs/notes/kiln.md"},
		{"search workers sleep", "cites far/away.go, which is gone"},
		{"recall why does the kiln crack the glaze", "docs/notes/kiln.md"},
		{"lint", "dead-path"},
		{"prune", "far/away.go"},
	} {
		library := v.must(append([]string{client}, strings.Fields(ask.args)...)...)
		command, _, _ := v.try(append([]string{"memo", "--json"}, strings.Fields(ask.args)...)...)
		var got, want any
		v.check(json.Unmarshal([]byte(strings.ReplaceAll(library, ":null", ":[]")), &got)) // the command prints a nil list as empty
		v.check(json.Unmarshal([]byte(command), &want))
		if !reflect.DeepEqual(got, want) || !strings.Contains(library, ask.says) || strings.Contains(library, "unwritten-link") {
			t.Errorf("%s: the library says\n%s\nand the command\n%s", ask.args, library, command)
		}
	}
	if found := v.must(client, "lint-todo"); !strings.Contains(found, "client/todo") || !strings.Contains(found, "dead-path") {
		t.Errorf("the program's own rule does not run beside the others:\n%s", found)
	}

	before := v.files()
	v.must(client, "prune-apply")
	if reflect.DeepEqual(v.files(), before) {
		t.Error("pruning changed nothing")
	}
	v.must(client, "undo")
	v.wantFiles(before, "after undo")
}
