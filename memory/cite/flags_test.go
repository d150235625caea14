package cite_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"memo/memory"
	"memo/memory/cite"
)

// BenchmarkFlags serves ten lessons from as many folders of a store of 10,000.
func BenchmarkFlags(b *testing.B) {
	b.Setenv("XDG_CACHE_HOME", b.TempDir())
	top, files := b.TempDir(), fstest.MapFS{}
	for n := range 10_000 {
		code := fmt.Sprintf("src/f%d.go", n%10)
		files[code] = &fstest.MapFile{Data: []byte(code)}
		files[fmt.Sprintf(".claude/agent-memory/a%d/l%d.md", n/100, n)] = &fstest.MapFile{Data: []byte("See `" + code + "` and `f1.go`.\n")}
	}
	if err := os.CopyFS(top, files); err != nil {
		b.Fatal(err)
	}
	for _, line := range []string{"init", "add -A", "-c gc.auto=0 -c user.name=t -c user.email=t@example.invalid commit -m Start"} {
		if err := exec.Command("git", append([]string{"-C", top}, strings.Fields(line)...)...).Run(); err != nil {
			b.Fatal(line, err)
		}
	}
	store, err := memory.Open(b.Context(), top, memory.Options{})
	if err != nil {
		b.Fatal(err)
	}
	var served []cite.Served
	for _, folder := range store.Scan().Folders[1:11] {
		served = append(served, cite.Served{Path: folder.Files[50].Path(), Stamp: folder.Files[50].Stamp})
	}
	cite.NewChecker(store).Flags(b.Context(), store.Scan, served)
	for b.Loop() {
		cite.NewChecker(store).Flags(b.Context(), store.Scan, served)
	}
}
