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
	if h.Line > 0 && !memory.IsSection(h.Ref) || h.Conflicted { // a note in an index has no more, and a conflict none
		return excerptOf(h.Snippet)
	}
	doc, err := store.Read(h.Key())
	if err != nil {
		return Excerpt{}
	}
	if safe := plain.Text(doc.Text); safe != doc.Text { // first, since part of a secret is not recognised
		doc = memory.NewDocument(doc.Path, safe)
	}
	body := strings.TrimSpace(doc.Body())
	if h.Line > 0 { // an entry's line has its title already
		if blocks := doc.Outline().Blocks; len(blocks) > 0 && strings.HasSuffix(memory.Slug(blocks[0].In(doc.Text)), memory.Slug(h.Description)) {
			if body = strings.TrimSpace(doc.Text[blocks[0].End:]); body == "" {
				return Excerpt{}
			}
		}
	}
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
		var passage string
		passage, end = around(doc.Text, withDependents(doc.Text, blocks[at:]), citation.Start)
		passages = append(passages, passage)
	}
	return passages, inHead
}

// withDependents returns the first block, with the items nested in it, or with the next block if it
// only announces that, as a heading does.
func withDependents(text string, blocks []memory.Block) memory.Span {
	first, span := blocks[0], blocks[0].Span
	announces := first.Kind == memory.Heading || strings.HasSuffix(strings.TrimRight(first.In(text), "* \n"), ":")
	for i, next := range blocks[1:] {
		if nested := first.Kind == memory.ListItem && next.Depth > first.Depth; !nested && (i > 0 || !announces) {
			break
		}
		span.End = next.End
	}
	return span
}

// around returns a span on one line, and where that ends. Of a long span it returns the sentence
// at an offset and, since that is often explained there, the next on its line.
func around(text string, span memory.Span, offset int) (passage string, end int) {
	mark := ""
	if whole := span.In(text); utf8.RuneCountInString(whole) > longestPassage {
		base, later := span.Start, 0
		for from, to := range english.Sentences(whole) {
			if base+from <= offset {
				span.Start = max(base, len(strings.TrimRight(text[:base+from], `*"`)))
				continue
			}
			said := strings.TrimRight(text[span.Start:base+from], " ")
			// A few words, as of a heading, need what follows even if that has to be cut.
			if later++; later > 1 || strings.HasSuffix(said, ".\n") || base+to-span.Start > longestPassage && len(said) > longestPassage/4 {
				span.End = base + from
				break
			}
		}
		if from := offset - longestPassage/2; from > span.Start { // the sentence itself is long
			span.Start, mark = from+strings.IndexAny(text[from:offset], " \n")+1, "…"
		}
	}
	shown := plain.Cut(strings.ToValidUTF8(span.In(text), ""), longestPassage)
	return mark + oneLine(shown), span.Start + len(shown)
}
