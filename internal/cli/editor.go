package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"

	"memo/memory/workspace"
)

// editorCommand prepares the user's editor for a file. As in git, the setting is
// a shell command, so it may carry arguments.
func editorCommand(ctx context.Context, file string) *exec.Cmd {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"))
	if runtime.GOOS == "windows" {
		return exec.CommandContext(ctx, "cmd", "/c", cmp.Or(editor, "notepad"), file)
	}
	return exec.CommandContext(ctx, "sh", "-c", cmp.Or(editor, "vi")+` "$1"`, "sh", file)
}

// inEditor lets the user edit the text of the lesson at a path, or for "", of a new one,
// and hands the result to save. If that fails, what they typed is kept in a file, and the error says where.
func (a *app) inEditor(ctx context.Context, w *workspace.Workspace, lesson, text string, save func(edited string) error) error {
	dir, err := w.NewDraftDir(lesson)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, path.Base(cmp.Or(lesson, "new-lesson.md")))
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return err
	}
	if err := a.flush(); err != nil {
		return err
	}
	editor := editorCommand(ctx, file)
	editor.Stdin, editor.Stdout, editor.Stderr = a.Stdin, a.Stdout, a.Stderr
	failure := editor.Run()
	edited, err := a.readText(file)
	if failure != nil {
		err = fmt.Errorf("the editor failed (%w); set EDITOR to one that waits", failure)
	} else if err == nil {
		err = save(edited)
	}
	if err != nil && edited != text {
		return fmt.Errorf("%w\nYour text is kept in %s; --body-file takes it from there", err, file)
	}
	_ = os.RemoveAll(dir) // a draft left over does no harm
	return err
}
