package rules

import (
	"strconv"
	"strings"

	"memo/internal/words"
	"memo/memory"
)

// ticketAt returns the reference to a piece of work that starts with the first
// of the tokens of line: ABC-123, #123, "PR 12", "phase 2" or, to open the line, P12.
func ticketAt(line string, tokens []words.Token) (memory.Span, bool) {
	first := tokens[0]
	if isCount(first.Text) && strings.HasSuffix(line[:first.Start], "#") {
		return memory.Span{Start: first.Start - 1, End: first.End}, true
	}
	if stage := stageLength(line); stage > 0 && first.Start == 0 {
		return memory.Span{End: stage}, true
	}
	if len(tokens) < 2 || tokens[1].Text[0]-'0' >= 10 {
		return memory.Span{}, false
	}
	number := tokens[1]
	typed, between := line[first.Start:first.End], line[first.End:max(first.End, number.Start)]
	isKey := between == "-" && (len(typed) >= 2 || len(number.Text) >= 2 && number.Text[0] == '0') && strings.Trim(typed, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" && isCount(strings.Replace(number.Text, ".", "", 1)) && !isStandard(first.Text)
	isItem := isWorkItem(first.Text) && strings.Trim(between, " -#!") == "" && !strings.HasPrefix(line[number.End:], "-")
	return memory.Span{Start: first.Start, End: number.End}, isKey || isItem
}

// stageLength returns the length of the phase, such as P4 or P12b,
// that line starts with, or 0. P50 and up are percentiles.
func stageLength(line string) int {
	word, _, _ := strings.Cut(line, " ")
	word = strings.TrimSuffix(word, ":")
	if len(word) < 2 || word[0] != 'P' {
		return 0
	}
	if n, err := strconv.Atoi(strings.TrimRight(word[1:], "abcdef")); err != nil || n < 1 || n >= 50 {
		return 0
	}
	return len(word)
}

func isCommitName(word string) bool {
	return len(word) >= 7 && strings.Trim(word, "0123456789abcdef") == ""
}

// isSitting reports whether a numbered or dated noun can only head the minutes of one.
func isSitting(noun string) bool {
	return noun == "session" || noun == "round" || noun == "handoff" || noun == "standup"
}

// isDeed reports whether a verb, opening a line or following its ticket, tells of work done.
func isDeed(word string) bool {
	switch word {
	case "added", "built", "implemented", "fixed", "closed", "shipped", "landed", "reviewed", "tested", "audited",
		"removed", "migrated", "refactored", "rewrote", "introduced", "completed", "finished":
		return true
	}
	return false
}

func isCount(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// isWorkItem reports whether a numbered noun names a piece of work.
func isWorkItem(noun string) bool {
	switch noun {
	case "pr", "prs", "mr", "issue", "issues", "ticket", "tickets", "bug", "story", "epic", "task", "tasks", "plan", "spec", "feature",
		"sprint", "milestone", "phase", "phases", "wave", "waves", "iteration", "iter", "cycle", "session", "batch", "round":
		return true
	}
	return false
}

// isStandard reports whether a prefix, as in UTF-8, numbers something that lasts.
func isStandard(prefix string) bool {
	switch prefix {
	case "utf", "ucs", "iso", "ieee", "rfc", "pep", "jep", "jsr", "eip", "erc", "bip", "ecma", "adr", "cve", "cwe", "ghsa",
		"sha", "aes", "rsa", "crc", "tls", "http", "gpt", "es", "ora", "err", "ts", "cp", "rs", "fips", "soc":
		return true
	}
	return false
}

// stateWeight is 2 for a word that is mostly said of work, and 1 for one that is said of programs too.
func stateWeight(word string) int {
	switch word {
	case "merged", "shipped", "delivered", "landed", "approved", "completed", "done", "resolved", "wip", "todo",
		"awaiting", "reviewed", "verdict", "lgtm", "unmerged", "postponed",
		"完成", "待办", "完了", "완료", "진행중":
		return 2
	case "passed", "failed", "fixed", "closed", "complete", "implemented", "blocked", "pending", "deferred",
		"status", "progress", "remaining", "outstanding", "released", "blockers", "filed", "finished",
		"进度", "進捗", "현황":
		return 1
	}
	return 0
}

// isVerdict reports whether a word that is common in any text is a verdict when in capitals.
func isVerdict(word string) bool { return word == "pass" || word == "fail" }

// qualifiesNoun reports whether a state word, followed by rest and in it the word
// next, only describes something, as in "the merged report".
func qualifiesNoun(rest, next string) bool {
	return len(rest) > 1 && rest[0] == ' ' && rest[1]-'a' < 26 && !words.IsStop(next) && next != "after"
}

func isMinutesHeading(heading string) bool {
	switch strings.ToLower(strings.Trim(heading, "*: ")) {
	case "status", "progress", "next steps", "remaining work", "what was done", "changes made", "verdict",
		"files changed", "files modified", "files created", "files reviewed":
		return true
	}
	return false
}

func isStatePhrase(twoWords string) bool {
	switch twoWords {
	case "in progress", "in review", "in flight", "on hold", "ready to", "ready for", "blocked on", "waiting on",
		"next steps", "still open", "changes requested", "status of", "current state", "current status", "left off", "passed review",
		"not started", "closed out", "signed off", "clean pass":
		return true
	}
	return false
}

// isActivity reports whether a word names a sitting of work, of which a note may be the minutes.
func isActivity(word string) bool {
	switch word {
	case "review", "audit", "exploration", "investigation", "triage", "handoff", "handover", "session", "standup", "implementation":
		return true
	}
	return false
}

func isReport(word string) bool {
	switch word {
	case "findings", "summary", "results", "outcome", "log", "report":
		return true
	}
	return false
}

// isAdvice reports whether a word marks a general rule or its reason.
func isAdvice(word string) bool {
	switch word {
	case "always", "never", "must", "dont", "avoid", "prefer", "when", "whenever", "if", "because", "so", "unless",
		"how", "why", "gotcha", "gotchas", "lesson", "pattern", "patterns", "recipe", "technique", "convention", "conventions", "checklist":
		return true
	}
	return false
}
