package index

import (
	"slices"
	"strings"

	"memo/memory"
)

// settle resolves conflicts by keeping the lines of both sides, those that they
// share once. Where git shows the base, a line that one side changed or removed
// and the other left alone goes. A conflict in which both sides have notes of
// their own may be a disagreement; both stay, and the count of those is returned
// so that a person can look. An example in a code block is left as it is.
func (x *Index) settle() (edits []memory.Edit, disputed int) {
	for _, c := range memory.Conflicts(x.Text) {
		code := x.CodeAt(c.Start)
		if code.Contains(c.Theirs.End) {
			continue
		}
		var wholes []memory.Span
		var closer string
		if !code.Contains(c.Start) { // otherwise each side's first fence closes a block
			wholes, closer = x.ownBlocks(c)
		}
		ours, ourNotes := x.keptLines(c, c.Ours, c.Theirs, nil)
		theirs, theirNotes := x.keptLines(c, c.Theirs, c.Ours, wholes)
		if ourNotes && theirNotes {
			disputed++
		}
		edits = append(edits, memory.Edit{Start: c.Start, End: c.End, New: ours + closer + theirs})
	}
	return edits, disputed
}

// keptLines returns what stays of one side, and whether that has notes of its own.
// Theirs gives up the lines that ours has too, unless they are part of something
// new: one of the wholes, or the item that they are indented under.
func (x *Index) keptLines(c memory.Conflict, side, otherSide memory.Span, wholes []memory.Span) (text string, hasNotes bool) {
	base, other := lineSet(c.Base.In(x.Text)), lineSet(otherSide.In(x.Text))
	var kept strings.Builder
	offset, afterKept := side.Start, false
	for line := range strings.Lines(side.In(x.Text)) {
		start, key := offset, strings.TrimSpace(line)
		offset += len(line)
		if key == "" {
			kept.WriteString(line)
			continue
		}
		isPart := afterKept && (line[0] == ' ' || line[0] == '\t') ||
			slices.ContainsFunc(wholes, func(whole memory.Span) bool { return whole.Contains(start) })
		repeated, withdrawn := other[key] && side == c.Theirs && !isPart, base[key] && !other[key]
		if afterKept = !repeated && !withdrawn; afterKept {
			kept.WriteString(line)
			hasNotes = hasNotes || !other[key] && !slices.ContainsFunc(x.Entries, func(e Entry) bool { return e.Lines.Contains(start) })
		}
	}
	return kept.String(), hasNotes
}

// ownBlocks returns the code blocks and tables of theirs that ours lacks. Where both
// sides end inside a code block, git has set their common closing fence after the
// conflict, and ours needs one of its own: that is the closer.
func (x *Index) ownBlocks(c memory.Conflict) (wholes []memory.Span, closer string) {
	_, ourFence := x.blocksIn(c.Ours)
	wholes, theirFence := x.blocksIn(c.Theirs)
	wholes = slices.DeleteFunc(wholes, func(whole memory.Span) bool { return strings.Contains(c.Ours.In(x.Text), whole.In(x.Text)) })
	if ourFence != "" && theirFence != "" && len(wholes) > 0 && wholes[len(wholes)-1].End == c.Theirs.End {
		closer = x.Native(ourFence + "\n")
	}
	return wholes, closer
}

// blocksIn returns the whole lines of each table and fenced code block in a side,
// and the fence of the last block if the side leaves it open.
func (x *Index) blocksIn(side memory.Span) (blocks []memory.Span, openFence string) {
	for _, block := range memory.ParseOutline(x.Text[:side.End], side.Start).Blocks {
		if block.Kind != memory.TableRow && block.Kind != memory.CodeBlock {
			continue
		}
		lines, last := x.WholeLines(block.Span), len(blocks)-1
		switch {
		case block.Kind == memory.TableRow && last >= 0 && blocks[last].End == lines.Start:
			blocks[last].End = lines.End
		case block.Kind == memory.TableRow:
			blocks = append(blocks, lines)
		case lines.Start > side.Start:
			opener := x.WholeLines(memory.Span{Start: lines.Start - 1, End: lines.Start})
			fence := fenceOf(opener.In(x.Text))
			if fence == "" {
				continue
			}
			// Only blank lines stand between a block's text and its closing fence.
			rest := strings.TrimLeft(x.Text[lines.End:side.End], " \t\r\n")
			if rest == "" {
				openFence = fence
			}
			_, after, _ := strings.Cut(rest, "\n")
			blocks = append(blocks, memory.Span{Start: opener.Start, End: side.End - len(after)})
		}
	}
	return blocks, openFence
}

// fenceOf returns the line that would close the code block which this line opens, or "".
func fenceOf(line string) string {
	marks := strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(marks, "```") && !strings.HasPrefix(marks, "~~~") {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(marks, marks[:1]))]
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}
