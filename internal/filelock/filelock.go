// Package filelock takes locks that hold across processes and end with them.
//
// A waiter sleeps in the kernel. Dozens that polled instead would take the
// processor from the one writer that they are all waiting for.
package filelock

import (
	"context"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// patience is long enough for a queue of writers behind the first snapshot of a
// very large store.
const patience = 2 * time.Minute

// Exclusive waits until nobody else holds the lock at path, creating the file if
// need be. It gives up when ctx ends, or after two minutes.
func Exclusive(ctx context.Context, path string) (release func(), err error) {
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	return acquire(ctx, lock, lock.TryLock, lock.Lock)
}

// Shared is Exclusive for readers, who do not keep each other out. The file must
// exist, and may be read-only.
func Shared(ctx context.Context, path string) (release func(), err error) {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	return acquire(ctx, lock, lock.TryRLock, lock.RLock)
}

func acquire(ctx context.Context, lock *flock.Flock, try func() (bool, error), wait func() error) (release func(), err error) {
	release = func() { _ = lock.Close() }
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if taken, err := try(); err != nil {
		return nil, err
	} else if taken {
		return release, nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	outcome := make(chan error)
	go func() {
		select {
		case outcome <- wait():
		case <-ctx.Done(): // the caller has given up, and the lock came late
			_ = lock.Close()
		}
	}()
	select {
	case err = <-outcome:
	case <-ctx.Done():
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	return release, nil
}
