//go:build clients

package clients

import (
	"cmp"
	"strings"
	"testing"
)

// asRole gives a prompt to one of memo's roles.
func (w *world) asRole(role, prompt string) []call {
	if w.name == "codex" {
		calls := w.subagent(prompt)
		calls[0].input = object("task_name", "work", "agent_type", role, "message", prompt, "fork_turns", "none")
		return calls
	}
	calls := w.subagent(prompt)
	calls[0].input = strings.Replace(calls[0].input, `"reviewer"`, quote(role), 1)
	return calls
}

func TestTheRolesAreOffered(t *testing.T) {
	eachClient(t, func(w *world) {
		w.memo("install", cmp.Or(w.host, w.name), "roles")
		s := w.converse(aside)
		for _, role := range []string{"mechanical-implementer", "pr-creator", "memo-size"} {
			if !strings.Contains(s.requests[0], role) {
				w.Errorf("%s is not offered; the client printed:\n%s", role, w.printed)
			}
		}
	})
}

func TestAReportWithoutItsHeadingsIsSentBackOnce(t *testing.T) {
	for _, c := range []client{claude(), codex(), copilot()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.memo("install", "roles")
			w.memo("add", "Migrations hide in the seed folder", "--agent", "implementer", "--name", "seeds", "--body", "Look there too.")
			const report = "Files: a.go\nChecks: pass\nPlan edits: none"
			child := w.script(call{says: report}, call{says: report + " again"})
			parent := w.script(w.asRole("implementer", "Work "+child.marker)...)
			w.play(w.ask(parent.marker), parent, child)
			if len(child.requests) != 2 {
				t.Fatalf("the role made %d requests, want 2", len(child.requests))
			}
			w.heard(child, 0, "You implement the one item", 1)
			w.heard(child, 0, "Migrations hide in the seed folder", 1)
			if !strings.Contains(child.requests[1], "no line that starts with `Deferred:`") {
				t.Error("the role was not told what its report lacks")
			}
			w.heard(parent, -1, "none again", 1)
		})
	}
}

func TestAReviewerHasItsMemoryButCannotEdit(t *testing.T) {
	w := newWorld(t, claude())
	w.memo("install", "roles")
	w.memo("add", "Migrations hide in the seed folder", "--agent", "code-reviewer", "--name", "seeds", "--body", "Look there too.")
	child := w.script(call{says: "Blocked: there is no diff"})
	parent := w.script(w.asRole("code-reviewer", "Review "+child.marker)...)
	w.play(w.ask(parent.marker), parent, child)
	w.heard(child, 0, "Migrations hide in the seed folder", 1)
	w.heard(child, 0, `"name":"Bash"`, 1)
	w.heard(child, 0, `"name":"Edit"`, 0)
	w.heard(child, 0, `"name":"Write"`, 0)
}
