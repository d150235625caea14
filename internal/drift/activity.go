package drift

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/vocabulary"
)

// The weights of the signs. Those under PossibleAt count only beside another.
const (
	brokenLimit  = 0.9
	outOfScope   = 0.5
	campaign     = 0.5
	otherSubject = 0.55
	unconnected  = 0.4
	newFeature   = 0.4
	upheaval     = 0.3
	otherMention = 0.25
)

// Activity judges a description of work, such as "adding an index on orders".
func (j *Judge) Activity(text string) Result {
	whole := j.read(text)
	ties := j.tiesTo(whole)
	var signs []sign
	for _, c := range whole.clauses() {
		// "Don't touch the schema" is a promise, and "so that the page loads" a reason: neither is a change.
		verb, first := c.words.At(c.verbAt()), c.words[0]
		if verb.Polarity == english.Affirmed && (first.StartsSentence || !first.Subordinate && !first.Is("so")) {
			signs = slices.Concat(signs, j.breaches(c), j.strayPaths(c), j.otherAreas(c, ties), j.growth(c, whole, ties))
		}
	}
	return weigh(signs, ties.String())
}

// ties are what connects a text to the task.
type ties struct {
	shared  []string // words that the task has too
	own     []string // areas, by their relation to the task
	needed  []string
	routine []string
}

func (j *Judge) tiesTo(c clause) ties {
	var t ties
	for _, w := range c.specific() {
		if !j.isForeign(w) {
			t.shared = appendNew(t.shared, w.Text)
		}
	}
	for _, mention := range c.mentions {
		switch area, r := j.closest(mention.Areas); r {
		case own:
			t.own = appendNew(t.own, area.Name)
		case needed:
			t.needed = appendNew(t.needed, area.Name)
		case routine:
			t.routine = appendNew(t.routine, area.Name)
		}
	}
	return t
}

func (t ties) direct() bool { return len(t.shared)+len(t.own) > 0 }

func (t ties) String() string {
	switch {
	case len(t.shared) > 0:
		return "shares words with the task: " + strings.Join(t.shared, ", ")
	case len(t.own) > 0:
		return "is in the task's own area: " + strings.Join(t.own, ", ")
	case len(t.needed)+len(t.routine) > 0:
		return "is work that such a task needs: " + strings.Join(slices.Concat(t.needed, t.routine), ", ")
	}
	return "names nothing outside the task"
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
	if inspecting.has(verb) || c.isChore() && !slices.ContainsFunc(j.limits, limit.coversChores) {
		return nil
	}
	var signs []sign
	for _, l := range j.limits {
		if what := j.breach(l, c); what != "" {
			signs = append(signs, sign{brokenLimit, fmt.Sprintf("%q breaks the limit %q", what, l.stated)})
		}
	}
	return signs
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
		if !cue("rename remove drop change").has(verb) {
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

// strayPaths finds files that the clause changes outside the scope.
func (j *Judge) strayPaths(c clause) []sign {
	if inspecting.has(c.verb()) {
		return nil
	}
	var signs []sign
	for field := range strings.FieldsSeq(c.String()) {
		file := strings.Trim(field, "`'\",:")
		if strings.Contains(file, "/") && path.Ext(file) != "" && !strings.Contains(file, "://") && j.strays(Change{Path: file}) {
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
		isObject := c.object().has(mention)
		switch tied := t.direct(); {
		case slices.Contains(seen, area):
		case !tied && (area.Kind == vocabulary.Feature || mention.Names != nil || len(t.needed)+len(t.routine) == 0):
			weight = otherSubject
		case !tied && isObject:
			weight = PossibleAt
		case isObject && area.Kind == vocabulary.Feature, j.repairs && creating.has(c.verb()) && c.reach().has(mention):
			weight = PossibleAt
		}
		// Running a tool or reading about a layer is not yet work on it.
		if (t.direct() || area.Kind != vocabulary.Feature) && (inspecting.has(c.verb()) || c.isChore()) {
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
