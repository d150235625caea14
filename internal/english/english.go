// Package english is memo's one reader of English: it finds sentences and clauses, and
// what each word is denied, displaced or chosen by.
//
// [Sentences] and [Statements] only cut a text, and are cheap. [Read] returns its [Words],
// each with a [Polarity], which comes from negations and contrasts, and a [Stance], which
// also follows verbs such as "remove" and "replace".
//
// The reader goes by function words and punctuation, and builds no parse tree. Text in
// another language comes back as affirmed words in sentences.
package english

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"memo/internal/words"
)

// A Word is a word, one part of an identifier, or a fixed phrase such as "instead of".
type Word struct {
	Text       string // folded as by [words.Scan]: "Couldn’t" is "couldnt"
	Stem       string // empty for a stop word, a negation or a contrast
	Written    string // as it stands in the text
	Gap        string // what stands between it and the word before in its sentence
	Identifier string // the whole that it is a part of, closed up: "retrydelay"; or empty
	Start, End int    // byte offsets in the text

	Role     Role
	Polarity Polarity
	Stance   Stance

	StartsSentence, StartsClause bool

	Literal     bool // part of an identifier, a path or inline code, and so never grammar
	Leading     bool // only grammar comes before it in its clause
	Chosen      bool // the grammar marks it as a choice: "use X", "in X"
	Subordinate bool // in a condition, a reason, a relative clause or parentheses

	startsPhrase bool // the lexicon has a phrase that begins with it
	deniesClause bool // a negation of the main verb that nothing cancels
}

// Is reports whether the word is one of some folded words.
func (w *Word) Is(candidates ...string) bool { return slices.Contains(candidates, w.Text) }

// IsContent reports whether the word has a subject of its own.
func (w *Word) IsContent() bool { return w.Stem != "" && w.Role == Content }

// IsName reports whether the word is written as products and identifiers are.
func (w *Word) IsName() bool {
	rest := w.Written
	if w.Leading {
		rest = rest[1:]
	}
	return strings.ContainsFunc(rest, unicode.IsUpper) ||
		strings.ContainsFunc(w.Written, unicode.IsDigit) && unicode.IsLetter(rune(w.Written[0]))
}

// Words is a text, a sentence or a clause, as read.
type Words []Word

// Sentences cuts the words into sentences.
func (all Words) Sentences() []Words {
	return all.Split(func(w *Word) bool { return w.StartsSentence })
}

// Clauses cuts the words wherever what was said before stops applying. A list, a contrast
// and a remark in parentheses stay in their clause.
func (all Words) Clauses() []Words {
	return all.Split(func(w *Word) bool { return w.StartsClause })
}

// Split cuts the words before each one of which starts holds.
func (all Words) Split(starts func(*Word) bool) (parts []Words) {
	for start, i := 0, 1; i <= len(all); i++ {
		if i == len(all) || starts(&all[i]) {
			parts, start = append(parts, all[start:i:i]), i
		}
	}
	return parts
}

// Negated reports whether a main clause among the words is denied. "Never retry", "avoid
// retries" and "needs no retry" are; "never stop retrying", "retry unless it is not safe",
// "retry without a delay" and "retry, not fail" are not.
func (all Words) Negated() bool {
	for i := range all {
		if all[i].deniesClause {
			return true
		}
	}
	return false
}

// Leader returns the position in a clause of its first word that is more than grammar.
// In an order or a plan that is the verb.
func (all Words) Leader() int {
	i := 0
	for i+1 < len(all) && all[i+1].Leading && !all[i+1].StartsClause {
		i++
	}
	return i
}

// At returns the word at a position. Outside the slice it returns an empty word, which is
// shared and must not be changed.
func (all Words) At(i int) *Word {
	if i < 0 || i >= len(all) {
		return &noWord
	}
	return &all[i]
}

var noWord Word

// Index returns the position of the first word that is one of some folded words, or -1.
func (all Words) Index(candidates ...string) int {
	for i := range all {
		if all[i].Is(candidates...) {
			return i
		}
	}
	return -1
}

// longestSentence, in words, cuts up what is no prose, such as pasted code, which keeps
// the work on each sentence bounded.
const longestSentence = 100

// Read returns the words of a text, stop words included. It is safe for concurrent use.
func Read(text string) Words { return Append(make(Words, 0, len(text)/5+1), text) }

// Append is [Read] for a caller that reuses a slice over many texts.
func Append(all Words, text string) Words {
	known := tables.Get().(*words.Table[spelling])
	defer tables.Put(known)
	forbidden := false // the sentences are the items of a list that a negation leads in
	for start, end := range Sentences(text) {
		forbidden = forbidden && (isListItem(text[start:]) || strings.HasSuffix(text[:start], "* "))
		first := len(all)
		all = appendWords(all, known, text[:end], start)
		all = all[:first+len(joinPhrases(all[first:], text))]
		if number := all.At(first); number.Start == start && first < len(all) && isListItem(text[start:]) {
			number.Role, number.Stem = Filler, "" // the 2 of "2. Use X"
		}
		for sentence := range slices.Chunk(all[first:], longestSentence) {
			readSentence(sentence, forbidden)
		}
		forbidden = forbidden || forbidsList(all[first:], text[:end])
	}
	return all
}

// Stems calls visit with the stem of each word of a text that is no stop word. It is
// quickest just after the text has been read.
func Stems(text string, visit func(stem string)) {
	known := tables.Get().(*words.Table[spelling])
	defer tables.Put(known)
	words.Scan(text, func(word []byte, _, _ int, kind words.TokenKind) {
		if kind == words.Joined {
			return
		}
		if stem := known.Get(word, spell).stem; stem != "" {
			visit(stem)
		}
	})
}

// A spelling is what is remembered of each distinct word, since stemming costs more than
// all the rest of reading.
type spelling struct {
	text, stem string
	entry
}

var tables = sync.Pool{New: func() any { return new(words.Table[spelling]) }}

func spell(word string) spelling {
	s := spelling{text: word, entry: lexicon()[word]}
	if words.IsNot(word) {
		s.role = Negation
	}
	if !words.IsStop(word) {
		s.stem = words.Stem(word)
	}
	return s
}

// appendWords appends the words from start to the end of text, with their roles in the lexicon.
func appendWords(all Words, known *words.Table[spelling], text string, start int) Words {
	first, previous, codeUntil := len(all), start, 0
	words.Scan(text[start:], func(word []byte, from, to int, kind words.TokenKind) {
		from, to = start+from, start+to
		if kind == words.Joined {
			for i, whole := len(all)-1, string(word); i >= first && all[i].Start >= from; i-- {
				all[i].Identifier = whole
			}
			return
		}
		for at := max(previous, codeUntil); at < from; at++ {
			if text[at] == '`' {
				codeUntil = codeEnd(text, at)
				at = codeUntil - 1
			}
		}
		if signs := Signs(text[to:]); signs != "" {
			word, to = slices.Concat(word, []byte(signs)), to+len(signs)
		}
		s := known.Get(word, spell)
		// Pairs of Chinese or Japanese characters overlap, and so have no gap.
		all = append(all, Word{})
		w := &all[len(all)-1]
		w.Text, w.Stem, w.Written, w.Gap, w.Start, w.End = s.text, s.stem, text[from:to], text[min(previous, from):from], from, to
		w.Literal = kind == words.Part || from < codeUntil || inPath(w.Gap, text[to:])
		if !w.Literal || s.text == "non" {
			w.Role, w.startsPhrase = s.role, s.startsPhrase
		}
		previous = to
	})
	return all
}

// Signs returns the signs at the start of a text that belong to the word before it, and make
// it another name: C++ and C# are not C.
func Signs(rest string) string {
	if strings.HasPrefix(rest, "++") {
		return "++"
	}
	if after, found := strings.CutPrefix(rest, "#"); found {
		if next, _ := utf8.DecodeRuneInString(after); !unicode.In(next, unicode.Latin, unicode.Digit) { // not page#top or fix#12
			return "#"
		}
	}
	return ""
}

// inPath reports whether a word between these texts belongs to a path, a flag or a call.
func inPath(gap, rest string) bool {
	if gap == "." || strings.HasSuffix(gap, "/") || strings.HasSuffix(gap, " --") {
		return true
	}
	return rest != "" && (rest[0] == '/' || rest[0] == '(' || rest[0] == '.' && len(rest) > 1 && rest[1]-'a' < 26)
}

// joinPhrases makes one word of each fixed phrase, in place.
func joinPhrases(all Words, text string) Words {
	kept := 0
	for i := 0; i < len(all); i++ {
		w, from := &all[i], i
		if w.startsPhrase {
			phrase, rest := w.Text, all[i+1:min(len(all), i+longestPhrase)]
			for n := 0; n < len(rest) && !rest[n].Literal && strings.Trim(rest[n].Gap, " \t\r\n*\u00a0") == ""; n++ {
				phrase += " " + rest[n].Text
				if e, found := lexicon()[phrase]; found {
					w.Text, w.Role, w.End, w.Written, i = phrase, e.role, rest[n].End, text[w.Start:rest[n].End], from+1+n
				}
			}
			if _, particle, joined := strings.Cut(w.Text, " "); joined && w.Stem != "" {
				w.Stem += " " + particle
			}
		}
		if w.Role == Negation || w.Role == Contrast {
			w.Stem = ""
		}
		if kept != from {
			all[kept] = *w
		}
		kept++
	}
	return all[:kept]
}
