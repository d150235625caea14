package compare

import (
	"math/bits"
	"slices"
	"strings"

	"memo/memory"
)

// A Relation is what one lesson is to another.
type Relation uint8

// The verdicts.
const (
	Different Relation = iota
	Same
	Opposite
)

// A Judgement is a verdict and, for opposites, the evidence.
type Judgement struct {
	Verdict Relation
	Clash   Clash
	// Where has the two statements that clash, each in its own document. They are empty
	// if the clash is between the descriptions.
	Where [2]memory.Span
}

// A Text is all that [Judge] reads of a lesson.
type Text struct {
	*Sketch
	Statements []Statement
}

// Read returns the text of a lesson, for a caller that has none of it cached.
func Read(lesson *memory.Lesson) Text {
	return Text{new(SketchOf(lesson)), Statements(lesson.Document)}
}

// Judge says whether two lessons make the same point, opposite points or different ones.
// It is symmetric. One clash makes them opposites, however much else they share.
func Judge(a, b Text) Judgement {
	if kind := headlineClash(a.Sketch, b.Sketch); kind != 0 {
		return Judgement{Verdict: Opposite, Clash: kind}
	}
	alike := score(a.Sketch, b.Sketch, Overlap(a.Sketch, b.Sketch)) >= likely && Agree(a.Sketch, b.Sketch)
	// Lessons that are alike give their sentences the same context.
	these, those := unmatched(a.Statements, b.Statements, alike), unmatched(b.Statements, a.Statements, alike)
	for _, s := range these {
		for _, other := range those {
			if s.Headline && other.Headline || !mayClash(s, other) {
				continue
			}
			if kind := clash(s, other, alike); kind != 0 {
				return Judgement{Opposite, kind, [2]memory.Span{s.Span, other.Span}}
			}
		}
	}
	if alike {
		return Judgement{Verdict: Same}
	}
	return Judgement{}
}

// Related reports whether two lessons are worth judging and, if so, how alike they are, from 0 to 1.
func Related(a, b *Sketch) (float64, bool) {
	clashes := headlineClash(a, b) != 0
	if !clashes && score(a, b, dice(a.body.sharedAtMost(b.body), a.body, b.body)) < likely {
		return 0, false
	}
	likeness := score(a, b, Overlap(a, b))
	return likeness, likeness >= likely || clashes
}

// Agree reports whether nothing in their descriptions tells two lessons apart: no negation,
// swap, figure or name. In bug trackers a third of the near-identical titles that are not
// duplicates differ only in a number.
func Agree(a, b *Sketch) bool {
	this, that := joined(a.headline), joined(b.headline)
	d := differenceOf(&this, &that)
	// Descriptions that share few terms can put a shared one on different sides of a negation by chance.
	reworded := d.own[0]+d.own[1] > d.shared
	// In a long description, one word for another is more often a synonym.
	otherChoice := d.substitutes(name) || d.substitutes(qualifier) && d.shared <= 4
	return headlineClash(a, b) == 0 && !departs(this.figures, that.figures) && !otherChoice && (reworded || !d.negates())
}

// joined returns one statement with the terms and figures of several.
func joined(statements []Statement) (all Statement) {
	for _, s := range statements {
		all.words, all.figures = append(all.words, s.words...), strings.TrimSpace(all.figures+" "+s.figures)
	}
	all.gatherRepeats()
	return all
}

func headlineClash(a, b *Sketch) Clash {
	for i := range a.headline {
		for j := range b.headline {
			s, other := &a.headline[i], &b.headline[j]
			// Among several statements, one of a single term is a label.
			if !mayClash(s, other) || min(s.Size(), other.Size()) < fewestTerms && min(len(a.headline), len(b.headline)) > 1 {
				continue
			}
			if kind := clash(s, other, true); kind != 0 && !s.among(b.headline) && !other.among(a.headline) {
				return kind
			}
		}
	}
	return 0
}

// among reports whether s stands in a list word for word. A lesson that holds both of two
// clashing statements shows that they hold in different cases.
func (s *Statement) among(list []Statement) bool {
	return slices.ContainsFunc(list, func(other Statement) bool {
		return s.figures == other.figures && s.oddNegations == other.oddNegations && slices.Equal(s.words, other.words)
	})
}

// mayClash reports whether two statements might differ in two terms at most.
func mayClash(a, b *Statement) bool { return bits.OnesCount64(a.mask^b.mask) <= 2 }

// unmatched returns the statements that could contradict one of the others.
func unmatched(statements, others []Statement, sameContext bool) (own []*Statement) {
	// A longer lesson would make the pairs too many, and has made its point by then.
	const most = 1000
	for i := range statements[:min(len(statements), most)] {
		if s := &statements[i]; (sameContext || s.standsAlone()) && !s.among(others) {
			own = append(own, s)
		}
	}
	return own
}

// likely is the score from which two lessons are likely duplicates. In real
// stores, most pairs just below it treat one subject and make different points.
const likely = 0.45

// score rates how many words two lessons share, from 0 to 1, whatever they say with them.
// It rises with bodies, their [Overlap].
func score(a, b *Sketch, bodies float64) float64 {
	const (
		// fullBody is the number of terms from which a body weighs as much as the heading.
		fullBody = 24
		// copiedBody is the number of terms from which a body is not repeated by chance.
		copiedBody = 12
		// penalty is what a verdict on headings alone forfeits: "run the tests before
		// a commit" and "run the linter before a commit" are nearly the same line.
		penalty = 0.55
	)
	shorter := min(len(a.body), len(b.body))
	evidence := min(1, float64(shorter)/fullBody)
	headings := headingLikeness(a, b)
	if len(a.heading) == 0 || len(b.heading) == 0 {
		headings = bodies * evidence * evidence
	}
	blend := headings*(1-evidence/2) + bodies*evidence/2 - penalty*(1-evidence)*(1-headings)
	// A copy keeps its body under a new heading; a rewrite may keep only the heading.
	if shorter >= copiedBody {
		blend = max(blend, 2*bodies-1.05)
	}
	return max(blend, 0)
}

// Overlap is the share of their key terms that two bodies have in common.
func Overlap(a, b *Sketch) float64 { return dice(a.body.shared(b.body), a.body, b.body) }

func dice(shared int, a, b set) float64 { return 2 * float64(shared) / float64(max(1, len(a)+len(b))) }

// headingLikeness is the Dice coefficient of two headings, with a surcharge when
// one swaps a word of the other rather than adding to it, and more for a name.
// The surcharge is counted in words, so it weighs most on short headings.
func headingLikeness(a, b *Sketch) float64 {
	size := float64(len(a.heading)+len(b.heading)) / 2
	shared := a.heading.shared(b.heading)
	if shared < min(len(a.heading), len(b.heading)) {
		size++
	}
	if a.names.departsFrom(b.names) {
		size += 2
	}
	return float64(shared) / max(size, 1)
}
