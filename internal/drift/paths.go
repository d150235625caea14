package drift

import (
	"cmp"
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/task"
	"memo/internal/vocabulary"
)

// A Locator returns the glob for a name if the repository has such a path, or "". A name that is
// plainly meant as a path may lie at any depth.
type Locator func(name string, plainly bool) string

// Checkable returns the limits of a goal and its criteria that a diff can be held against: those on
// whole paths, and on new dependencies. They will fail the task, so a clause that says anything
// more, as "do not change the error codes in api" does, gives none.
func Checkable(words *vocabulary.Vocabulary, spec task.Spec, locate Locator) (found []task.StatedLimit) {
	j := &Judge{words: words}
	// In "speed up the api; the api must not change", the word stands for more than the folder.
	job := j.read(spec.Goal).until(confining + " " + linking)
	if at := slices.IndexFunc(job.words, func(w english.Word) bool { return w.Role == english.Negation || w.Is("while") }); at >= 0 {
		job = job.slice(0, at)
	}
	if clauses := job.clauses(); len(clauses) > 0 {
		anywhere := locate
		locate = func(name string, plainly bool) string {
			if !plainly && clauses[0].words.Index(strings.ToLower(name)) >= 0 {
				return ""
			}
			return anywhere(name, plainly)
		}
	}
	for i, statement := range slices.Concat([]string{spec.Goal}, spec.Criteria, spec.Remarks) {
		var limits []task.StatedLimit
		whole := 0 < i && i <= len(spec.Criteria)
		read := j.read(statement)
		for s, sentence := range read.words.Sentences() {
			clauses := read.with(sentence).clauses()
			for n := 0; n < len(clauses); n++ {
				c := clauses[n]
				// The reader takes a long item of a list for a clause.
				for n+1 < len(clauses) && clauses[n+1].isListOfPaths(locate) {
					n++
					c = read.with(slices.Concat(c.words, clauses[n].words))
				}
				limit, all := c.checkable(locate, i == 0 && s == 0 && c.words[0].StartsSentence)
				if conditional := sentence.Index("if", "unless", "until") >= 0; len(limit.Items()) > 0 && !conditional {
					limits = append(limits, limit)
				} else {
					all = false
				}
				whole = whole && all
			}
		}
		if whole && len(limits) > 0 {
			for _, more := range limits[1:] {
				first := &limits[0]
				first.Scope, first.Forbid = append(first.Scope, more.Scope...), append(first.Forbid, more.Forbid...)
				first.NoNewDependencies = first.NoNewDependencies || more.NoNewDependencies
			}
			limits = limits[:1]
			limits[0].Stated, limits[0].Criterion = statement, statement
		}
		found = append(found, limits...)
	}
	return found
}

// checkable returns the limit that a clause puts, and whether that is all that it says. The
// clause that opens a goal is the job itself, unless it is an order: "db is not changed" is a fault.
func (c clause) checkable(locate Locator, opensGoal bool) (limit task.StatedLimit, whole bool) {
	if l, ok := findLimit(c); ok && l.adds {
		// "No new packages" may mean the project's own as well, so it is never all that is said.
		plain := c.words.At(c.index("dependency dep")).Stem
		named := plain != "" || len(l.areas) == 1 && l.areas[0].Name == "dependencies"
		if named && !slices.ContainsFunc(l.stems, func(stem string) bool { return stem != plain }) {
			return task.StatedLimit{Stated: l.stated, Limits: task.Limits{NoNewDependencies: true}}, plain != "" && l.from == 0 && len(l.areas) <= 1
		}
	}
	whole = true
	if at := c.limitAt(); at > 0 {
		c, whole, opensGoal = c.after(at-1), false, false
	}
	keeps, confines := c.keeps(), c.confines()
	if !keeps && !confines {
		return limit, false
	}
	if opensGoal && !c.isOrder() && c.word(0) != "only" {
		return limit, false
	}
	terms := wholePaths(c.terms(locate), keeps)
	if terms == nil {
		return limit, false
	}
	excepted := false
	for _, t := range terms {
		excepted = excepted || t.excepts
		switch {
		case t.other:
			whole = false
		case t.glob == "":
		case !keeps && !excepted, keeps && excepted && limit.Forbid == nil:
			limit.Scope = append(limit.Scope, t.glob)
		case keeps && excepted:
			limit.Forbid = append(limit.Forbid, "!"+t.glob)
		default:
			limit.Forbid = append(limit.Forbid, t.glob)
		}
	}
	from, _ := c.bounds(c.words[0])
	_, to := c.bounds(c.words[len(c.words)-1])
	limit.Stated = strings.TrimRight(strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(c.text[from:to], "("), "but "), "and "), ".,;)")
	return limit, whole
}

// limitAt returns where a limit begins in a clause that tells of the job too, or -1. Other
// subjects than "you" tell what the program is to do: "make sure it does not change db".
func (c clause) limitAt() int {
	for i, w := range c.words {
		if w.Is("without", "while", "you") || w.Is("with") && c.word(i+1) == "no" {
			return i
		}
	}
	return -1
}

// keeps reports whether the clause says that something is to stay exactly as it is.
func (c clause) keeps() bool {
	denial := slices.IndexFunc(c.words, func(w english.Word) bool {
		return !w.Literal && (w.Role == english.Negation || w.Role == english.Prohibits)
	})
	switch last := len(c.words) - 1; {
	case slices.ContainsFunc(c.words, excludes), c.index(sameness+" "+likeness) > 0, c.word(last-1) == "as" || c.word(last-2) == "as":
		return denial < 0 || excludes(c.words[denial])
	case denial < 0:
		return isReadOnly(c.words[last]) || c.index("off") > 0 && c.word(c.index("off")-1) == "hands"
	case c.words.At(denial+1).Role == english.Prohibits, confining.has(c.word(denial + 1)):
		return false // "don't forget to change db", "don't only change db"
	default:
		return c.index(touching) >= 0 || c.words[denial].Is("steer clear of") || c.words[denial].Is("out of", "away from") && linking.has(c.word(denial-1))
	}
}

func isReadOnly(w english.Word) bool { return w.Identifier == "readonly" }

// confines reports whether the clause says that work is to stay somewhere.
func (c clause) confines() bool {
	inside := c.index(inward)
	switch {
	case c.negationAt() >= 0, slices.ContainsFunc(c.words, isReadOnly):
		return false
	case c.index(confining) >= 0, inside > 0 && c.slice(0, inside).index("stay") >= 0:
		return true
	}
	return c.index(touching) >= 0 && (isConfining(c.verb()) || inside > 0 && c.verb() == "keep")
}

// isConfining reports whether a word, or its participle, confines: "limit" as well as "limited".
func isConfining(word string) bool { return slices.ContainsFunc(english.Forms(word), confining.has) }

// A term is what stands between spaces in a clause, which a path of several words does.
type term struct {
	glob     string // if it is a path
	plainly  bool   // it is written as a path, and is no mere word
	other    bool   // it is neither a path nor part of a limit's grammar
	opens    bool   // it begins an item of a list
	excepts  bool   // the paths after it are the exceptions
	relation bool   // it is a preposition
}

// bounds returns where the term of a word begins and ends.
func (c clause) bounds(w english.Word) (from, to int) {
	const spaces = " \t\r\n"
	return strings.LastIndexAny(c.text[:w.Start], spaces) + 1, w.End + strings.IndexAny(c.text[w.End:]+" ", spaces)
}

func (c clause) terms(locate Locator) (terms []term) {
	end := 0
	for i, w := range c.words {
		if w.Start >= end {
			var start int
			start, end = c.bounds(w)
			written := strings.TrimRight(strings.TrimLeft(c.text[start:end], "("), ".,;:!)")
			name := strings.Trim(written, "`'\"“”‘’")
			t := term{
				plainly: name != written || strings.ContainsAny(name, "/.*") || container.has(c.word(i+1)) && !filler.has(c.word(i+1)),
				opens:   w.Role == english.Joins || strings.Contains(w.Gap, ","), relation: w.Role == english.Preposition || w.Is("of"),
				excepts: w.Role == english.Contrast || w.Is("outside", "nothing but"),
			}
			// "The api must stay the same" is of how it behaves.
			if t.plainly || (!isGrammar(w) || end > w.End+1) && (c.word(i-1) != "the" || c.index(likeness) < 0) {
				t.glob = locate(name, t.plainly)
				if w.StartsSentence && name != "" {
					t.glob = cmp.Or(t.glob, locate(strings.ToLower(name[:1])+name[1:], t.plainly))
				}
			}
			terms = append(terms, t)
		}
		if t := &terms[len(terms)-1]; t.glob == "" && !isGrammar(w) && !c.worksOnlyIn(i) {
			t.other = true
		}
	}
	return terms
}

// worksOnlyIn reports whether a word is the verb of an order such as "work only in web".
func (c clause) worksOnlyIn(i int) bool {
	return i == 0 && altering.has(c.word(0)) && confining.has(c.word(1)) && c.index(inward) == 2
}

// inward has the prepositions that put work inside a path.
const inward cue = "in inside within under"

// isGrammar reports whether a word can be part of a limit on a whole path without narrowing it.
func isGrammar(w english.Word) bool {
	if w.Role == english.Filler {
		return !w.Is("new")
	}
	if w.Role == english.Places && altering.has(w.Text) { // "make no changes"
		return true
	}
	return w.Stem == "" || w.Role >= english.Dismisses || w.Role == english.Prohibits || excludes(w) || isReadOnly(w) ||
		strings.HasSuffix(w.Text, "thing") || w.Is("outside", "hands") || isConfining(w.Text) ||
		(touching + " " + constancy + " " + linking + " " + container).has(w.Text)
}

// wholePaths returns the terms without the paths that other words narrow, or nil if those words
// may bear on the whole clause. Of "touch the login page or db/", db/ is left.
func wholePaths(terms []term, keeps bool) []term {
	first := slices.IndexFunc(terms, func(t term) bool { return t.other })
	if first < 0 {
		return terms
	}
	if !keeps || slices.ContainsFunc(terms, func(t term) bool { return t.excepts }) || slices.ContainsFunc(terms[first:], func(t term) bool { return t.relation }) {
		return nil
	}
	for from, to := 0, 1; to <= len(terms); to++ {
		if to < len(terms) && !terms[to].opens {
			continue
		}
		narrowed := slices.ContainsFunc(terms[from:to], func(t term) bool { return t.other })
		for i := from; i < to; i++ {
			if narrowed || !terms[i].plainly {
				terms[i].glob = ""
			}
		}
		from = to
	}
	return terms
}

// isListOfPaths reports whether a clause only goes on with a list: "and web/src".
func (c clause) isListOfPaths(locate Locator) bool {
	if c.keeps() || c.confines() || c.index(touching) >= 0 || !strings.ContainsAny(c.String(), "/.") && c.words[0].Role != english.Contrast {
		return false
	}
	return !slices.ContainsFunc(c.terms(locate), func(t term) bool { return t.other })
}
