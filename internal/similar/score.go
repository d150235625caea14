package similar

// Likely is the [Score] from which two texts are likely duplicates. In real
// stores, most pairs just below it treat one subject and make different points.
const Likely = 0.45

// Score rates how alike two texts are, from 0 to 1. It is symmetric and ignores
// negation: a lesson and its opposite are rivals, and only one should be kept.
func Score(a, b Sketch) float64 {
	const (
		// fullBody is the number of terms from which a body weighs as much as the heading.
		fullBody = 24
		// copiedBody is the number of terms from which a body is not repeated by chance.
		copiedBody = 12
		// doubt is what a verdict on headings alone forfeits: "run the tests before
		// a commit" and "run the linter before a commit" are nearly the same line.
		doubt = 0.55
	)
	shorter := min(len(a.body), len(b.body))
	evidence := min(1, float64(shorter)/fullBody)
	headings, bodies := headingLikeness(a, b), Overlap(a, b)
	if len(a.heading) == 0 || len(b.heading) == 0 {
		headings = bodies * evidence * evidence
	}
	score := headings*(1-evidence/2) + bodies*evidence/2 - doubt*(1-evidence)*(1-headings)
	// A copy keeps its body under a new heading; a rewrite may keep only the heading.
	if shorter >= copiedBody {
		score = max(score, 2*bodies-1.05)
	}
	// In bug trackers a third of the near-identical titles that are not
	// duplicates differ only in a number.
	if a.numbers.departsFrom(b.numbers) {
		score *= 0.4
	}
	return max(score, 0)
}

// Overlap is the share of their key terms that two bodies have in common.
func Overlap(a, b Sketch) float64 {
	return 2 * float64(a.body.shared(b.body)) / float64(max(1, len(a.body)+len(b.body)))
}

// headingLikeness is the Dice coefficient of two headings, with a surcharge when
// one swaps a word of the other rather than adding to it, and more for a name.
// The surcharge is counted in words, so it weighs most on short headings.
func headingLikeness(a, b Sketch) float64 {
	size := float64(len(a.heading)+len(b.heading)) / 2
	if a.heading.departsFrom(b.heading) {
		size++
	}
	if a.names.departsFrom(b.names) {
		size += 2
	}
	return float64(a.heading.shared(b.heading)) / max(size, 1)
}
