package drift

import (
	"fmt"
	"slices"

	"memo/internal/english"
	"memo/internal/vocabulary"
)

// growth finds work that is larger than the task, or new beside it, whatever its area.
func (j *Judge) growth(c, whole clause, t ties) []sign {
	verb := c.verb()
	switch {
	case (sweeping + " rename reformat").has(verb) && !j.sweeps && c.index(breadth) >= 0 && j.isForeign(c.words[c.index(breadth)]):
		return []sign{{campaign, fmt.Sprintf("%q is a wider change than the task asks for", c.String())}}
	case j.changesTechnology(c):
		return []sign{{campaign, fmt.Sprintf("%q moves to a technology that the task does not name", c.String())}}
	case remaking.has(verb) && !j.sweeps:
		return []sign{{PossibleAt, fmt.Sprintf("%q remakes what the task only asks to work on", c.String())}}
	case sweeping.has(verb) && !t.direct() && len(c.specific()) > 1:
		return []sign{{unconnected, fmt.Sprintf("%q reworks something that the task does not name", c.String())}}
	case sweeping.has(verb) && !j.sweeps && !cue("replace refactor switch swap convert").has(verb):
		return []sign{{upheaval, fmt.Sprintf("the task does not ask to %s anything", verb)}}
	case j.repairs && offersSomething(c):
		return []sign{{newFeature, fmt.Sprintf("%q is a new feature, and the task is to mend what exists", c.String())}}
	case !creating.has(verb) || c.isChore():
		return nil
	case j.repairs && j.isNovel(c.object()):
		return []sign{{newFeature, fmt.Sprintf("%q is a new feature, and the task is to mend what exists", c.object().String())}}
	case !t.direct() && len(t.needed)+len(t.routine) == 0 && len(whole.specific()) > 1:
		return []sign{{unconnected, fmt.Sprintf("%q is new, and nothing ties it to the task", c.object().String())}}
	}
	return nil
}

// changesTechnology reports whether the clause ports something to a named product
// or language that is new to the task.
func (j *Judge) changesTechnology(c clause) bool {
	moves := cue("rewrite rewrote reimplement rebuild port migrate").has(c.verb()) ||
		cue("switch convert move").has(c.verb()) && c.index("from") >= 0
	to := c.index("to in with using")
	return moves && to >= 0 && slices.ContainsFunc(c.after(to).properNames(), j.isForeign)
}

// offersSomething reports whether the clause is a user story: "let members pin a post".
func offersSomething(c clause) bool {
	at := c.index("let allow enable give")
	return at >= 0 && at <= c.verbAt() && audience.has(c.word(at+1))
}

// isNovel reports whether what is being made is something to offer, not a means of repair.
func (j *Judge) isNovel(object clause) bool {
	if at := object.index(novelty); at >= 0 && j.isForeign(object.words[at]) {
		return true
	}
	return slices.ContainsFunc(object.mentions, func(m vocabulary.Mention) bool {
		return m.Areas[0].Kind == vocabulary.Feature && !j.inTask(m) &&
			slices.ContainsFunc(object.properNames(), func(w english.Word) bool { return w.Start == m.Words[0].Start })
	})
}
