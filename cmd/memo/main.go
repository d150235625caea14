// Memo keeps what coding agents learn as Markdown lessons in a git repository,
// finds the right one for a task, and checks them all against the code's history.
//
// Run "memo help" for its commands.
package main

import (
	"context"
	"os"
	"runtime/debug"
	"time"

	"memo/internal/cli"
)

func main() {
	// A crash of the runtime, as when memory runs out, would exit with 2, which means
	// BLOCK and stops a commit. This makes it end by a signal instead.
	debug.SetTraceback("crash")
	paceCollector()
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Version: buildVersion(),
	}))
}
