package memory

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// lockPatience is long enough for a queue of writers behind the first snapshot of
// a very large store.
const (
	lockPatience = 2 * time.Minute
	lockRetry    = 4 * time.Millisecond
)

// Lock waits until no other memo is writing to the store, and keeps them out
// until unlock is called or the process ends. It makes StateDir, which git ignores.
func (s *Store) Lock(ctx context.Context) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	var held []*flock.Flock
	unlock = func() {
		for _, lock := range held {
			_ = lock.Close()
		}
	}
	for _, dir := range s.locks {
		lock := flock.New(filepath.Join(dir, "lock"), flock.SetPermissions(0o666))
		if err = makeStateDir(dir); err == nil {
			_, err = lock.TryLockContext(ctx, lockRetry)
		}
		if err != nil {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", s.Rel(lock.Path()), err)
		}
		held = append(held, lock)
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
