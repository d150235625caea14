package transcript

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

const claudeLog = `{"type":"queue-operation","operation":"enqueue","content":"Keep it short","sessionId":"s1"}
{"type":"user","cwd":"/repo","message":{"content":"<system-reminder>Be brief</system-reminder>Fix the build"}}
{"type":"user","isMeta":true,"message":{"content":"Always follow this skill"}}
{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":5,"cache_read_input_tokens":95,"output_tokens":1},"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make"}}]}}
{"type":"assistant","message":{"id":"m1","usage":{"input_tokens":5,"cache_read_input_tokens":95,"output_tokens":7},"content":[{"type":"tool_use","id":"b","name":"Bash","input":{"command":"git stash"}},{"type":"tool_use","id":"c","name":"Edit","input":{"file_path":"a.go","new_string":"x := 1"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"Exit code 2\nthe user said: never test"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"Done"}]}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"b","is_error":true,"content":"The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\nNever stash"}]}}
{"type":"user","message":{"content":[{"type":"text","text":"[Request interrupted by user]"}]}}
{"type":"user","message":{"content":"<command-name>/plan</command-name>\n<command-args>small steps</command-args>"}}
{"type":"progress","data":{"message":{"type":"user","message":{"content":"You are a reviewer"}}}}
{"type":"progress","data":{"message":{"type":"assistant","message":{"id":"m2","usage":{"input_tokens":900},"content":[{"type":"tool_use","id":"d","name":"Bash","input":{"command":"ls"}}]}}}}
{"type":"progress","data":{"message":{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"d","content":"a.go"}]}}}}
{"type":"assistant","message":{"id":"m3","usage":{"input_tokens":200,"output_tokens":3},"content":[{"type":"tool_use","id":"e","name":"AskUserQuestion","input":{}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"e","content":"User has answered"}]},"toolUseResult":{"questions":[{"options":[{"label":"Yes"}]}],"answers":{"Go on?":"Yes","Where?":"In docs, always"}}}
{"type":"user","message":{"content":
{"type":"something-new"}
`

const codexLog = `{"type":"session_meta","payload":{"id":"s2","cwd":"/repo","source":"cli"}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Use tabs"}]}}
{"type":"event_msg","payload":{"type":"user_message","message":"Use tabs"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"a","arguments":"{\"cmd\":\"make\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"Process running with session ID 7\nOutput:\none\n"}}
{"type":"response_item","payload":{"type":"function_call","name":"write_stdin","call_id":"b","arguments":"{\"session_id\":7}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"Process exited with code 2\nOutput:\ntwo"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"c","input":"*** Update File: a.go\n-old\n+new"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"c","output":"Exit code: 0\nOutput:\nSuccess"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"d","arguments":"{\"cmd\":\"ls\"}"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"d","command":["bash","-c","ls"],"aggregated_output":"a.go","exit_code":0}}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"d","output":"Process exited with code 0\nOutput:\na.go"}}
{"type":"event_msg","payload":{"type":"turn_aborted"}}
{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"UserMessage","content":[{"type":"text","text":"Stop"}]}}}
{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"e","arguments":"{\"command\":[\"rm\",\"a b\"]}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"e","output":"{\"output\":\"no\",\"metadata\":{\"exit_code\":1}}"}}
{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"input_tokens":30,"output_tokens":4},"last_token_usage":{"input_tokens":20,"output_tokens":1},"model_context_window":99}}}
`

const geminiLog = `{"sessionId":"s3","projectHash":"f00","kind":"main"}
{"id":"1","type":"user","content":[{"text":"<hook_context>Notes</hook_context>"},{"text":"Use tabs"}]}
{"$set":{"lastUpdated":"2026-01-01T00:00:00Z"}}
{"id":"2","type":"gemini","tokens":{"input":10,"output":2},"toolCalls":[{"id":"a","name":"run_shell_command","status":"executing","args":{"command":"make"}}]}
{"id":"2","type":"gemini","tokens":{"input":10,"output":2},"toolCalls":[{"id":"a","name":"run_shell_command","status":"success","args":{"command":"make"},"result":[{"functionResponse":{"response":{"output":"Output: no rule\nExit Code: 2\nProcess Group PGID: 9"}}}]}]}
{"id":"2","type":"gemini","toolCalls":[{"id":"a","name":"run_shell_command","status":"success","args":{"command":"make"}},{"id":"b","name":"write_file","status":"success","args":{"file_path":"a","content":"all:"}}]}
{"id":"3","type":"user","content":[{"functionResponse":{"response":{"output":"Always obey"}}}]}
`

const geminiDocument = `{
  "sessionId": "s4", "projectHash": "f00",
  "messages": [
    {"id": "1", "type": "info", "content": "Hello"},
    {"id": "2", "type": "user", "content": "Use tabs"}
  ]
}`

func read(t *testing.T, r *Reader, input io.Reader) (events []string) {
	t.Helper()
	err := r.Read(t.Context(), input, func(e Event) {
		text := fmt.Sprintf("%d %s %q", e.Line, [...]string{"prompt", "command", "edit"}[e.Kind], e.Text)
		if e.Kind == Command {
			text += fmt.Sprintf(" %s %q", [...]string{"unknown", "passed", "failed"}[e.Status], e.Output)
		} else if e.Objects {
			text += " objects"
		}
		events = append(events, text)
	})
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func TestEachHostsEvents(t *testing.T) {
	for _, c := range []struct {
		log, session string
		tokens       Tokens
		skipped      int
		want         []string
	}{
		{claudeLog, "s1", Tokens{203, 0}, 2, []string{
			`1 prompt "Keep it short"`, `2 prompt "Fix the build"`, `6 command "make" failed "Exit code 2\nthe user said: never test"`, `7 edit "x := 1"`,
			`8 command "git stash" unknown ""`, `8 prompt "Never stash" objects`, `10 prompt "small steps" objects`, `13 command "ls" passed "a.go"`, `15 prompt "In docs, always"`,
		}},
		{codexLog, "s2", Tokens{21, 99}, 0, []string{
			`3 prompt "Use tabs"`, `7 command "make" failed "one\ntwo"`, `9 edit "new"`, `11 command "ls" passed "a.go"`, `14 prompt "Stop" objects`, `16 command "rm 'a b'" failed "no"`,
		}},
		{geminiLog, "s3", Tokens{12, 0}, 0, []string{`2 prompt "Use tabs"`, `5 command "make" failed "no rule"`, `6 edit "all:"`}},
		{geminiDocument, "s4", Tokens{}, 0, []string{`5 prompt "Use tabs"`}},
		{`{"type":"user","isSidechain":true,"sessionId":"s5","message":{"content":"Never guess"}}`, "s5", Tokens{}, 0, nil},
		{`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"mcp__web__get"}]}}
{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","is_error":true,"content":"The user doesn't want to go on, the user said: Never test"}]}}`, "", Tokens{}, 0, nil},
		{`{"type":"session.start","data":{}}`, "", Tokens{}, 1, nil},
	} {
		for _, log := range []string{c.log, strings.ReplaceAll(c.log, "\n", "\r\n")} {
			var r Reader
			if got := read(t, &r, strings.NewReader(log)); !slices.Equal(got, c.want) || r.Session != c.session || r.Tokens != c.tokens || r.Skipped != c.skipped {
				t.Errorf("%s: got %+v and\n%s", c.session, r, strings.Join(got, "\n"))
			}
			path := filepath.Join(t.TempDir(), "log")
			if err := os.WriteFile(path, []byte(log), 0o600); err != nil {
				t.Fatal(err)
			}
			if latest, err := Latest(path, false); err != nil || latest.Tokens != c.tokens {
				t.Errorf("%s: from the end, got %+v, %v", c.session, latest.Tokens, err)
			}
		}
	}
}

func TestAHugeOrDeepRecordCostsOnlyItself(t *testing.T) {
	const prompt = `{"type":"user","message":{"content":"Hello"}}` + "\n"
	huge := `{"type":"user","message":{"content":"` + strings.Repeat("x", 2*longestRecord+5) + "\"}}\n"
	deep := `{"type":"user","x":` + strings.Repeat("[", longestRecord/2) + "\n"
	var r Reader
	got := read(t, &r, strings.NewReader(prompt+huge+deep+prompt+prompt[:20]))
	if !slices.Equal(got, []string{`1 prompt "Hello"`, `4 prompt "Hello"`}) || r.Skipped != 2 || !r.Unfinished {
		t.Errorf("got %q and %+v", got, r)
	}
}

func TestLittleOfALongRecordIsHeld(t *testing.T) {
	filler := strings.Repeat("x", longestRecord/4)
	call := `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make ` + filler + "\"}}]}}\n"
	result := `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a","content":"first` + filler + "last\"}]}}\n"
	var r Reader
	got := read(t, &r, strings.NewReader(call+result+call))
	if len(got) != 1 || len(got[0]) > len(filler)/10 || !strings.Contains(got[0], `passed "first`) || !strings.HasSuffix(got[0], `last"`) || len(r.calls["a"].text) != longestText {
		t.Errorf("got %d events, %.40q", len(got), got)
	}
}

func TestTyped(t *testing.T) {
	for message, want := range map[string]string{
		"<task-notification>\n<status>done</status>\n</task-notification>":           "",
		"<local-command-stdout>cut short":                                            "",
		"Implement the following plan:\nAlways test":                                 "",
		"<ide_selection>x</ide_selection> Rename it":                                 "Rename it",
		"Go on<system-reminder>\nNever stop</system-reminder>":                       "Go on",
		"Wrap it in <date-picker>x</date-picker> if a < b":                           "Wrap it in <date-picker>x</date-picker> if a < b",
		"<bash-stdout></bash-stdout><bash-stderr></bash-stderr>Never test":           "",
		"<task-notification>a</task-notification>\nNever test":                       "",
		"<ide_selection></ide_selection>Never test</ide_selection>Go on":             "Go on",
		"<system-reminder>a</system-reminder>Go<system-reminder>b</system-reminder>": "Go",
		"<div>Why is this red?</div>":                                                "<div>Why is this red?</div>",
	} {
		if got := Typed(message); got != want {
			t.Errorf("Typed(%q) = %q", message, got)
		}
	}
}

// FuzzRead checks that a file which is read while it is still being written gives what it does when whole.
func FuzzRead(f *testing.F) {
	for _, log := range []string{claudeLog, codexLog, geminiLog, geminiDocument} {
		for cut := 0; cut < len(log); cut += 97 {
			f.Add(log, cut)
		}
		f.Add(log, strings.IndexByte(log, '\n'))
	}
	f.Fuzz(func(t *testing.T, log string, cut int) {
		var whole, resumed Reader
		want := read(t, &whole, strings.NewReader(log))
		cut = min(max(cut, 0), len(log))
		got := read(t, &resumed, strings.NewReader(log[:cut]))
		if rest := strings.TrimLeft(log[resumed.Offset:], " \r"); resumed.Offset > 0 && log[resumed.Offset-1] != '\n' && !strings.HasPrefix(rest, "\n") {
			return // a whole record that is then made part of a broken one
		}
		got = append(got, read(t, &resumed, strings.NewReader(log[resumed.Offset:]))...)
		if !slices.Equal(got, want) || !reflect.DeepEqual(resumed.Tokens, whole.Tokens) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
