package english

import (
	"strings"
	"unicode"
)

// readSentence settles the roles that depend on neighbours, finds the clauses and reads each.
func readSentence(all Words) {
	all[0].startsSentence, all[0].startsClause = true, true
	start, interrupted := 0, false
	for i := range all {
		settleRole(all, i)
		if i == 0 {
			continue
		}
		// "Do not, under any circumstances, use X" is one clause.
		if w := &all[i]; w.Gap != " " && strings.Contains(w.Gap, ",") && (interrupted || awaitsVerb(all[start:i])) {
			interrupted = !interrupted
		} else if startsClause(all, i) {
			w.startsClause, interrupted = true, false
			readClause(all[start:i], all[i:])
			start = i
		}
	}
	readClause(all[start:], nil)
}

// awaitsVerb reports whether a main clause so far ends in a negation.
func awaitsVerb(clause Words) bool {
	last := clause.At(len(clause) - 1)
	return last.Role == Negation && !last.Is("none", "nothing") && clause[0].Role != Divides
}

// settleRole finds the negations that are contrasts, and those that deny nothing.
func settleRole(all Words, i int) {
	w, before, next := &all[i], all.At(i-1), all.At(i+1)
	switch {
	case w.Role != Negation:
	case w.Is("no") && i == 0 && strings.ContainsAny(next.Gap, ",:;—–-"), // "No, use X"
		w.Is("dont", "cant", "couldnt", "shouldnt", "wouldnt") && next.Is("we", "i") && (i == 0 || before.Is("why")): // "Why don't we use X?"
		w.Role = Filler
		if before.Is("why") {
			before.Role = Filler
		}
	case i > 0 && (w.Is("not") || w.Is("never") && continuesList(all, i+1)) && (strings.ContainsAny(w.Gap, ",(—–") || before.Is("but", "and")):
		w.Role = Contrast
	}
}

// startsClause reports whether what was said before word i stops applying there.
func startsClause(all Words, i int) bool {
	w := &all[i]
	switch {
	case w.Role == Contrast && w.Is("not", "never"):
		return false
	case w.Is("but", "and") && !w.Literal && all.At(i+1).Is("not"):
		return false
	case w.Role == Divides:
		return true
	case w.Gap == " ":
	case strings.ContainsAny(w.Gap, ";；—–"), strings.Contains(w.Gap, " - "),
		strings.Contains(w.Gap, "\n") && unicode.IsUpper(rune(w.Written[0])) && w.Role != Content:
		return true
	case w.Role != Joins && w.Role != Contrast && (strings.ContainsAny(w.Gap, ",，") || strings.Contains(w.Gap, ": ")):
		return !continuesList(all, i)
	}
	return w.Role == Joins && w.Is("and") && i+1 < len(all) && !continuesList(all, i+1)
}

// continuesList tells "drop X and Y" from "drop X and use Y", at the word after the "and" or comma.
func continuesList(all Words, i int) bool {
	w, next := all.At(i), all.At(i+1)
	last := i+1 >= len(all) || next.Role == Joins || strings.Contains(next.Gap, ",")
	return w.Is("the", "its", "their", "any", "all", "our") || w.IsContent() && (last || w.IsName() || strings.Contains(w.Gap, "`"))
}

// subordinates reports whether a word opens a condition, a reason or a relative clause.
func subordinates(w *Word) bool {
	switch w.Text {
	case "if", "unless", "until", "when", "whenever", "while", "where", "because", "since", "although", "though", "which", "who", "whose":
		return !w.Literal
	case "that":
		return !w.Leading
	}
	return false
}
