package drift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/pathglob"
	"memo/internal/vocabulary"
)

// The weights of the signs. Those under PossibleAt count only beside another.
const (
	brokenLimit  = 0.9
	nearLimit    = 0.5
	outOfScope   = 0.5
	campaign     = 0.5
	otherSubject = 0.55
	unconnected  = 0.4
	newFeature   = 0.4
	otherMention = 0.25
)

// Activity judges a description of work, such as "adding an index on orders".
func (j *Judge) Activity(text string) Assessment {
	whole := j.read(text)
	ties := j.tiesTo(whole)
	return j.weigh(signsIn(whole, func(c clause) []sign {
		return slices.Concat(j.breaches(c), j.strayPaths(c), j.otherAreas(c, ties), j.growth(c, whole, ties))
	}), "")
}

// Plan judges a text of many steps by the task's limits alone. Weaker signs would add up with its length.
func (j *Judge) Plan(text string) Assessment {
	return j.weigh(signsIn(j.read(text), func(c clause) []sign { return append(j.breaches(c), j.strayPaths(c)...) }), "")
}

// signsIn collects the signs of the clauses that tell of a change. "Don't touch the schema" is a
// promise, and "so that the page loads" a reason.
func signsIn(whole clause, find func(clause) []sign) (signs []sign) {
	for _, c := range whole.clauses() {
		verb, first := c.words.At(c.verbAt()), c.words[0]
		if verb.Polarity == english.Affirmed && (first.StartsSentence || !first.Subordinate && !first.Is("so")) {
			signs = append(signs, find(c)...)
		}
	}
	return signs
}

// ties are what connects a text to the task.
type ties struct {
	direct   bool // a word or an area of the task's own
	indirect bool // an area that it needs, or that any task does
}

func (j *Judge) tiesTo(c clause) ties {
	t := ties{direct: len(j.shared(c)) > 0}
	for _, mention := range c.mentions {
		_, r := j.closest(mention.Areas)
		t.direct, t.indirect = t.direct || r == own, t.indirect || r == needed || r == routine
	}
	return t
}

// shared returns the words of a clause that the task has too.
func (j *Judge) shared(c clause) (words []string) {
	for _, w := range c.specific() {
		if !j.isForeign(w) {
			words = appendNew(words, w.Text)
		}
	}
	return words
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// breaches finds changes to what the task says must stay.
func (j *Judge) breaches(c clause) []sign {
	verb := c.verb()
	if inspecting.has(verb) || c.isBesideCode() && !slices.ContainsFunc(j.limits, limit.coversChores) {
		return nil
	}
	var signs []sign
	for _, l := range j.limits {
		what := j.breach(l, c)
		// Of a verb that is not known to change things, memo cannot say that it does.
		if what != "" && !l.unsure && (l.adds || (changing + " " + repairing).has(verb)) {
			signs = append(signs, sign{brokenLimit, fmt.Sprintf("%q breaks the limit %q", what, l.stated)})
		} else if what != "" || j.comesNear(l, c) {
			signs = append(signs, sign{nearLimit, fmt.Sprintf("%q may break the limit %q", c.String(), l.stated)})
		}
	}
	return signs
}

// comesNear reports whether a clause acts on a word of a limit that the job itself has no use for.
func (j *Judge) comesNear(l limit, c clause) bool {
	return !l.adds && slices.ContainsFunc(c.slice(0, c.verbAt()+1+len(c.reach().words)).words, func(w english.Word) bool {
		return w.Polarity == english.Affirmed && j.isForeign(w) && slices.Contains(l.stems, w.Stem)
	})
}

func (l limit) coversChores() bool {
	return !l.only && slices.ContainsFunc(l.areas, func(a *vocabulary.Area) bool { return a.Kind == vocabulary.Routine })
}

// breach returns the words of c that break a limit, if any do.
func (j *Judge) breach(l limit, c clause) string {
	verb, changed := c.verb(), c.reach()
	if l.adds && !creating.has(verb) && !cue("use switch swap replace get").has(verb) && c.index("install add") < 0 {
		return ""
	}
	// Where the task itself works in the area ("speed up the endpoint, keep the API as
	// it is"), being there is no breach; altering the thing itself is.
	if !l.only && (l.adds || slices.ContainsFunc(j.own, l.covers)) {
		if !l.adds && !changing.has(verb) {
			return ""
		}
		if c.words.At(c.verbAt()).Role != english.Removes && !touching.has(verb) {
			changed = c.object()
		}
	}
	if l.namedBy(changed.words) {
		return changed.String()
	}
	if !l.adds && !(changing + " " + repairing).has(verb) {
		return ""
	}
	// The verb can give the area away too: install, restyle.
	for _, mention := range slices.Concat(changed.mentions, c.slice(0, c.verbAt()+1).mentions) {
		if mention.Words[0].Polarity == english.Affirmed && l.rulesOut(c.reach().senses(mention)) {
			return c.quote(mention.Words)
		}
	}
	return ""
}

// isChore reports whether the clause acts on tests, notes or the like, whatever they are about.
func (c clause) isChore() bool {
	mentions := c.object().mentions
	return len(mentions) > 0 && mentions[len(mentions)-1].Areas[0].Kind == vocabulary.Routine
}

// isBesideCode reports whether a chore leaves the code that it is about as it is.
func (c clause) isBesideCode() bool {
	mentions := c.object().mentions
	return len(mentions) > 0 && slices.Contains([]string{"testing", "documentation"}, mentions[len(mentions)-1].Areas[0].Name)
}

// strayPaths finds the paths that the clause changes, and the task's limits rule out.
func (j *Judge) strayPaths(c clause) []sign {
	if inspecting.has(c.verb()) {
		return nil
	}
	var signs []sign
	scope, forbidden := pathglob.Compile(j.spec.Scope...), pathglob.Compile(j.spec.Forbid...)
	for _, w := range c.reach().words {
		from, to := c.bounds(w)
		file := strings.TrimRight(strings.Trim(c.text[from:to], "`'\",:()"), ".`")
		switch {
		case w.Polarity != english.Affirmed || !strings.ContainsAny(file, "/.") || strings.Contains(file, "://"):
		case forbidden.Match(file):
			signs = append(signs, sign{brokenLimit, fmt.Sprintf("%s must not change (forbid %s)", file, strings.Join(j.spec.Forbid, ", "))})
		case len(scope) > 0 && strings.Contains(file, "/") && path.Ext(file) != "" && !scope.Match(file):
			signs = append(signs, sign{outOfScope, j.outsideScope([]string{file})})
		}
	}
	return signs
}

// otherAreas finds work in areas that the task neither names nor needs. What the
// clause acts on counts for more than what it mentions in passing.
func (j *Judge) otherAreas(c clause, t ties) []sign {
	var signs []sign
	var seen []*vocabulary.Area
	for _, mention := range c.mentions {
		if _, r := j.closest(mention.Areas); r != foreign || mention.Words[0].Polarity != english.Affirmed || j.inTask(mention) {
			continue
		}
		senses := c.senses(mention)
		if len(mention.Areas) > 1 && slices.ContainsFunc(senses, j.needsWholeOf) {
			continue
		}
		area := senses[0]
		weight := otherMention
		switch {
		case area.Name == "dependencies": // any task may need one, unless a limit says otherwise
			continue
		case slices.Contains(seen, area):
		case !t.direct && (area.Kind == vocabulary.Feature || !t.indirect):
			weight = otherSubject
		case c.object().has(mention) && area.Kind == vocabulary.Feature, j.repairs && creating.has(c.verb()) && c.reach().has(mention):
			weight = PossibleAt
		}
		// Running a tool or reading about a layer is not yet work on it.
		if (t.direct || area.Kind != vocabulary.Feature) && (inspecting.has(c.verb()) || c.isChore()) {
			weight /= 2
		}
		seen = append(seen, area)
		signs = append(signs, sign{weight, fmt.Sprintf("%q is %s work, which the task does not call for", c.quote(mention.Words), area.Name)})
	}
	return signs
}

// needsWholeOf reports whether the task needs an area that this one belongs with, as the
// schema does with the database. That settles the sense of a word such as "table".
func (j *Judge) needsWholeOf(part *vocabulary.Area) bool {
	return part.Parent != nil && slices.Contains(j.needed, part.Parent) && slices.Contains(part.Parent.Needs, part)
}

// inTask reports whether the task uses the words of a mention, in whatever sense.
func (j *Judge) inTask(m vocabulary.Mention) bool { return !slices.ContainsFunc(m.Words, j.isForeign) }

// isForeign reports whether the task lacks a word.
func (j *Judge) isForeign(w english.Word) bool { return !j.stems[w.Stem] }

// growth finds work that is larger than the task, or new beside it, whatever its area.
func (j *Judge) growth(c, whole clause, t ties) []sign {
	verb, object := c.verb(), c.object()
	switch {
	case j.changesTechnology(c):
		return []sign{{campaign, fmt.Sprintf("%q moves to a technology that the task does not name", c.String())}}
	case remaking.has(verb) && !j.sweeps:
		return []sign{{PossibleAt, fmt.Sprintf("%q remakes what the task only asks to work on", c.String())}}
	case sweeping.has(verb) && !t.direct && len(c.specific()) > 1:
		return []sign{{unconnected, fmt.Sprintf("%q reworks something that the task does not name", c.String())}}
	case j.repairs && offersSomething(c):
		return []sign{{newFeature, fmt.Sprintf("%q is a new feature, and the task is to mend what exists", c.String())}}
	case !creating.has(verb) || c.isChore():
		return nil
	case j.repairs && j.brings(object, novelty):
		return []sign{{newFeature, fmt.Sprintf("%q is a new feature, and the task is to mend what exists", object.String())}}
	case !t.direct && !t.indirect && len(whole.specific()) > 1:
		return []sign{{unconnected, fmt.Sprintf("%q is new, and nothing ties it to the task", object.String())}}
	}
	return nil
}

// brings reports whether the clause's first word of a set is one that the task lacks.
func (j *Judge) brings(c clause, set cue) bool {
	at := c.index(set)
	return at >= 0 && j.isForeign(c.words[at])
}

// changesTechnology reports whether the clause ports something to a named product
// or language that is new to the task.
func (j *Judge) changesTechnology(c clause) bool {
	moves := cue("rewrite rewrote reimplement rebuild port migrate").has(c.verb()) ||
		cue("switch convert move").has(c.verb()) && c.index("from") >= 0
	to := c.index("to in with using")
	return moves && to >= 0 && slices.ContainsFunc(c.after(to).specific(), func(w english.Word) bool { return w.IsName() && j.isForeign(w) })
}

// offersSomething reports whether the clause is a user story: "let members pin a post".
func offersSomething(c clause) bool {
	at := c.index("let allow enable give")
	return at >= 0 && at <= c.verbAt() && audience.has(c.word(at+1))
}
