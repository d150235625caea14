package statement

import (
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"memo/internal/words"
)

// A reader turns sentences into statements. It remembers what it found out about
// each word, which costs more than everything else here.
type reader struct{ known words.Table[meaning] }

// A meaning is what is known of a word away from any sentence.
type meaning struct {
	term   uint32 // the hash of its stem; 0 for a stop word
	role   role
	claims bool
}

var readers = sync.Pool{New: func() any { return new(reader) }}

func meaningOf(word string) meaning {
	m := meaning{role: roleOf(word), claims: isClaimWord(word)}
	if m.role == opposite {
		word = oppositeOf(word)
	}
	if !words.IsStop(word) {
		m.term = crc32.ChecksumIEEE([]byte(words.Stem(word))) | 1
	}
	return m
}

// A reading is a statement in the making.
type reading struct {
	Statement
	sentence    string
	typed       []string // the figures with their units
	previous    role
	contrasting bool // the next term is what is not meant
	claims      bool // it has a word by which a rule or a setting is stated
	subordinate bool // inside a condition or a relative clause
}

func (r *reader) read(sentence string, headline bool) Statement {
	g := reading{sentence: sentence}
	g.terms = make([]uint32, 0, 16)
	words.Scan(sentence, func(word []byte, start, end int, kind words.Kind) {
		if start == 0 && leansOnContext(word) {
			g.contextual = true
		}
		if kind == words.Joined && strings.Contains(sentence[start:end], "-") {
			return // "read-only" is its two words; addCard is more than "add card"
		}
		m := r.known.Get(word, meaningOf)
		current := g.roleAt(word, start, kind, m.role)
		g.take(word, m.term, current)
		g.previous = current
		g.claims = g.claims || current == unit || current == emphasis || current == condition && start == 0 || kind == words.Word && m.claims
	})
	g.Headline = headline
	g.contextual = g.contextual || !headline && !g.isAssertion()
	slices.Sort(g.terms)
	g.terms = slices.Compact(g.terms)
	for i, typed := range g.typed {
		g.typed[i] = canonical(typed)
	}
	g.figures = strings.Join(g.typed, " ")
	return g.Statement
}

// isAssertion tells a sentence that lays something down from a label, a task, a
// line of a changelog or the tail of another sentence.
func (g *reading) isAssertion() bool {
	first, last := g.sentence[0], g.sentence[len(g.sentence)-1]
	opening, rest, _ := strings.Cut(g.sentence, " ")
	switch {
	case opening == "WHEN" || opening == "WHEN**", // a step of a scenario
		strings.HasSuffix(opening, "ing") && !g.negated && !slices.ContainsFunc(strings.Fields(rest), isFiniteVerb), // "Skipping tests", under a heading such as "Mistakes"
		strings.Count(g.sentence, ": ") > 1, // the fields of a record
		first == '[' || first-'0' < 10 || last == ':' || last == ',' || last == '*' && !g.claims:
		return false
	case len(g.typed) > 0:
		_, suffix := splitFigure(g.typed[0])
		return g.claims || suffix != "" || strings.Contains(g.sentence, "%") || first >= utf8.RuneSelf
	}
	return g.claims || g.negated || first-'A' < 26 || first >= utf8.RuneSelf
}

// roleAt returns what a word does at its place in the sentence.
func (g *reading) roleAt(word []byte, start int, kind words.Kind, current role) role {
	before := g.sentence[:start]
	afterComma := (g.subordinate || current == negation) && strings.HasSuffix(strings.TrimRight(before, " *\r\n"), ",")
	g.subordinate = g.subordinate && !afterComma
	if kind != words.Word { // the parts of an identifier only name it
		if string(word) == "not" || current == opposite {
			return occasion
		}
		return plainWord
	}
	switch {
	case current == figure && g.previous == figure && len(word) == 3 && strings.HasSuffix(before, ","):
		return unit // the rest of 10,000
	case current == figure && (g.previous == counter || isGlued(before)),
		current == unit && g.previous != figure:
		return plainWord
	case current == figure && (strings.HasSuffix(before, "~") || strings.HasSuffix(before, "–")),
		g.previous == figure && isTallied(word):
		return occasion
	case current == negation && afterComma && string(word) == "not":
		return contrast
	case current == negation && (g.subordinate || g.negated || strings.LastIndexByte(before, '(') > strings.LastIndexByte(before, ')')):
		return occasion // it denies some part, and there is no telling which
	case current == negation && string(word) == "no" && !endsInVerb(before) && !strings.HasPrefix(g.sentence[start:], "no longer"):
		return occasion // "no changes" is a remark on the matter in hand
	default:
		return current
	}
}

func (g *reading) take(word []byte, term uint32, current role) {
	switch current {
	case figure:
		g.typed = append(g.typed, string(word))
		return
	case unit:
		g.typed[len(g.typed)-1] += string(word)
		return
	case negation:
		g.negated = true
		return
	case contrast:
		g.contrasting = true
		return
	case emphasis:
		return
	case occasion:
		g.contextual = true
	case condition:
		g.subordinate = true
	case opposite:
		g.contextual = g.contextual || g.subordinate
		g.negated = !g.negated
	}
	if term != 0 {
		g.terms = append(g.terms, term)
		if g.contrasting {
			g.contrast, g.contrasting = term, false
		}
	}
}

// isGlued reports whether a number that follows this text is part of a
// reference, as in #12, file.go:40 or L3/4, and so names a thing instead of measuring it.
func isGlued(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return strings.ContainsRune("#§:/", last)
}

func endsInVerb(text string) bool {
	text = strings.TrimRight(text, " ")
	return isFiniteVerb(text[strings.LastIndexByte(text, ' ')+1:])
}

// isFiniteVerb knows the few verbs that most statements of fact hang on.
func isFiniteVerb(word string) bool {
	return slices.Contains([]string{"is", "are", "has", "have", "need", "needs", "uses", "takes", "requires", "must", "should"}, word)
}
