package memory

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"memo/internal/filelock"
)

// Lock waits until no other memo is writing to the store, and keeps them out
// until unlock is called or the process ends. It makes StateDir, which git ignores.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	var releases []func()
	unlock = func() {
		for _, release := range releases {
			release()
		}
	}
	for _, dir := range s.locks {
		path := filepath.Join(dir, "lock")
		var release func()
		if err = makeStateDir(dir); err == nil {
			release, err = filelock.Exclusive(ctx, path)
		}
		if err != nil {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", s.Rel(path), err)
		}
		releases = append(releases, release)
	}
	s.refresh() // the writer before may have made the first root
	return unlock, nil
}

func makeStateDir(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	for _, path := range []string{dir, ignore, filepath.Join(dir, "lock")} {
		if info, err := os.Lstat(path); err == nil && info.Mode()&os.ModeSymlink != 0 {
			return fmt.Errorf("%s is a symbolic link; remove it", path)
		}
	}
	if info, err := os.Stat(ignore); err == nil && info.Size() > 0 {
		return nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o666)
}
