package cite

import (
	"crypto/sha256"
	"encoding/base32"
	"path"
	"slices"
	"strconv"
	"strings"

	"memo/memory"
)

// A Basis is what a lesson says of the code, and what was answered when it was last checked. It is
// plain data from the lesson's text alone.
type Basis struct {
	Path string

	files    []Citation
	pointers []Citation // those of the files that point at lines
	names    []string   // identifiers that are distinctive enough to look for in all the code
	words    []string   // others, which count only in the cited files
	quotes   []string   // code spans and the lines of code blocks, likewise
	exact    []Citation // its [Quotes], which count wherever the code has them

	lines  nameList // see linesOf
	claim  string   // see claimOf
	answer string   // see Checker.Answers
}

// BasisOf reads a lesson's basis.
func BasisOf(doc *memory.Document) Basis {
	paths := pathShaped(doc)
	b := Basis{Path: doc.Path, claim: claimOf(doc, paths), answer: doc.Field(memory.RecheckKey).Value, files: paths, exact: Quotes(doc)}
	b.pointers = filter(paths, func(c Citation) bool { return citedLines(c) != nil })
	b.lines = linesOf(doc.Body())
	inPath := make([]bool, len(doc.Text)+1)
	for _, c := range filter(paths, isFileName) {
		file, location := cutLocation(c.Text)
		for at := c.Start; at < min(c.Start+len(file), c.End); at++ {
			inPath[at] = true
		}
		if name := strings.Trim(location, ":#()"); name != "" && citedLines(c) == nil {
			b.words = append(b.words, name)
		}
	}
	isPath := func(at int) bool { return inPath[at] }
	for _, outline := range outlines(doc) {
		for _, span := range outline.Code {
			b.addCode(doc.Text, span, isPath)
		}
		for _, span := range prose(outline, slices.Concat(outline.Code, outline.HTML, linkTargets(outline))) {
			eachIdentifier(doc.Text, span, func(name string, at int) {
				if isCompound(name) && !isPath(at) {
					b.names = append(b.names, name)
				}
			})
		}
		for _, block := range outline.Blocks {
			for line := range strings.Lines(block.In(doc.Text)) {
				if block.Kind == memory.CodeBlock && len(bareLine(line)) >= minQuotedLine {
					b.quotes = append(b.quotes, strings.TrimSpace(line))
				}
			}
		}
	}
	for _, list := range [...]*[]string{&b.names, &b.words, &b.quotes} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return b
}

// minQuotedLine leaves out the lines of a code block that are only a keyword or brackets.
const minQuotedLine = 12

// addCode adds a code span. Of Queue.flushAll, what is meant is the method and not all of its class.
func (b *Basis) addCode(text string, span memory.Span, isPath func(at int) bool) {
	if code := span.In(text); !isPath(span.Start) && len(bareLine(code)) >= minIdentifier-1 {
		b.quotes = append(b.quotes, strings.Join(strings.Fields(code), " "))
		if !strings.ContainsAny(code, " .(") {
			b.words = append(b.words, code)
		}
	}
	eachIdentifier(text, span, func(name string, at int) {
		after := text[at+len(name) : span.End]
		member := after[joinerLength(after):]
		switch member = member[:identifierLength(member)]; {
		case isPath(at), isDistinctive(member, strings.Contains(after, member+"(")):
		case isDistinctive(name, strings.HasPrefix(after, "(")):
			b.names = append(b.names, name)
		case len(name) >= minIdentifier && (at == span.Start || after == ""):
			b.words = append(b.words, name)
		}
	})
}

func eachIdentifier(text string, span memory.Span, do func(name string, at int)) {
	isPart := func(b byte) bool { return b < 0x80 && isIdentifierByte(b) }
	for at := span.Start; at < span.End; at++ {
		start := at
		for at < span.End && isPart(text[at]) {
			at++
		}
		if at > start {
			do(text[start:at], start)
		}
	}
}

// isCompound reports whether a name joins words as only code does, so that it needs no backticks.
func isCompound(name string) bool {
	name = strings.Trim(name, "_")
	for i := 1; i < len(name) && len(name) >= minIdentifier; i++ {
		if name[i] == '_' || isUpper(name[i]) && name[i-1] >= 'a' {
			return true
		}
	}
	return false
}

func linkTargets(outline *memory.Outline) (targets []memory.Span) {
	for _, link := range outline.Links {
		targets = append(targets, link.Target)
	}
	return targets
}

// isFileName tells retry.go from cfg.Timeout, which is shaped like a path too.
func isFileName(c Citation) bool {
	return c.Form != Loose || strings.ContainsAny(c.Text, `/\`) || isFileExtension(strings.TrimPrefix(path.Ext(c.Name), "."))
}

// citedLines returns the lines that a path points to, as in :12, :12-40,77 and #L12-L40.
func citedLines(c Citation) (ranges []lineRange) {
	_, location := cutLocation(c.Text)
	location, _, _ = strings.Cut(strings.ReplaceAll(strings.TrimLeft(location, ":#~"), "L", ""), ":") // a column may follow
	for part := range strings.SplitSeq(location, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, _ := strconv.Atoi(from)
		last, _ := strconv.Atoi(to)
		if first > 0 {
			ranges = append(ranges, lineRange{first - 1, max(first, last)})
		}
	}
	return ranges
}

// claimOf digests what a lesson says: its description and body, less what fixes and moves rewrite.
func claimOf(doc *memory.Document, paths []Citation) string {
	text, description := withoutPointers(doc, filter(paths, isFileName)), doc.Field("description")
	_, said, _ := strings.Cut(description.In(text), ":")
	return digest(claimLength, strings.FieldsFunc(said+" "+text[doc.BodyStart:], isSpaceOrQuoting)...)
}

// SameLesson reports whether two versions of a lesson say the same, whatever keys, fixes and
// confirmations have come between them.
func SameLesson(a, b *memory.Document) bool {
	return claimOf(a, pathShaped(a)) == claimOf(b, pathShaped(b))
}

// The lengths of digests, at five bits a character. A line is looked for among all those of its
// file, and a change to one of 3,000 goes unseen once in 350,000 times.
const claimLength, groundLength = 8, 6

// digest is written into lessons, so it must stay the same from release to release.
func digest(length int, parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5])[:length])
}

// Bases returns the basis of each lesson in the folders that can be read.
func (c *Checker) Bases(folders []*memory.Folder) []Basis {
	derived := memory.Derivation[Basis]{
		Name: "bases", Costly: true,
		Derive: func(file memory.File) (Basis, bool) {
			doc, err := c.store.Document(file)
			if err != nil {
				return Basis{}, false
			}
			return BasisOf(doc), true
		},
	}.Of(c.store, folders)
	return slices.DeleteFunc(slices.Concat(derived...), func(b Basis) bool { return b.Path == "" })
}
