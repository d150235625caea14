package host

import (
	"encoding/json"
	"strconv"

	"memo/internal/shell"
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
		!known && shell.LooksFailed(output) && doesMoreThanPrint(e.command) {
		e.outcome, e.output = failed, output
	}
}
