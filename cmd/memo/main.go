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

// version is set by the linker in a release build.
var version string

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Env{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Now: time.Now, Version: buildVersion(),
	}))
}

// buildVersion falls back on what the Go tool derives from the checkout's tag or commit.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}
