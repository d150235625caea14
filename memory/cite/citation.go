// Package cite finds what a document says exists in the code, and asks git
// history whether it still does.
//
// Nearly everything that looks like a path and is not there never was: it is a
// route, a package, an example or another project's file. So a citation counts
// only if it named something in this repository when it was written. [Extract]
// is generous and consults nothing; a [Checker] does the judging.
package cite

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"memo/internal/pathglob"
	"memo/memory"
)

// A CitationKind is what sort of thing is cited.
type CitationKind uint8

// The kinds of citation.
const (
	Path   CitationKind = iota // a file or a folder
	Symbol                     // an identifier
	Line                       // lines of a file, as in "a.go:12-40"

	// The rest are quotes. Their Name is their tokens, with a space between each two.

	Snippet   // a stretch of code
	Value     // a name, and the number or truth value that it has
	Signature // a function's name with its parameters
	Version   // a dependency's name, and its version
	Script    // a runner such as npm or make, and the script or target that it is given
)

// IsQuote reports whether a citation of this kind quotes the code.
func (k CitationKind) IsQuote() bool { return k >= Snippet }

// Rule returns the name of the lint rule that judges citations of this kind.
func (k CitationKind) Rule() string {
	switch k {
	case Path:
		return "dead-path"
	case Symbol:
		return "dead-symbol"
	}
	return "changed-code"
}

// A Form is how a path is written, which decides where it is looked for.
type Form uint8

// The forms of a path.
const (
	Loose    Form = iota // a bare, partial or full name: it may be the end of a longer path
	Relative             // starts with ./ or ../, or is a link: from the document's folder or one above it
	Absolute             // starts with /: from the top of the repository, or of the file system
	Glob                 // a pattern under the paths key
)

// A Citation is one mention of something that may be in the repository.
type Citation struct {
	// Text is the mention as written, from Start up to End in the document.
	Text       string
	Start, End int
	// Name is the identifier, or the path in clean form without any line number.
	Name string
	Kind CitationKind
	Form Form
	// Link says that it is the destination of a Markdown link.
	Link bool
	// CalledGone says that the words around it speak of removal or of the past.
	CalledGone bool
	// Discouraged says that its sentence warns against it, and Recounted that its paragraph tells of past work.
	Discouraged, Recounted bool
	// Block is where the code block starts that a quote is a line of, or 0.
	Block int
	// Mark tells a Line from others with the same Text, in this or an earlier version of its document.
	Mark string
	// Context is the words around a Line.
	Context string
}

// Names reports whether the citation could mean the file at a full path, or a
// folder that holds it.
func (c Citation) Names(file string) bool {
	switch {
	case c.Kind != Path:
		return false
	case c.Form == Glob:
		return pathglob.Match(c.Name, file)
	}
	return strings.Contains("/"+norm.NFC.String(file)+"/", "/"+c.Tail()+"/")
}

// Tail returns what the full path that is meant must end in: Name without a leading "/" or "../".
func (c Citation) Tail() string {
	name := strings.TrimPrefix(c.Name, "/")
	for strings.HasPrefix(name, "../") {
		name = name[len("../"):]
	}
	return name
}

// Extract returns the paths, symbols, lines and quotes, in that order, that a document may be citing.
func Extract(doc *memory.Document) []Citation {
	return slices.Concat(Paths(doc), Symbols(doc), Lines(doc), Quotes(doc))
}

// Paths returns, in text order, whatever is shaped like a path in the body, the
// description and the paths key. Code blocks are left out: they quote output
// and examples as they were. Where it is unclear how far a name reaches, the
// readings overlap, the longest first.
func Paths(doc *memory.Document) []Citation { return takeStance(doc, pathShaped(doc), pathReach) }

func pathShaped(doc *memory.Document) []Citation {
	found := appliesTo(doc)
	for _, outline := range outlines(doc) {
		var taken []memory.Span
		for _, span := range outline.Code {
			found = appendCodePaths(found, doc.Text, span)
			taken = append(taken, span)
		}
		for _, link := range slices.Concat(outline.Links, outline.Tagged) {
			if link.IsLocal() && !link.Wiki && !isEntry(doc, link) {
				found = appendLink(found, doc.Text, link)
			}
			taken = append(taken, link.Target)
		}
		for _, span := range prose(outline, append(taken, outline.HTML...)) {
			found = appendIdeographicPaths(appendWords(found, doc.Text, span, false), doc.Text, span)
		}
	}
	slices.SortStableFunc(found, func(a, b Citation) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return slices.CompactFunc(found, func(a, b Citation) bool { return a.Start == b.Start && a.End == b.End })
}

// Symbols returns, in text order, the identifiers in code spans that hold a
// name or a call and nothing more. `Queue.flushAll()` gives two, with one Text.
// Those that the text speaks of as removed are left out.
func Symbols(doc *memory.Document) []Citation {
	var found []Citation
	for _, outline := range outlines(doc) {
		for _, span := range outline.Code {
			text := span.In(doc.Text)
			for _, name := range identifiers(text) {
				found = append(found, Citation{Kind: Symbol, Text: text, Start: span.Start, End: span.End, Name: name})
			}
		}
	}
	return slices.DeleteFunc(takeStance(doc, found, symbolReach), func(c Citation) bool { return c.CalledGone })
}

// outlines returns the structure of the description, if there is one, and of the body.
func outlines(doc *memory.Document) []*memory.Outline {
	field := doc.Field("description")
	typed := field.In(doc.Text)
	if !strings.ContainsAny(typed, "`./") {
		return []*memory.Outline{doc.Outline()}
	}
	start := field.End - len(strings.TrimLeft(typed, " \t")) // indented, it would read as a code block
	return []*memory.Outline{memory.ParseOutline(doc.Text[:field.End], start), doc.Outline()}
}

// isEntry reports whether a link is an index's entry for a lesson, which the
// rules about indexes look after.
func isEntry(doc *memory.Document, link memory.Link) bool {
	return memory.IsIndex(doc.Path) && memory.IsMarkdown(link.Dest) && !strings.HasPrefix(link.Dest, "../")
}

// prose returns what is left of the blocks of text once the taken spans are cut out.
func prose(outline *memory.Outline, taken []memory.Span) []memory.Span {
	slices.SortFunc(taken, func(a, b memory.Span) int { return cmp.Compare(a.Start, b.Start) })
	var left []memory.Span
	for _, block := range outline.Blocks {
		if block.Kind == memory.CodeBlock {
			continue
		}
		start := block.Start
		for ; len(taken) > 0 && taken[0].Start < block.End; taken = taken[1:] {
			if taken[0].Start > start {
				left = append(left, memory.Span{Start: start, End: taken[0].Start})
			}
			start = max(start, taken[0].End)
		}
		if start < block.End {
			left = append(left, memory.Span{Start: start, End: block.End})
		}
	}
	return left
}

// appliesTo returns the entries of the paths key. An exclusion has to follow a move like any other.
func appliesTo(doc *memory.Document) []Citation {
	field := doc.Field("paths")
	var found []Citation
	from := field.Start + strings.IndexByte(field.In(doc.Text), ':') + 1
	for _, entry := range field.CommaList() {
		at := strings.Index(doc.Text[from:field.End], entry)
		if at < 0 || entry == "" { // written with escapes
			continue
		}
		c := Citation{Text: entry, Start: from + at, End: from + at + len(entry)}
		c.Name, c.Form = cleanPath(entry)
		if strings.ContainsAny(entry, "*?{") || pathglob.Excludes(entry) {
			c.Name, c.Form = norm.NFC.String(strings.TrimPrefix(entry, "!")), Glob
		}
		if from = c.End; namesSomething(c.Name) {
			found = append(found, c)
		}
	}
	return found
}

func appendLink(found []Citation, text string, link memory.Link) []Citation {
	file, _ := cutLocation(link.Dest)
	name, form := cleanPath(file)
	if !namesSomething(name) || link.Target.Start == link.Target.End {
		return found
	}
	return append(found, Citation{
		Text: link.Target.In(text), Start: link.Target.Start, End: link.Target.End,
		Name: name, Form: max(form, Relative), Link: true,
	})
}

// appendCodePaths adds the paths in a code span: a command's arguments, and the
// whole of it if it could be one name with spaces or signs in it.
func appendCodePaths(found []Citation, text string, span memory.Span) []Citation {
	code := span.In(text)
	first, _, hasSpace := strings.Cut(code, " ")
	if hasSpace && strings.Count(code, " ") <= maxSpacesInName && !strings.Contains(code, " -") && !hasExtension(first) ||
		!hasSpace && len(code) > utf8.RuneCountInString(code) {
		if c, ok := readPath(code, false); ok {
			c.Start, c.End = span.Start, span.End
			found = append(found, c)
		}
	}
	return appendWords(found, text, span, true)
}

// maxSpacesInName tells a file name from a sentence that ends in one.
const maxSpacesInName = 5

// citations returns what each wanted lesson in the folders cites.
func (c *Checker) citations(folders []*memory.Folder, wanted func(path string) bool) (sources []Source) {
	derived := memory.Derivation[[]Citation]{
		Name: "citations",
		Derive: func(file memory.File) ([]Citation, bool) {
			if !wanted(file.Path()) {
				return nil, false
			}
			lesson, err := c.store.Lesson(file)
			if err != nil {
				return nil, false
			}
			return heeded(lesson.Document), true
		},
	}.Of(c.store, folders)
	for i, folder := range folders {
		for j, file := range folder.Files {
			if wanted(file.Path()) && len(derived[i][j]) > 0 {
				sources = append(sources, Source{Path: file.Path(), Citations: derived[i][j]})
			}
		}
	}
	return sources
}

// heeded returns what a document cites, less what lint passes over or has been told to.
func heeded(doc *memory.Document) []Citation {
	silencers := doc.Silencers()
	return slices.DeleteFunc(WithoutRecords(doc, Extract(doc)), func(c Citation) bool {
		return slices.ContainsFunc(silencers, func(s memory.Silencer) bool {
			line, _ := doc.Position(c.Start)
			return s.Silences(c.Kind.Rule(), line)
		})
	})
}
