package learn

import (
	"cmp"
	"math"
	"slices"
	"time"

	"memo/internal/plain"
)

// mostShown is how many of a candidate's repeats, files or examples are spelt out.
const mostShown = 3

const longestSummary = 240 // characters

// A statement is a prompt with the terms of its rule.
type statement struct {
	*prompt
	terms  []term
	weight float64 // of all its terms
	score  float64
}

func corrections(all *corpus, known *knowledge) (found []Candidate) {
	reported := map[*source]bool{}
	for _, group := range groupRules(all.prompts) {
		c := correctionOf(group)
		if source := known.ofRule(c.aliases, group); source != nil {
			since := known.since(source)
			if group = slices.DeleteFunc(group, func(s statement) bool { return !s.time.After(since) }); c.weak || len(group) == 0 {
				known.leaveOut(c)
				continue
			}
			c, reported[source] = correctionOf(group), true
			c.metAgain(source, draftRule(all, since, source, group))
		}
		found = append(found, c)
	}
	for _, source := range known.bans {
		if c, broken := brokenBan(all, source, known); broken && !reported[source] {
			found = append(found, c)
		}
	}
	return found
}

// groupRules puts the repeats of one rule together, the likeliest wording first. Two messages repeat
// each other if they share half of their terms, each weighed by its rarity, and take the same side.
func groupRules(prompts []*prompt) (groups [][]statement) {
	var statements []statement
	users := map[string]int{}
	for _, p := range prompts {
		if p.signs.short && p.signs.score() < 0 {
			continue
		}
		// Among equals, the message that says more comes first.
		s := statement{prompt: p, terms: termsOf(p.rule), score: p.signs.score() + float64(min(len(p.text), 500))/1000}
		for _, t := range s.terms {
			users[t.stem]++
		}
		statements = append(statements, s)
	}
	slices.SortStableFunc(statements, func(a, b statement) int { return cmp.Compare(b.score, a.score) })
	leaders := map[string][]int{}
	for _, s := range statements {
		type overlap struct {
			terms  int
			weight float64
		}
		shared := map[int]overlap{}
		for _, t := range s.terms {
			rarity := math.Log(1 + float64(len(statements)+100)/float64(users[t.stem]))
			s.weight += rarity
			for _, group := range leaders[t.stem] {
				shared[group] = overlap{shared[group].terms + 1, shared[group].weight + rarity}
			}
		}
		home := len(groups)
		for group, o := range shared {
			leader := groups[group][0]
			if group < home && o.terms >= min(2, max(len(s.terms), len(leader.terms))) && 4*o.weight >= s.weight+leader.weight && !opposed(s.terms, leader.terms) {
				home = group
			}
		}
		if home == len(groups) {
			groups = append(groups, nil)
			for _, t := range s.terms {
				leaders[t.stem] = append(leaders[t.stem], home)
			}
		}
		groups[home] = append(groups[home], s)
	}
	return groups
}

func correctionOf(group []statement) Candidate {
	best := group[0]
	c := Candidate{Kind: Correction, Summary: best.summary(), Moments: []Moment{best.Moment}}
	var wordings []string
	for _, s := range slices.SortedStableFunc(slices.Values(group), func(a, b statement) int { return a.time.Compare(b.time) }) {
		c.aliases = append(c.aliases, idOf(Correction, s.text))
		if s.prompt != best.prompt {
			c.Moments = append(c.Moments, s.Moment)
		}
		if s.summary() != c.Summary {
			wordings = append(wordings, "also: "+s.summary())
		}
	}
	wordings, _ = commonest(wordings)
	c.ID, c.Conversations, c.Details = c.aliases[0], conversationsOf(c.Moments), first(wordings, mostShown-1)
	// A routine request is repeated too, so repeats count only for what looks like a rule.
	if c.Score = best.score; best.score >= promising-1 {
		c.Score += math.Log2(float64(c.Conversations))
	}
	c.weak = c.Score < promising
	return c
}

// summary returns a short message whole, and of a long one its rule.
func (s statement) summary() string {
	if len(s.text) <= longestSummary {
		return plain.Line(s.text)
	}
	return plain.Cut(plain.Line(s.rule), longestSummary)
}

// metAgain turns a candidate into the report that memory had it, and that was not enough.
func (c *Candidate) metAgain(source *source, draft *Draft) {
	const bonus = 2
	c.Known, c.Score, c.weak = source.name, c.Score+bonus, false
	if !source.enforces {
		c.Draft = draft
	}
	// It has ids of its own, so that it can be dismissed apart from what was saved.
	c.ID = idOf(c.Kind, "again "+c.ID)
	for i, alias := range c.aliases {
		c.aliases[i] = idOf(c.Kind, "again "+alias)
	}
}

// brokenBan reports the commands that were run although memory forbade them, whether or not anyone noticed.
func brokenBan(all *corpus, source *source, known *knowledge) (c Candidate, broken bool) {
	if len(all.running(source.bans, time.Time{})) == 0 { // without asking git
		return c, false
	}
	runs := all.running(source.bans, known.since(source))
	for _, run := range runs {
		c.Moments = append(c.Moments, run.Moment)
	}
	c.ID, c.Kind, c.Summary = idOf(Correction, source.text), Correction, excerpt(plain.Line(source.text), longestSummary)
	c.Conversations = conversationsOf(c.Moments)
	c.Score = promising + math.Log2(float64(max(1, c.Conversations)))
	c.metAgain(source, draftDenial(all, source.bans, runs))
	return c, len(runs) > 0
}
