package history_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"memo/memory"
	"memo/memory/history"
)

func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	ctx := context.Background()
	top, err := os.MkdirTemp("", "project")
	check(err)
	defer os.RemoveAll(top)
	store, err := memory.Open(ctx, top, memory.Options{NoCache: true})
	check(err)
	unlock, err := store.Lock(ctx)
	check(err)
	defer unlock()

	h, err := history.Open(ctx, history.Options{Dir: filepath.Join(top, "history.git"), Store: store, Now: time.Now()})
	check(err)
	defer h.Close()
	changes := []memory.Change{{Path: memory.DefaultRoot + "/shared/jitter.md", After: []byte("Retries need jitter.\n")}}
	operation := history.Operation{Summary: "add shared/jitter", Changes: changes}
	_, err = h.Record(store.Scan(), operation, func() error { return store.Commit(changes) })
	check(err)

	for entry, err := range h.Entries() {
		check(err)
		changed, err := h.Changes(entry)
		check(err)
		content, err := h.Content(changed[0].After)
		check(err)
		fmt.Printf("%s: %s", entry.Summary, content)
	}
	// Output: add shared/jitter: Retries need jitter.
}
