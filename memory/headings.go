package memory

import (
	"slices"
	"strings"
)

// A node is a heading with all that stands under it. The top one may have no heading.
type node struct {
	Span
	title    string
	level    int
	parts    []part // up to the first child
	children []*node
}

// A part is a block at the outermost level, with what is nested in it.
type part struct {
	Span       // whole lines
	head Block // its first block
}

// tree returns the file's headings. A title that stands over all the others is the top.
func (d *Document) tree() *node {
	top := &node{Span: Span{d.BodyStart, len(d.Text)}}
	open := []*node{top}
	for _, block := range d.Outline().Blocks {
		lines, last := d.WholeLines(block.Span), open[len(open)-1]
		level := d.HeadingLevel(block)
		switch n := len(last.parts); {
		case level > 0:
			for ; open[len(open)-1].level >= level; open = open[:len(open)-1] {
				open[len(open)-1].End = lines.Start
			}
			child := &node{Span: Span{lines.Start, len(d.Text)}, title: block.In(d.Text), level: level}
			parent := open[len(open)-1]
			parent.children, open = append(parent.children, child), append(open, child)
		case n > 0 && (block.Kind == CodeBlock || block.Depth > 1 || block.Depth == 1 && block.Kind != ListItem):
			last.parts[n-1].End = d.pastFence(block, lines.End)
		default:
			last.parts = append(last.parts, part{Span{lines.Start, d.pastFence(block, lines.End)}, block})
		}
	}
	if first := top.children; len(first) > 0 && first[0].level == 1 && !HasDate(first[0].title) && (len(first) == 1 || len(top.parts) == 0) {
		title := first[0]
		top.parts, top.children = append(top.parts, title.parts...), slices.Concat(title.children, first[1:])
	}
	return top
}

// HeadingLevel returns the level of a heading, or 0 for any other block. In a file with "#" headings, a
// line over "---" is text that a rule follows too closely.
func (d *Document) HeadingLevel(block Block) int {
	if block.Kind != Heading || block.Depth > 0 || block.Quoted {
		return 0
	}
	lines := d.WholeLines(block.Span)
	switch marks := strings.Count(d.Text[lines.Start:block.Start], "#"); {
	case marks > 0 || strings.HasPrefix(d.Body(), "#") || strings.Contains(d.Text, "\n#"):
		return marks
	case strings.HasPrefix(d.Text[lines.End:], "="):
		return 1
	}
	return 2
}

// pastFence moves the end of a code block's lines past the fence that closes it.
func (d *Document) pastFence(block Block, end int) int {
	if next := strings.TrimLeft(d.Text[end:], " \t"); block.Kind == CodeBlock && (strings.HasPrefix(next, "```") || strings.HasPrefix(next, "~~~")) {
		return d.WholeLines(Span{end, end + 1}).End
	}
	return end
}
