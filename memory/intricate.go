package memory

import (
	"bytes"
	"errors"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// ErrTooIntricate means that a body would take too long to parse as Markdown.
var ErrTooIntricate = errors.New("has too many lines, brackets or nested markers to parse as Markdown; break it up")

// parseBudget is about a fifth of a second of the parser's work, in bytes looked at.
const parseBudget = 200e6

// maxNodes bounds the parser's memory, at some 700 bytes a node. The largest index
// that is read has about half as many.
const maxNodes = 200_000

// tooIntricate estimates the parser's work, which is quadratic in two things: how
// deep a line is nested, and the length of a paragraph that is full of openers.
func tooIntricate(source []byte) bool {
	if nodes(source) > maxNodes || nestingWork(source) > parseBudget {
		return true
	}
	if inlineWork(source) <= parseBudget { // even as one paragraph
		return false
	}
	work := 0.0
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(source))
	_ = ast.Walk(blocks, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && node.Type() == ast.TypeBlock && !node.IsRaw() && node.Lines().Len() > 0 {
			work += inlineWork(node.Lines().Value(source))
		}
		return ast.WalkContinue, nil
	})
	return work > parseBudget
}

// nodes estimates the size of the syntax tree.
func nodes(source []byte) int {
	count := func(mark string) int { return bytes.Count(source, []byte(mark)) }
	return count("\n") + count("[") + count("<") + count(">") + count("- ") + count("`")/2
}

func inlineWork(paragraph []byte) float64 {
	openers := bytes.Count(paragraph, []byte("[")) + bytes.Count(paragraph, []byte("<")) + bytes.Count(paragraph, []byte("```"))
	return float64(openers) * float64(len(paragraph))
}

func nestingWork(source []byte) (work float64) {
	const perOpenLevel = 100 // the cost of keeping one list or quote open over one line
	deepest := 0
	for line := range bytes.Lines(source) {
		prefix := line[:len(line)-len(bytes.TrimLeft(line, " \t>-*+0123456789.)"))]
		if len(bytes.TrimSpace(prefix)) > 0 {
			levels := bytes.Count(prefix, []byte(" ")) + 2*bytes.Count(prefix, []byte("\t")) + bytes.Count(prefix, []byte(">"))
			deepest = max(deepest, levels)
			work += float64(levels) * float64(len(line))
		}
		work += float64(deepest) * perOpenLevel
	}
	return work
}
