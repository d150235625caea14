package lint

import (
	"bytes"
	"fmt"

	"memo/internal/similar"
	"memo/memory"
)

var similarRule = Rule{
	Name:     "similar",
	Severity: Warning,
	Summary:  "Two lessons seem to say the same thing",
	Explanation: `Rival lessons drift apart, and each costs a line of the index.

Reported when two lessons of one project share most of the words of their descriptions and
bodies. Different numbers or identifiers in the descriptions count against a match. Between
two agents' own folders it is only information: each learned the same thing, which suggests
that it belongs in ` + "`shared`" + `.

This is a suggestion, and nothing is ever deleted for it. Read both; if they make one point,
merge them.`,
	On:    Lessons,
	Needs: []*Fact{sketchFact, substance},
	Judge: judgeSimilar,

	TextOnly: true,
}

var sketchFact = &Fact{Collect: func(page *Page) []byte {
	// Not the title that stands in for a missing description: a series of reports shares most of it.
	return similar.Of(page.Doc.Field("description").Value, page.Doc.Body()).Bytes()
}}

func judgeSimilar(pass *Pass) error {
	// Each agent may well have its own "Test conventions", so across folders
	// the bodies must agree too. Unrelated ones of one project share about 0.1.
	const leastOverlap = 0.3
	for _, docs := range byProject(pass) {
		sketches, pairs := similarPairs(docs)
		reported := map[*Doc]bool{}
		for _, pair := range pairs {
			other, doc := docs[pair.A], docs[pair.B]
			apart := other.Folder != doc.Folder
			isCopy := !apart && bytes.Equal(doc.Fact(substance), other.Fact(substance)) // the duplicate rule has it
			if isCopy || apart && similar.Overlap(sketches[pair.A], sketches[pair.B]) < leastOverlap {
				continue
			}
			if other.Wanted && (!doc.Wanted || other.Agent != memory.Shared && doc.Agent == memory.Shared) {
				doc, other = other, doc
			}
			if reported[doc] {
				continue
			}
			reported[doc] = true
			f := Finding{
				Message: fmt.Sprintf("says much the same as %s (%.0f%% alike)", other.file.Ref(), 100*pair.Score),
				Target:  other.Path,
				Help:    "if they make one point, merge them: `memo prune --interactive` shows them side by side",
				Related: []Related{{Path: other.Path, Note: other.Description}},
			}
			if doc.Agent != other.Agent && other.Agent != memory.Shared && doc.Agent != memory.Shared {
				f.Severity, f.Help = Info, "two agents learned this: keep one copy, in shared"
			}
			pass.Report(doc.Path, f)
		}
	}
	return nil
}

func similarPairs(docs []*Doc) ([]similar.Sketch, []similar.Pair) {
	// Finding every pair costs as much as holding some thirty lessons against all the rest.
	const few = 16
	sketches := make([]similar.Sketch, len(docs))
	var wanted []int
	for i, doc := range docs {
		if sketches[i] = similar.FromBytes(doc.Fact(sketchFact)); doc.Wanted {
			wanted = append(wanted, i)
		}
	}
	if len(wanted) <= few {
		return sketches, similar.PairsWith(sketches, wanted)
	}
	return sketches, similar.Pairs(sketches)
}
