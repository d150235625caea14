package learn

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"memo/internal/english"
	"memo/internal/git"
	"memo/internal/shell"
	"memo/memory"
	"memo/memory/stamp"
)

// knowledge is what the lessons and the instruction files say. Package compare holds documents against
// each other and wants three terms in common, where a typed rule such as "never mock the database" has two.
type knowledge struct {
	ctx   context.Context
	store *memory.Store

	sentences []source
	users     map[string][]int32 // the positions of the sentences that have each stem
	symptoms  []*source
	bans      []*source
	saved     map[string]*source // by the id of the candidate that a lesson was made from
	blamed    map[string][]time.Time

	leftOut int
}

// A source is a sentence or a symptom, and where memory has it.
type source struct {
	*origin
	sentence
}

// An origin is a lesson or an instruction file.
type origin struct {
	name     string    // as commands take it
	written  time.Time // the latest at which it can have been
	enforces bool
	isLesson bool
	rejects  bool
}

// A sentence is a cache record.
type sentence struct {
	text  string
	line  int
	terms []term
	bans  string // the command that it forbids outright
}

func sentencesOf(text string, firstLine int) (sentences []sentence) {
	line, counted := firstLine, 0
	for start, end := range english.Sentences(text) {
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		sentences = append(sentences, sentence{text[start:end], line, termsOf(text[start:end]), bannedOutright(text[start:end])})
	}
	return sentences
}

func readKnowledge(ctx context.Context, store *memory.Store, state *state) *knowledge {
	k := &knowledge{ctx: ctx, store: store, users: map[string][]int32{}, saved: map[string]*source{}, blamed: map[string][]time.Time{}}
	folders := store.ScanWithGlobal().Active()
	texts := slices.Concat(memory.Derivation[[]sentence]{Name: "sentences", Derive: func(file memory.File) ([]sentence, bool) {
		lesson, err := store.Lesson(file)
		if err != nil {
			return nil, false
		}
		return sentencesOf(lesson.Description+"\n\n"+lesson.Body(), 0), true
	}}.Of(store, folders)...)
	for i, entry := range store.Catalog(folders).Entries {
		from := &origin{name: entry.File.Ref(), written: entry.File.ModTime(), enforces: entry.Enforces, isLesson: true, rejects: entry.Type == memory.Rejected}
		if endOfDay := entry.Date.AddDate(0, 0, 1); !entry.Date.IsZero() && endOfDay.Before(from.written) {
			from.written = endOfDay
		}
		k.add(from, texts[i])
		for _, symptom := range entry.Symptoms {
			k.symptoms = append(k.symptoms, &source{from, sentence{text: symptom}})
		}
		for _, id := range state.saved[digestOfName(from.name)] {
			k.saved[id] = &source{from, sentence{text: entry.Description}}
		}
	}
	for _, name := range instructionFiles() {
		if doc, err := store.Read(name); err == nil {
			info, _ := stamp.Stat(store.Abs(name))
			k.add(&origin{name: name, written: time.Unix(0, info.ModTime)}, sentencesOf(doc.Text, 1))
		}
	}
	return k
}

func (k *knowledge) add(from *origin, sentences []sentence) {
	for _, s := range sentences {
		for _, t := range s.terms {
			k.users[t.stem] = append(k.users[t.stem], int32(len(k.sentences)))
		}
		k.sentences = append(k.sentences, source{from, s})
		if s.bans != "" && !from.enforces && !slices.ContainsFunc(k.bans, func(other *source) bool { return other.bans == s.bans }) {
			k.bans = append(k.bans, &source{from, s})
		}
	}
}

// since returns when memory came to have a source. An instruction file changes all the time, so
// git is asked about its line.
func (k *knowledge) since(s *source) time.Time {
	if s.isLesson || git.Of(k.store) == nil {
		return s.written
	}
	times, asked := k.blamed[s.name]
	if !asked {
		times, _ = git.Of(k.store).LineTimes(k.ctx, s.name) // an untracked file has only its own time
		k.blamed[s.name] = times
	}
	if s.line <= len(times) && times[s.line-1].Before(s.written) {
		return times[s.line-1]
	}
	return s.written
}

func (k *knowledge) leaveOut(c Candidate) {
	if !c.weak {
		k.leftOut++
	}
}

// saying returns the sentence that has the most of a claim's terms, if that is two or more and at
// least the given share of them. A long sentence has any two words somewhere, so it needs more.
func (k *knowledge) saying(claim []term, share float64, accept func(*source) bool) (best *source) {
	const mostDilution = 6
	needed, users := max(2, int(math.Ceil(share*float64(len(claim))))), make([][]int32, len(claim))
	for i, t := range claim {
		users[i] = k.users[t.stem]
	}
	// A sentence with that many has one of the rarer terms, so those with the commonest need not be gone through.
	rarest := slices.SortedFunc(slices.Values(users), func(a, b []int32) int { return len(a) - len(b) })
	candidates := slices.Concat(rarest[:max(len(claim)-needed+1, 0)]...)
	slices.Sort(candidates)
	most, earliest := needed-1, 0 // of equals, the one whose terms come first in the claim is taken
	for _, at := range slices.Compact(candidates) {
		s, shared, last := &k.sentences[at], 0, 0
		for i, t := range claim {
			if slices.ContainsFunc(s.terms, func(other term) bool { return other.stem == t.stem }) {
				shared, last = shared+1, i
			}
		}
		if (shared > most || shared == most && last < earliest) && shared*mostDilution >= len(s.terms) && accept(s) {
			best, most, earliest = s, shared, last
		}
	}
	return best
}

// ofRule returns where memory has a rule, or nil. What says the opposite does not count.
func (k *knowledge) ofRule(ids []string, group []statement) *source {
	for _, id := range ids {
		if source := k.saved[id]; source != nil {
			return source
		}
	}
	for _, s := range first(group, mostShown) {
		if source := k.saying(s.terms, 0.6, func(said *source) bool { return !opposed(s.terms, said.terms) }); source != nil {
			return source
		}
	}
	return nil
}

// ofFailure returns where memory has a failure, or nil: as a symptom, in the words of its message,
// or as the command and the flag that it was about.
func (k *knowledge) ofFailure(f *failure) *source {
	shows := shell.Showing(f.Line)
	for _, symptom := range k.symptoms {
		if shows(symptom.text) || symptom.text == f.Signature {
			return symptom
		}
	}
	anySource := func(*source) bool { return true }
	message := slices.DeleteFunc(termsOf(f.Signature), func(t term) bool { return t.stem == "error" || t.stem == "fatal" })
	if f.Cause == shell.Lint {
		message = append(message, term{stem: "lint"})
	}
	source := k.saying(message, 1, func(s *source) bool {
		return len(message) > 2 || f.Cause == shell.Lint || shell.Shows(s.text, f.Signature)
	})
	if _, flag, named := strings.Cut(strings.NewReplacer("'", "", `"`, "").Replace(f.Signature), " --"); source == nil && named && f.Cause == shell.Usage {
		source = k.saying(termsOf(f.Prefix+" "+strings.Fields(flag + " -")[0]), 1, anySource)
	}
	return source
}

func (k *knowledge) hasRevert(id, idea string) bool {
	claim := termsOf(idea)
	return k.saved[id] != nil || k.saying(claim, 0.6, func(s *source) bool {
		return s.rejects || opposed(claim, s.terms) || strings.Contains(strings.ToLower(s.text), "revert")
	}) != nil
}
