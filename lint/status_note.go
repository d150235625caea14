package lint

import (
	"slices"
	"strings"

	"memo/internal/statement"
	"memo/internal/words"
	"memo/memory"
)

var statusNote = Rule{
	Name:     "status-note",
	Severity: Warning,
	Summary:  "A lesson records the state of a ticket, review or task",
	Explanation: `The tracker and git already hold that, and keep it current. The copy is wrong within
days and still costs a line of the index at the start of every task.

Reported when signs add up in the name and description: a ticket, pull request or plan as the
subject, a state such as "merged" or "blocked", a review or session, a date; and in the body,
a status line or a ticked checklist. Citing a ticket as the source of a lesson is fine.

Delete the note. If the work taught something, write that down instead, in words that will
hold after the ticket is closed.`,
	On:    Lessons,
	Check: checkStatusNote,
}

func checkStatusNote(page *Page) {
	if evidence := statusEvidence(page.Lesson); evidence != nil {
		span := statement.DescriptionSpan(page.Doc)
		page.Report(Finding{
			Start: span.Start, End: span.End,
			Message: "records the state of work, not a lesson: “" + strings.Join(evidence, "”, “") + "”",
			Help:    "delete it, or rewrite it as what the work taught; `memo prune` lists such notes together",
		})
	}
}

// statusEvidence returns the words that mark a lesson as a status note, or nil if it is none.
func statusEvidence(lesson *memory.Lesson) []string {
	// No sign of weight 1 or 2 suffices alone: lessons cite tickets, and tests pass and fail.
	const enough = 3
	if lesson.Pinned || lesson.Enforces {
		return nil
	}
	var signs statusSigns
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
	if signs.total() < enough {
		return nil
	}
	var evidence []string
	for _, sign := range signs {
		if sign.weight > 0 && sign.text != "" && !slices.Contains(evidence, sign.text) {
			evidence = append(evidence, sign.text)
		}
	}
	return evidence
}

// The kinds of sign. Only the strongest of each kind counts.
const (
	ticketSign = iota
	stateSign
	activitySign
	dateSign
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

func (s *statusSigns) total() (sum int) {
	for _, sign := range s {
		sum += sign.weight
	}
	return sum
}

func (s *statusSigns) readHeadline(line string) {
	line = withoutQuotations(line[:min(len(line), 400)])
	tokens := slices.DeleteFunc(words.Tokens(line), func(t words.Token) bool { return t.Kind == words.Joined })
	for i, token := range tokens {
		typed := line[token.Start:token.End]
		if ticket, ok := ticketAt(line, tokens[i:]); ok {
			weight := 1
			// The subject of a sentence ("ABC-1 makes the cache…") is being explained; a label is not.
			if rest := line[ticket.End:]; i <= 1 && !strings.HasPrefix(rest, "'s") && !strings.HasPrefix(rest, "’s") {
				if weight = 2; opensLabel(rest) {
					weight = 3
				}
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
		if token.Kind != words.Word {
			continue
		}
		shouted := typed == strings.ToUpper(typed)
		switch weight := stateWeight(token.Text); {
		case weight == 2 && i == 0 && (shouted || opensLabel(line[token.End:])):
			s.note(stateSign, 3, typed)
		case shouted && (weight > 0 || isVerdict(token.Text)):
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
	s.readDate(line)
}

// readName looks at the file's name, which is often blunter than the description.
func (s *statusSigns) readName(name string) {
	tokens := slices.DeleteFunc(words.Tokens(name), func(t words.Token) bool { return t.Kind == words.Joined })
	for i, token := range tokens {
		noun := strings.TrimRight(token.Text, "0123456789")
		numbered := noun != token.Text || i+1 < len(tokens) && isCount(tokens[i+1].Text)
		switch last := i == len(tokens)-1; {
		case numbered && isWorkItem(noun):
			s.note(ticketSign, 1, name)
		case last && (noun == "status" || noun == "progress" || noun == "todo" || noun == "done"):
			s.note(stateSign, 1, name)
		case last && isActivity(noun):
			s.note(activitySign, 1, name)
		}
	}
	s.readDate(name)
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
	ticked := 0
	for i, block := range doc.Outline().Blocks {
		text := block.In(doc.Text)
		if block.Kind == memory.ListItem && (strings.HasPrefix(text, "[x]") || strings.HasPrefix(text, "[X]") || strings.HasPrefix(text, "✅")) {
			if ticked++; ticked == 2 {
				s.note(bodySign, 2, "[x]")
			}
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
	for at := 0; at < len(line); at++ {
		if mark := line[at]; mark == '`' || mark == '"' {
			if length := strings.IndexByte(line[at+1:], mark); length >= 0 {
				copy(blanked[at+1:], strings.Repeat("x", length))
				at += length + 1
			}
		}
	}
	return string(blanked)
}

// opensLabel reports whether the words before rest are a label for what follows.
func opensLabel(rest string) bool {
	rest = strings.TrimLeft(rest, " ")
	return rest == "" || rest[0] == ':' || strings.HasPrefix(rest, "—") || strings.HasPrefix(rest, "–") || strings.HasPrefix(rest, "- ") || strings.HasPrefix(rest, "：")
}
