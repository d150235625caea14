package rules

import (
	"fmt"
	"slices"

	"memo/internal/compare"
	"memo/lint/analysis"
	"memo/memory"
)

var similarRule = analysis.Rule{
	Name:     "similar",
	Severity: analysis.Warning,
	Summary:  "Two lessons seem to say the same thing",
	Explanation: `Rival lessons drift apart, and each costs a line of the index.

Reported when two lessons of one project share most of the words of their descriptions and
bodies. Descriptions that differ in a negation, a number or a name are no match, and lessons
that disagree anywhere are reported as a contradiction instead. Between
two agents' own folders it is only information: each learned the same thing, which suggests
that it belongs in ` + "`shared`" + `.

This is a suggestion, and nothing is ever deleted for it. Read both; if they make one point,
merge them.`,
	On:    analysis.Lessons,
	Needs: []analysis.AnyFact{statementsFact, sketches, substance},
	Judge: judgeSimilar,

	Memoize: true,
}

func judgeSimilar(pass *analysis.Pass) error {
	// Each agent may well have its own "Test conventions", so across folders
	// the bodies must agree too. Unrelated ones of one project share about 0.1.
	const leastOverlap = 0.3
	reported := map[*analysis.Doc]bool{}
	for _, pair := range judgedPairs.Of(pass) {
		other, doc := pair.docs[0], pair.docs[1]
		apart := other.File.Folder.Path != doc.File.Folder.Path
		isCopy := !apart && substance.Of(doc) == substance.Of(other) // the duplicate rule has it
		if pair.Verdict != compare.Same || isCopy || apart && pair.overlap < leastOverlap {
			continue
		}
		if other.Wanted && (!doc.Wanted || other.File.Folder.Agent != memory.Shared && doc.File.Folder.Agent == memory.Shared) {
			doc, other = other, doc
		}
		if reported[doc] {
			continue
		}
		reported[doc] = true
		f := analysis.Finding{
			Message: fmt.Sprintf("says much the same as %s (%.0f%% alike)", other.File.Ref(), 100*pair.score),
			Target:  other.Path,
			Help:    "if they make one point, merge them: `memo prune --interactive` shows them side by side",
			Related: []analysis.Related{{Path: other.Path, Note: other.Description}},
		}
		if agents := []string{doc.File.Folder.Agent, other.File.Folder.Agent}; agents[0] != agents[1] && !slices.Contains(agents, memory.Shared) {
			f.Severity, f.Help = analysis.Info, "two agents learned this: keep one copy, in shared"
		}
		pass.Report(doc.Path, f)
	}
	return nil
}

// sketches is what finds, for each lesson, the few others that are worth judging against it.
var sketches = &analysis.Fact[compare.Sketch]{Collect: func(page *analysis.Page) compare.Sketch {
	if page.Lesson == nil {
		return compare.Sketch{}
	}
	return compare.SketchOf(page.Lesson)
}}

// A judgedPair is two lessons of one project, in the order of their paths, and the verdict on them.
type judgedPair struct {
	compare.Judgement
	docs           [2]*analysis.Doc
	score, overlap float64
}

// judgedPairs serves both similar and contradiction, so that no pair is reported as both.
// A rule that uses it needs statementsFact and sketches.
var judgedPairs = &analysis.Shared[[]judgedPair]{LessonsOnly: true, Compute: func(pass *analysis.Pass) (judged []judgedPair) {
	lessons := slices.DeleteFunc(slices.Clone(pass.All()), func(doc *analysis.Doc) bool { return doc.Kind != analysis.Lessons || doc.Fault != "" })
	for _, docs := range byProject(lessons) {
		all := make([]*compare.Sketch, len(docs))
		var wanted []int
		for i, doc := range docs {
			if all[i] = new(sketches.Of(doc)); doc.Wanted {
				wanted = append(wanted, i)
			}
		}
		text := func(i int) compare.Text {
			return compare.Text{Sketch: all[i], Statements: statementsFact.Of(docs[i]).Unpack()}
		}
		for _, pair := range compare.Pairs(all, wanted) {
			a, b := pair.A, pair.B
			judged = append(judged, judgedPair{compare.Judge(text(a), text(b)), [2]*analysis.Doc{docs[a], docs[b]}, pair.Score, compare.Overlap(all[a], all[b])})
		}
	}
	return judged
}}
