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
func (c clause) reach() clause {
	rest := c.after(c.verbAt())
	// What a thing is removed from is changed.
	if at := rest.index(purpose); at >= 0 && rest.word(at) == "from" && c.words.At(c.verbAt()).Role == english.Removes {
		return rest.slice(0, at+1+len(rest.after(at).until(purpose).words))
	}
	return rest.until(purpose)
}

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

// A cue is a set of English words, separated by white space, that plays one part in a
// sentence about work. Words that name a subject belong in the vocabulary instead.
type cue string

// has reports whether a folded word, or the verb of a phrase such as "set up", is a form of one in the set.
func (c cue) has(word string) bool {
	word, _, _ = strings.Cut(word, " ")
	for member := range strings.FieldsSeq(string(c)) {
		if strings.HasPrefix(word, member[:len(member)-1]) && slices.Contains(english.Forms(member), word) {
			return true
		}
	}
	return false
}

// Verbs.
const (
	creating cue = `add build built create implement introduce design develop integrate prototype set write
		launch offer draft scaffold install adopt bring pull`
	sweeping cue = `rewrite rewrote reimplement redesign overhaul revamp rebuild rework restructure rearchitect
		reorganize reorganise migrate port convert switch swap replace upgrade modernize modernise refactor rebrand`
	remaking cue = `redesign overhaul revamp rebrand rearchitect`
	touching cue = `change touch modify modification edit alter`
	altering     = touching + ` make update rename remove drop delete move split merge extend
		break tweak adjust bump restyle patch expose use work raise lower increase disable skip show display put insert hide`
	inspecting cue = `read check verify confirm ensure review inspect look investigate examine study research explore
		search grep find list run rerun test measure profile benchmark compare trace reproduce debug analyze analyse
		audit document note ask understand count watch monitor revert undo`
	repairing cue = `fix resolve debug diagnose investigate repair stop prevent eliminate reduce cut speed optimize
		optimise upgrade refactor stabilize stabilise patch find track`

	changing = creating + " " + sweeping + " " + altering
	verbs    = changing + " " + inspecting + " " + repairing
)

// Other parts of a sentence.
const (
	// preamble may come before the verb: "now let me quickly start adding".
	preamble cue = `let go start begin continue keep try quickly finally want need plan time currently`
	// novelty marks something that the product did not offer before.
	novelty  cue = `feature support option ability mode integration system dashboard page screen tool generic`
	audience cue = `user customer people admin visitor member client team everyone`

	// place leads to where a change is made, and purpose to why or with what.
	place   cue = `to in on into onto of across at inside`
	purpose cue = `for that without instead rather before after when while against using from by with via`

	// sameness allows no change at all, and likeness none that shows.
	sameness  cue = `unchanged untouched unmodified intact frozen alone`
	constancy     = sameness + " " + likeness
	likeness  cue = `same identical`
	confining cue = `only limited confined restricted`
	// container says that a name is a path, and does not narrow it: "the db folder".
	container cue = `folder directory dir file code`
	linking   cue = `must stay remain keep kept leave left exactly backward fully entirely completely strictly`

	// filler says nothing of a subject, so sharing it with the task proves nothing.
	filler cue = `existing current code codebase file function method class module helper logic app application
		project system feature support user data issue bug problem thing stuff part step task way bit small few minor
		one two last other more less get got
		clean cleanup tidy finish continue remaining rest progress done case value name number time
		implementation approach solution correct correctly properly simple basic initial main handle rewrite let
		script variable type error failure fail pass result output input quick idea todo detail`

	unspecific = filler + " " + verbs + " " + purpose + " " + place + " " + linking
)
