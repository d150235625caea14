package warden

import (
	"slices"
	"strings"

	"memo/memory"
)

// parkedLabel opens the line under an item that holds its question. The item waits for as long
// as that line is its last.
const parkedLabel = "Parked: "

// A checkbox is an item as the backlog shows it. Boxes nested in it are among its details.
type checkbox struct {
	text    string
	details string   // the lines under it
	remarks []string // the prose among those, a paragraph each
	ticked  bool
	// question is set if the item is parked, and asked if it has been, answered or not.
	question string
	asked    bool

	marks  []memory.Span // the inside of its own box, and then of the nested ones
	end    int           // of its last block
	indent string        // for a line under it
}

// checkboxes returns the items of a Markdown checklist. What is in code, a comment or a
// quotation is an example.
func checkboxes(doc *memory.Document) (boxes []checkbox) {
	depth, detailsStart := 0, 0 // of the item being read; 0 between items
	for _, block := range doc.Outline().Blocks {
		text, item := block.In(doc.Text), block.Kind == memory.ListItem
		mark, rest, boxed := cutBox(text)
		inside := memory.Span{Start: block.Start + 1, End: block.Start + 1 + len(mark)}
		boxed = boxed && item && !block.Quoted
		if depth > 0 && (block.Depth > depth || block.Depth == depth && !item) {
			box := &boxes[len(boxes)-1]
			box.end, box.details, box.question = block.End, doc.Text[detailsStart:block.End], ""
			if question, parked := strings.CutPrefix(text, parkedLabel); parked {
				box.asked = true
				if !strings.Contains(question, "\n") { // or the answer is on the next line
					box.question = question
				}
			} else if boxed {
				box.remarks = append(box.remarks, rest)
			} else if block.Kind != memory.CodeBlock && !block.Quoted {
				box.remarks = append(box.remarks, text)
			}
			if boxed {
				box.marks = append(box.marks, inside)
			}
			continue
		}
		if depth = 0; boxed {
			depth, detailsStart = block.Depth, block.End
			_, column := doc.Position(block.Start)
			boxes = append(boxes, checkbox{
				text: strings.Join(strings.Fields(rest), " "), ticked: strings.TrimSpace(mark) != "",
				marks: []memory.Span{inside}, end: block.End, indent: indentLike(doc.Text[block.Start-column+1 : block.Start]),
			})
		}
	}
	return boxes
}

// cutBox splits "[x] text". A box may be typed empty, or with any kind of space.
func cutBox(text string) (mark, rest string, found bool) {
	text, opens := strings.CutPrefix(text, "[")
	mark, rest, closes := strings.Cut(text, "]")
	isMark := slices.Contains([]string{"", "x", "X"}, strings.TrimSpace(mark))
	return mark, rest, opens && closes && isMark && strings.TrimSpace(rest) != "" && rest[0] != '('
}

func indentLike(bullet string) string {
	return strings.Map(func(c rune) rune {
		if c == '\t' {
			return c
		}
		return ' '
	}, bullet)
}

// tick sets the item's box and those nested in it.
func (c checkbox) tick(mark string) (edits []memory.Edit) {
	for _, at := range c.marks {
		edits = append(edits, memory.Edit{Start: at.Start, End: at.End, New: mark})
	}
	return edits
}

// park adds a question as the item's last line.
func (c checkbox) park(doc *memory.Document, question string) memory.Edit {
	end := c.end
	// The block of fenced code ends before its closing fence.
	if _, rest, _ := strings.Cut(doc.Text[end:], "\n"); slices.ContainsFunc([]string{"```", "~~~"}, func(fence string) bool {
		return strings.Count(c.details, fence)%2 == 1 && strings.HasPrefix(strings.TrimSpace(rest), fence)
	}) {
		line, _, _ := strings.Cut(rest, "\n")
		end = len(doc.Text) - len(rest) + len(strings.TrimRight(line, "\r"))
	}
	return memory.Edit{Start: end, End: end, New: doc.Native("\n" + c.indent + "- " + parkedLabel + question)}
}

// pair finds the box of each item, or nil, and returns the boxes that are new. Agents like to
// strike an item through or add a remark to it, so a box that holds its text will do, except that
// an item done earlier never claims an open box: that is new work.
func (w *warden) pair(boxes []checkbox) (found []*checkbox, added []checkbox) {
	found, taken := make([]*checkbox, len(w.Items)), make([]bool, len(boxes))
	same := func(box checkbox, item *Item) bool { return box.text == item.Text }
	holds := func(box checkbox, item *Item) bool {
		return strings.Contains(box.text, item.Text) && (box.ticked || item.Status != Done || w.inHand(item))
	}
	for _, fits := range []func(checkbox, *Item) bool{same, holds} {
		for i, item := range w.Items {
			for j := 0; j < len(boxes) && found[i] == nil; j++ {
				if !taken[j] && fits(boxes[j], item) {
					found[i], taken[j] = &boxes[j], true
				}
			}
		}
	}
	for j, box := range boxes {
		if !taken[j] {
			added = append(added, box)
		}
	}
	return found, added
}
