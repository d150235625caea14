//go:build !windows

package cli

import (
	"cmp"
	"context"
	"os"
	"os/exec"
)

// editorCommand prepares the user's editor for a file. As in git, the setting is
// a shell command, so it may carry arguments.
func editorCommand(ctx context.Context, file string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	return exec.CommandContext(ctx, "sh", "-c", editor+` "$1"`, "sh", file)
}
