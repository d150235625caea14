package memory

import (
	"bytes"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// longestLink bounds how far a parser looks from each bracket.
const longestLink = 300

var kindWikilink = ast.NewNodeKind("Wikilink")

// A wikilink is [[name]], [[name#section]] or [[name|label]], or any of them after a "!".
type wikilink struct {
	ast.BaseInline
	target Span
}

func (*wikilink) Kind() ast.NodeKind { return kindWikilink }

func (w *wikilink) Dump(source []byte, level int) { ast.DumpHelper(w, source, level, nil, nil) }

type wikilinkParser struct{}

func (wikilinkParser) Trigger() []byte { return []byte{'[', '!'} }

// Parse wants a letter or digit first, which leaves out the shell's [[ -f x ]]
// and a regular expression's [[:alpha:]].
func (wikilinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, segment := block.PeekLine()
	opener := "[["
	if line[0] == '!' {
		opener = "![["
	}
	rest, opened := bytes.CutPrefix(line[:min(len(line), longestLink)], []byte(opener))
	if first, _ := utf8.DecodeRune(rest); !opened || !isWordRune(first) {
		return nil
	}
	inside, after, closed := bytes.Cut(rest, []byte("]]"))
	if !closed || bytes.ContainsAny(inside, "[]`") || bytes.HasPrefix(after, []byte("(")) {
		return nil
	}
	block.Advance(len(opener) + len(inside) + len("]]"))
	if end := bytes.IndexAny(inside, "#|"); end >= 0 {
		inside = inside[:end]
	}
	start := segment.Start + len(opener)
	return &wikilink{target: Span{start, start + len(bytes.TrimRight(inside, ` \`))}}
}

// A spacedLinkParser reads [Title](my lesson.md). Markdown wants that space escaped, but
// people and agents write it raw, and read it as a link.
type spacedLinkParser struct{}

func (spacedLinkParser) Trigger() []byte { return []byte{'['} }

func (spacedLinkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	title, rest, _ := bytes.Cut(line[1:min(len(line), longestLink)], []byte("]("))
	end := bytes.Index(rest, []byte(".md)"))
	if end < 0 {
		end = bytes.Index(rest, []byte(".md#"))
	}
	if end < 0 {
		return nil
	}
	name, closer := rest[:end], bytes.IndexByte(rest[end:], ')')
	if closer < 0 || !bytes.Contains(bytes.TrimLeft(name, " "), []byte(" ")) || bytes.ContainsAny(name, "[]<\"`") || bytes.ContainsAny(title, "[]") ||
		bytes.Count(name, []byte("(")) != bytes.Count(name, []byte(")")) {
		return nil
	}
	block.Advance(len("[](") + len(title) + end + closer + len(")"))
	link := ast.NewLink()
	link.Destination = rest[:end+closer]
	return link
}
