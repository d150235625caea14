package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/shell"
)

const (
	// gateScript stops a commit only on a verdict: exit status 1 from lint or 2
	// from check. A memo that is missing or cannot run lets it through. The
	// lines set no variable and are safe under "sh -e".
	gateScript = `if command -v memo >/dev/null 2>&1; then
  memo lint --staged || [ $? -ne 1 ] || exit 1
  memo check --staged || [ $? -ne 2 ] || exit 1
fi
`
	newScript = "#!/bin/sh\n" + newFile
	asideName = hookName + ".before-memo"
	// wrapperScript takes the place of a hook that cannot hold the block, and runs it.
	wrapperScript = newScript + `previous="$(dirname "$0")/` + asideName + `"
if [ -x "$previous" ]; then exec "$previous" "$@"; fi
`
)

func (g *gate) addToPlainHook(ctx context.Context, local bool) error {
	folder := filepath.Dir(g.hook)
	switch info, err := os.Stat(folder); {
	case err == nil && !info.IsDir():
		return fmt.Errorf("hooks are switched off: core.hooksPath is %s; unset it with `git config --unset core.hooksPath`", folder)
	case local && g.shared(folder):
		return g.sharedError(g.hook)
	case !git.Within(g.repo.CommonDir, folder) && !git.Within(g.repo.Top, folder):
		g.note("core.hooksPath is %s, so the gate runs in every repository that uses that folder.", folder)
	}
	return g.addToScript(ctx, g.hook)
}

func (g *gate) addToHusky(ctx context.Context, local bool) error {
	script := g.huskyScript()
	if local {
		if !g.hasHuskyRunner() || !exists(g.hook) {
			return g.sharedError(script)
		}
		g.note("husky rewrites %s whenever packages are installed; run this command again afterwards.", g.store.Rel(g.hook))
		return g.addToScript(ctx, g.hook)
	}
	if g.dormant || g.hasHuskyRunner() && !exists(g.hook) {
		g.note("husky is not active in this clone yet: run `npx husky`.")
	}
	// husky runs its scripts with sh, whatever their first line and mode.
	before, err := g.read(ctx, script)
	g.write(script, before, withGate(before), 0o777)
	return byHand(err)
}

// addToScript puts the gate into the shell script at path, or in front of whatever else is there.
func (g *gate) addToScript(ctx context.Context, path string) error {
	before, err := g.read(ctx, path)
	aside := movedAside(path)
	switch {
	case err != nil && !errors.Is(err, errNotRegular):
		return byHand(err)
	case err == nil && (before == nil || isShell(before) && isExecutable(path)): // a hook that was switched off stays off
		g.write(path, before, withGate(before), 0o777)
		return nil
	case exists(aside):
		return fmt.Errorf("%s is in the way: remove or rename it", g.store.Rel(aside))
	case servesOtherHooks(path):
		return byHand(fmt.Errorf("%s serves several hooks and goes by its name, so it cannot be moved", g.store.Rel(path)))
	}
	g.move(path, aside)
	g.write(path, nil, withGate([]byte(wrapperScript)), 0o777)
	g.note("The hook that was there is kept as %s; if it ran before, it now runs after memo.", g.store.Rel(aside))
	return nil
}

// movedAside is where the hook that the wrapper at path replaced is kept.
func movedAside(path string) string { return filepath.Join(filepath.Dir(path), asideName) }

// withGate puts the block at the top of a script, since many end in exit or exec.
func withGate(before []byte) []byte {
	script := string(before)
	if before == nil {
		script = newScript
	}
	after := 0
	for i, line := range slices.Collect(strings.Lines(script)) {
		// Up to version 8, husky.sh runs the script a second time and exits.
		sourcesHusky := strings.HasPrefix(line, ". ") && strings.Contains(line, "/_/husky.sh")
		if i == 0 && strings.HasPrefix(line, "#!") || line == newFile || sourcesHusky {
			after = i + 1
		}
	}
	return []byte(insertLines(script, after, gateMarkers.around(gateScript), 0, "\n"))
}

// isShell reports whether a hook is run by a POSIX shell. Git gives one without a "#!" line to sh.
func isShell(script []byte) bool {
	if bytes.IndexByte(script, 0) >= 0 {
		return false
	}
	first, _, _ := strings.Cut(string(script), "\n")
	interpreter, named := strings.CutPrefix(first, "#!")
	return !named || slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		dialect, isShell := shell.DialectOf(path.Base(word))
		return isShell && dialect == shell.POSIX
	})
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}

// servesOtherHooks reports whether the program at path is also installed as another hook.
func servesOtherHooks(path string) bool {
	program, err := os.ReadFile(path)
	return err == nil && slices.ContainsFunc([]string{"commit-msg", "pre-push", "post-commit", "post-checkout"}, func(name string) bool {
		other, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
		return err == nil && bytes.Equal(other, program)
	})
}

func (g *gate) sharedError(path string) error {
	return fmt.Errorf("the hook belongs in %s, which is shared through git: install without --local", g.store.Rel(path))
}
