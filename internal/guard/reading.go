package guard

import (
	"slices"
	"strings"
	"unicode"

	"memo/internal/vocabulary"
	"memo/internal/words"
)

// stance is what a text means to do with something that it names.
type stance uint8

const (
	taken     stance = iota // uses or does it
	dropped                 // removes it, or refuses to
	left                    // starts from it: "port the X code to Y"
	discussed               // only talks about it
)

// word is a word or fixed phrase in its place in a text.
type word struct {
	vocabulary.Term
	written  string
	stem     string // of Word, closed up
	initials string // what it is short for, if it is written in capitals
	gap      string // what stands between it and the word before
	role     role
	stance   stance
	kin      kin
	sentence int
	opens    bool // only grammar comes before it in its clause
	chosen   bool // the grammar marks it as a choice: "use X", "in X"
}

// matters reports whether the word has a subject of its own.
func (w word) matters() bool {
	return w.Key != "" && w.role == subjectMatter
}

// isName reports whether the word is written as products and identifiers are.
func (w word) isName() bool {
	rest := w.written
	if w.opens {
		rest = rest[1:]
	}
	return strings.ContainsFunc(rest, unicode.IsUpper) ||
		strings.ContainsFunc(w.written, unicode.IsDigit) && unicode.IsLetter(rune(w.written[0]))
}

// read splits a text into words and works out its stance on each.
func read(v *vocabulary.Vocabulary, text string) []word {
	all := splitWords(v, text)
	markKin(all)
	for _, clause := range clauses(all) {
		readClause(clause)
	}
	return all
}

func clauses(all []word) [][]word { return splitWhere(all, beginsClause) }

func sentences(all []word) [][]word {
	return splitWhere(all, func(all []word, i int) bool { return all[i].sentence != all[i-1].sentence })
}

func splitWhere(all []word, begins func(all []word, i int) bool) (parts [][]word) {
	for start, i := 0, 1; i <= len(all); i++ {
		if i == len(all) || begins(all, i) {
			parts, start = append(parts, all[start:i]), i
		}
	}
	return parts
}

// leader returns the first word of a clause that is more than grammar: in a plan, its verb.
func leader(clause []word) word {
	i := 0
	for i+1 < len(clause) && clause[i+1].opens {
		i++
	}
	return clause[i]
}

// longestSentence cuts up what is no prose, such as pasted code, which keeps the work linear.
const longestSentence = 100

func splitWords(v *vocabulary.Vocabulary, text string) []word {
	var all []word
	end, sentence := 0, 0
	for terms := v.Terms(text); len(terms) > 0; terms = terms[1:] {
		w := word{Term: terms[0], gap: text[min(end, terms[0].Start):terms[0].Start]}
		for n := min(3, len(terms)); n > 1; n-- {
			if phrase := words.Fold(text[w.Start:terms[n-1].End]); strings.Count(phrase, " ") == n-1 && roleOf(phrase) != subjectMatter {
				w.Word, w.End, terms = phrase, terms[n-1].End, terms[n-1:]
				break
			}
		}
		w.written, end = text[w.Start:w.End], w.End
		w.stem, w.initials = stems(w.Word), initialsIn(w.written)
		// A piece of an identifier, such as drop_table or built-in, is no grammar.
		if glued := w.gap == "" && len(all) > 0 || oneOf(w.gap, "-", "_", "/", ".") || strings.IndexAny(text[end:], "-_/(") == 0; !glued || w.Word == "non" {
			w.role = roleOf(w.Word)
		}
		if n := len(all); endsSentence(w.gap) || n >= longestSentence && all[n-longestSentence].sentence == sentence {
			sentence++
		}
		w.sentence = sentence
		all = append(all, w)
	}
	return all
}

func endsSentence(gap string) bool {
	if at := strings.IndexAny(gap, ".!?"); at >= 0 && strings.ContainsAny(gap[at:], " \n") {
		return true
	}
	// A single line break may be a wrapped line; a list item or a blank line is not.
	_, after, broken := strings.Cut(gap, "\n")
	return broken && strings.ContainsAny(after, "\n-*#") || strings.ContainsAny(gap, "。！？")
}

// beginsClause reports whether what was said before word i stops applying there.
func beginsClause(all []word, i int) bool {
	w := all[i]
	switch {
	case w.sentence != all[i-1].sentence, w.role == divides, strings.ContainsAny(w.gap, ";—–"), strings.Contains(w.gap, " - "):
		return true
	case strings.Contains(w.gap, "\n") && unicode.IsUpper(rune(w.written[0])) && w.role != subjectMatter:
		return true
	case w.role == joins:
		return w.Word == "and" && i+1 < len(all) && !continuesList(all, i+1)
	}
	return (strings.Contains(w.gap, ",") || strings.Contains(w.gap, ": ")) && !continuesList(all, i)
}

// continuesList tells "drop X and Y" from "drop X and use Y".
func continuesList(all []word, i int) bool {
	w := all[i]
	last := i+1 == len(all) || all[i+1].sentence != w.sentence || all[i+1].role == joins
	return oneOf(w.Word, "the", "its", "their", "any", "all", "our") || w.matters() && (w.isName() || last)
}

// clause is the state of the reading, word by word.
type clause struct {
	negated, removing, leaving, discussing bool

	phrase stance // what holds until the noun phrase ends
	verb   role   // the last verb of change
	chosen bool
}

func readClause(all []word) {
	var c clause
	opens := true
	for i := range all {
		w := &all[i]
		w.opens = opens
		if isNoun(all, i) {
			w.role = subjectMatter
		}
		c.step(all, i)
		w.stance, w.chosen = c.stance(), c.chosen
		opens = opens && (w.Key == "" || w.role == fills || w.role == divides || w.role == negates || w.role == joins || w.Word == "let")
		if i > 0 && all[i-1].Word == "non" || i+1 < len(all) && all[i+1].gap == "-" && all[i+1].Word == "free" {
			w.stance = dropped
		}
	}
	readEnding(all)
}

// isNoun spots a verb's spelling used as a noun: "a block", "the Redux store", "schema changes".
func isNoun(all []word, i int) bool {
	w := all[i]
	if w.role < removes || w.role > discusses || w.opens || i == 0 || w.Word == "using" || strings.Contains(w.Word, " ") {
		return false
	}
	before := all[i-1]
	return w.isName() || oneOf(before.Word, "a", "an", "the", "our", "its", "use", "add", "adopt") ||
		before.matters() && !strings.HasSuffix(before.Word, "ly") && !oneOf(w.Word, "use", "disabled")
}

func (c *clause) stance() stance {
	switch {
	case c.discussing:
		return discussed
	case c.phrase != taken:
		return c.phrase
	case c.negated != c.removing:
		return dropped
	case c.leaving:
		return left
	}
	return taken
}

func (c *clause) step(all []word, i int) {
	switch w := all[i]; w.role {
	case negates:
		// "Never stop X" cancels out; "do not do X without Y" does not.
		c.negated, c.removing = !c.negated || !w.opens, false
	case lacks:
		if w.Word == "no" {
			c.phrase = dropped
			// "no need for X" and "no reason to use X" reach past their noun.
			c.negated = c.negated || i+1 < len(all) && oneOf(all[i+1].Word, "need", "reason", "point", "plan", "plans")
		}
	case removes:
		c.removing = true
	case replaces, converts:
		c.verb, c.leaving = w.role, true
	case moves:
		c.verb = moves
	case adopts:
		c.chosen = true
		// "drop Y to use X" turns round; "drop the use of X" does not.
		c.removing = c.removing && all[i-1].role == removes
	case discusses:
		c.discussing = c.discussing || w.opens
	case wonders:
		c.discussing = true
	case dates:
		c.phrase = discussed
	case links:
		c.link(all, i)
	}
}

// link follows a preposition, which may turn from what is left to what is taken.
func (c *clause) link(all []word, i int) {
	c.phrase = taken
	arrives := func(w word) bool { return oneOf(w.Word, "to", "into", "onto") }
	switch w := all[i]; {
	case strings.HasPrefix(w.Word, "in favo"):
		*c = clause{chosen: true, discussing: c.discussing}
	case w.Word == "from":
		c.leaving = c.verb != subjectMatter || slices.ContainsFunc(all[i:], arrives)
	case w.Word == "off":
		c.removing = c.removing || c.verb == moves || c.verb == converts
	case c.verb == replaces && oneOf(w.Word, "with", "by", "for"),
		c.verb == converts && oneOf(w.Word, "in", "as", "with", "using", "on"),
		arrives(w) && (c.leaving || c.verb != subjectMatter):
		c.leaving, c.chosen = false, true
		if slices.ContainsFunc(all[:i], func(w word) bool { return oneOf(w.Word, "off", "out of", "away from") }) {
			c.negated, c.removing = all[0].role == negates, false
		}
	case oneOf(w.Word, "by", "with", "using", "via"):
		c.removing, c.chosen = c.removing && w.Word == "using", true
	case oneOf(w.Word, "in", "on", "to", "into", "onto", "over", "through", "as", "against"):
		c.chosen = true
	}
}

// readEnding applies what comes after its subject: "turn X off", "X was ruled out".
func readEnding(all []word) {
	for i, w := range all {
		particle := oneOf(w.Word, "off", "down", "out") && (i+1 == len(all) || !all[i+1].matters() && !oneOf(all[i+1].Word, "the", "of"))
		verb := slices.IndexFunc(all[:i], func(w word) bool { return oneOf(w.Word, "turn", "switch", "shut", "take", "tear", "pull") })
		switch {
		case w.role == dismisses:
			for j := range all {
				all[j].stance = discussed
			}
		case (particle || w.Word == "out of") && verb >= 0:
			reverse(all[verb:i])
		case oneOf(w.Word, "disabled", "false") && (i+1 == len(all) || !all[i+1].matters()),
			i > 0 && oneOf(all[i-1].Word, "be", "is", "are", "gets") && (w.role == removes || w.role == negates && strings.HasSuffix(w.Word, "ed")):
			reverse(all[:i])
		}
	}
}

func reverse(all []word) {
	for i, w := range all {
		switch w.stance {
		case taken:
			all[i].stance = dropped
		case dropped:
			all[i].stance = taken
		}
	}
}
