//go:build clients

package clients

import (
	"regexp"
	"strings"
	"testing"
)

func TestTheLedgerFillsItself(t *testing.T) {
	for _, c := range []client{claude(), codex()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.memo("install", "roles")
			// The report is sent back, so the subagent finishes twice.
			child := w.script(call{says: "Files: a.go"}, call{says: "Blocked: there is no item"})
			parent := w.script(w.asRole("implementer", "Work "+child.marker)...)
			w.play(w.ask(parent.marker), parent, child)
			ledger := w.run(memoDir+"/memo", "task", "ledger")
			if len(child.requests) != 2 || !regexp.MustCompile(`\Arole .*\nimplementer +1 +[1-9]\d* .*\n\z`).MatchString(ledger) {
				t.Errorf("after %d requests the ledger is:\n%s", len(child.requests), ledger)
			}
		})
	}
}

func TestACrossedLimitIsPointedOut(t *testing.T) {
	eachClient(t, func(w *world) {
		w.memo("task", "start", "Tidy up. Do not touch export.")
		s := w.converse(aside, append(w.edit(w.repo+"/export/retry.go", "const delay = 5", "const delay = 6"), w.shell("touch export/new.go"))...)
		w.heard(s, 0, "must not change", 0)
		w.heard(s, -1, "export/retry.go must not change", 1)
		w.heard(s, -1, "export/new.go must not change", 1)
	})
}

func TestAPlanThatRepeatsARejectionIsSentBack(t *testing.T) {
	const plan, reason = "1. Profile the export\n2. Use MongoDB", "Orders need transactions"
	for _, c := range []client{claude(), codex()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.memo("reject", "Use MongoDB", "--reason", reason)
			s := w.script(call{says: "<proposed_plan>\n" + plan + "\n</proposed_plan>"})
			args := w.ask(s.marker)
			if w.name == "claude" {
				write := func(request string) string {
					return object("file_path", regexp.MustCompile(`/work/\S+/plans/\S+\.md`).FindString(request), "content", plan)
				}
				s.calls = []call{{tool: "Write", inputFor: write}, {tool: "ExitPlanMode", input: "{}"}}
				args = []string{"-p", s.marker, "--permission-mode", "plan", "--permission-prompt-tool", "stdio"}
			}
			w.play(args, s)
			w.heard(s, 0, "memo checked this plan", 0)
			if _, said, _ := strings.Cut(s.requests[len(s.requests)-1], "memo checked this plan: BLOCK"); !strings.Contains(said, reason) {
				t.Errorf("the model was not told; the client printed:\n%s", w.printed)
			}
		})
	}
}

func TestTheAgentIsToldToHandOff(t *testing.T) {
	for _, c := range []client{claude(), codex()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.memo("task", "start", "Tidy up")
			// Each client's default model has a window of its own, and neither has the usual one.
			// Claude Code writes its transcript a little late, which no real model is quick enough to show.
			roomy, tight := w.shell("sleep 0.3"), w.shell("sleep 0.3")
			roomy.size, tight.size = 170_000, map[string]int{"claude": 820_000, "codex": 220_000}[w.name]
			s := w.converse(aside, roomy, roomy, tight, tight, tight)
			w.heard(s, 2, "then hand off", 0)
			w.heard(s, -1, "then hand off", 1)
		})
	}
}
