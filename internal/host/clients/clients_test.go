//go:build clients

package clients

import (
	"strings"
	"testing"
)

// The lesson that the scenarios save. Its hook is in the index; its body is sent
// only when the lesson applies.
const (
	hook   = "Fixed-delay retries stampede the export queue after an outage"
	body   = "Every worker wakes on the same tick"
	task   = "Make the export retries stop stampeding the queue after an outage"
	aside  = "Hello"
	shared = ".claude/agent-memory/shared/"
	add    = "memo add '" + hook + "' --name retry-jitter --body '" + body + ", because `export/retry.go` sleeps a flat 5 s.'"
)

func eachClient(t *testing.T, scenario func(*world)) {
	for _, c := range clients() {
		t.Run(c.name, func(t *testing.T) { scenario(newWorld(t, c)) })
	}
}

func (w *world) addLesson() {
	w.Helper()
	w.run("env", "sh", "-c", add)
}

func TestTheProtocolAndTheSkillAreLoaded(t *testing.T) {
	eachClient(t, func(w *world) {
		s := w.converse(aside)
		w.heard(s, 0, "Read the index first", 1)
		if !strings.Contains(s.requests[0], "recorded lessons with memo") && !strings.Contains(s.requests[0], "/memo/SKILL.md") {
			w.Error("the skill is not listed")
		}
	})
}

func TestAResumedConversationHasEverythingOnce(t *testing.T) {
	eachClient(t, func(w *world) {
		w.addLesson()
		w.converse(task)
		resumed := w.carryOn(task)
		w.heard(resumed, 0, "- retry-jitter.md", 1)
		w.heard(resumed, 0, body, 1)
	})
}

func TestALessonReachesTheNextConversation(t *testing.T) {
	eachClient(t, func(w *world) {
		first := w.converse(aside, w.shell(add))
		w.heard(first, 0, "memo-notes", 0)

		unrelated := w.converse(aside)
		w.heard(unrelated, 0, "- retry-jitter.md", 1)
		w.heard(unrelated, 0, body, 0)

		w.heard(w.converse(task), 0, body, 1)
	})
}

func TestALessonComesBackAfterCompaction(t *testing.T) {
	eachClient(t, func(w *world) {
		if w.compact == nil {
			w.Skip("compaction cannot be driven from outside")
		}
		w.addLesson()
		// An index that arrives with a lesson leaves out that lesson's line, so another shows that it came.
		w.memo("add", "Migrations hide in the seed folder", "--name", "seeds", "--body", "Look there too.")
		w.memo("task", "start", "Calm the thundering herd")
		after := w.compact(w, task)
		w.heard(after, -1, "Calm the thundering herd", 1+w.keeps)
		w.heard(after, -1, "- seeds.md", 1+w.keeps)
		w.heard(after, -1, body, 1+w.keeps)
	})
}

func TestALessonReachesASubagent(t *testing.T) {
	eachClient(t, func(w *world) {
		if w.subagent == nil {
			w.Skip("hooks do not see subagents")
		}
		w.addLesson()
		w.memo("add", "Migrations hide in the seed folder", "--agent", "reviewer", "--name", "seeds", "--body", "Look there too.")
		w.write(w.repo+"/.github/agents/reviewer.agent.md", "---\nname: reviewer\ndescription: Reviews\n---\nReview.\n")
		w.write(w.repo+"/.opencode/agents/reviewer.md", "---\ndescription: Reviews\nmode: subagent\n---\nReview.\n")
		for _, memory := range []string{"", "memory: project\n"} { // with it, Claude Code loads the index itself
			w.write(w.repo+"/.claude/agents/reviewer.md", "---\nname: reviewer\ndescription: Reviews\n"+memory+"---\nReview.\n")
			child := w.script()
			parent := w.script(w.subagent("Review " + child.marker)...)
			w.play(w.ask(parent.marker), parent, child)
			w.heard(child, 0, "- retry-jitter.md", 1)
			if w.name != "codex" { // whose subagent has no type
				w.heard(child, 0, "Migrations hide in the seed folder", 1)
			}
		}
	})
}

func TestALessonArrivesWhenItsFileIsEdited(t *testing.T) {
	eachClient(t, func(w *world) {
		w.addLesson()
		s := w.converse(aside, append(w.edit(w.repo+"/export/retry.go", "const delay = 5", "const delay = 6"), w.shell("cat export/retry.go"))...)
		w.heard(s, 0, body, 0)
		w.heard(s, -2, body, 1)
		w.heard(s, -1, body, 1)
		if !strings.Contains(w.read("export/retry.go"), "delay = 6") {
			w.Error("the edit was not made")
		}
	})
}

func TestMCPCallsWork(t *testing.T) {
	eachClient(t, func(w *world) {
		w.addLesson()
		s := w.converse(aside, append(
			w.mcp("search", object("query", "worker wakes tick")),
			w.mcp("save", object("description", "Exports need the reports bucket", "body", "Make it first."))...)...)
		if !strings.Contains(s.requests[len(s.requests)-1], body) {
			w.Error("the search result did not reach the model")
		}
		if !strings.Contains(w.read(shared+"MEMORY.md"), "Exports need the reports bucket") {
			w.Error("the lesson was not saved")
		}
	})
}

func TestADeniedCommandDoesNotRun(t *testing.T) {
	eachClient(t, func(w *world) {
		w.write(w.repo+"/"+shared+"no-touch.md", "---\ndescription: Stamps are made by the build\ndeny: [touch stamp]\n---\nA stale stamp skips codegen.\n")
		s := w.converse(aside, w.shell("cd export && touch stamp"), w.shell("echo fine > other"))
		w.heard(s, 1, "A stale stamp skips codegen", 1)
		if out := w.run("git", "status", "--porcelain"); strings.Contains(out, "stamp") || !strings.Contains(out, "other") {
			w.Errorf("the wrong commands ran:\n%s", out)
		}
	})
}

func TestARepeatedFailureGetsItsLessonAndAWarning(t *testing.T) {
	eachClient(t, func(w *world) {
		w.memo("add", "A locked ledger table means that the seeder is still running", "--body", "The error `ledger table is locked` clears once the seeder exits.")
		w.memo("task", "start", "Ship the report")
		w.write(w.repo+"/check", "#!/bin/sh\necho 'error: ledger table is locked' >&2\nexit 3\n")
		s := w.converse(aside, w.shell("./check"), w.shell("./check"))
		w.heard(s, 1, "clears once the seeder exits", 1)
		w.heard(s, 1, "seen before", 0)
		w.heard(s, 2, "seen before", 1)
	})
}

func TestAHandWrittenLessonIsCheckedAndIndexed(t *testing.T) {
	eachClient(t, func(w *world) {
		w.addLesson()
		s := w.converse(aside, w.create(w.repo+"/"+shared+"pool.md", "---\ndescription: The pool caps at ten connections\n---\nSince last week, it blocks.\n"))
		w.heard(s, -1, "(relative-date)", 1)
		if !strings.Contains(w.read(shared+"MEMORY.md"), "(pool.md)") {
			w.Error("the lesson was not indexed")
		}
	})
}

func TestTheStopGateSendsTheAgentBackOnce(t *testing.T) {
	eachClient(t, func(w *world) {
		w.memo("task", "start", "Ship the report")
		if s := w.converse(aside); len(s.requests) != 1 {
			w.Errorf("%d requests by default, want 1", len(s.requests))
		}
		w.write(w.repo+"/.memo.yaml", "hooks:\n  stop-gate: true\n")
		if w.stayOpen != nil {
			w.stayOpen(w)
		}
		s := w.converse(aside)
		if len(s.requests) != 2 || !strings.Contains(s.requests[1], "asks for evidence") {
			w.Errorf("%d requests with the gate, want a second that gives the reason", len(s.requests))
		}
	})
}

func TestTheAgentIsUnharmedWithoutMemo(t *testing.T) {
	eachClient(t, func(w *world) {
		w.addLesson()
		w.env = append(w.env, "PATH="+systemPath)
		s := w.converse(task, append(w.edit(w.repo+"/export/retry.go", "const delay = 5", "const delay = 6"), w.shell("echo ran > proof"))...)
		w.heard(s, -1, "memo-notes", 0)
		w.heard(s, -1, "memo: command not found", 0)
		w.heard(s, -1, "memo: not found", 0)
		if w.read("proof") != "ran\n" || !strings.Contains(w.read("export/retry.go"), "delay = 6") {
			w.Error("the tools did not run")
		}
		if strings.Contains(w.printed, "Hook system message") || w.name != "gemini" && strings.Contains(w.printed, "not found") {
			w.Errorf("the client complained:\n%s", w.printed)
		}
	})
}
