package serve

import (
	"slices"
	"strings"
	"unicode/utf8"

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
	longestPassage = 280 // about a file
	mostPassages   = 2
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
	if h.Reason == search.CitesFile {
		passages, inHead := passagesAbout(doc, h.Cites)
		// One paragraph is about one thing, and so is a lesson whose description names the file.
		if len(passages) > 0 && (length > shortLesson || !inHead && len(doc.Outline().Blocks) > mostPassages+1) {
			return Excerpt{Passages: passages, AboutFiles: true}
		}
		return excerptOf(plain.Cut(body, shortLesson))
	}
	switch {
	case length <= shortLesson, best && length <= leadingExcerpt:
		return excerptOf(body)
	case h.Reason == search.CoversFile || h.Reason == search.RunsCommand: // no words matched
		return excerptOf(plain.Cut(body, shortLesson))
	case !best && h.Snippet != "":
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
		if !slices.ContainsFunc(files, func(file string) bool { return strings.HasSuffix("/"+file, "/"+citation.Tail()) }) {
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
		passage := around(doc.Text, span, citation.Start)
		passages, end = append(passages, passage.text), passage.end
	}
	return passages, inHead
}

type passage struct {
	text string
	end  int // in the lesson
}

// around returns a block on one line, or if it is long, the part from the sentence at an offset on.
func around(text string, block memory.Span, offset int) passage {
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
	return passage{mark + oneLine(shown), start + len(shown)}
}
