package host

import (
	"bytes"
	"encoding/json"
	"os"
	"strconv"
	"strings"
)

// refineCodex finds out how a command ended, which Codex does not say. The exit code
// is in its transcript; where that is off or lags, the output has to do.
func refineCodex(p *payload, e *event) {
	var output string
	if e.outcome != passed || json.Unmarshal(p.Response, &output) != nil {
		return
	}
	code, known := recordedExitCode(p.Transcript, p.CallID)
	if known && code != 0 && (output != "" || doesMoreThanPrint(e.command)) || // grep exits 1 for no match
		!known && looksFailed(e.command, output) {
		e.outcome, e.output = failed, output
	}
}

// transcriptTail holds the last few records, unless a command printed a great deal.
const transcriptTail = 256 << 10

// recordedExitCode looks for a call's record. Quotes within its text are escaped,
// so no output can pass for one of its keys.
func recordedExitCode(transcript, callID string) (code int, known bool) {
	info, err := os.Stat(transcript)
	if err != nil || !info.Mode().IsRegular() || callID == "" {
		return 0, false
	}
	file, err := os.Open(transcript)
	if err != nil {
		return 0, false
	}
	defer file.Close()
	tail := make([]byte, min(info.Size(), transcriptTail))
	_, _ = file.ReadAt(tail, info.Size()-int64(len(tail))) // what is not read matches nothing
	at := bytes.LastIndex(tail, []byte(`"id":`+strconv.Quote(callID)))
	if at < 0 {
		return 0, false
	}
	record, _, _ := bytes.Cut(tail[at:], []byte("\n"))
	_, code, known = splitExitCode(string(record), `"exit_code":`)
	return code, known
}

// closingLines is how near the end of its output a tool reports failure, after
// allowing for a summary and a hint or two.
const closingLines = 12

// looksFailed guesses from its output whether a command failed. It leans towards
// no: a miss costs one hint, while a false alarm counts towards a loop.
func looksFailed(command, output string) bool {
	rest := strings.TrimSpace(output)
	for range closingLines {
		at := strings.LastIndexByte(rest, '\n')
		if reportsFailure(strings.TrimSpace(rest[at+1:])) {
			return doesMoreThanPrint(command)
		}
		if at < 0 {
			break
		}
		rest = strings.TrimSpace(rest[:at])
	}
	return false
}

func reportsFailure(line string) bool {
	lower := strings.ToLower(line)
	for _, opening := range [...]string{"error:", "error[", "fatal:", "fatal error", "panic:", "npm err", "failed:", "exit status "} {
		if strings.HasPrefix(lower, opening) {
			return true
		}
	}
	for _, phrase := range [...]string{": error", "command not found", ": no such file", ": permission denied", "make: ***", "build failed", "build failure"} {
		if strings.Contains(lower, phrase) {
			return true
		}
	}
	words := strings.Fields(line)
	for i, word := range words {
		switch bare := strings.TrimRight(word, ".,:;"); {
		case i < 2 && (bare == "FAIL" || bare == "FAILED"):
			return true
		case i == 0 && bare != word && (strings.HasSuffix(bare, "Error") || strings.HasSuffix(bare, "Exception")):
			return true
		case i == 0 && strings.Contains(word, ".go:") && strings.Count(word, ":") == 3: // the Go compiler's file:line:column:
			return true
		case i > 0 && (bare == "failed" || bare == "failing" || bare == "failures") && strings.Trim(words[i-1], "0123456789") == "" && words[i-1] != "0":
			return true
		}
	}
	return false
}
