package githook

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"memo/internal/git"
)

const (
	newScript = "#!/bin/sh\n" + newFile
	asideName = hookName + ".before-memo"
	// wrapperScript takes the place of a hook that cannot hold the block, and runs it.
	wrapperScript = newScript + `previous="$(dirname "$0")/` + asideName + `"
if [ -x "$previous" ]; then exec "$previous" "$@"; fi
`
)

func (s *setup) addToPlainHook(local bool) (Plan, error) {
	folder := filepath.Dir(s.hook)
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return Plan{}, fmt.Errorf("hooks are switched off: core.hooksPath is %s; unset it with `git config --unset core.hooksPath`", folder)
	}
	private := git.Within(s.repo.CommonDir, folder)
	if local && !private && git.Within(s.repo.Top, folder) {
		return Plan{}, s.sharedError(s.hook)
	}
	plan, err := s.addToScript(s.hook)
	if !private && !git.Within(s.repo.Top, folder) {
		plan.Notes = append(plan.Notes, "core.hooksPath is "+folder+", so the gate runs in every repository that uses that folder.")
	}
	return plan, err
}

func (s *setup) addToHusky(local bool) (Plan, error) {
	script := s.huskyScript()
	if local {
		if !s.hasHuskyRunner() || !exists(s.hook) {
			return Plan{}, s.sharedError(script)
		}
		plan, err := s.addToScript(s.hook)
		plan.Notes = append(plan.Notes, "husky rewrites "+s.display(s.hook)+" whenever packages are installed; run this command again afterwards.")
		return plan, err
	}
	// husky runs its scripts with sh, whatever their first line and mode.
	before, err := readRegular(script)
	if err != nil {
		return Plan{}, byHand(err)
	}
	plan := Plan{Changes: []Change{withGate(script, before)}}
	if s.dormant || s.hasHuskyRunner() && !exists(s.hook) {
		plan.Notes = append(plan.Notes, "husky is not active in this clone yet: run `npx husky`.")
	}
	return plan, nil
}

// addToScript puts the gate into the shell script at path, or in front of whatever else is there.
func (s *setup) addToScript(path string) (Plan, error) {
	before, err := readRegular(path)
	if err != nil && !errors.Is(err, errNotRegular) {
		return Plan{}, err
	}
	// A hook that is not executable has been switched off, and must stay off.
	if err == nil && (before == nil || isShell(before) && isExecutable(path)) {
		return Plan{Changes: []Change{withGate(path, before)}}, nil
	}
	aside := s.movedAside(path)
	if exists(aside) {
		return Plan{}, fmt.Errorf("%s is in the way: remove or rename it", s.display(aside))
	}
	if servesOtherHooks(path) {
		return Plan{}, byHand(fmt.Errorf("%s serves several hooks and goes by its name, so it cannot be moved", s.display(path)))
	}
	wrapper := withGate(path, []byte(wrapperScript))
	wrapper.Before = nil
	return Plan{
		Changes: []Change{{Path: aside, MovedFrom: path}, wrapper},
		Notes:   []string{"The hook that was there is kept as " + s.display(aside) + "; if it ran before, it now runs after memo."},
	}, nil
}

// withGate puts the block at the top of a script, since many end in exit or exec.
func withGate(path string, before []byte) Change {
	script := string(before)
	if before == nil {
		script = newScript
	}
	after, number := 0, 0
	for line := range strings.Lines(script) {
		number++
		// Up to version 8, husky.sh runs the script a second time and exits.
		sourcesHusky := strings.HasPrefix(line, ". ") && strings.Contains(line, "/_/husky.sh")
		if number == 1 && strings.HasPrefix(line, "#!") || line == newFile || sourcesHusky {
			after = number
		}
	}
	return Change{Path: path, Before: before, After: insertBlock(script, after, gateScript, "", "\n"), Executable: true}
}

// isShell reports whether a hook is run by a POSIX shell. Git gives one without a "#!" line to sh.
func isShell(script []byte) bool {
	if bytes.IndexByte(script, 0) >= 0 {
		return false
	}
	first, _, _ := strings.Cut(string(script), "\n")
	interpreter, named := strings.CutPrefix(first, "#!")
	return !named || slices.ContainsFunc(strings.Fields(interpreter), func(word string) bool {
		return slices.Contains([]string{"sh", "bash", "dash", "ash", "ksh", "zsh"}, path.Base(word))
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

func (s *setup) sharedError(path string) error {
	return fmt.Errorf("the hook belongs in %s, which is shared through git: install without --local", s.display(path))
}

// byHand adds to err what to do when memo cannot make the edit.
func byHand(err error) error {
	return fmt.Errorf("%w; have your pre-commit hook run: %s", err, gateCommand)
}
