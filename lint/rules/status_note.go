package rules

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"memo/internal/compare"
	"memo/internal/words"
	"memo/lint/analysis"
	"memo/memory"
)

var statusNote = analysis.Rule{
	Name:     "status-note",
	Severity: analysis.Warning,
	Summary:  "A lesson records the state of a ticket, review or task",
	Explanation: `The tracker and git already hold that, and keep it current. The copy is wrong within
days and still costs a line of the index at the start of every task.

Reported when signs add up in the name and description: a ticket, pull request or plan as the
subject, a state such as "merged" or "blocked", a review or session, a date or commit; and in the
body, a status line, a ticked checklist or an opening that reports work done. Citing a ticket as the source of a lesson is fine.

Delete the note. If the work taught something, write that down instead, in words that will
hold after the ticket is closed.`,
	On:    analysis.Lessons,
	Check: checkStatusNote,
}

// enoughSigns is more than any common sign weighs alone: lessons cite tickets, and tests pass and fail.
const enoughSigns = 3

func checkStatusNote(page *analysis.Page) {
	if signs := readStatusSigns(page.Lesson); signs.total() >= enoughSigns {
		span := compare.DescriptionSpan(page.Doc)
		page.Report(analysis.Finding{
			Start: span.Start, End: span.End,
			Message: "records the state of work, not a lesson: “" + strings.Join(signs.evidence(), "”, “") + "”",
			Help:    "delete it, or rewrite it as what the work taught; `memo prune` lists such notes together",
		})
	}
}

// StatusCertainty says how sure the rule status-note is of a lesson that it reports:
// 0 if the signs only just suffice, and nearer 1 with each further one.
func StatusCertainty(lesson *memory.Lesson) float64 {
	surplus := float64(max(readStatusSigns(lesson).total()-enoughSigns, 0))
	return surplus / (surplus + 2)
}

func readStatusSigns(lesson *memory.Lesson) (signs statusSigns) {
	if lesson.Pinned || lesson.Enforces {
		return signs
	}
	signs.readHeadline(lesson.Description)
	signs.readName(memory.Stem(lesson.Path))
	if signs.total() > 0 {
		signs.readBody(lesson.Document)
	}
	switch lesson.Type {
	case memory.Feedback, memory.Gotcha, memory.Decision, memory.Rejected, memory.Assumption, memory.Baseline, memory.User:
		signs.note(adviceSign, -2, "")
	case memory.Reference:
		signs.note(adviceSign, -1, "")
	}
	return signs
}

// The kinds of sign. Only the strongest of each kind counts.
const (
	ticketSign = iota
	stateSign
	activitySign
	dateSign // or a commit
	nameSign
	openingSign
	bodySign
	adviceSign // counts against
	signKinds
)

type statusSigns [signKinds]struct {
	weight int
	text   string
}

func (s *statusSigns) note(kind, weight int, text string) {
	if old := s[kind].weight; weight*weight > old*old {
		s[kind].weight, s[kind].text = weight, text
	}
}

// evidence returns the words that count against the lesson.
func (s statusSigns) evidence() (texts []string) {
	for _, sign := range s {
		if sign.weight > 0 && !slices.ContainsFunc(texts, func(text string) bool { return strings.EqualFold(text, sign.text) }) {
			texts = append(texts, sign.text)
		}
	}
	return texts
}

func (s statusSigns) total() (sum int) {
	for _, sign := range s {
		sum += sign.weight
	}
	return sum
}

func (s *statusSigns) readHeadline(line string) {
	line = withoutQuotations(line[:min(len(line), 400)])
	tokens := slices.DeleteFunc(words.Tokens(line), func(t words.Token) bool { return t.Kind == words.Joined })
	afterTicket := 0 // the token that follows a ticket which is the subject
	for i, token := range tokens {
		if ticket, ok := ticketAt(line, tokens[i:]); ok {
			weight := 1
			// The subject of a sentence ("ABC-1 makes the cache…") is being explained; a label is not.
			if rest := line[ticket.End:]; i <= 1 && !strings.HasPrefix(rest, "'s") && !strings.HasPrefix(rest, "’s") {
				if weight = 2; opensLabel(rest) {
					weight = 3
				}
				afterTicket = slices.IndexFunc(tokens, func(t words.Token) bool { return t.Start >= ticket.End && !isCount(t.Text) })
			}
			s.note(ticketSign, weight, ticket.In(line))
		}
		next := ""
		if i+1 < len(tokens) {
			next = tokens[i+1].Text
		}
		if phrase := token.Text + " " + next; isStatePhrase(phrase) {
			s.note(stateSign, 2, line[token.Start:tokens[i+1].End])
		}
		if token.Text == "commit" && isCommitName(next) {
			s.note(dateSign, 1, line[token.Start:tokens[i+1].End])
		}
		if token.Kind == words.Word {
			s.readWord(line, tokens, i, next, afterTicket == i)
		}
	}
	s.readDate(line)
}

// readWord weighs the i-th of a headline's tokens, which the word next follows.
func (s *statusSigns) readWord(line string, tokens []words.Token, i int, next string, followsTicket bool) {
	token := tokens[i]
	typed := line[token.Start:token.End]
	shouted := typed == strings.ToUpper(typed)
	switch weight := stateWeight(token.Text); {
	case weight == 2 && i >= 2 && tokens[i-1].Text == "and" && stateWeight(tokens[i-2].Text) == 2:
		s.note(stateSign, 3, line[tokens[i-2].Start:token.End])
	case weight == 2 && i == 0 && (shouted || opensLabel(line[token.End:])):
		s.note(stateSign, 3, typed)
	case shouted && (weight > 0 || isVerdict(token.Text)):
		s.note(stateSign, 2, typed)
	case isDeed(token.Text) && (i == 0 || followsTicket):
		s.note(stateSign, 2, typed)
	case weight > 0 && qualifiesNoun(line[token.End:], next):
		s.note(stateSign, weight-1, typed)
	case weight > 0:
		s.note(stateSign, weight, typed)
	case isActivity(token.Text):
		if weight = 1; next == "of" && i <= 1 || isReport(next) || next == "" || opensLabel(line[token.End:]) || strings.HasPrefix(line[token.End:], " (20") {
			weight = 2
		}
		s.note(activitySign, weight, typed)
	case isAdvice(token.Text):
		s.note(adviceSign, -1, "")
	}
}

// readName looks at the file's name, which is often blunter than the description.
func (s *statusSigns) readName(name string) {
	parts := strings.FieldsFunc(strings.ToLower(name), func(c rune) bool { return c == '-' || c == '_' || c == ' ' })
	for i, part := range parts {
		noun, numbered := part, i+1 < len(parts) && isCount(parts[i+1])
		if at := strings.IndexAny(part, "0123456789"); at > 0 {
			noun, numbered = part[:at], true
		}
		switch last := i == len(parts)-1; {
		case numbered && (isSitting(noun) || isActivity(noun) && i+1 < len(parts) && givesDate(parts[i+1])):
			s.note(nameSign, 2, name)
		case numbered && (isWorkItem(noun) || s.isNamedAfterTicket(noun)),
			last && (stateWeight(noun) > 0 || noun == "plan"), i >= len(parts)-2 && (noun == "review" || last && isActivity(noun)):
			s.note(nameSign, 1, name)
		}
	}
	s.readDate(name)
}

// isNamedAfterTicket reports whether a numbered word of the name is the key of the ticket in the description.
func (s *statusSigns) isNamedAfterTicket(key string) bool {
	ticket := strings.ToLower(s[ticketSign].text)
	return len(ticket) > len(key) && strings.HasPrefix(ticket, key) && ticket[len(key)]-'a' >= 26
}

// readOpening looks at how the body begins. A lesson begins with its point and names
// its occasion later; a report begins with what was done, where and when.
func (s *statusSigns) readOpening(text string) {
	// Programs too fail and complete, and the body will say so again.
	if state := s[stateSign]; s.total() == state.weight && stateWeight(strings.ToLower(state.text)) < 2 {
		return
	}
	text = text[:min(len(text), 160)]
	var signs statusSigns
	signs.readHeadline(strings.TrimLeft(text, "*_ "))
	if strings.Contains(text, " branch `") || strings.Contains(text, "`feat/") || strings.Contains(text, "`feature/") || strings.Contains(text, "`fix/") {
		signs.note(nameSign, 1, "branch")
	}
	if deed := signs[stateSign].text; isDeed(strings.ToLower(deed)) && strings.HasPrefix(text, deed) {
		s.note(openingSign, 1, deed)
	}
	// A ticket and a date alone only say where a lesson came from.
	for _, kind := range [...]int{stateSign, activitySign} {
		if total := signs.total(); signs[kind].weight > 0 && total >= enoughSigns {
			s.note(openingSign, min(total/2, 2), signs[kind].text)
		}
	}
}

func (s *statusSigns) readDate(text string) {
	const length = len("2006-01-02")
	for at := 0; at+length <= len(text); at++ {
		if date := text[at : at+length]; date[:2] == "20" && date[4] == date[7] && (date[4] == '-' || date[4] == '_') && isCount(date[8:]) {
			s.note(dateSign, 1, date)
		}
	}
}

// readBody looks for a status line near the top, a ticked checklist and the headings of a report.
func (s *statusSigns) readBody(doc *memory.Document) {
	ticked, opened := 0, false
	for i, block := range doc.Outline().Blocks {
		text := block.In(doc.Text)
		if block.Kind == memory.ListItem && (strings.HasPrefix(text, "[x]") || strings.HasPrefix(text, "[X]") || strings.HasPrefix(text, "✅")) {
			if ticked++; ticked == 2 {
				s.note(bodySign, 2, "[x]")
			}
		}
		if !opened && block.Kind != memory.CodeBlock {
			s.readOpening(text)
			opened = block.Kind != memory.Heading
		}
		if block.Kind == memory.Heading && isMinutesHeading(text) {
			s.note(bodySign, 1, text)
		}
		if i > 5 || block.Kind == memory.CodeBlock {
			continue
		}
		for line := range strings.Lines(text) {
			label, value, found := strings.Cut(strings.ReplaceAll(line[:min(len(line), 60)], "*", ""), ":")
			if label = strings.ToLower(label); !found || label != "status" && label != "verdict" && label != "state" {
				continue
			}
			for _, token := range words.Tokens(value) {
				if stateWeight(token.Text) > 0 || isVerdict(token.Text) {
					s.note(bodySign, 2, label+": "+token.Text)
				}
			}
		}
	}
}

// withoutQuotations blanks what a line quotes or sets as code: it mentions those words without using them.
func withoutQuotations(line string) string {
	blanked := []byte(line)
	closed := 0 // the offset after the last closing mark
	for at, mark := range line {
		if at < closed || mark != '`' && mark != '"' && mark != '“' {
			continue
		}
		start := at + utf8.RuneLen(mark)
		if mark == '“' {
			mark = '”'
		}
		if n := strings.IndexRune(line[start:], mark); n >= 0 {
			closed = start + copy(blanked[start:], strings.Repeat("x", n)) + 1
		}
	}
	return string(blanked)
}

// opensLabel reports whether the words before rest are a label for what follows.
func opensLabel(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == ':' || strings.HasPrefix(rest, "—") || strings.HasPrefix(rest, "–") || strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "：")
}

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
	return oneOf(noun, "session", "round", "handoff", "standup")
}

// isDeed reports whether a verb, opening a line or following its ticket, tells of work done.
func isDeed(word string) bool {
	return oneOf(word, "added", "built", "implemented", "fixed", "closed", "shipped", "landed", "reviewed", "tested", "audited",
		"removed", "migrated", "refactored", "rewrote", "introduced", "completed", "finished")
}

func isCount(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

// isWorkItem reports whether a numbered noun names a piece of work.
func isWorkItem(noun string) bool {
	return oneOf(noun, "pr", "prs", "mr", "issue", "issues", "ticket", "tickets", "bug", "story", "epic", "task", "tasks", "plan", "spec", "feature",
		"sprint", "milestone", "phase", "phases", "wave", "waves", "iteration", "iter", "cycle", "session", "batch", "round")
}

// isStandard reports whether a prefix, as in UTF-8, numbers something that lasts.
func isStandard(prefix string) bool {
	return oneOf(prefix, "utf", "ucs", "iso", "ieee", "rfc", "pep", "jep", "jsr", "eip", "erc", "bip", "ecma", "adr", "cve", "cwe", "ghsa",
		"sha", "aes", "rsa", "crc", "tls", "http", "gpt", "es", "ora", "err", "ts", "cp", "rs", "fips", "soc")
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
	return oneOf(strings.ToLower(strings.Trim(heading, "*: ")), "status", "progress", "next steps", "remaining work", "what was done",
		"changes made", "verdict", "files changed", "files modified", "files created", "files reviewed")
}

func isStatePhrase(twoWords string) bool {
	return oneOf(twoWords, "in progress", "in review", "in flight", "on hold", "ready to", "ready for", "blocked on", "waiting on",
		"next steps", "still open", "changes requested", "status of", "current state", "current status", "left off", "passed review",
		"not started", "closed out", "signed off", "clean pass")
}

// isActivity reports whether a word names a sitting of work, of which a note may be the minutes.
func isActivity(word string) bool {
	return oneOf(word, "review", "audit", "exploration", "investigation", "triage", "handoff", "handover", "session", "standup", "implementation")
}

func isReport(word string) bool {
	return oneOf(word, "findings", "summary", "results", "outcome", "log", "report")
}

// isAdvice reports whether a word marks a general rule or its reason.
func isAdvice(word string) bool {
	return oneOf(word, "always", "never", "must", "dont", "avoid", "prefer", "when", "whenever", "if", "because", "so", "unless",
		"how", "why", "gotcha", "gotchas", "lesson", "pattern", "patterns", "recipe", "technique", "convention", "conventions", "checklist")
}
