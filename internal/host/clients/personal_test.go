//go:build clients

package clients

import (
	"cmp"
	"slices"
	"strings"
	"testing"
)

// addPlugin installs memo's repository with the client's own commands.
func (w *world) addPlugin() {
	w.Helper()
	if w.name == "claude" {
		w.run(w.program, "plugin", "validate", "--strict", pluginsDir+"/.claude-plugin/memo")
		w.run(w.program, "plugin", "marketplace", "add", pluginsDir)
		w.run(w.program, "plugin", "install", "memo@memo")
		return
	}
	// The copy can be written to, as a clone would be, and the user has trusted it.
	clone := w.home + "/clone"
	w.run("cp", "-r", pluginsDir, clone)
	w.write(w.home+"/.gemini/trustedFolders.json", object(w.repo, "TRUST_FOLDER", clone, "TRUST_FOLDER"))
	w.run(w.program, "extensions", "install", clone, "--consent")
}

// installBy leaves memo installed in just these ways.
func (w *world) installBy(ways ...string) {
	w.Helper()
	if !slices.Contains(ways, "project") {
		w.memo("uninstall")
	}
	if slices.Contains(ways, "global") {
		w.memo("install", "--global", cmp.Or(w.host, w.name))
	}
	if slices.Contains(ways, "plugin") {
		w.addPlugin()
		if status := w.run(memoDir+"/memo", "status"); !strings.Contains(status, "in every repository (plugin)") {
			w.Errorf("status does not show the plugin:\n%s", status)
		}
	}
	if w.name == "codex" {
		approveCodexHooks(w)
	}
}

func TestEverythingArrivesOnceHoweverMemoIsInstalled(t *testing.T) {
	for _, ways := range []string{"plugin", "global", "plugin+global", "plugin+project", "global+project", "plugin+global+project"} {
		t.Run(ways, func(t *testing.T) {
			eachClient(t, func(w *world) {
				if strings.Contains(ways, "plugin") && w.name != "claude" && w.name != "gemini" {
					w.Skip("there is no plugin for it")
				}
				w.installBy(strings.Split(ways, "+")...)
				w.addLesson()
				w.write(w.repo+"/"+shared+"no-touch.md", "---\ndescription: Stamps are made by the build\ndeny: [touch stamp]\n---\nA stale stamp skips codegen.\n")
				w.write(w.repo+"/check", "#!/bin/sh\necho 'error: ledger table is locked' >&2\nexit 3\n")
				w.memo("task", "start", "Ship the report")
				calls := []call{w.shell("touch stamp"), w.shell("./check")}
				if w.name == "claude" && ways == "plugin" {
					const tool = "mcp__plugin_memo_memo__search"
					calls = append(calls, call{tool: "ToolSearch", input: object("query", "select:"+tool)}, call{tool: tool, input: object("query", "worker wakes tick")})
				} else {
					calls = append(calls, w.mcp("search", object("query", "worker wakes tick"))...)
				}
				s := w.converse(aside, calls...)
				w.heard(s, 0, "Read the index first", 1)
				w.heard(s, 0, "- retry-jitter.md", 1)
				w.heard(s, 1, "A stale stamp skips codegen", 1)
				w.heard(s, 2, "seen before", 0) // as it would have been, were the failure counted twice
				w.heard(s, -1, "Read the index first", 1)
				if !strings.Contains(s.requests[len(s.requests)-1], body) {
					w.Error("the search result did not reach the model")
				}
				if !strings.Contains(s.requests[0], "recorded lessons with memo") && !strings.Contains(s.requests[0], "/memo/SKILL.md") {
					w.Error("the skill is not listed")
				}
			})
		})
	}
}

func TestAGlobalInstallLeavesARepositoryWithoutMemoryAlone(t *testing.T) {
	eachClient(t, func(w *world) {
		w.installBy("global")
		w.run("rm", "-rf", ".git", ".claude", ".memo")
		w.run("git", "init", "-q")
		exclusions := w.read(".git/info/exclude")
		w.converse(task, w.shell("cat export/retry.go"), w.shell("false"))
		w.heard(w.carryOn(aside), 0, "Read the index first", 1)
		if status := w.run("git", "status", "--porcelain", "--ignored"); status != "?? export/\n" || w.read(".git/info/exclude") != exclusions {
			w.Errorf("the repository was changed:\n%s", status)
		}
		if strings.Contains(w.run("ls", ".git"), "memo") {
			w.Error("the git directory was written to")
		}
		// The client has rewritten some of its settings by now.
		if out := w.run(memoDir+"/memo", "uninstall", "--global"); strings.Contains(out, "stays") {
			w.Errorf("uninstall left something:\n%s", out)
		}
		w.heard(w.converse(aside), 0, "Read the index first", 0)
	})
}
