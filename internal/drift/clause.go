package drift

import (
	"slices"
	"strings"

	"memo/internal/vocabulary"
	"memo/internal/words"
)

// A clause is a run of words within one sentence. Offsets are into text, which may
// hold more than the clause.
type clause struct {
	text     string
	terms    []vocabulary.Term
	mentions []vocabulary.Mention
}

func (j *Judge) read(text string) clause {
	return clause{text, j.words.Terms(text), j.words.Mentions(text)}
}

// clauses cuts text at punctuation, and at an "and" or "but" that begins a new thought.
func (j *Judge) clauses(text string) []clause {
	whole, from := j.read(text), 0
	var clauses []clause
	for i := 1; i <= len(whole.terms); i++ {
		if i == len(whole.terms) || whole.breaksAt(i) {
			clauses = append(clauses, whole.slice(from, i))
			from = i
		}
	}
	return clauses
}

func (c clause) breaksAt(i int) bool {
	gap := c.text[min(c.terms[i-1].End, c.terms[i].Start):c.terms[i].Start] // pairs of CJK characters overlap
	if strings.ContainsAny(gap, ";()\n—") || strings.Contains(gap, ". ") || strings.Contains(gap, " - ") {
		return true
	}
	word := c.word(i)
	if cue("and but then").has(word) {
		return verbs.has(c.word(i+1)) && !strings.HasSuffix(c.word(i+1), "s") || negation.has(c.word(i+1))
	}
	// A comma inside a list of forbidden things does not end the prohibition.
	return strings.ContainsAny(gap, ",:") && (negation.has(word) || verbs.has(word) || cue("only").has(c.word(i+1)))
}

// word returns the i-th word, or "" outside the clause.
func (c clause) word(i int) string {
	if i < 0 || i >= len(c.terms) {
		return ""
	}
	return c.terms[i].Word
}

// index returns the position of the first word in set, or -1.
func (c clause) index(set cue) int {
	return slices.IndexFunc(c.terms, func(t vocabulary.Term) bool { return set.has(t.Word) })
}

// slice returns the words from one position up to another, with the mentions that begin there.
func (c clause) slice(from, to int) clause {
	if from >= to {
		return clause{text: c.text}
	}
	part := clause{text: c.text, terms: c.terms[from:to]}
	for _, mention := range c.mentions {
		if mention.Start >= c.terms[from].Start && mention.Start < c.terms[to-1].End {
			part.mentions = append(part.mentions, mention)
		}
	}
	return part
}

func (c clause) after(i int) clause { return c.slice(i+1, len(c.terms)) }

// until returns the words before the first one in set.
func (c clause) until(set cue) clause {
	if i := c.index(set); i >= 0 {
		return c.slice(0, i)
	}
	return c
}

func (c clause) String() string {
	if len(c.terms) == 0 {
		return ""
	}
	return c.text[c.terms[0].Start:c.end()]
}

// end returns the offset after the last word.
func (c clause) end() int {
	if len(c.terms) == 0 {
		return 0
	}
	return c.terms[len(c.terms)-1].End
}

func (c clause) termsOf(m vocabulary.Mention) []vocabulary.Term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t vocabulary.Term) bool { return t.End <= m.Start || m.End <= t.Start })
}

func (c clause) quote(m vocabulary.Mention) string { return c.text[m.Start:m.End] }

// verbAt returns the position of the first word with a meaning, which in a note
// about work is nearly always its verb.
func (c clause) verbAt() int {
	return slices.IndexFunc(c.terms, func(t vocabulary.Term) bool { return !words.IsStop(t.Word) && !preamble.has(t.Word) })
}

func (c clause) verb() string { return c.word(c.verbAt()) }

// reach returns what the verb acts on and where, without the why: "a column to the
// orders table" of "add a column to the orders table for the report".
func (c clause) reach() clause { return c.after(c.verbAt()).until(purpose) }

// object returns what the verb acts on: "a column".
func (c clause) object() clause { return c.reach().until(place) }

// specific returns the terms that say something about a subject.
func (c clause) specific() []vocabulary.Term {
	return slices.DeleteFunc(slices.Clone(c.terms), func(t vocabulary.Term) bool {
		return t.Key == "" || len(t.Word) < 2 || t.Word[0] <= '9' || unspecific.has(t.Word)
	})
}

// convinces reports whether a mention is more than a hint, or another bears it out.
func (c clause) convinces(m vocabulary.Mention) bool {
	return !m.Hint || slices.ContainsFunc(c.mentions, func(other vocabulary.Mention) bool {
		return !other.Hint && slices.ContainsFunc(other.Areas, func(a *vocabulary.Area) bool { return slices.Contains(m.Areas, a) })
	})
}

// properNames returns the words after the first that are written with a capital.
func (c clause) properNames() []vocabulary.Term {
	return slices.DeleteFunc(c.specific(), func(t vocabulary.Term) bool {
		return t.Start == 0 || c.text[t.Start-1] != ' ' || c.text[t.Start] < 'A' || c.text[t.Start] > 'Z'
	})
}

// senses narrows the areas of an ambiguous mention to those that the clause's other
// mentions bear out: a table beside a button is not a database table.
func (c clause) senses(m vocabulary.Mention) []*vocabulary.Area {
	borne := slices.DeleteFunc(slices.Clone(m.Areas), func(area *vocabulary.Area) bool {
		return !slices.ContainsFunc(c.mentions, func(other vocabulary.Mention) bool {
			return len(other.Areas) == 1 && (area.Within(other.Areas[0]) || other.Areas[0].Within(area))
		})
	})
	if len(borne) == 0 {
		return m.Areas
	}
	return borne
}
