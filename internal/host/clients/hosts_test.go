//go:build clients

package clients

import (
	"strings"
	"testing"
)

func TestStatusKnowsWhatCodexHasApproved(t *testing.T) {
	w := newWorld(t, codex())
	w.addLesson()
	asks := func() bool { return strings.Contains(w.run(memoDir+"/memo", "status"), "/hooks in Codex") }
	if asks() {
		t.Error("status asks for an approval that was given")
	}
	w.write(w.repo+"/.codex/hooks.json", strings.ReplaceAll(w.read(".codex/hooks.json"), `"timeout": 10`, `"timeout": 11`))
	w.heard(w.converse(aside), 0, "memo-notes", 0)
	if !asks() {
		t.Error("status does not say that Codex skips the altered hooks")
	}
}

func TestAServerStartedAtHomeSavesToTheClientsProjectOrNowhere(t *testing.T) {
	eachClient(t, func(w *world) {
		w.write(w.home+"/bin/memo", "#!/bin/sh\n[ $1 = mcp ] && cd "+w.home+"\nexec "+memoDir+`/memo "$@"`)
		w.env = append(w.env, "PATH="+w.home+"/bin:"+systemPath)
		s := w.converse(aside, w.mcp("save", object("description", "Exports need the reports bucket"))...)
		saved := strings.Contains(w.read(shared+"MEMORY.md"), "reports bucket")
		refused := strings.Contains(s.requests[len(s.requests)-1], "is no project")
		w.Logf("saved = %v", saved)
		if saved == refused || w.read("../home/"+shared+"MEMORY.md") != "" {
			w.Errorf("saved = %v, refused = %v; the client printed:\n%s", saved, refused, w.printed)
		}
	})
}

func TestAHookSeesAnMCPCall(t *testing.T) {
	eachClient(t, func(w *world) {
		w.write(w.repo+"/"+shared+"no-saves.md", "---\ndescription: Lessons are reviewed first\ndeny: [mcp__memo__save]\n---\nAn unreviewed lesson misled the team.\n")
		s := w.converse(aside, w.mcp("save", object("description", "Exports need the reports bucket"))...)
		w.heard(s, -1, "An unreviewed lesson misled the team", 1)
		if strings.Contains(w.read(shared+"MEMORY.md"), "reports bucket") {
			w.Error("the denied tool ran")
		}
	})
}
