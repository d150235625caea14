package memory

import (
	"slices"
	"strings"
)

// A Conflict is a stretch of text that git could not merge.
type Conflict struct {
	Span                    // from the first marker through the last
	Ours, Base, Theirs Span // Base is empty unless git wrote it
}

// Conflicts returns the complete sets of conflict markers in a text.
func Conflicts(text string) []Conflict {
	if !strings.Contains(text, "<<<<<<<") {
		return nil
	}
	var (
		conflicts []Conflict
		open      Conflict
		side      *Span // the one being read; nil outside a conflict
		offset    int
	)
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		switch marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); {
		case marker == "<<<<<<<":
			open = Conflict{Span: Span{Start: start}}
			side = &open.Ours
		case marker == "|||||||" && side == &open.Ours:
			side.End, side = start, &open.Base
		case marker == "=======" && side != nil && side != &open.Theirs:
			side.End, side = start, &open.Theirs
		case marker == ">>>>>>>" && side == &open.Theirs:
			side.End, side, open.End = start, nil, offset
			conflicts = append(conflicts, open)
			continue
		default:
			continue
		}
		side.Start = offset
	}
	return conflicts
}

// Conflicted reports whether a merge conflict was left in the document. Markers that open
// and close within one code block are taken for an example.
func (d *Document) Conflicted() bool {
	return slices.ContainsFunc(Conflicts(d.Text), func(c Conflict) bool {
		return !slices.ContainsFunc(d.Outline().Blocks, func(b Block) bool {
			return b.Kind == CodeBlock && b.Contains(c.Start) && b.Contains(c.Theirs.End)
		})
	})
}
