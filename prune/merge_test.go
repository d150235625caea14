package prune_test

import (
	"testing"

	"memo/internal/pathglob"
	"memo/memory"
	"memo/prune"
)

func TestMergedKeepsEveryFileOfTheLessonThatStays(t *testing.T) {
	lesson := func(paths string) *memory.Lesson {
		return memory.NewLesson(memory.NewDocument("a.md", "---\ndescription: Log through the logger\npaths: "+paths+"\n---\n"))
	}
	merged := memory.NewLesson(prune.Merged(lesson(`[src, "!src/gen"]`), lesson(`[lib, "!*.md"]`), nil))
	for file, want := range map[string]bool{"src/a.md": true, "src/gen/a.go": false, "lib/a.go": true, "lib/a.md": false} {
		if got := pathglob.Compile(merged.Paths...).Match(file); got != want {
			t.Errorf("%q on %s: %v", merged.Paths, file, got)
		}
	}
}
