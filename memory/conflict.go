package memory

import (
	"context"
	"path/filepath"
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
	if !hasMarkers(text) {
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
		switch marker := markerOf(line); {
		case marker == '<':
			open = Conflict{Span: Span{Start: start}}
			side = &open.Ours
		case marker == '|' && side == &open.Ours:
			side.End, side = start, &open.Base
		case marker == '=' && side != nil && side != &open.Theirs:
			side.End, side = start, &open.Theirs
		case marker == '>' && side == &open.Theirs:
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

// DisputesOnlyConfirmation reports whether the document has a merge conflict whose sides differ in
// nothing but the keys that memo confirm writes.
func (d *Document) DisputesOnlyConfirmation() bool {
	var texts []string
	for _, side := range d.Sides() {
		if side.Conflicted() {
			return false
		}
		texts = append(texts, Apply(side.Text, side.Set("verified", ""), side.Set(RecheckKey, "")))
	}
	return len(texts) == 2 && texts[0] == texts[1]
}

// Conflicted reports whether a merge conflict, or a marker of one, was left in the document.
// Those within a code block are taken for an example.
func (d *Document) Conflicted() bool { return len(d.ConflictMarkers()) > 0 }

// ConflictMarkers returns the line that opens each conflict outside code, and the last one of a
// conflict that was half cleared away.
func (d *Document) ConflictMarkers() (markers []Span) {
	if !hasMarkers(d.Text) {
		return nil
	}
	ends := map[int]int{} // where each whole conflict's last marker starts, by its first
	for _, c := range Conflicts(d.Text) {
		ends[c.Start] = c.Theirs.End
	}
	offset, open := 0, false
	for line := range strings.Lines(d.Text) {
		start := offset
		offset += len(line)
		if marker := markerOf(line); marker == '<' || marker == '>' {
			code := d.CodeAt(start)
			example := code.Contains(max(start, ends[start])) // a conflict that leaves its block is real
			if !example && (marker == '<' || !open) {
				markers = append(markers, Span{start, start + len(strings.TrimRight(line, " \r\n"))})
			}
			open = marker == '<' && !example
		}
	}
	return markers
}

// markerSize is the length of git's markers, unless an attribute makes them longer.
const markerSize = 7

func hasMarkers(text string) bool {
	return strings.Contains(text, "<<<<<<<") || strings.Contains(text, ">>>>>>>")
}

// markerOf returns the character that a line repeats if it is a conflict marker, else 0.
func markerOf(line string) byte {
	marker, _, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
	if len(marker) < markerSize || !strings.ContainsAny(marker[:1], "<|=>") || strings.Trim(marker, marker[:1]) != "" {
		return 0
	}
	return marker[0]
}

// WithoutMarkers blanks out the markers and base versions of a text's conflicts, keeping
// every offset, so that what is left parses as it would have on either side.
func WithoutMarkers(text string) string {
	if !hasMarkers(text) {
		return text
	}
	blanked, offset := []byte(text), 0
	blank := func(span Span) {
		for i := span.Start; i < span.End; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	for _, c := range Conflicts(text) {
		blank(Span{c.Ours.End, c.Theirs.Start})
	}
	for line := range strings.Lines(text) {
		if marker := markerOf(line); marker == '<' || marker == '>' {
			blank(Span{offset, offset + len(line)})
		}
		offset += len(line)
	}
	return string(blanked)
}

// MergeConflicts returns the conflicts in a document that git wrote: those that none of the
// versions which it last merged at that path has. That tells one in a code block from an example.
func (s *Store) MergeConflicts(ctx context.Context, doc *Document) (conflicts []Conflict, err error) {
	if conflicts = Conflicts(doc.Text); len(conflicts) == 0 || s.repo == nil || !filepath.IsLocal(doc.Path) {
		return nil, nil
	}
	blobs, err := s.repo.Conflicted(ctx, FileOf(doc.Path))
	if err != nil || len(blobs) == 0 {
		return nil, err
	}
	bare := func(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r", "")) }
	err = s.repo.Blobs(ctx, blobs, func(_ int, data []byte) {
		side := bare(string(data))
		conflicts = slices.DeleteFunc(conflicts, func(c Conflict) bool { return strings.Contains(side, bare(c.In(doc.Text))) })
	})
	return conflicts, err
}

// Conflicted is [Document.Conflicted] that also asks git about markers in code.
func (s *Store) Conflicted(ctx context.Context, doc *Document) bool {
	if doc.Conflicted() {
		return true
	}
	conflicts, _ := s.MergeConflicts(ctx, doc) // if git cannot tell, they are examples
	return len(conflicts) > 0
}

// RefuseConflicted returns a Refusal for a lesson that is [Store.Conflicted].
func (s *Store) RefuseConflicted(ctx context.Context, doc *Document) error {
	if !s.Conflicted(ctx, doc) {
		return nil
	}
	if doc.DisputesOnlyConfirmation() {
		return Refuse("%s has a merge conflict between two confirmations; memo index settles it", doc.Path)
	}
	return Refuse("%s has a merge conflict; open it, keep the side that is right and delete the markers", doc.Path)
}
