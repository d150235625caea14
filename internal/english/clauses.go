package english

import (
	"strings"
	"unicode"

	"memo/internal/words"
)

// readSentence settles the roles that depend on neighbours, finds the clauses and reads each.
func readSentence(all Words, negated bool) {
	all[0].StartsSentence, all[0].StartsClause = true, true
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
			w.StartsClause, interrupted = true, false
			readClause(all[start:i], all[i:], negated && start == 0)
			start = i
		}
	}
	readClause(all[start:], nil, negated && start == 0)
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
		return !continuesList(all, i) || isStatement(all[i:])
	}
	return w.Role == Joins && w.Is("and") && i+1 < len(all) && !continuesList(all, i+1) && !sharesGrammar(all, i)
}

// sharesGrammar reports whether the "and" at word i joins two verbs under one negation ("do
// not build and ship X") or two subjects of one verb ("billing and search must stay").
func sharesGrammar(all Words, i int) bool {
	first := i - 1
	if all.At(first - 1).Is("the") {
		first--
	}
	return all[i-1].Role.IsVerb() && all.At(i-2).Role == Negation ||
		all[i-1].IsContent() && (first == 0 || strings.Contains(all[first].Gap, ",")) && isStatement(all[i+1:])
}

// continuesList tells "drop X and Y" from "drop X and use Y", at the word after the "and" or comma.
func continuesList(all Words, i int) bool {
	w, next := all.At(i), all.At(i+1)
	// An item has one word before the next "and", "or" or comma, or two before an "or".
	last := i+1 >= len(all) || next.Role == Joins || strings.Contains(next.Gap, ",") || next.IsContent() && all.At(i+2).Is("or", "nor")
	return w.Is("the", "its", "their", "any", "all", "our") || w.IsContent() && (last || w.IsName() || strings.Contains(w.Gap, "`"))
}

// isStatement reports whether the words up to the next comma or conjunction have a verb of
// their own, as "the schema must stay" has, and so are no item of a list.
func isStatement(all Words) bool {
	for i := range all {
		w := &all[i]
		if i > 0 && strings.Contains(w.Gap, ",") || w.Role == Joins || w.Role == Divides || subordinates(w) || w.Is("that") {
			break
		}
		if words.IsNot(w.Text) || w.Is("is", "are", "was", "were", "must", "should", "will", "can", "may", "stay", "stays", "remain", "remains") {
			return true
		}
	}
	return false
}

// resumes reports whether the main verb comes at word i, with no comma after what qualifies
// it: "if X fails use Y", "jobs that do not end should stop".
func resumes(all Words, i int) bool {
	return all.At(i-1).IsContent() && all[i].Is("use", "should", "must")
}

// forbidsList reports whether a sentence is a lead-in such as "Do not:" or "Never touch:".
func forbidsList(sentence Words, text string) bool {
	last := sentence.At(len(sentence) - 1)
	return last.Leading && last.Polarity == Denied && strings.Trim(text[last.End:], "* ") == ":" &&
		(Negates(sentence[0].Text) || sentence.Index("do", "dont", "must", "should", "never") >= 0)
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
