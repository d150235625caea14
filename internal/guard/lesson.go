package guard

import (
	"strconv"
	"strings"

	"memo/internal/english"
	"memo/memory"
)

// RejectedPrefix opens the description of a rejection, so that an index line cannot be
// read as advice.
const RejectedPrefix = "Rejected: "

// IdeaOf returns the idea that a rejection's description turns down, also where a person
// wrote it as "Don't use X" or "X was rejected because…".
func IdeaOf(description string) string {
	idea, marked := strings.CutPrefix(description, RejectedPrefix)
	endings := []string{" because ", " — "}
	if !marked {
		endings = append(endings, " was rejected", " were rejected", " is rejected", " was turned down", " was ruled out", " rejected", "; ", ": ", " - ")
		opening := english.Read(idea)
		for i := 0; i < len(opening)-1 && opening[i].Leading; i++ {
			if w := opening[i]; english.Negates(w.Text) || w.Role == english.Dismisses {
				idea = strings.TrimLeft(description[w.End:], ": ")
			}
		}
	}
	for _, ending := range endings {
		idea, _, _ = strings.Cut(idea, ending)
	}
	return idea
}

// WhyOf returns the reason that a lesson gives: its paragraph labelled "Why", else its first.
func WhyOf(lesson *memory.Lesson) string {
	if lesson.Conflicted() {
		return "the lesson has a merge conflict"
	}
	why := lesson.Field("reason").Value
	for _, block := range lesson.Outline().Blocks {
		text := strings.Join(strings.Fields(block.In(lesson.Text)), " ")
		if label, rest, ok := strings.Cut(text, ":** "); ok && strings.HasPrefix(label, "**Why") {
			return rest
		}
		if why == "" && block.Kind != memory.Heading && block.Kind != memory.CodeBlock {
			why = text
		}
	}
	return why
}

// ParseConfidence reads low, medium, high, a number from 0 to 1, or a percentage.
func ParseConfidence(text string) (confidence float64, ok bool) {
	switch text = strings.ToLower(strings.TrimSpace(text)); text {
	case "low":
		return 0.25, true
	case "medium":
		return 0.5, true
	case "high":
		return 0.9, true
	}
	number, percent := strings.CutSuffix(text, "%")
	confidence, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		confidence /= 100
	}
	return confidence, err == nil && confidence >= 0 && confidence <= 1
}

// staleRisk is the risk of leaning on a stale assumption. The less sure it was, the higher,
// but within the grades that warn by default.
func staleRisk(confidence string) float64 {
	sure, ok := ParseConfidence(confidence)
	if !ok {
		sure = 0.5
	}
	return likely - (likely-possible)*sure
}
