package lint_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"
	"time"

	"memo/lint"
	"memo/memory"
)

func ExampleRun() {
	top, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(top)
	err = os.CopyFS(top, fstest.MapFS{
		".claude/memory/MEMORY.md": {Data: []byte("- [Quota](quota.md) — uploads stop at 5 GB\n")},
	})
	if err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	store, err := memory.Open(ctx, top, memory.Options{NoCache: true})
	if err != nil {
		log.Fatal(err)
	}
	report, err := lint.Run(ctx, store, lint.Options{Now: time.Now()})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range report.Findings {
		fmt.Printf("%s:%d:%d: %s: %s\n", f.Path, f.Line, f.Column, f.Rule, f.Message)
	}
	// Output: .claude/memory/MEMORY.md:1:11: dangling-entry: there is no lesson quota.md
}
