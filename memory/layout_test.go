package memory

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"memo/internal/cache"
	"memo/memory/settings"
)

// BenchmarkFindLayouts times what every command pays to look for other tools' memory.
func BenchmarkFindLayouts(b *testing.B) {
	for name, files := range map[string][]string{
		"none":        nil,
		"look-alikes": {"memory/memory.md", "docs/solutions/1.md", "docs/solutions/2.md", "LEARNINGS.md"},
		"three":       {".serena/memories/a.md", ".claude/rules/a.md", "tasks/lessons.md"},
	} {
		b.Run(name, func(b *testing.B) {
			b.Setenv("XDG_CACHE_HOME", b.TempDir())
			top := b.TempDir()
			for _, file := range files {
				file = filepath.Join(top, file)
				if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte("# Title\n"), 0o666)); err != nil {
					b.Fatal(err)
				}
			}
			time.Sleep(50 * time.Millisecond) // until their stamps settle
			s := &Store{Top: top, Settings: &settings.Settings{}, cache: cache.For(top)}
			for b.Loop() {
				s.Roots = nil
				s.findLayouts()
			}
		})
	}
}
