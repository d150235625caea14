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

// Sides returns the document as each side of its merge conflicts has it, ours first. Without a
// conflict, it is its only side.
func (d *Document) Sides() []*Document {
	if !d.Conflicted() {
		return []*Document{d}
	}
	var ours, theirs strings.Builder
	end := 0
	for _, c := range Conflicts(d.Text) {
		ours.WriteString(d.Text[end:c.Start] + c.Ours.In(d.Text))
		theirs.WriteString(d.Text[end:c.Start] + c.Theirs.In(d.Text))
		end = c.End
	}
	return []*Document{NewDocument(d.Path, ours.String()+d.Text[end:]), NewDocument(d.Path, theirs.String()+d.Text[end:])}
}
