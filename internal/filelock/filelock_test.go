package filelock

import (
	"context"
	"errors"
	"path/filepath"
	"testing"
	"time"
)

func TestAWaiterThatGaveUpDoesNotKeepTheLock(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	release, err := Exclusive(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	impatient, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Shared(impatient, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a reader got past a writer: %v", err)
	}
	release()
	if release, err = Exclusive(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	release()
}
