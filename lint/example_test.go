package lint_test

import (
	"context"
	"fmt"
	"os"
	"testing/fstest"
	"time"

	"memo/lint"
	"memo/memory"
)

func ExampleRun() {
	top, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(top)
	err = os.CopyFS(top, fstest.MapFS{
		".claude/memory/MEMORY.md": {Data: []byte("- [Quota](quota.md) — uploads stop at 5 GB\n")},
	})
	if err != nil {
		panic(err)
	}

	ctx := context.Background()
	store, err := memory.Open(ctx, top, memory.Options{NoCache: true})
	if err != nil {
		panic(err)
	}
	report, err := lint.Run(ctx, store, lint.Options{Now: time.Now()})
	if err != nil {
		panic(err)
	}
	for _, f := range report.Findings {
		fmt.Printf("%s:%d:%d: %s: %s\n", f.Path, f.Line, f.Column, f.Rule, f.Message)
	}
	// Output: .claude/memory/MEMORY.md:1:11: dangling-entry: there is no lesson quota.md
}
