//go:build clients

package clients

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestAFailureBecomesALessonForTheNextConversation(t *testing.T) {
	const remedy = "Run ./unlock first"
	for _, c := range []client{claude(), codex(), gemini()} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorld(t, c)
			w.write(w.repo+"/check", "#!/bin/sh\n[ -e unlocked ] || { echo \"error: ledger table $$ is locked\" >&2; exit 3; }\n")
			w.write(w.repo+"/unlock", "#!/bin/sh\ntouch unlocked\n")
			first := w.converse("Never mock the ledger in tests.", w.shell("./check 2>&1 | tail -5"), w.shell("./unlock"), w.shell("./check"))
			w.heard(first, -1, "has just stated a lasting rule", 1)

			var report struct {
				Candidates []struct{ ID, Kind, Summary string }
				Skipped    int
			}
			out := w.run(memoDir+"/memo", "learn", "--json")
			if err := json.Unmarshal([]byte(out), &report); err != nil || len(report.Candidates) != 2 || report.Skipped != 0 ||
				!strings.HasPrefix(report.Candidates[0].Summary, "Never mock the ledger") || !strings.Contains(out, "then ran: ./unlock") {
				t.Fatalf("want the rule, and the failure with what got past it (%v):\n%s", err, out)
			}
			saving := w.converse(aside, w.shell("memo add --from "+report.Candidates[1].ID+" 'The seeder holds on' --body '"+remedy+".'"))
			w.heard(saving, -1, "symptom: error: ledger table * is locked", 1)

			// Under another name, only its symptom can bring the lesson.
			w.run("sh", "-c", "rm unlocked && mv check verify")
			next := w.converse(aside, w.shell("./verify 2>&1 | tail -5"))
			w.heard(next, 0, remedy, 0)
			w.heard(next, 1, remedy, 1)
		})
	}
}
