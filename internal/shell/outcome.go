package shell

import (
	"slices"
	"strings"
)

// An Outcome is how a command ended.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota // it was interrupted or is still running, or the host does not say
	Passed
	Failed
)

// Judge returns how a command that has ended really went, given what its exit status says.
// A pipe, a semicolon or an || gives the line the status of its last part, so for the other parts
// the output decides; and a search that finds nothing has not failed.
func Judge(command, output string, status Outcome) Outcome {
	if status == Passed && !strings.ContainsAny(command, "|;\n") {
		return Passed
	}
	lines := slices.Collect(reportLines(output))
	lines = lines[passedTests(lines):]
	if status != Failed && !slices.ContainsFunc(lines, AnnouncesFailure) {
		return Passed // without parsing the command
	}
	calls := Calls(command)
	if status == Passed {
		calls = slices.DeleteFunc(calls, func(c Call) bool { return !c.hidden })
	}
	switch {
	case slices.ContainsFunc(calls, Call.works), slices.ContainsFunc(lines, func(line string) bool { return complains(calls, line) }):
		return Failed
	case status == Failed:
		return Unknown
	}
	return Passed
}

// verdictLines is the most lines over which a test runner spreads its counts.
const verdictLines = 5

// passedTests returns how many lines at the start of an output are those of tests that passed, by
// their runner's own verdict. The errors there are ones that the tests provoked and logged.
func passedTests(lines []string) int {
	for i, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, "ok  \t") || counts(line, "pass passed passing") {
			verdict := lines[i:min(i+verdictLines, len(lines))]
			if slices.ContainsFunc(lines[:i], isNoLog) || slices.ContainsFunc(verdict, func(line string) bool { return counts(line, failedNouns+" error errors") }) {
				return 0
			}
			return i + 1
		}
	}
	return 0
}

// isNoLog reports whether a line tells of a failure in the form of a runner, a compiler, a linter or
// the shell, and not in one that the code under test might log.
func isNoLog(line string) bool {
	weight := weigh(line)
	return weight >= summary && (weight != report || marksCode(line) || IsShellComplaint(line) || strings.Contains(line, "error TS"))
}

// ShowsOutcome reports whether a failure of the line's work would show in its exit status, or in what it
// prints. That of `make | tail` would, and that of `make | grep main` or `make >log; ls` would not.
func ShowsOutcome(command string) bool {
	if !strings.ContainsAny(command, "|;\n") {
		return true
	}
	return !strings.Contains(strings.ReplaceAll(command, "2>&1", ""), ">") && !slices.ContainsFunc(Calls(command), func(c Call) bool {
		return len(c.piped) > 0 && !among(c.Args[0], "tail tee cat")
	})
}

// AnnouncesFailure reports whether a line has a form in which tools say that they failed. It leans
// towards no: a miss costs one hint, while a false alarm counts towards a loop.
func AnnouncesFailure(line string) bool { return weigh(line) >= summary }

// works reports whether what a call prints is its own doing, and not text that it was asked to show.
func (c Call) works() bool {
	_, runs := runner(c.command)
	startsAnother := runs && len(c.Operands) > 0 && c.Args[0] != "python" && !strings.Contains(c.Operands[0].Text, ".")
	return !c.OnlyPrints() && !startsAnother && !c.showsLog() && !among(c.Args[0], "tee tr export set")
}

// showsLog reports whether a call fetches what something else once printed.
func (c Call) showsLog() bool {
	return c.Has("--log", "--log-failed") || among(c.Args[0], "journalctl dmesg") ||
		slices.ContainsFunc(c.Operands[:min(2, len(c.Operands))], func(o Operand) bool { return among(o.Text, "logs capture-pane") })
}

// complains reports whether a line is the shell's or one of the programs' own complaint.
func complains(calls []Call, line string) bool {
	if _, found := cutShellPrefix(line); found {
		return true
	}
	speaker, _, found := strings.Cut(line, ": ")
	return found && slices.ContainsFunc(calls, func(c Call) bool {
		return speaker == c.Args[0] || c.Args[0] == "git" && among(speaker, "fatal usage")
	})
}

// Prefix returns the program of a call and its subcommands, as in "npm run build". It has no
// flag, path or value.
func (c Call) Prefix() string {
	prefix := c.Args[:1:1]
	if c.OnlyPrints() && c.Args[0] != "git" || !hasSubcommands(c.Args[0]) {
		return c.Args[0]
	}
	for _, operand := range c.Operands {
		word, last := operand.Text, prefix[len(prefix)-1]
		if operand.Value {
			continue
		}
		deeper := len(prefix) == 1 || len(prefix) == 2 && (among(last, "run compose") || among(c.Args[0], "gh glab aws gcloud az"))
		if !deeper || operand.AfterFlag || !isSubcommand(word) {
			break
		}
		prefix = append(prefix, word)
	}
	return strings.Join(prefix, " ")
}

// isSubcommand takes "test:e2e", and no path or id.
func isSubcommand(word string) bool {
	rest := strings.Trim(word, "abcdefghijklmnopqrstuvwxyz:-_")
	return word != "" && (rest == "" || len(rest) <= 2 && isNumber(rest) && rest != word)
}

// hasSubcommands is false for the common programs whose first operand is a file, a host or other data.
func hasSubcommands(program string) bool {
	return !among(program, "rm rmdir mkdir touch cp mv ln chmod chown kill pkill killall ssh scp ping curl wget psql mysql sqlite3 pytest")
}

// Working returns the calls of a line that it is there for: not those that change folder,
// filter the output or start another.
func Working(calls []Call) []Call {
	return slices.DeleteFunc(slices.Clone(calls), func(c Call) bool { return !c.works() })
}
