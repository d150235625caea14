package lint_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"memo/lint"
	"memo/lint/analysis"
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

// A program's own rule runs beside the built-in ones.
func ExampleRun_extra() {
	top, err := os.MkdirTemp("", "example")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(top)
	err = os.CopyFS(top, fstest.MapFS{
		".claude/memory/MEMORY.md": {Data: []byte("- [Quota](quota.md) — uploads stop at 5 GB\n")},
		".claude/memory/quota.md":  {Data: []byte("Uploads stop at 5 GB, as http://wiki.internal/quota explains.\n")},
	})
	if err != nil {
		panic(err)
	}

	plainHTTP := &analysis.Rule{
		Name: "acme/plain-http", Severity: analysis.Error, On: analysis.Lessons,
		Check: func(page *analysis.Page) {
			if at := strings.Index(page.Doc.Text, "http://"); at >= 0 {
				page.Report(analysis.Finding{Start: at, End: at + len("http://"), Message: "this link is not encrypted"})
			}
		},
	}
	ctx := context.Background()
	store, err := memory.Open(ctx, top, memory.Options{NoCache: true})
	if err != nil {
		panic(err)
	}
	report, err := lint.Run(ctx, store, lint.Options{Extra: []*lint.Rule{plainHTTP}})
	if err != nil {
		panic(err)
	}
	for _, f := range report.Findings {
		fmt.Printf("%s:%d:%d: %s: %s\n", f.Path, f.Line, f.Column, f.Rule, f.Message)
	}
	// Output: .claude/memory/quota.md:1:26: acme/plain-http: this link is not encrypted
}
