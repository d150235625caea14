package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestImportsRunOneWay(t *testing.T) {
	layers := []string{"index", "lint", "prune", "internal/host", "internal/mcp", "internal/tui", "internal/cli"}
	layerOf := func(pkg string) int {
		return slices.IndexFunc(layers, func(layer string) bool { return strings.HasPrefix(pkg+"/", "memo/"+layer+"/") })
	}
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "memo/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if from := layerOf(names[0]); from >= 0 && layerOf(imported) > from {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
			if strings.Contains(imported, "/doublestar/") && names[0] != "memo/internal/pathglob" {
				t.Errorf("%s imports doublestar, although globs get their meaning in internal/pathglob", names[0])
			}
			if strings.Contains(imported, "/go-git/") && names[0] != "memo/memory/history" {
				t.Errorf("%s imports go-git, which belongs in memory/history", names[0])
			}
		}
	}
}
