package rules

import (
	"path/filepath"
	"slices"
	"strings"

	"memo/lint/analysis"
	"memo/memory"
)

// ConflictMarker is the rule on merge conflicts. A file that breaks it is never fixed.
var ConflictMarker = analysis.Rule{
	Name:     "conflict-marker",
	Severity: analysis.Error,
	On:       analysis.Everything,
	Summary:  "A merge conflict was left in the file",
	Explanation: "An agent reads both sides of a conflict as if both were true. In a lesson, keep the side that is " +
		"right and delete the markers. In an index, `memo index` settles it: every lesson stays listed, no deleted " +
		"one comes back, and the notes of both sides are kept.\n\n" +
		"Markers inside a code block are taken for an example, unless this clone has just merged the file and " +
		"neither side had them.",
	Check: checkConflictMarkers,
	Needs: []analysis.AnyFact{conflictsInCode},
	Judge: judgeConflictsInCode,
}

const conflictLeft, settleByHand = "a merge conflict was left here", "keep the side that is right and delete the markers"

// checkConflictMarkers reports each conflict once, and also the last marker of
// one that was half cleared away.
func checkConflictMarkers(page *analysis.Page) {
	const opening, closing = "<<<<<<<", ">>>>>>>"
	text := page.Doc.Text
	if !strings.Contains(text, opening) && !strings.Contains(text, closing) {
		return
	}
	help, conflicts := settleByHand, memory.Conflicts(text)
	if page.Kind == analysis.Indexes && len(conflicts) > 0 {
		help = "run `memo index`"
	}
	examples := slices.DeleteFunc(codeBlocks(page.Doc), func(block memory.Span) bool { // a conflict that leaves its block is real
		return slices.ContainsFunc(conflicts, func(c memory.Conflict) bool { return block.Contains(c.Start) && !block.Contains(c.Theirs.End) })
	})
	offset, reported := 0, false
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		line = strings.TrimRight(line, " \r\n")
		marker, _, _ := strings.Cut(line, " ")
		if marker != opening && marker != closing {
			continue
		}
		example := covers(examples, start)
		if !example && (marker == opening || !reported) {
			page.Report(analysis.Finding{Start: start, End: start + len(line), Message: conflictLeft, Help: help})
		}
		reported = marker == opening && !example
	}
}

func codeBlocks(doc *memory.Document) (code []memory.Span) {
	for _, block := range doc.Outline().Blocks {
		if block.Kind == memory.CodeBlock {
			code = append(code, block.Span)
		}
	}
	return code
}

// A fencedConflict is one in a code block, which the Check takes for an example.
type fencedConflict struct {
	start int
	text  string // without carriage returns
}

var conflictsInCode = &analysis.Fact[[]fencedConflict]{Collect: func(page *analysis.Page) (fenced []fencedConflict) {
	if page.Doc.Conflicted() { // which the Check has reported
		return nil
	}
	conflicts := memory.Conflicts(page.Doc.Text)
	for _, c := range conflicts[:min(len(conflicts), analysis.MostPerFile)] {
		fenced = append(fenced, fencedConflict{c.Start, strings.ReplaceAll(c.In(page.Doc.Text), "\r", "")})
	}
	return fenced
}}

// judgeConflictsInCode reports those that git wrote, which none of the versions that it merged has.
func judgeConflictsInCode(pass *analysis.Pass) error {
	for _, doc := range pass.Docs {
		conflicts := conflictsInCode.Of(doc)
		if len(conflicts) == 0 || !doc.Wanted || !filepath.IsLocal(doc.Path) {
			continue
		}
		sides, err := mergedSides(pass, doc.Path)
		if err != nil {
			return err
		}
		for _, c := range conflicts {
			if len(sides) > 0 && !slices.ContainsFunc(sides, func(side string) bool { return strings.Contains(side, strings.TrimSpace(c.text)) }) {
				marker, _, _ := strings.Cut(c.text, "\n")
				pass.Report(doc.Path, analysis.Finding{Start: c.start, End: c.start + len(marker), Message: conflictLeft, Help: settleByHand})
			}
		}
	}
	return nil
}

// mergedSides returns, without carriage returns, the texts that last conflicted at a path.
func mergedSides(pass *analysis.Pass, file string) (sides []string, err error) {
	repo := watchedRepo(pass)
	if repo == nil {
		return nil, nil
	}
	blobs, err := repo.Conflicted(pass.Context, file)
	if err == nil {
		err = repo.Blobs(pass.Context, blobs, func(_ int, data []byte) {
			sides = append(sides, strings.ReplaceAll(string(data), "\r", ""))
		})
	}
	return sides, err
}
