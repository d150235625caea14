package index

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"memo/memory"
)

// prose is the text of an index outside its links and comments, with every offset kept.
type prose struct {
	text  string
	words map[string][]memory.Span // runs of the characters that file names are made of
}

func (x *Index) readProse() prose {
	var cuts []memory.Edit
	cut := func(span memory.Span) {
		cuts = append(cuts, memory.Edit{Start: span.Start, End: span.End, New: strings.Repeat(" ", span.End-span.Start)})
	}
	for _, span := range x.Outline().HTML {
		cut(span)
	}
	for _, link := range x.Links() {
		if cut(link.Target); !strings.Contains(x.Text[min(link.Start, link.Target.Start):link.Target.Start], "\n") && link.Start < link.Target.Start {
			cut(memory.Span{Start: link.Start, End: link.Target.Start})
		}
	}
	for _, entry := range x.Entries { // what one lesson's hook says of another does not list it
		if entry.Alone && !strings.Contains(strings.ToLower(entry.Hook.In(x.Text)), ".md") {
			cut(entry.Hook)
		}
	}
	p, offset := prose{memory.Apply(x.Text, cuts...), map[string][]memory.Span{}}, 0
	for run := range strings.FieldsFuncSeq(p.text, func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("-_.", c)
	}) {
		word := strings.Trim(run, "-_.")
		start := offset + strings.Index(p.text[offset:], word)
		offset = start + len(word)
		name := norm.NFC.String(word)
		p.words[name] = append(p.words[name], memory.Span{Start: start, End: offset})
	}
	return p
}

// Mentions returns where the index names a lesson's file without a link. A stem that is one
// ordinary word, such as "testing", counts only with its extension or as code.
func (x *Index) Mentions(fileName string) (spans []memory.Span) {
	p, name := x.prose(), norm.NFC.String(fileName)
	if strings.Contains(name, " ") {
		for _, spelling := range []string{name, norm.NFD.String(name)} {
			if at := strings.Index(p.text, spelling); at >= 0 {
				return []memory.Span{{Start: at, End: at + len(spelling)}}
			}
		}
		return nil
	}
	stem := memory.Stem(name)
	for _, span := range p.words[stem] {
		if strings.ContainsAny(stem, "-_") || strings.HasSuffix(p.text[:span.Start], "`") && strings.HasPrefix(p.text[span.End:], "`") {
			spans = append(spans, span)
		}
	}
	return append(spans, p.words[name]...)
}
