package host

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"memo/internal/plain"
	_ "memo/internal/seeded"
	"memo/memory/serve"
)

func FuzzPayload(f *testing.F) {
	for _, seed := range []string{
		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"cd a && cat b"},"tool_response":"FAIL x"}`,
		`{"hook_event_name":"PostToolUse","tool_name":"Edit","tool_input":"*** Update File: a\n*** Move to: "}`,
		`{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"x"},"tool_result":{"text_result_for_llm":" exit code 1"}}`,
		`{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"''"},"tool_response":{"llmContent":"\nExit Code: -"}}`,
		`{"hook_event_name":"BeforeAgent","prompt":"<hook_context><hook_context>"}`,
		"\ufeff" + `{"hook_event_name":"postToolUse","workspace_roots":["/c:"],"tool_input":null,"cwd":7,"tool_output":"{\"exitCode\":1}"}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		p, err := readPayload(bytes.NewReader(input))
		if err != nil {
			return
		}
		delete(p, "transcript_path") // no reading of whatever file the input names
		for _, host := range hosts() {
			e := host.event(p)
			e.mayWrite()
			if e.outcome != unknown && e.command == "" || e.output != "" && e.outcome != failed {
				t.Errorf("%s: inconsistent event %+v", host.Name, e)
			}
			for _, a := range []answer{{context: "a"}, {deny: "b"}, {sendBack: "c"}} {
				if encoded, err := json.Marshal(host.reply(&e, a)); err != nil || bytes.Contains(encoded, []byte(`cision":"allow"`)) {
					t.Errorf("%s: reply %s: %v", host.Name, encoded, err)
				}
			}
		}
	})
}

func TestNoTextEscapesTheFrameOrItsCap(t *testing.T) {
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom([]string{
		"<", "/", "memo-notes>", plain.FrameClose, plain.FrameOpen, "\n", "\r", "\u2028", "\u0085", "- ", "word ", "😀", "\x1b", "\xff", strings.Repeat("語", 300),
	})), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		out, entries := frame{}, 0
		out.section("Heading:", "first\n"+text.Draw(t, "section"))
		for range rapid.IntRange(0, 20).Draw(t, "lessons") {
			hit := serve.Hit{Path: text.Draw(t, "path"), Description: plain.Line(text.Draw(t, "description"))}
			if out.add(hit.Entry() + quoted(plain.Text(text.Draw(t, "body")))) {
				entries++
			}
		}
		got := out.String()
		if len(got) > contextCap || strings.Count(got, plain.FrameOpen) != 1 || strings.Count(got, plain.FrameClose) != 1 {
			t.Fatalf("%d bytes: %q", len(got), got)
		}
		if strings.Count(got, "\n- ") != entries || strings.ContainsAny(got, "\r\u2028\u0085\x1b") {
			t.Fatalf("want %d entries: %q", entries, got)
		}
	})
}
