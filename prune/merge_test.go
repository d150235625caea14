package prune_test

import (
	"testing"

	"memo/internal/pathglob"
	"memo/memory"
	"memo/prune"
)

func TestMergedNamesTheFilesOfBothOrRefuses(t *testing.T) {
	lesson := func(paths string) *memory.Lesson {
		return memory.NewLesson(memory.NewDocument("a.md", "---\ndescription: Log through the logger\npaths: "+paths+"\n---\n"))
	}
	lists := []string{`[]`, `[src]`, `[src, "!src/gen"]`, `[lib, "!*.md"]`, `["src/**", "!src/gen/**"]`, `["src/gen/**", "lib/**", "!lib/old/**"]`, `["lib/**", "!lib/*.md", "lib/a.md"]`}
	refused := map[[2]int]bool{}
	for i, ours := range lists {
		for j, theirs := range lists {
			into, from := lesson(ours), lesson(theirs)
			doc, err := prune.Merged(into, from, nil)
			if refused[[2]int{i, j}] = err != nil; err != nil {
				continue
			}
			for _, file := range []string{"src/a.md", "src/gen/a.go", "src/gen/lib/a.go", "lib/a.go", "lib/a.md", "lib/b.md", "lib/old/a.go"} {
				names := func(l *memory.Lesson) bool { return pathglob.Compile(l.Paths...).Match(file) }
				if got := names(memory.NewLesson(doc)); got != (names(into) || names(from)) {
					t.Errorf("%s with %s on %s: got %v", ours, theirs, file, got)
				}
			}
		}
	}
	for pair, want := range map[[2]int]bool{{2, 3}: true, {5, 6}: true, {4, 5}: false, {5, 4}: false, {1, 3}: false, {3, 3}: false} {
		if refused[pair] != want {
			t.Errorf("%s with %s: refused is %v", lists[pair[0]], lists[pair[1]], !want)
		}
	}
}
