package learn

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"memo/internal/english"
	"memo/internal/shell"
	"memo/internal/transcript"
	"memo/internal/words"
	"memo/memory"
)

// signs are the marks of a message that states a rule. Each made one likelier in the conversations
// on which docs/learn.md reports.
type signs struct {
	orders    bool // a clause opens with use, keep, avoid or don't
	lasts     bool // it says that it is for the future: remember, from now on
	instructs bool // it names the instructions, or the agent then edited them
	general   bool // always, never, every
	obliges   bool // should, must
	denies    bool
	chooses   bool // it says what to use
	addresses bool // it is about the agent
	urges     bool // please, also
	conforms  bool // it asks for things to be alike
	objects   bool // it interrupted the agent, or turned a tool call down
	commands  bool // a whole sentence opens as an order
	explicit  bool // a sentence that is no question opens with always or never, or says that it lasts
	passing   bool // it is only for now, or its always or never describes

	asks, short, pasted bool
}

// score adds the signs up. The weights are round, since finer ones did not carry over to another project.
func (s signs) score() float64 {
	return 2*count(s.orders, s.lasts, s.instructs) + count(s.explicit, s.general, s.obliges, s.denies, s.chooses, s.addresses, s.urges, s.conforms, s.objects) -
		count(s.asks) - 2*count(s.short && !s.orders, s.pasted)
}

func count(signs ...bool) (n float64) {
	for _, shown := range signs {
		if shown {
			n++
		}
	}
	return n
}

// promising is the score from which a message is worth a look: one strong sign and one more.
const promising = 3

// readSigns returns the signs in a message's words, and its sentence that has the most.
func readSigns(text string) (all signs, rule string) {
	const shortest, mostLines = 25, 8
	text = ownWords(text)
	all.short, all.pasted = utf8.RuneCountInString(text) < shortest, strings.Count(text, "\n") > mostLines
	best := -1.0
	for start, end := range english.Sentences(text) {
		sentence, own := text[start:end], signs{}
		read := english.Read(sentence)
		own.read(read, sentence)
		all.read(read, sentence)
		// "Remember this" points at the rule, and is not it.
		if score := own.score() + 2*count(len(termsIn(read)) >= 2); score > best {
			best, rule = score, sentence
		}
	}
	return all, rule
}

// ownWords leaves out what was pasted into a message: code blocks, quotations, diffs, and a tool's report of
// a failure with the lines that are indented under it.
func ownWords(message string) string {
	var kept strings.Builder
	fenced, reported := false, false
	for line := range strings.Lines(message) {
		trimmed := strings.TrimSpace(line)
		isFence := strings.Count(line, "```") == 1
		reported = shell.AnnouncesFailure(trimmed) || reported && strings.IndexAny(line, " \t") == 0
		if fenced = fenced != isFence; !fenced && !isFence && !reported && !strings.HasPrefix(trimmed, "> ") && !strings.HasPrefix(trimmed, "+  ") {
			kept.WriteString(line)
		}
	}
	return strings.TrimSpace(kept.String())
}

// read adds the signs of one sentence.
func (s *signs) read(sentence english.Words, text string) {
	lower := " " + strings.ToLower(text) + " "
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(lower, " "+phrase) })
	}
	asks := strings.HasSuffix(text, "?")
	s.asks = asks
	future := says("from now on", "going forward", "in future", "in the future", "next time")
	s.lasts = s.lasts || future || says("make sure", "ensure ", "in mind")
	s.passing = s.passing || says("for now", "right now", "yet", "this time", "just ", "worry", "bother")
	s.instructs = s.instructs || says("claude.md", "agents.md", "gemini.md", "guideline", "guidance", "convention", "instruction")
	s.explicit = s.explicit || future && !asks && !says("in the future") || strings.HasPrefix(lower, " in the future")
	for i := range sentence {
		word, before, next := &sentence[i], sentence.At(i-1), sentence.At(i+1)
		if word.Literal {
			continue
		}
		opens := i == 0 || word.StartsClause || strings.ContainsAny(word.Gap, ",:;") || before.Is("and", "but", "so", "also", "please", "then", "just", "lets", "we", "you", "should")
		// "It should never happen" and "but never called" describe, where "we should never" and "we never" prescribe.
		ofPeople := before.Is("should", "must") && sentence.At(i-2).Is("we", "you") || before.Is("we") && i <= 2 || before.Is("to") && sentence.At(i-2).Is("sure", "you")
		leads := (opens && !before.Is("we", "you", "should") || ofPeople) && !asks && !strings.HasSuffix(next.Text, "ed")
		switch {
		case word.Is("always", "never") && !next.Is("mind"):
			s.general, s.orders, s.explicit, s.passing = true, s.orders || opens, s.explicit || leads, s.passing || !leads
		case word.Is("ever") && words.IsNot(before.Text):
			s.general, s.explicit = true, s.explicit || !asks
		case word.Is("remember"):
			s.lasts, s.explicit = true, s.explicit || leads
		case word.Is("every", "everywhere", "whenever", "wherever", "anymore", "no longer"):
			s.general = true
		case word.Is("should", "shouldnt", "must", "mustnt") && !next.Is("we", "i", "it", "this", "that"), word.Is("needs", "has") && next.Is("to"):
			s.obliges = true
		case word.Is("youre", "your"), word.Is("you") && next.Is("are", "did", "didnt", "just", "keep") && !before.Is("can", "could"):
			s.addresses = true
		case word.Is("please"), i == 0 && word.Is("also"):
			s.urges = true
		case slices.Contains([]string{"consist", "align", "standard", "pattern", "style"}, word.Stem) || word.Is("same"):
			s.conforms = true
		case word.Is("use", "using"):
			s.chooses = true
		}
		if opens && (word.Is("use", "keep", "avoid", "prefer", "stick", "stop", "dont") || word.Is("do", "lets") && next.Is("not")) {
			s.orders, s.commands = true, s.commands || i == 0 || i == 1 && before.Is("no", "please", "also")
		}
		s.denies = s.denies || word.Role == english.Negation || word.Role == english.Contrast || words.IsNot(word.Text)
	}
}

// StatesRule reports whether a prompt very likely states a lasting rule.
func StatesRule(message string) bool {
	const longest, terse = 600, 300 // bytes; a longer prompt is a brief, whose rules are for its own task
	if len(message) > 20*longest {
		return false
	}
	text := transcript.Typed(message)
	if len(text) > longest {
		return false
	}
	s, _ := readSigns(text)
	forbids := s.commands && (s.denies || s.general) && s.score() >= promising // "don't use this, use that"
	plainly := len(text) <= terse && !s.passing && !strings.Contains(text, "?")
	return !s.pasted && (s.explicit || plainly && (forbids || s.score() > promising))
}

// instructionFiles adds the person's own to the project's, since the transcripts are that person's too.
func instructionFiles() []string {
	return append(memory.InstructionFiles(), "CLAUDE.local.md", "AGENTS.override.md")
}

func isInstructionFile(name string) bool {
	return slices.ContainsFunc(instructionFiles(), func(file string) bool { return path.Base(file) == name })
}

// A term is the stem of a word that has a subject of its own.
type term struct {
	stem   string
	denied bool
}

// termsIn returns each term once, without the words that only mark a rule.
func termsIn(sentence english.Words) (terms []term) {
	for i := range sentence {
		word := &sentence[i]
		marks := !word.Literal && (word.Role == english.Filler || word.Role == english.Prohibits || word.Is("remember", "please", "use", "using", "sure", "told", "said"))
		if word.Stem != "" && !marks && !slices.ContainsFunc(terms, func(t term) bool { return t.stem == word.Stem }) {
			terms = append(terms, term{word.Stem, word.Polarity != english.Affirmed})
		}
	}
	return terms
}

func termsOf(text string) []term { return termsIn(english.Read(text)) }

// opposed reports whether two statements on one subject take different sides: one denies a term
// that the other has, and they deny none together.
func opposed(a, b []term) (differ bool) {
	for _, t := range a {
		if t.denied && slices.Contains(b, t) {
			return false
		}
		differ = differ || slices.Contains(b, term{t.stem, !t.denied})
	}
	return differ
}
