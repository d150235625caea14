package compare

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memo/internal/english"
	"memo/internal/words"
)

// A reader makes statements of the words that package english reads. It keeps its buffers
// between sentences.
type reader struct {
	scratch english.Words

	Statement          // in the making
	sentence  string   // that it is part of
	rejected  bool     // the sentence names what is not to be done
	typed     []string // its figures with their units
	claims    bool     // it has a word by which a rule or a setting is stated
	chose     bool     // it has said what to use
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// symmetric stands for each word whose two sides can change places: "and", "or", "is", a comma.
const symmetric = filler

// read returns the claim that a sentence makes and, if it gives one, the reason for it.
// A lesson and its correction seldom give the same reason.
func (r *reader) read(sentence string, headline bool) (claimAndReason []Statement) {
	// This is how a rejection is described, in its lesson and in the index.
	sentence, r.rejected = strings.CutPrefix(strings.TrimLeft(sentence, "'"), "Rejected: ")
	sentence = strings.ReplaceAll(sentence, "\n", " ") // a wrapped line starts no clause
	r.scratch, r.sentence = english.Append(r.scratch[:0], sentence), sentence
	clauses := r.scratch.Clauses()
	for len(clauses) > 0 {
		n := 1
		for n < len(clauses) && !clauses[n][0].Is("because", "since", "so") {
			n++
		}
		claimAndReason, clauses = append(claimAndReason, r.statement(clauses[:n], headline)), clauses[n:]
	}
	return claimAndReason
}

func (r *reader) statement(clauses []english.Words, headline bool) Statement {
	r.Statement = Statement{Headline: headline, words: r.words[:0], oddNegations: r.rejected, contextual: leansOnContext(clauses[0][0].Text)}
	r.typed, r.claims, r.chose = r.typed[:0], false, false
	for _, clause := range clauses {
		r.clause(clause)
	}
	r.contextual = r.contextual || !headline && !r.isAssertion()
	if r.denies() && r.scratch.Index("without", "until", "unless") >= 0 { // it allows what it denies, on a condition
		for i := range r.words {
			if r.words[i]&denied != 0 {
				r.words[i] |= affirmed
			}
		}
	}
	r.completeOrder()
	r.gatherRepeats()
	for i, typed := range r.typed {
		r.typed[i] = normalFigure(typed)
	}
	s := r.Statement
	s.words, s.figures = slices.Clone(s.words), strings.Join(r.typed, " ")
	return s
}

func (r *reader) clause(all english.Words) {
	// A denied clause is denied from its subject on, so that "X does not support Y" and "Y is
	// unsupported by X" deny the same terms. A negative word turns all of its clause round.
	negated, reversed := all.Negated(), r.rejected
	for i := range all {
		reversed = reversed != isNegative(all, i)
		r.contextual = r.contextual || deniesInPassing(all, i)
		r.oddNegations = r.oddNegations != countsAsNegation(all, i)
	}
	var phrase word // the marks of the phrase that is being read
	for i, without := 0, -1; i < len(all); {
		w, n := &all[i], nameLength(all[i:])
		negated = negated && w.Polarity == english.Affirmed
		polarity := affirmed
		if (negated || w.Polarity != english.Affirmed) != reversed {
			polarity = denied
		}
		if w.Role == english.Contrast && w.Is("not", "never") && all.At(i-1).Polarity == english.Denied {
			reversed = !reversed // "never X, never Y" denies both
		}
		// There is no telling where "without" stops: "retries without jitter fail".
		if w.Is("without") {
			without = i
		} else if without >= 0 && slices.ContainsFunc(all[without:i], func(w english.Word) bool { return w.IsContent() }) {
			polarity = affirmed | denied
		}
		if w.Gap != " " && strings.ContainsAny(w.Gap, ",:") && w.Role != english.Contrast && !r.continuesFigure(w) {
			r.words = append(r.words, symmetric)
		}
		switch {
		case w.Role == english.Preposition && w.Is("before"):
			phrase = qualifier | later
		case w.Role == english.Preposition && w.Is("after"):
			phrase = qualifier | earlier
		case w.Role == english.Preposition || w.Role == english.Adopts || w.Subordinate:
			phrase |= qualifier
		}
		if !r.figure(all, i, n) {
			r.word(all, i, n, polarity|phrase)
		}
		i += n
	}
}

// countsAsNegation reports whether word i turns something round. "Nor" only continues a
// negation, and a contrast such as "not by you" sets aside no term.
func countsAsNegation(all english.Words, i int) bool {
	w := &all[i]
	if w.Role == english.Contrast {
		return slices.ContainsFunc(all[i:], func(w english.Word) bool { return w.IsContent() })
	}
	return w.Role == english.Negation && !w.Is("nor") || w.Role == english.Prohibits || w.Is("no", "not") || isNegative(all, i)
}

// deniesInPassing reports whether word i denies only some part of its clause, or remarks on
// the matter in hand, as "no changes" does.
func deniesInPassing(all english.Words, i int) bool {
	w, afterVerb := &all[i], all.At(i-1).Is("is", "are", "has", "have", "needs", "takes", "uses")
	switch w.Role {
	case english.Negation:
		return w.Subordinate || w.Is("no") && !afterVerb || w.Is("not") && all.At(i-1).IsContent()
	case english.Prohibits:
		return i == len(all)-1 && !afterVerb // "the job must stop"
	}
	return w.Subordinate && isNegative(all, i) || w.Is("not", "not just", "not only") && w.Role != english.Contrast
}

// figure takes the n words at position i if they are a figure or its unit.
func (r *reader) figure(all english.Words, i, n int) bool {
	w, before := &all[i], all.At(i-1)
	text := inDigits(w.Text)
	if n == 2 && strings.HasSuffix(text, "e") && isFigure(text[:len(text)-1]) { // 3e-4
		r.typed = append(r.typed, text+"-"+all[i+1].Text)
		return true
	}
	switch {
	case r.continuesFigure(w), unitOf(text).name != "" && isFigure(inDigits(before.Text)):
		if r.claims = r.claims || !isFigure(text); len(r.typed) > 0 && before.Polarity != english.Displaced {
			r.typed[len(r.typed)-1] += text
		}
		return true
	case n > 1 || !isFigure(text) || isNumbered(before.Text) && w.Gap == " ":
		return false
	case strings.ContainsAny(r.sentence[max(w.Start-1, 0):w.Start], "#:") || strings.HasSuffix(w.Gap, "§"):
		return false // a reference, as in #12, names a thing
	case strings.HasSuffix(w.Gap, "~") || strings.HasSuffix(w.Gap, "–") || !r.Headline && isTallied(all.At(i+1).Text):
		r.occasional = true
	}
	if w.Polarity != english.Displaced { // "20, not 18" says 20
		r.contextual = r.contextual || text != w.Text && !r.Headline
		if at := strings.IndexAny(w.Gap, "<>"); at >= 0 && r.Headline && w.Gap[0] == ' ' && !strings.Contains(w.Gap, "->") {
			text = w.Gap[at:at+1] + text
		} else if strings.HasSuffix(w.Gap, " -") {
			text = "-" + text
		}
		r.typed = append(r.typed, text)
	}
	return true
}

// continuesFigure reports whether a word is the rest of a number such as 10,000.
func (r *reader) continuesFigure(w *english.Word) bool {
	return w.Gap == "," && len(w.Text) == 3 && isFigure(w.Text) && w.Start > 1 && r.sentence[w.Start-2]-'0' < 10
}

// word takes the n words at position i, which are more than one only for a name.
func (r *reader) word(all english.Words, i, n int, marks word) {
	w := &all[i]
	r.claims = r.claims || !w.Literal && isClaimWord(w.Text) || w.Start == 0 && w.Subordinate
	r.occasional = r.occasional || !w.Literal && !w.Subordinate && isPast(w.Text)
	r.chose = r.chose || w.Role == english.Adopts
	end := all[i+n-1].End
	for end < len(r.sentence) && (r.sentence[end] == '+' || r.sentence[end] == '#') { // C++, C#
		end++
	}
	stem := w.Stem
	switch {
	case n > 1 || end > w.End && !isFigure(w.Text):
		stem, marks = strings.ToLower(r.sentence[w.Start:end]), marks|name
	case isNegative(all, i):
		stem = words.Stem(positiveOf(w.Text))
	case w.Role == english.Negation || w.Role == english.Contrast || w.Role == english.Prohibits || w.Is("a", "an", "the"):
		return
	case w.Role == english.Joins || w.Is("is", "are"):
		r.words = append(r.words, symmetric)
		return
	case w.Role == english.Preposition || w.Role == english.Divides || !w.Literal && (isEmphasis(w.Text) || w.Leading && w.Is("all")):
		stem = ""
	case stem != "" && isName(w):
		marks |= name
	}
	if stem == "" {
		r.words = append(r.words, hash(w.Text)|filler)
		return
	}
	if r.isValue(all, i, n, marks) {
		marks |= value
	}
	r.words = append(r.words, hash(stem)|marks)
	for j := i; n > 1 && j < i+n; j++ {
		if all[j].Stem != "" {
			r.words = append(r.words, hash(all[j].Stem)|part)
		}
	}
}

// nameLength returns how many of the words make one name, such as fetchUser, gen/api.go
// or eu-west-1, and otherwise 1. Hyphens alone make none: "read-only" is English.
func nameLength(all english.Words) int {
	n, isName := 1, false
	for ; n < len(all) && all[n].Gap != " " && len(all[n].Gap) <= 2 && strings.Trim(all[n].Gap, "-_./:") == "" && all[n].Start >= all[n-1].End; n++ {
		if first, _ := utf8.DecodeRuneInString(all[n].Written); words.Unspaced(first) {
			break
		}
		isName = isName || all[n].Gap != "-" || isFigure(all[n].Text)
	}
	if !isName {
		return 1
	}
	return n
}

func isName(w *english.Word) bool {
	return w.IsName() && w.Role == english.Content || strings.HasSuffix(w.Gap, "`") || isFigure(w.Text)
}

// isValue reports whether the n words at position i say which of several rivals is meant.
// One that says where the statement holds does not: "use tabs in Go" leaves room for "use
// tabs in Make". Outside descriptions only names of one word count.
func (r *reader) isValue(all english.Words, i, n int, marks word) bool {
	named := marks&name != 0 && !isFigure(all[i].Text) || marks&name != 0 && n > 1 && strings.HasPrefix(all[i+1].Gap, "-")
	if (!named || n > 1) && !r.Headline || all[i].Subordinate {
		return false
	}
	if named && i == 0 && all.At(n).Is("is") && all.At(n+1).Is("the", "our") {
		return true
	}
	at := i - 1
	for all.At(at).Is("the", "a", "an") || named && at > 0 && i-at == 1 && all[at].IsContent() && all[i].Literal && all[at].Literal {
		at--
	}
	switch before := all.At(at); {
	case before.Is("is", "are"):
		return named || all.At(i+1).Gap == "-"
	case before.Is("in", "on"):
		return named && !r.chose
	case before.Is("use", "uses", "using", "prefer", "via", "with", "to", "from", "as", "by", "against", "target", "targets"):
		// "Use pnpm" leaves room for "use eslint", until both say what for.
		return (len(all) > 3 || at > 0 && before.Role == english.Preposition) && (named || all[i].IsContent() && !all.At(i+1).IsContent() && !all.At(i+1).Is("the", "a", "an") && at+1 == i)
	}
	return false
}

// completeOrder marks the rest of a statement that has one side of "before" or "after" as its other side.
func (r *reader) completeOrder() {
	var sides word
	for _, w := range r.words {
		sides |= w & (earlier | later)
	}
	for i, w := range r.words {
		if sides != 0 && w&(earlier|later) == 0 {
			r.words[i] |= sides ^ (earlier | later)
		}
	}
}

// isAssertion tells a sentence that lays something down from a label, a task, a
// line of a changelog or the tail of another sentence.
func (r *reader) isAssertion() bool {
	first, _ := utf8.DecodeRuneInString(r.sentence)
	last, caseless := r.sentence[len(r.sentence)-1], unicode.Is(unicode.Lo, first)
	opening, _, _ := strings.Cut(r.sentence, " ")
	switch {
	case strings.HasPrefix(opening, "WHEN"), // a step of a scenario
		// "Skipping tests", under a heading such as "Mistakes"
		strings.HasSuffix(opening, "ing") && !r.denies() && r.scratch.Index("is", "are", "has", "needs", "uses", "takes", "requires", "must", "should") < 0,
		strings.Count(r.sentence, ": ") > 1, // the fields of a record
		first == '[' || unicode.IsDigit(first) || last == ':' || last == ',' || last == '*' && !r.claims:
		return false
	case len(r.typed) > 0:
		_, suffix := splitFigure(r.typed[0])
		return r.claims || suffix != "" || strings.Contains(r.sentence, "%") || caseless
	}
	return r.claims || r.denies() || unicode.IsUpper(first) || caseless
}

// isNegative reports whether word i is the negative of another word, as "disable" is.
func isNegative(all english.Words, i int) bool {
	w := &all[i]
	// "Fix the disabled tests" denies nothing.
	return !w.Literal && positiveOf(w.Text) != w.Text && (w.Leading || !all.At(i+1).IsContent())
}

// positiveOf returns the word that a folded word is the negative of, "" if that is merely
// "do", and otherwise the word itself.
func positiveOf(text string) string {
	switch text {
	case "disable", "disabled", "disables":
		return "enable"
	case "turn off":
		return "turn on"
	case "exclude", "excluded", "excludes":
		return "include"
	case "false":
		return "true"
	case "optional":
		return "require"
	case "skip", "omit":
		return ""
	}
	if rest, found := strings.CutPrefix(text, "un"); found && !strings.HasPrefix(rest, "der") && !strings.HasPrefix(rest, "i") &&
		(strings.HasSuffix(rest, "ed") || strings.HasSuffix(rest, "able") || rest == "safe" || rest == "necessary") {
		return rest
	}
	return text
}

// isEmphasis reports whether a word can be left out of a rule without changing it.
func isEmphasis(text string) bool {
	switch text {
	case "always", "must", "ever", "now", "currently", "still", "anymore", "important", "note",
		"use", "uses", "used", "prefer", "allowed", "必须":
		return true
	}
	return false
}

// isPast reports whether a word tells of one occasion.
func isPast(text string) bool {
	switch text {
	case "was", "were", "had", "did", "didnt", "wasnt", "werent", "passed", "failed", "took", "found", "ran",
		"added", "delivered", "shipped", "previously", "seen":
		return true
	}
	return false
}

// leansOnContext reports whether a sentence that opens with this word takes its
// subject from the text before it.
func leansOnContext(text string) bool {
	switch text {
	case "this", "that", "these", "those", "it", "they", "then", "and", "but", "or", "plus", "given", "otherwise", "else", "not", "here", "see", "all",
		"because", "since", "so":
		return true
	}
	return false
}

// isClaimWord reports whether a word is typical of a rule or a setting.
func isClaimWord(text string) bool {
	switch text {
	case "always", "must", "should", "shall", "use", "uses", "need", "needs", "require", "requires", "keep", "keeps", "set", "pin", "has", "have",
		"is", "are", "run", "runs", "allow", "allows", "hold", "holds", "support", "supports", "target", "targets", "retry", "retries",
		"most", "least", "max", "maximum", "minimum", "limit", "limited", "cap", "capped", "default", "defaults",
		"port", "version", "timeout", "threshold", "size":
		return true
	}
	return false
}
