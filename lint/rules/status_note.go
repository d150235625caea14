package rules

import (
	"slices"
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
