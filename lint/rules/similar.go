package rules

import (
	"fmt"

	"memo/internal/similar"
	"memo/lint/analysis"
	"memo/memory"
)

var similarRule = analysis.Rule{
	Name:     "similar",
	Severity: analysis.Warning,
	Summary:  "Two lessons seem to say the same thing",
	Explanation: `Rival lessons drift apart, and each costs a line of the index.

Reported when two lessons of one project share most of the words of their descriptions and
bodies. Different numbers or identifiers in the descriptions count against a match. Between
two agents' own folders it is only information: each learned the same thing, which suggests
that it belongs in ` + "`shared`" + `.

This is a suggestion, and nothing is ever deleted for it. Read both; if they make one point,
merge them.`,
	On:    analysis.Lessons,
	Needs: []analysis.AnyFact{sketchFact, substance},
	Judge: judgeSimilar,

	Memoize: true,
}

var sketchFact = &analysis.Fact[similar.Sketch]{Collect: func(page *analysis.Page) similar.Sketch {
	// Not the title that stands in for a missing description: a series of reports shares most of it.
	return similar.Of(page.Doc.Field("description").Value, page.Doc.Body())
}}

func judgeSimilar(pass *analysis.Pass) error {
	// Each agent may well have its own "Test conventions", so across folders
	// the bodies must agree too. Unrelated ones of one project share about 0.1.
	const leastOverlap = 0.3
	for _, docs := range byProject(pass) {
		sketches, pairs := similarPairs(docs)
		reported := map[*analysis.Doc]bool{}
		for _, pair := range pairs {
			other, doc := docs[pair.A], docs[pair.B]
			apart := other.File.Folder.Path != doc.File.Folder.Path
			isCopy := !apart && substance.Of(doc) == substance.Of(other) // the duplicate rule has it
			if isCopy || apart && similar.Overlap(sketches[pair.A], sketches[pair.B]) < leastOverlap {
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
				Message: fmt.Sprintf("says much the same as %s (%.0f%% alike)", other.File.Ref(), 100*pair.Score),
				Target:  other.Path,
				Help:    "if they make one point, merge them: `memo prune --interactive` shows them side by side",
				Related: []analysis.Related{{Path: other.Path, Note: other.Description}},
			}
			if doc.File.Folder.Agent != other.File.Folder.Agent && other.File.Folder.Agent != memory.Shared && doc.File.Folder.Agent != memory.Shared {
				f.Severity, f.Help = analysis.Info, "two agents learned this: keep one copy, in shared"
			}
			pass.Report(doc.Path, f)
		}
	}
	return nil
}

func similarPairs(docs []*analysis.Doc) ([]similar.Sketch, []similar.Pair) {
	// Finding every pair costs as much as holding some thirty lessons against all the rest.
	const few = 16
	sketches := make([]similar.Sketch, len(docs))
	var wanted []int
	for i, doc := range docs {
		if sketches[i] = sketchFact.Of(doc); doc.Wanted {
			wanted = append(wanted, i)
		}
	}
	if len(wanted) <= few {
		return sketches, similar.PairsWith(sketches, wanted)
	}
	return sketches, similar.Pairs(sketches)
}
