package drift

import (
	"slices"
	"strings"

	"memo/internal/english"
	"memo/internal/vocabulary"
)

// A limit is a task's own statement of what must not change.
type limit struct {
	stated string
	from   int // the position in its clause where it begins

	areas []*vocabulary.Area
	only  bool     // areas are all that may change, not what may not
	stems []string // of a subject that is more than the name of an area
	adds  bool     // only additions are ruled out: "no new dependencies"
	// unsure is set where the clause has the grammar of a limit, and none of the known wordings.
	unsure bool
}

func findLimit(c clause) (limit, bool) {
	for _, find := range [...]func(clause) (limit, bool){findOnly, findConstant, findProhibition} {
		if l, ok := find(c); ok {
			if cue("do must should").has(c.word(l.from - 1)) {
				l.from--
			}
			l.stated = strings.TrimPrefix(c.after(l.from-1).String(), "and ")
			return l, true
		}
	}
	return limit{}, false
}

// findRemark reads a clause that follows the job in a goal. It may be a limit in any words if it
// denies, confines or keeps: "do not go near billing", "treat the feed as read-only".
func findRemark(c clause) (limit, bool) {
	denial := slices.IndexFunc(c.words, func(w english.Word) bool {
		return !w.Literal && (w.Role == english.Negation || w.Role == english.Prohibits && w.Leading || w.Role == english.Dismisses)
	})
	// "Users cannot sign in" tells of the fault.
	denies := denial >= 0 && (len(c.slice(0, denial).specific()) == 0 || c.words[denial].Role == english.Dismisses ||
		c.words[denial].Is("mustnt", "shouldnt", "without") || cue("must should may is are").has(c.word(denial-1)))
	keeps := !changing.has(c.verb()) && (c.index(constancy+" keep leave stay remain off") >= 0 || slices.ContainsFunc(c.words, isReadOnly))
	if !denies && !keeps {
		return limit{}, false
	}
	l := limit{unsure: true, stated: strings.TrimPrefix(strings.TrimPrefix(c.String(), "and "), "but ")}
	subject := c.specific()
	if len(subject) == 0 && denies && sweeping.has(c.after(denial).verb()) { // "no refactoring"
		subject = c.after(denial).words[c.after(denial).verbAt():][:1]
	}
	for _, w := range subject {
		l.stems = appendNew(l.stems, w.Stem)
	}
	return l, len(l.stems) > 0
}

// isOrder reports whether a clause tells the reader what not to do. Most criteria are outcomes instead.
func (c clause) isOrder() bool {
	first := c.words[0]
	return first.Is("do", "dont", "never", "keep", "leave", "stay") || first.Role == english.Prohibits && !first.Is("reject", "refuse", "deny", "stop")
}

// findOnly reads "backend only", "only touch the docs" and "changes limited to the UI",
// but not "only admins may sign in".
func findOnly(c clause) (limit, bool) {
	at := c.index(confining)
	if at < 0 || isReadOnly(c.words[at]) {
		return limit{}, false
	}
	l := limit{only: true}
	before, rest := c.slice(0, at), c.after(at)
	if n := len(before.mentions); n > 0 && c.word(at) == "only" {
		last := before.mentions[n-1]
		if isPart(last.Names) && !slices.ContainsFunc(before.specific(), func(w english.Word) bool { return w.Start > last.Words[len(last.Words)-1].Start }) {
			if l.areas = before.named(); len(before.unnamed()) > 0 { // "Sort the list backend only"
				l.areas, l.from = []*vocabulary.Area{last.Names}, at-1
			}
			return l, true
		}
	}
	l.areas = rest.named()
	return l, len(l.areas) > 0 && len(rest.unnamed()) == 0 && len(before.specific()) == 0 && isPart(l.areas[0])
}

func isPart(area *vocabulary.Area) bool {
	return area != nil && (area.Kind == vocabulary.Layer || area.Kind == vocabulary.Routine)
}

// findConstant reads "the API stays the same", "leave billing alone", "the schema must
// not change" and "mobile is out of scope" or "off limits".
func findConstant(c clause) (limit, bool) {
	if at := slices.IndexFunc(c.words, excludes); at > 0 {
		return forbid(c.slice(0, at), 0)
	} else if at == 0 { // "Out of scope: mobile"
		return forbid(c.after(0), 0)
	}
	last := len(c.words) - 1
	if at := c.negationAt(); at > 0 && altering.has(c.word(last)) && len(c.after(at).specific()) == 0 {
		return forbid(c.slice(0, at), 0)
	}
	at := c.index(constancy)
	if at < 0 && cue("is are today before").has(c.word(last)) && (c.word(last-1) == "as" || c.word(last-2) == "as") {
		at = last
	}
	if at <= 0 || c.slice(0, at).index(linking+" is are") < 0 && !strings.HasPrefix(c.word(at), "un") {
		return limit{}, false
	}
	from := max(0, c.slice(0, at).index("keep leave"))
	return forbid(c.slice(from, at), from)
}

func excludes(w english.Word) bool {
	return w.Is("off limits", "out of scope", "not in scope", "out of bounds") || w.Identifier == "offlimits" || w.Identifier == "outofscope"
}

// findProhibition reads "no schema changes", "no new dependencies" and "without touching
// the parser", but not an outcome such as "no request takes over a second".
func findProhibition(c clause) (limit, bool) {
	at := c.negationAt()
	if at < 0 {
		return limit{}, false
	}
	rest := c.after(at)
	if end := slices.IndexFunc(rest.words, func(w english.Word) bool {
		return w.Role == english.Contrast || w.Subordinate && !c.words[at].Subordinate
	}); end >= 0 {
		rest = rest.slice(0, end)
	}
	adds := cue("extra additional add introduce").has(rest.verb()) || rest.until(place+" "+purpose).index("new") >= 0
	bare := c.word(at) == "no" && len(rest.named()) > 0 && len(rest.unnamed()) == 0 && rest.index(filler) < 0
	ordered := len(c.slice(0, at).specific()) == 0 || c.word(at) == "without" || c.word(at) == "no"
	ofChange := changing.has(rest.verb()) || adds || rest.index(touching) >= 0
	if !bare && (!ordered || !ofChange) {
		return limit{}, false
	}
	l, ok := forbid(rest, at)
	l.adds = adds
	return l, ok
}

// negationAt returns the position of the word that denies the rest of the clause, or -1.
// "Stop" and "reject" are left out, since they name what the work is to bring about.
func (c clause) negationAt() int {
	return slices.IndexFunc(c.words, func(w english.Word) bool {
		return w.Role == english.Negation && !w.Literal && !w.Is("unable", "impossible") || w.Is("avoid", "avoiding", "refrain from", "zero")
	})
}

func forbid(subject clause, from int) (limit, bool) {
	l := limit{from: from, areas: subject.named()}
	if len(subject.unnamed()) > 0 {
		for _, w := range subject.specific() {
			l.stems = appendNew(l.stems, w.Stem)
		}
	}
	// "The login tests" rules out those tests, not all work on login or on tests;
	// but "the CLI's flags" is near enough to the CLI.
	if len(l.stems) > 0 || len(l.areas) > 1 && !slices.ContainsFunc(subject.words, joins) {
		l.areas = slices.DeleteFunc(l.areas, func(a *vocabulary.Area) bool { return a.Kind != vocabulary.Layer })
	}
	return l, len(l.areas)+len(l.stems) > 0
}

func joins(w english.Word) bool { return w.Role == english.Joins || w.Is("nor") }

// named returns the areas that the clause calls by name.
func (c clause) named() []*vocabulary.Area {
	var areas []*vocabulary.Area
	for _, mention := range c.mentions {
		if mention.Names != nil {
			areas = append(areas, mention.Names)
		}
	}
	return areas
}

// unnamed returns the specific words that are no part of an area's name.
func (c clause) unnamed() english.Words {
	return slices.DeleteFunc(c.specific(), func(w english.Word) bool {
		return w.Is("extra", "additional") ||
			slices.ContainsFunc(c.mentions, func(m vocabulary.Mention) bool { return m.Names != nil && slices.Contains(m.Words, w) })
	})
}

// covers reports whether area is one of the limit's areas or a part of one.
func (l limit) covers(area *vocabulary.Area) bool { return slices.ContainsFunc(l.areas, area.Within) }

// rulesOut reports whether a change that falls in any of areas, for want of knowing
// which, breaks the limit.
func (l limit) rulesOut(areas []*vocabulary.Area) bool {
	if !l.only {
		return slices.ContainsFunc(areas, l.covers)
	}
	return len(areas) > 0 && !slices.ContainsFunc(areas, func(area *vocabulary.Area) bool {
		return area.Kind != vocabulary.Layer || l.covers(area) || slices.ContainsFunc(l.areas, func(allowed *vocabulary.Area) bool {
			// The frontend needs the API, but the API is the backend's to change.
			return allowed.Within(area) || slices.Contains(allowed.Needs, area) && area.Parent == nil
		})
	})
}

// namedBy reports whether words hold the limit's subject: all of a short one, or two
// words of a longer one.
func (l limit) namedBy(all english.Words) bool {
	found := 0
	for _, stem := range l.stems {
		if slices.ContainsFunc(all, func(w english.Word) bool { return w.Stem == stem }) {
			found++
		}
	}
	return found > 0 && found >= min(2, len(l.stems))
}
