//go:build linux

package speed

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// writeTranscripts gives the fixture Claude Code's records of a conversation for every ten lessons,
// up to 300, each of 1 MB. One command in ten fails, and one message in ten states a rule.
func (f *fixture) writeTranscripts() {
	folder := filepath.Join(f.home, ".claude", "projects", regexp.MustCompile(`[^a-zA-Z0-9]`).ReplaceAllString(f.dir, "-"))
	f.check(os.MkdirAll(folder, 0o777))
	random := rand.New(rand.NewPCG(3, 4))
	prose := newProse(random)
	for n := range min(f.lessons/10, 300) {
		var text strings.Builder
		record := func(role, content string) {
			fmt.Fprintf(&text, `{"type":%q,"sessionId":"c%d","uuid":"%[2]d-%d","cwd":%q,"timestamp":%q,"message":{"role":%[1]q,"content":%[6]s}}`+"\n",
				role, n, text.Len(), f.dir, time.Now().Add(-time.Duration(n)*time.Hour).UTC().Format(time.RFC3339), content)
		}
		for call := 0; text.Len() < 1<<20; call++ {
			if call%200 == 0 {
				record("user", fmt.Sprintf(`"No, never %s"`, prose.sentences(1)))
			} else if call%20 == 0 {
				record("user", fmt.Sprintf("%q", prose.sentences(2)))
			}
			output, failed := prose.sentences(40), call%10 == 0
			if failed {
				output = fmt.Sprintf("Exit code 1\nerror: the %s worker is missing", prose.words[100+random.IntN(200)])
			}
			record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"t%d-%d","name":"Bash","input":{"command":"make test"}}]`, n, call))
			record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"t%d-%d","is_error":%t,"content":%q}]`, n, call, failed, output))
		}
		f.check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("c%d.jsonl", n)), []byte(text.String()), 0o666))
	}
}
