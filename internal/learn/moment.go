package learn

import (
	"context"
	"os"
	"slices"
	"strings"

	"memo/internal/cache"
	"memo/internal/shell"
	"memo/memory"
)

// This file answers a hook, which sees one moment of a conversation as it happens.

// ReadFailure is [shell.ReadFailure] with secrets and home folders masked.
func ReadFailure(command, output string) shell.Failure {
	return shell.ReadFailure(mask(command), mask(output))
}

// IsNewRule reports whether the rule that a prompt states is not in memory yet.
func IsNewRule(ctx context.Context, store *memory.Store, message string) bool {
	_, rule := readSigns(message)
	return readKnowledge(ctx, store, readState(store)).ofRule(nil, []statement{{terms: termsOf(rule)}}) == nil
}

// mostMet is the size in bytes at which the older half of the failures that hooks met is dropped.
const mostMet = 256 << 10

// NoteFailure records, as two digests, that a conversation met a failure. A later one can then know
// it also where the host keeps no transcript that memo reads.
func NoteFailure(store *memory.Store, conversation string, f shell.Failure) {
	path := statePath(store, "failures")
	if info, err := os.Stat(path); err == nil && info.Size() > mostMet {
		met, _ := os.ReadFile(path)
		_ = os.WriteFile(path, met[len(met)/2:], 0o600) // a line that is cut matches nothing
	}
	_ = appendLine(path, cache.Name(f.Signature)+" "+cache.Name(conversation)) // at worst, a hint is lost
}

// IsNewTrap reports whether memory lacks a failure, and nobody dismissed it.
func IsNewTrap(ctx context.Context, store *memory.Store, f shell.Failure) bool {
	state := readState(store)
	return !state.dismissed[TrapID(f)] && readKnowledge(ctx, store, state).ofFailure(&failure{Failure: f}) == nil
}

// WasMet reports whether another conversation met a failure. If ctx ends, the transcripts that were
// read by then are not read again.
func WasMet(ctx context.Context, store *memory.Store, conversation, signature string) bool {
	met, _ := os.ReadFile(statePath(store, "failures"))
	wanted, own := cache.Name(signature)+" ", cache.Name(conversation)+"\n"
	for line := range strings.Lines(string(met)) {
		if other, same := strings.CutPrefix(line, wanted); same && other != own {
			return true
		}
	}
	all, err := readCorpus(ctx, store, "")
	return err == nil && slices.ContainsFunc(all.failures, func(f *failure) bool { return f.Signature == signature && f.conversation != conversation })
}

// FinishAdvice is the line that follows a finished task.
const FinishAdvice = "If this task taught you what the code does not show, save it: memo add \"WHAT HAPPENS AND WHERE\" --body \"WHY, AND WHAT TO DO\" (memo learn lists candidates)."
