package english

import (
	"slices"
	"strings"
)

// Polarity is what negations and contrasts do to a word.
type Polarity uint8

// The polarities. Two negations cancel out: X is affirmed in "never stop X" and in
// "do not ship without X".
const (
	Affirmed  Polarity = iota
	Denied             // "do not use X", "no X", "without X", "avoid X"
	Displaced          // "Y instead of X", "Y, not X", "prefer Y over X"
)

// Stance is what a text means to do with something that it names.
type Stance uint8

// The stances.
const (
	Taken     Stance = iota // it uses or does it
	Dropped                 // it removes it, or refuses to
	Left                    // it starts from it: "port the X code to Y"
	Discussed               // it only talks about it
)

// scope is what is in force at one point of a clause.
type scope struct {
	negated, prohibiting bool // to the end of the clause
	lacking, dated       bool // to the end of the noun phrase: "no X", "the old X"
	contrast             int  // the position after the contrast in force, or 0

	removing, leaving, discussing bool
	verb                          Role // the last verb of change
	prefers, chosen, subordinate  bool
}

// readClause gives each word of a clause its polarity and stance. The rest of the
// sentence may refer back to it, and what came before may have negated it.
func readClause(all, rest Words, negated bool) {
	s, outside := scope{negated: negated}, scope{}
	all[0].deniesClause = negated
	leading, inParentheses := true, false
	for i := range all {
		w := &all[i]
		if w.Gap != " " {
			if inParentheses && strings.Contains(w.Gap, ")") {
				s, inParentheses = outside, false
			}
			if !inParentheses && strings.LastIndexByte(w.Gap, '(') > strings.LastIndexByte(w.Gap, ')') {
				outside, s.subordinate, inParentheses = s, true, true
			}
		}
		w.Leading = leading
		if isNoun(all, i) {
			w.Role = Content
		}
		if (s.subordinate && !inParentheses || all[0].Is("to")) && resumes(all, i) {
			s = scope{negated: all[:i].Negated() && !all[0].Is("to")}
		}
		if subordinates(w) {
			s.subordinate, s.chosen = true, false
		}
		w.Subordinate = s.subordinate
		s.step(all, i)
		w.Polarity, w.Stance, w.Chosen = s.polarity(), s.stance(), s.chosen
		if w.Literal && isDeniedByAffix(all, i) {
			w.Polarity, w.Stance = Denied, Dropped
		}
		leading = leading && isPreamble(all, i)
	}
	readEnding(all, rest)
}

// isPreamble reports whether a word can come before the verb that a clause is about.
func isPreamble(all Words, i int) bool {
	switch w := &all[i]; w.Role {
	case Filler, Divides, Joins:
		return true
	case Prohibits: // "stop rotating keys", but not "stop the server"
		return strings.Contains(w.Text, " ") || strings.HasSuffix(all.At(i+1).Text, "ing")
	default:
		return w.Stem == "" || w.Text == "let"
	}
}

// isDeniedByAffix is true of the parts of X in "non-X" and "X-free".
func isDeniedByAffix(all Words, i int) bool {
	first, next := i, i+1
	for first > 0 && all[first].Gap == "" {
		first--
	}
	for next < len(all) && all[next].Gap == "" {
		next++
	}
	return all.At(first-1).Is("non") || all.At(next).Is("free") && all[next].Gap == "-"
}

// isNoun spots a verb's spelling used as a noun: "a block", "the Redux store", "schema changes".
func isNoun(all Words, i int) bool {
	w, before := &all[i], all.At(i-1)
	if !w.Role.IsVerb() || w.Leading || strings.Contains(w.Text, " ") {
		return false
	}
	isSubject := before.IsContent() && all.At(i+1).Is("is", "isnt", "does", "doesnt", "has") // "a second stop does nothing"
	return isSubject || before.Is("a", "an", "the", "our", "its", "use", "add", "adopt") || w.Role != Prohibits &&
		(w.IsName() || before.IsContent() && !strings.HasSuffix(before.Text, "ly") && !w.Is("use", "disabled", "prefers"))
}

func (s *scope) polarity() Polarity {
	denied := s.negated != s.prohibiting
	switch {
	case s.contrast > 0 && !denied:
		return Displaced
	case s.contrast == 0 && (denied || s.lacking):
		return Denied
	}
	return Affirmed
}

func (s *scope) stance() Stance {
	switch {
	case s.discussing, s.dated:
		return Discussed
	case s.lacking, (s.polarity() != Affirmed) != s.removing:
		return Dropped
	case s.leaving:
		return Left
	}
	return Taken
}

func (s *scope) step(all Words, i int) {
	w := &all[i]
	if s.prefers && s.contrast == 0 && (w.Is("over") && all[i-1].Stem != "" || w.Is("to") && prefersTo(all, i)) && !w.Literal {
		w.Role, w.Stem = Contrast, ""
	}
	switch w.Role {
	case Negation:
		s.negate(all, i)
	case Prohibits:
		s.prohibiting = !s.prohibiting
		s.denyClause(all, i)
	case Contrast:
		s.contrast, s.removing, s.lacking = i+1, false, false
	case Removes:
		s.removing = true
	case Replaces, Converts:
		s.verb, s.leaving = w.Role, true
	case Moves:
		s.verb = Moves
	case Adopts:
		s.chosen = true
		s.prefers = s.prefers || slices.Contains([]string{"prefer", "favour", "favor", "choos", "chose", "pick"}, w.Stem) || picksOver(all[i:])
		// "Drop Y to use X" turns round, and so does "instead of Y use X"; "drop the use of X" does not.
		s.removing = s.removing && all[i-1].Role == Removes
		if s.contrast == 1 && i > 1 {
			s.contrast = 0
		}
	case Discusses:
		s.discussing = s.discussing || w.Leading
	case Wonders:
		s.discussing = true
	case Dates:
		s.dated = true
	case Preposition:
		s.follow(all, i)
	}
}

// picksOver tells "use X over Y" from "use X to send Z over Y", given the words from the verb on.
func picksOver(all Words) bool {
	i := 1
	for all.At(i).IsContent() {
		i++
	}
	return all.At(i).Is("over")
}

// prefersTo tells "prefer X to Y" from "prefer to use X" and "prefer X to build Y".
func prefersTo(all Words, i int) bool {
	return all[i-1].IsContent() && all.Index("prefer", "prefers") >= 0 && all[i:].Index("over") < 0 &&
		(continuesList(all, i+1) || all.At(i+2).Role == Preposition)
}

func (s *scope) negate(all Words, i int) {
	switch w, next := &all[i], all.At(i+1); {
	case w.Is("non"): // of the next word only
	case w.Is("without", "away from", "out of"):
		s.negated, s.removing, s.lacking = !s.negated, false, false
	case w.Is("no") && !next.Is("need", "reason", "point", "plan", "plans", "way", "use", "circumstances", "account", "means", "intention"):
		s.lacking = true
		// "No test needs X" and "it needs no X" deny the whole; "run it with no X" does not.
		w.deniesClause = !s.subordinate && all.At(i-1).Role != Preposition
	default:
		// A negation cancels one just before it ("can't not X", "no reason not to X"), and otherwise
		// adds to it ("neither X nor Y").
		s.negated, s.removing = !s.negated || !w.Leading && !next.Is("to") || w.Is("nor"), false
		s.denyClause(all, i)
	}
}

// denyClause marks word i as what denies the main verb, unless it cancels an earlier negation.
func (s *scope) denyClause(all Words, i int) {
	// In "pin it to avoid X" only the purpose is denied.
	if s.subordinate || s.contrast > 0 || all[i].Role == Prohibits && !all[i].Leading && all[i-1].Is("to", "and") {
		return
	}
	for j := range i {
		all[j].deniesClause = false
	}
	all[i].deniesClause = s.negated != s.prohibiting
}

// follow reads a preposition, which ends a noun phrase and may turn from what is left to what is taken.
func (s *scope) follow(all Words, i int) {
	w := &all[i]
	s.lacking, s.dated = false, false
	// What is displaced ends here if it is one thing ("instead of npm in CI"), but not if
	// it is a whole action ("instead of keeping them in Redis").
	if first := all.At(s.contrast); s.contrast > 0 && s.contrast < i &&
		(w.Is("for", "when") || first.IsContent() && !strings.HasSuffix(first.Text, "ing") && (s.contrast == i-1 || first.IsName())) {
		s.contrast = 0
	}
	switch {
	case w.Is("in favour of", "in favor of"):
		*s = scope{chosen: true, discussing: s.discussing, subordinate: s.subordinate}
	case w.Is("from"):
		s.leaving, s.chosen = s.verb != Content || all[i:].Index("to", "into", "onto") >= 0, false
	case w.Is("off"):
		s.removing = s.removing || s.verb == Moves || s.verb == Converts
	case s.verb == Replaces && w.Is("with", "by", "for"),
		s.verb == Converts && w.Is("in", "as", "with", "using", "on"),
		w.Is("to", "into", "onto") && (s.leaving || s.verb != Content):
		s.leaving, s.chosen = false, true
		if all[:i].Index("off", "out of", "away from") >= 0 {
			s.negated, s.removing = all[:i].Negated(), false
		}
	case w.Is("by", "with", "using", "via"):
		// "Avoid X by using Y" takes Y; "avoid using Y" does not.
		s.prohibiting = s.prohibiting && !w.Is("by")
		s.removing, s.chosen = s.removing && w.Is("using"), true
	case w.Is("against") && all.At(i+1).Is("using"):
		s.prohibiting = true
	case w.Is("in", "on", "to", "into", "onto", "over", "through", "as", "against"):
		s.chosen = true
	case w.Is("for"): // "add an importer for X" chooses the importer
		s.chosen = false
	}
}

// readEnding applies what comes after its subject: "turn X off", "X was ruled out", "X won't work".
func readEnding(all, rest Words) {
	// In "we tried X but couldn't" the negation has no verb of its own.
	if rest.At(0).Is("but") && rest.At(len(rest)-1).Role == Negation && !slices.ContainsFunc(rest, func(w Word) bool { return w.IsContent() }) {
		discuss(all)
	}
	for i := range all {
		w, next := &all[i], all.At(i+1)
		switch {
		case w.Role == Dismisses:
			discuss(all)
		case w.Is("out of") || w.Is("off", "down", "out") && !next.IsContent() && !next.Is("the", "of"):
			if verb := all[:i].Index("turn", "switch", "shut", "take", "tear", "pull"); verb >= 0 {
				reverse(all[verb:i])
			}
		case w.Is("disabled", "false") && !next.IsContent(),
			(w.Role == Removes || w.Role == Prohibits) && all.At(i-1).Is("be", "is", "are", "gets"):
			if w.Polarity == Affirmed || w.Role == Prohibits && w.Polarity == Denied { // not "X must not be removed"
				reverse(all[:i])
			}
		case w.Role == Negation && !w.Is("no") && !undoes(all[i:]) && !takesIt(rest):
			discuss(deniedSubject(all, i))
		}
	}
}

// deniedSubject returns the subject of the verb that the negation at word i denies: all that
// comes before in "the X server won't do", and just the X in "test that X is not used".
func deniedSubject(all Words, i int) Words {
	if all[i].deniesClause && !all[all.Leader()].Role.IsVerb() {
		return all[:i]
	}
	if !all.At(i-1).Is("is", "are") {
		return nil
	}
	first := i - 1
	for all.At(first - 1).IsContent() {
		first--
	}
	return all[first:i]
}

// undoes reports whether a negation is of a removal or a ban, and so keeps its subject: "X must not be removed".
func undoes(all Words) bool {
	return slices.ContainsFunc(all, func(w Word) bool { return w.Role == Removes || w.Role == Prohibits })
}

// takesIt reports whether the rest of a sentence adopts the subject after all: "X needs no server, so use it".
func takesIt(rest Words) bool {
	at := rest.Index("it", "them")
	return rest.At(at-1).Role == Adopts && !slices.ContainsFunc(rest[:at], func(w Word) bool { return Negates(w.Text) })
}

func discuss(all Words) {
	for i := range all {
		all[i].Stance = Discussed
	}
}

func reverse(all Words) {
	for i := range all {
		switch all[i].Stance {
		case Taken:
			all[i].Stance = Dropped
		case Dropped:
			all[i].Stance = Taken
		}
	}
}
