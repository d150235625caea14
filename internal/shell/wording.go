package shell

import (
	"slices"
	"strings"
	"unicode"
)

// This file is what is known of the forms in which tools report failure.

// A weight is how well a line of output tells what went wrong.
type weight int

const (
	silent    weight = iota
	aside            // no more than that something failed
	mention          // it has a word of failure, which any text may have
	_                // a mention of a cause outside the code
	summary          // a runner's verdict, such as "2 failed"
	report           // a form in which tools state an error
	_                // a report of a cause outside the code
	diagnosis        // a linter's rule
)

// weigh returns a line's weight by its form alone.
func weigh(line string) weight {
	if rule, _ := lintRule(line); rule != "" {
		return diagnosis
	}
	if _, isShell := cutShellPrefix(line); isShell {
		return report
	}
	lower := strings.ToLower(line)
	first, rest, _ := strings.Cut(line, " ")
	second, _, _ := strings.Cut(rest, " ")
	switch name := strings.TrimSuffix(first, ":"); {
	case isSummary(line, lower):
		return summary
	case hasAnyPrefix(lower, "error:", "error[", "error ts", "[error]", "fatal:", "fatal error", "panic:", "npm err", "err_pnpm", "--- fail:", "(fail) ", "not ok ", "conflict ("),
		among(name, "FAIL FAILED ERROR ✗ ✘ ✕") || second == "ERROR" && isLower(first),
		name != first && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")),
		strings.Contains(first, ".go:") && positionParts(first) == 2, // the Go compiler's file:line:column:
		first == "thread" && strings.Contains(line, " panicked at "),
		strings.HasSuffix(first, ":") && hasAnyPrefix(rest, "error:", "error TS", "fatal error:") || second == "-" && strings.HasPrefix(rest, "- error TS"),
		strings.HasSuffix(first, ":") && isLower(name) && hasAnySuffix(lower, ": command not found", ": no such file or directory", ": permission denied"),
		strings.HasSuffix(first, ":") && isLower(name) && (hasAnyPrefix(rest, "invalid option", "illegal option", "unrecognized option") || strings.Contains(rest, "(HTTP 4")):
		return report
	}
	return silent
}

// isSummary reports whether a line is a runner's verdict or count, which follows the real error.
func isSummary(line, lower string) bool {
	if line == "FAIL" || strings.HasPrefix(line, "FAIL\t") || hasAnyPrefix(lower, "exit status ", "make: ***", "make[", "build fail", "test result: failed", "elifecycle") {
		return !strings.HasPrefix(lower, "make[") || strings.Contains(line, "***")
	}
	if strings.Contains(lower, "error") && containsAny(lower, "task failed", "exited with code", "exited (", "failed with exit code", "could not compile", "aborting due to",
		"complete log of this run", "npm error code", "lifecycle script", "with --verbose") {
		return hasAnyPrefix(lower, "error", "npm ") || strings.Contains(line, "ERROR")
	}
	if count, noun, _ := strings.Cut(strings.TrimPrefix(lower, "found "), " "); strings.HasPrefix(lower, "found ") && isNumber(count) && count != "0" && strings.HasPrefix(noun, "error") {
		return true
	}
	return strings.Contains(lower, " fail") && counts(line, failedNouns)
}

// counts reports whether a line gives a count above zero of what one of the nouns names. A count stands
// among other counts, with a label or two at most: "Tests: 2 failed, 9 passed". A number that follows
// a bare word is a name, as in "job 2 failed".
func counts(line, nouns string) bool {
	if len(line) > 120 || !strings.ContainsAny(line, "123456789") {
		return false
	}
	words := strings.Fields(strings.ToLower(strings.Trim(line, "= ")))
	at := slices.IndexFunc(words, func(word string) bool { return among(strings.TrimRight(word, ".,:;"), nouns) })
	return at > 0 && isNumber(words[at-1]) && words[at-1] != "0" &&
		(isNumber(words[0]) || strings.HasPrefix(words[0], "test") || at <= 3 && !isLower(words[at-2]))
}

const failedNouns = "fail failed failing failure failures"

// cutShellPrefix takes off what a shell puts before its own complaint: "zsh:1: ", "bash: line 3: ".
func cutShellPrefix(line string) (complaint string, found bool) {
	speaker, rest, found := strings.Cut(line, ":")
	if speaker = speaker[strings.LastIndexByte(speaker, '/')+1:]; !found || !among(speaker, "sh bash zsh dash -bash (eval)") {
		return line, false
	}
	rest = strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(rest), "-c: "), "eval: ")
	if number, after, cut := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(rest, "cd:"), "line "), ":"); cut && isNumber(number) {
		rest = strings.TrimSpace(after)
	}
	return rest, rest != "" && !strings.HasPrefix(rest, "warning")
}

// lintRule returns the rule that a line reports as broken, and a name for the form in which it does.
func lintRule(line string) (rule, linter string) {
	place, rest, _ := strings.Cut(line, " ")
	if strings.Contains(line, "clippy::") && hasAnyPrefix(line, "= note:", "= help:") {
		_, name, _ := strings.Cut(line, "clippy::")
		return "clippy::" + name[:len(name)-len(strings.TrimLeftFunc(name, isNameRune))], "clippy"
	}
	rest = strings.TrimSpace(rest)
	next, _, _ := strings.Cut(rest, " ")
	last := line[strings.LastIndexByte(line, ' ')+1:]
	if isCode(place) && hasAnyPrefix(rest, "[*] ") { // ruff's long form
		return place, "code"
	}
	if strings.HasSuffix(line, "━") && strings.Contains(place, ".") && isRuleName(next) {
		if !strings.Contains(next, "/") { // a word such as "format" is no symptom by itself
			next += " ━"
		}
		return next, "biome"
	}
	row, column, _ := strings.Cut(strings.TrimSuffix(place, ":"), ":")
	if isNumber(row) && isNumber(column) { // ESLint's rows, under the file's name
		if among(next, "error ✖") && strings.HasSuffix(line, "  "+last) && isRuleName(last) {
			return last, "column"
		}
		return "", ""
	}
	if !strings.Contains(place, ":") || positionParts(place+":") == 0 {
		return "", ""
	}
	switch inner := strings.Trim(last, "()[]"); {
	case isCode(next):
		return next, "code"
	case len(last) == len(inner)+2 && hasAnyPrefix(last, "(", "[") && isRuleName(inner) && inner != "typecheck" && !strings.HasPrefix(rest, "error:") && !isTestLog(place):
		return last, last[:1]
	}
	return "", ""
}

// isTestLog reports whether a position is that of a Go test's own message, which has no folder or column.
func isTestLog(place string) bool {
	return positionParts(place) == 1 && !strings.Contains(place, "/") && strings.Contains(place, "_test.go:")
}

func isRuleName(word string) bool {
	return len(word) > 2 && !unicode.IsDigit(rune(word[0])) && strings.TrimFunc(word, func(r rune) bool { return isNameRune(r) || r == '/' || r == '@' }) == ""
}

func isNameRune(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_'
}

// isCode reports whether a word is the code of an error or a rule, such as E501 or SC2086.
func isCode(word string) bool {
	number := strings.TrimLeft(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	return number != word && len(word) <= 8 && len(number) >= 3 && isNumber(number)
}

// causeOf sorts a telling line by the wording that shells, argument parsers and C libraries share.
func causeOf(line string) Cause {
	if rule, _ := lintRule(line); rule != "" {
		return Lint
	}
	lower := strings.ToLower(line)
	_, isShell := cutShellPrefix(line)
	switch {
	case marksCode(line), !isShell && containsAny(lower, "no such file", "error ts", "assertionerror", "could not apply", "panic"):
		return Code
	case containsAny(lower, "command not found", "not installed", "not recognized as", "no module named", "cannot find module", "cannot find package",
		"permission denied", "not permitted", "connection refused", "econnrefused", "already in use", "eaddrinuse", "/dev/tty", "not a tty",
		"deprecated", "build constraints", "(http 4") || isShell && strings.HasSuffix(lower, ": not found"):
		return Setup
	case isShell, strings.HasPrefix(lower, "usage:"), containsAny(lower, "missing script", "arg(s)"), namesArgument(lower):
		return Usage
	}
	return Other
}

// marksCode reports whether a line starts with a place in the code, or the mark of a failed test, a compiler's error or a conflict.
func marksCode(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return positionParts(first) > 0 || marksFailedTest(line) || hasAnyPrefix(strings.ToLower(line), "error[", "conflict", "assert")
}

func marksFailedTest(line string) bool {
	first, _, _ := strings.Cut(line, " ")
	return among(first, "FAIL FAILED") || hasAnyPrefix(strings.ToLower(line), "--- fail", "(fail)", "not ok", "✗", "✘", "✕")
}

// namesArgument reports whether a line turns down a part of the command: "unknown flag", "invalid option".
func namesArgument(lower string) bool {
	words := strings.Fields(lower)
	for i, word := range words {
		if among(word, "unknown unrecognized unrecognised unexpected invalid illegal unsupported") && slices.ContainsFunc(words[i+1:min(i+3, len(words))], func(noun string) bool {
			return among(strings.TrimRight(noun, "s:"), "flag option argument command subcommand switch field")
		}) {
			return true
		}
	}
	return false
}

func isLower(word string) bool {
	return word != "" && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz-") == ""
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func hasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// IsShellComplaint reports whether a line is the shell's own, and not that of a program.
func IsShellComplaint(line string) bool {
	_, found := cutShellPrefix(line)
	return found
}
