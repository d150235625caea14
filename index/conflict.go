package index

import (
	"strings"

	"memo/memory"
)

// A Conflict is a stretch of text that git could not merge.
type Conflict struct {
	memory.Span                    // from the first marker through the last
	Ours, Base, Theirs memory.Span // Base is empty unless git wrote it
}

// Conflicts returns the complete sets of conflict markers in a text.
func Conflicts(text string) []Conflict {
	if !strings.Contains(text, "<<<<<<<") {
		return nil
	}
	var (
		conflicts []Conflict
		open      Conflict
		side      *memory.Span // the one being read; nil outside a conflict
		offset    int
	)
	for line := range strings.Lines(text) {
		start := offset
		offset += len(line)
		switch marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " "); {
		case marker == "<<<<<<<":
			open = Conflict{Span: memory.Span{Start: start}}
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

// withoutMarkers blanks out markers and base versions, keeping every offset, so
// that what is left parses as it would have on either side.
func withoutMarkers(text string, conflicts []Conflict) string {
	blanked := []byte(text)
	for _, c := range conflicts {
		for i := c.Start; i < c.End; i++ {
			if !c.Ours.Contains(i) && !c.Theirs.Contains(i) && blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}

// settle resolves conflicts by keeping the lines of both sides, those that they
// share once. Where git shows the base, a line that one side changed or removed
// and the other left alone goes. A conflict in which both sides have notes of
// their own may be a disagreement; both stay, and the count of those is returned
// so that a person can look. An example in a code block is left as it is.
func (x *Index) settle() (edits []memory.Edit, disputed int) {
	conflicts := Conflicts(x.Text)
	if len(conflicts) == 0 {
		return nil, 0
	}
	inEntry := func(offset int) bool {
		for _, entry := range x.Entries {
			if entry.Lines.Contains(offset) {
				return true
			}
		}
		return false
	}
	for _, c := range conflicts {
		if x.inCode(c) {
			continue
		}
		var merged strings.Builder
		base, sidesWithNotes := lineSet(c.Base.In(x.Text)), 0
		for _, sides := range [][2]memory.Span{{c.Ours, c.Theirs}, {c.Theirs, c.Ours}} {
			side, other, notes := sides[0], lineSet(sides[1].In(x.Text)), 0
			offset := side.Start
			for line := range strings.Lines(side.In(x.Text)) {
				key := strings.TrimSpace(line)
				repeated, withdrawn := other[key] && side == c.Theirs, base[key] && !other[key]
				if key == "" || !repeated && !withdrawn {
					merged.WriteString(line)
					if key != "" && !other[key] && !inEntry(offset) {
						notes = 1
					}
				}
				offset += len(line)
			}
			sidesWithNotes += notes
		}
		disputed += sidesWithNotes / 2
		edits = append(edits, memory.Edit{Start: c.Start, End: c.End, New: merged.String()})
	}
	return edits, disputed
}

func (x *Index) inCode(c Conflict) bool {
	for _, block := range x.Outline().Blocks {
		if block.Kind == memory.CodeBlock && block.Contains(c.Start) && block.Contains(c.Theirs.End) {
			return true
		}
	}
	return false
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}
