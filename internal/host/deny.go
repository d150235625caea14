package host

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"memo/internal/git"
	"memo/internal/guard"
	"memo/memory"
)

// checkCommand refuses a command that a lesson denies. A shell may stand in a submodule, in a
// clone inside the project or outside it altogether, so the lessons are those of every store
// around the shell, the host's project and each folder that the command goes to.
func (h *hook) checkCommand(ctx context.Context) (answer, error) {
	// If git hangs, the lessons that can be found without it still hold.
	ctx, cancel := context.WithTimeout(ctx, denyPatience/2)
	defer cancel()
	calls, dirs := h.calls(), []string{h.dir, h.project}
	for _, call := range calls {
		dirs = append(dirs, filepath.FromSlash(call.Dir))
	}
	home, _ := os.UserHomeDir()
	var faults error
	seenDirs, seenTops := map[string]bool{"": true}, map[string]bool{}
	for i := 0; i < len(dirs); i++ {
		if seenDirs[dirs[i]] {
			continue
		}
		seenDirs[dirs[i]] = true
		top, err := memory.Top(dirs[i])
		if err != nil { // the folder is gone, or not made yet
			dirs = append(dirs, filepath.Dir(dirs[i]))
			continue
		}
		if seenTops[top] || i > 0 && top == home { // what agents keep there is not any project's
			continue
		}
		seenTops[top] = true
		store, err := h.open(ctx, dirs[i])
		if faults = errors.Join(faults, err); store == nil {
			continue
		}
		if git.Of(store) != nil || len(store.Roots) > 0 {
			dirs = append(dirs, filepath.Dir(top))
		}
		if len(store.Roots) == 0 {
			continue
		}
		g := guard.New(store)
		if verdict := g.CheckCommand(ctx, h.command, calls); verdict.Decision == guard.Block {
			h.afterReply = func(ctx context.Context) { g.Record(ctx, verdict) }
			out := &frame{}
			out.section("A lesson recorded in this repository forbids this command, so it was not run:", verdict.Explain())
			return answer{deny: out.String()}, faults
		}
	}
	return answer{}, faults
}
