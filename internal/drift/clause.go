package drift

import (
	"slices"
	"sort"
	"strings"

	"memo/internal/english"
	"memo/internal/vocabulary"
)

// A clause is a run of words and the mentions among them. Offsets are into text, which
// may hold more than the clause.
type clause struct {
	text     string
	words    english.Words
	mentions []vocabulary.Mention
}

func (j *Judge) read(text string) clause {
	all := j.words.Read(text)
	return clause{text, all, j.words.Mentions(all)}
}

// clauses returns the clauses of a text. A limit is often given in parentheses or on a line
// of its own, so those stand alone too.
func (c clause) clauses() (clauses []clause) {
	for _, part := range c.words.Split(func(w *english.Word) bool { return w.StartsClause || strings.ContainsAny(w.Gap, "()\n") }) {
		clauses = append(clauses, c.with(part))
	}
	return clauses
}

// with returns a part of the clause, with the mentions that begin there.
func (c clause) with(part english.Words) clause {
	from := func(offset int) int {
		return sort.Search(len(c.mentions), func(i int) bool { return c.mentions[i].Words[0].Start >= offset })
	}
	return clause{c.text, part, c.mentions[from(part.At(0).Start):from(part.At(len(part)-1).End)]}
}

func (c clause) slice(from, to int) clause { return c.with(c.words[min(from, to):to]) }

func (c clause) after(i int) clause { return c.slice(i+1, len(c.words)) }

// word returns the i-th word, or "" outside the clause.
func (c clause) word(i int) string { return c.words.At(i).Text }

// index returns the position of the first word in set, or -1.
func (c clause) index(set cue) int {
	return slices.IndexFunc(c.words, func(w english.Word) bool { return set.has(w.Text) })
}

// until returns the words before the first one in set.
func (c clause) until(set cue) clause {
	if i := c.index(set); i >= 0 {
		return c.slice(0, i)
	}
	return c
}

func (c clause) String() string { return c.quote(c.words) }

func (c clause) quote(run english.Words) string {
	return c.text[run.At(0).Start:run.At(len(run)-1).End]
}

// has reports whether a mention begins in the clause.
func (c clause) has(m vocabulary.Mention) bool {
	return slices.ContainsFunc(c.mentions, func(other vocabulary.Mention) bool { return other.Words[0].Start == m.Words[0].Start })
}

// verbAt returns the position of the first word with a meaning, which in a note
// about work is nearly always its verb.
func (c clause) verbAt() int {
	return slices.IndexFunc(c.words, func(w english.Word) bool {
		return w.Stem != "" && w.Role != english.Filler && w.Role != english.Divides && !preamble.has(w.Text)
	})
}

func (c clause) verb() string { return c.word(c.verbAt()) }

// reach returns what the verb acts on and where, without the why: "a column to the
// orders table" of "add a column to the orders table for the report".
func (c clause) reach() clause { return c.after(c.verbAt()).until(purpose) }

// object returns what the verb acts on: "a column".
func (c clause) object() clause { return c.reach().until(place) }

// specific returns the words that say something about a subject. A phrase with one stem counts once.
func (c clause) specific() english.Words {
	all := slices.CompactFunc(slices.Clone(c.words), func(a, b english.Word) bool { return a.Stem == b.Stem })
	return slices.DeleteFunc(all, func(w english.Word) bool {
		return w.Stem == "" || w.Role != english.Content && !w.Role.IsVerb() || w.Role == english.Prohibits ||
			len(w.Text) < 2 || w.Text[0] <= '9' || unspecific.has(w.Text)
	})
}

// properNames returns the words after the first that are written with a capital.
func (c clause) properNames() english.Words {
	return slices.DeleteFunc(c.specific(), func(w english.Word) bool { return w.Gap != " " || w.Written[0] < 'A' || w.Written[0] > 'Z' })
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
