package host

import (
	"encoding/json"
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
	_, code, known := splitExitCode(lastRecord(p.Transcript, `"id":`+strconv.Quote(p.CallID)), `"exit_code":`)
	if known && code != 0 && (output != "" || doesMoreThanPrint(e.command)) || // grep exits 1 for no match
		!known && looksFailed(e.command, output) {
		e.outcome, e.output = failed, output
	}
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
