package serve

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memo/index/search"
	"memo/internal/english"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/cite"
)

// The lengths of excerpts, in characters. Whoever needs more has the lesson's path.
const (
	leadingExcerpt = 800 // of the best lesson for the work
	shortLesson    = 400 // goes whole
	longestPassage = 240 // about a file
)

const (
	mostPassages = 2 // of one lesson at a time
	fewBlocks    = 3
)

// An Excerpt is the part of a lesson's body that is worth sending with its line.
type Excerpt struct {
	Passages []string // safe to print
	// AboutFiles says that they are only the lines about the files that the lesson cites.
	AboutFiles bool
}

// Excerpt returns a short lesson whole. Of a longer one that was recalled for citing files it
// returns the lines about them; of the best hit, its opening; and of another, the passage that matched.
func (h Hit) Excerpt(store *memory.Store, best bool) Excerpt {
	if h.Line > 0 || h.Conflicted { // a note in an index has no more, and a conflict none
		return excerptOf(h.Snippet)
	}
	doc, err := store.Read(h.Path)
	if err != nil {
		return Excerpt{}
	}
	doc = memory.NewDocument(doc.Path, plain.Text(doc.Text)) // first, since part of a secret is not recognised
	body := strings.TrimSpace(doc.Body())
	length := utf8.RuneCountInString(body)
	limit := shortLesson
	if best && h.Reason != search.CitesFile {
		limit = leadingExcerpt
	}
	if h.Reason == search.CitesFile {
		// A few short paragraphs are about one thing, and so is a lesson whose description names the file.
		passages, inHead := passagesAbout(doc, h.Cites)
		if len(passages) > 0 && (length > limit || !inHead && len(doc.Outline().Blocks) > fewBlocks) {
			if !best {
				passages = passages[:1]
			}
			return Excerpt{Passages: passages, AboutFiles: true}
		}
	}
	switch byWords := h.Reason == search.FitsTask || h.Reason == search.FitsFailure; {
	case length <= limit || !byWords || h.Snippet == "":
		return excerptOf(plain.Cut(body, limit))
	case !best:
		return excerptOf(h.Snippet)
	}
	opening := plain.Cut(body, leadingExcerpt)
	if matched := strings.Trim(h.Snippet, "…"); !strings.Contains(oneLine(opening), matched[:len(matched)/2]) {
		return excerptOf(plain.Cut(body, leadingExcerpt-utf8.RuneCountInString(h.Snippet)), h.Snippet)
	}
	return excerptOf(opening)
}

func excerptOf(passages ...string) Excerpt {
	return Excerpt{Passages: slices.DeleteFunc(passages, func(passage string) bool { return passage == "" })}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// passagesAbout returns the first passages of a body that cite one of the files, and whether the
// frontmatter cites one too.
func passagesAbout(doc *memory.Document, files []string) (passages []string, inHead bool) {
	blocks, end := doc.Outline().Blocks, 0
	for _, citation := range cite.Paths(doc) {
		if !slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix("/"+norm.NFC.String(file), "/"+citation.Tail()) }) {
			continue
		}
		at := slices.IndexFunc(blocks, func(b memory.Block) bool { return b.Start <= citation.Start && citation.Start < b.End })
		if inHead = inHead || citation.Start < doc.BodyStart; at < 0 || citation.Start < end || len(passages) == mostPassages {
			continue
		}
		span := blocks[at].Span
		// A heading, or a line that ends in a colon, only announces what is said of the file.
		if announces := blocks[at].Kind == memory.Heading || strings.HasSuffix(strings.TrimRight(span.In(doc.Text), "* \n"), ":"); announces && at+1 < len(blocks) {
			span.End = blocks[at+1].End
		}
		var passage string
		passage, end = around(doc.Text, span, citation.Start)
		passages = append(passages, passage)
	}
	return passages, inHead
}

// around returns a block on one line, or if it is long, the part from the sentence at an offset on,
// and where that ends.
func around(text string, block memory.Span, offset int) (passage string, end int) {
	start, mark := block.Start, ""
	if utf8.RuneCountInString(block.In(text)) > longestPassage {
		for from := range english.Sentences(block.In(text)) {
			if block.Start+from <= offset {
				start = len(strings.TrimRight(text[:block.Start+from], `*"`))
			}
		}
		if from := offset - longestPassage/2; from > start { // the sentence itself is long
			start, mark = from+strings.IndexAny(text[from:offset], " \n")+1, "…"
		}
	}
	shown := plain.Cut(strings.ToValidUTF8(text[start:block.End], ""), longestPassage)
	return mark + oneLine(shown), start + len(shown)
}
