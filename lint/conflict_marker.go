package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/cache"
	"memo/memory"
)

var conflictMarker = Rule{
	Name:     "conflict-marker",
	Severity: Error,
	On:       Everything,
	Summary:  "A merge conflict was left in the file",
	Explanation: "An agent reads both sides of a conflict as if both were true. In a lesson, keep the side that is " +
		"right and delete the markers. In an index, `memo index` settles it: every lesson stays listed, no deleted " +
		"one comes back, and the notes of both sides are kept.\n\n" +
		"Markers inside a code block are taken for an example, unless this clone has just merged the file and " +
		"neither side had them.",
	Check: checkConflictMarkers,
	Needs: []*Fact{conflictsInCode},
	Judge: judgeConflictsInCode,
}

const conflictLeft, settleByHand = "a merge conflict was left here", "keep the side that is right and delete the markers"

// checkConflictMarkers reports each conflict once, and also the last marker of
// one that was half cleared away.
func checkConflictMarkers(page *Page) {
	const opening, closing = "<<<<<<<", ">>>>>>>"
	text := page.Doc.Text
	if !strings.Contains(text, opening) && !strings.Contains(text, closing) {
		return
	}
	help := settleByHand
	if page.Kind == Indexes && len(index.Conflicts(text)) > 0 {
		help = "run `memo index`"
	}
	code := codeBlocks(page.Doc)
	offset, reported := 0, false
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		line = strings.TrimRight(line, " \r\n")
		marker, _, _ := strings.Cut(line, " ")
		if marker != opening && marker != closing {
			continue
		}
		example := covers(code, start)
		if !example && (marker == opening || !reported) {
			page.Report(Finding{Start: start, End: start + len(line), Message: conflictLeft, Help: help})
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

// conflictsInCode is the start and text of each conflict that the Check takes for an example.
var conflictsInCode = &Fact{Collect: func(page *Page) []byte {
	conflicts := index.Conflicts(page.Doc.Text)
	if len(conflicts) == 0 {
		return nil
	}
	var e cache.Encoder
	code := codeBlocks(page.Doc)
	for _, c := range conflicts[:min(len(conflicts), mostPerFile)] {
		if covers(code, c.Start) && covers(code, c.Theirs.End) {
			e.Int(c.Start)
			e.Text(c.In(page.Doc.Text))
		}
	}
	return e.Data
}}

// judgeConflictsInCode reports those that git wrote, which none of the versions that it merged has.
func judgeConflictsInCode(pass *Pass) error {
	for _, doc := range pass.Docs {
		conflicts := cache.NewDecoder(doc.Fact(conflictsInCode))
		if pass.Repo == nil || !doc.Wanted || !conflicts.More() || !filepath.IsLocal(doc.Path) {
			continue
		}
		sides, err := mergedSides(pass, doc.Path)
		if err != nil {
			return err
		}
		for len(sides) > 0 && conflicts.More() {
			start, text := conflicts.Int(), strings.ReplaceAll(conflicts.Text(), "\r", "")
			if !slices.ContainsFunc(sides, func(side string) bool { return strings.Contains(side, strings.TrimSpace(text)) }) {
				marker, _, _ := strings.Cut(text, "\n")
				pass.Report(doc.Path, Finding{Start: start, End: start + len(marker), Message: conflictLeft, Help: settleByHand})
			}
		}
	}
	return nil
}

// mergedSides returns, without carriage returns, the texts that last conflicted at a path.
func mergedSides(pass *Pass, file string) (sides []string, err error) {
	pass.Watch(pass.Repo.IndexFile())
	blobs, err := pass.Repo.Conflicted(pass.Context, file)
	if err == nil {
		err = pass.Repo.Blobs(pass.Context, blobs, func(_ int, data []byte) {
			sides = append(sides, strings.ReplaceAll(string(data), "\r", ""))
		})
	}
	return sides, err
}
