package memory

import (
	"bytes"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

var kindWikilink = ast.NewNodeKind("Wikilink")

// A wikilink is [[name]], [[name#section]] or [[name|label]].
type wikilink struct {
	ast.BaseInline
	target Span
}

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }

func (w *wikilink) Dump(source []byte, level int) { ast.DumpHelper(w, source, level, nil, nil) }

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte{'['} }

// Parse wants a letter or digit first, which leaves out the shell's [[ -f x ]]
// and a regular expression's [[:alpha:]].
func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	const longest = 300
	line, segment := block.PeekLine()
	rest, opened := bytes.CutPrefix(line[:min(len(line), longest)], []byte("[["))
	if first, _ := utf8.DecodeRune(rest); !opened || !isWordRune(first) {
		return nil
	}
	inside, after, closed := bytes.Cut(rest, []byte("]]"))
	if !closed || bytes.ContainsAny(inside, "[]`") || bytes.HasPrefix(after, []byte("(")) {
		return nil
	}
	block.Advance(len(inside) + len("[[]]"))
	if end := bytes.IndexAny(inside, "#|"); end >= 0 {
		inside = inside[:end]
	}
	start := segment.Start + len("[[")
	return &wikilink{target: Span{start, start + len(bytes.TrimRight(inside, ` \`))}}
}
