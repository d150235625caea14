package memory

import (
	"bytes"
	"errors"
	"path"
	"strconv"
	"strings"

	"github.com/adrg/frontmatter"
	"go.yaml.in/yaml/v3"

	"memo/internal/pathglob"
)

// maxFrontmatter bounds what the YAML parser is given. Real blocks are under 2 KB.
const maxFrontmatter = 64 << 10

// Frontmatter is the block of keys that may open a document.
//
// It is read one key at a time rather than as one YAML document, because 4% of
// real lessons are not valid YAML and another 4% lose half their description to
// a " #". One bad line then costs nothing else.
type Frontmatter struct {
	Block     Span // what stands between the two "---" lines
	BodyStart int  // 0 if there is no frontmatter
	Fields    []Field
	Problems  []Problem
}

// A Problem is a place where a stricter reader would fail or read something else.
type Problem struct {
	Offset  int
	Message string // what is wrong and how to mend it
	Fix     *Edit  // mends it and keeps the meaning; nil if that takes a person
}

// HasFrontmatter reports whether the document opens with a complete block.
func (f *Frontmatter) HasFrontmatter() bool { return f.BodyStart > 0 }

// Field returns the field with this key, from the top level or else from under
// "metadata:". Letter case and the choice of "-" or "_" do not matter. For an
// absent key it returns the zero Field, which has no value.
func (f *Frontmatter) Field(key string) Field {
	var best Field
	for _, field := range f.Fields {
		if field.Is(key) && field.rank() > best.rank() {
			best = field
		}
	}
	return best
}

func parseFrontmatter(text string) Frontmatter {
	opening := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	if !strings.HasPrefix(text[opening:], "---") {
		return Frontmatter{}
	}
	head := text[:min(len(text), opening+maxFrontmatter)]
	first, after, _ := strings.Cut(text[opening:], "\n")
	var f Frontmatter
	format := frontmatter.NewFormat("---", "---", tolerantReader(text, len(text)-len(after)))
	rest, err := frontmatter.MustParse(strings.NewReader(head), &f, format)
	if errors.Is(err, frontmatter.ErrNotFound) && strings.TrimSpace(first) == "---" {
		if _, _, _, isKey := cutKey(after); isKey {
			return Frontmatter{Problems: []Problem{{
				Offset:  opening,
				Message: `the frontmatter is not closed within 64 KB; end it with a line of "---"`,
			}}}
		}
	}
	if err != nil {
		return Frontmatter{}
	}
	f.BodyStart = len(head) - len(rest)
	return f
}

var errNoKeys = errors.New("prose between two rules is no frontmatter")

// tolerantReader returns the unmarshaller that decodes a block, which stands at this offset
// of the text, into a *Frontmatter.
func tolerantReader(text string, offset int) frontmatter.UnmarshalFunc {
	return func(block []byte, into any) error {
		f := into.(*Frontmatter)
		f.Block = Span{offset, offset + len(block)}
		if f.readFields(text, f.Block, false); len(f.Fields) == 0 && len(bytes.TrimSpace(block)) > 0 {
			return errNoKeys
		}
		for _, field := range f.Fields {
			if formOf(field.Key) != FormGlobs {
				continue
			}
			if err := pathglob.CheckList(field.commaItems()); err != nil {
				f.Problems = append(f.Problems, Problem{Offset: field.Offset(), Message: "a glob under " + field.Key + " " + err.Error()})
			}
		}
		return nil
	}
}

// readFields reads the keys at the outermost indentation of the lines in span.
func (f *Frontmatter) readFields(text string, span Span, nested bool) {
	var fields []Field
	offset := span.Start
	for line := range strings.Lines(span.In(text)) {
		start, content := offset, strings.TrimSpace(line)
		offset += len(line)
		indent, key, value, isKey := cutKey(line)
		deeper := len(fields) > 0 && len(indent) > len(fields[len(fields)-1].indent)
		switch {
		case content == "" || content[0] == '#' && !deeper:
		case isKey && !deeper:
			fields = append(fields, Field{
				Key: foldKey(key), Span: Span{start, offset},
				Nested: nested, indent: indent, valueStart: offset - len(value),
			})
		case len(fields) > 0:
			fields[len(fields)-1].End = offset
		default:
			f.Problems = append(f.Problems, Problem{Offset: start, Message: `this line is not of the form "key: value"`})
		}
	}
	seen := make(map[string]bool, len(fields))
	for _, field := range fields {
		field.source = text[field.valueStart:field.End]
		if seen[field.Key] {
			f.Problems = append(f.Problems, Problem{Offset: field.Start, Message: field.Key + " is given twice; keep one"})
		}
		seen[field.Key] = true
		if field.Key == "metadata" && !nested {
			f.readMetadata(text, field)
			continue
		}
		f.Problems = append(f.Problems, field.read()...)
		f.Fields = append(f.Fields, field)
	}
}

func (f *Frontmatter) readMetadata(text string, metadata Field) {
	sameLine, below, _ := strings.Cut(metadata.source, "\n")
	if !strings.HasPrefix(strings.TrimSpace(sameLine), "{") {
		f.Fields = append(f.Fields, metadata)
		f.readFields(text, Span{metadata.End - len(below), metadata.End}, true)
		return
	}
	f.Problems = append(f.Problems, metadata.read()...)
	f.Fields = append(append(f.Fields, metadata), metadata.members()...)
}

// cutKey splits the first line of text as "key: value". The value keeps the rest
// of the text, and indent is set for any line.
func cutKey(text string) (indent, key, value string, ok bool) {
	rest := strings.TrimLeft(text, " \t")
	indent = text[:len(text)-len(rest)]
	key, value, ok = strings.Cut(rest, ":")
	key = strings.Trim(strings.TrimRight(key, " \t"), `"'`)
	if !ok || key == "" || key[0] == '-' || strings.HasPrefix(value, "//") {
		return indent, "", "", false
	}
	for _, c := range key {
		if !isWordRune(c) && !strings.ContainsRune("-_.", c) {
			return indent, "", "", false
		}
	}
	return indent, key, value, true
}

// Quote writes text as a YAML value on one line, in quotes only if it needs them
// to be read back as that string.
func Quote(text string) string {
	if isPlain(text) && (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() == "!!str" {
		return text
	}
	return strconv.Quote(text) // Go's escapes are all YAML's too
}

// QuoteList writes items as a YAML list on one line, or "" if there are none.
func QuoteList(items []string) string {
	if len(items) == 0 {
		return ""
	}
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// Set returns the edit that gives key a value, which is YAML as Quote and
// QuoteList write it, or a date. An empty value removes the key. A key that exists
// stays where it is; a new one goes to the end of the frontmatter, which is made
// if there is none.
func (d *Document) Set(key, value string) Edit {
	field := d.Field(key)
	switch exists := field.valueStart > 0; {
	case exists && value == "":
		return Edit{field.Start, field.End, ""}
	case exists:
		return Edit{field.valueStart, field.valueStart + len(strings.TrimRight(field.source, "\r\n")), " " + value}
	case value == "":
		return Edit{}
	case !d.HasFrontmatter():
		return Edit{0, 0, d.Native("---\n" + key + ": " + value + "\n---\n\n")}
	}
	indent := ""
	for _, field := range d.Fields {
		if !field.Nested {
			indent = field.indent // any deeper than the last key would continue its value
		}
	}
	return Edit{d.Block.End, d.Block.End, d.Native(indent + key + ": " + value + "\n")}
}

// SetPaths returns the edit that makes a lesson apply to these globs. Under Cursor's or Copilot's
// key they stay one text with commas, which is all that those hosts read.
func (d *Document) SetPaths(globs []string) Edit {
	field, joined := d.Field("paths"), strings.Join(globs, ",")
	switch {
	case len(globs) == 0 || field.Key == "" || field.Key == "paths" || field.Value == "" && len(field.List()) > 0:
		return d.Set("paths", QuoteList(globs))
	case field.Key == "globs" && path.Ext(d.Path) == ".mdc" && !strings.ContainsAny(joined, "\r\n"):
		return d.Set("paths", joined)
	}
	return d.Set("paths", strconv.Quote(joined))
}

// SetBody returns the edit that replaces everything after the frontmatter.
func (d *Document) SetBody(body string) Edit {
	body = strings.TrimRight(strings.TrimLeft(body, "\r\n"), " \t\r\n") + "\n"
	if d.HasFrontmatter() {
		body = "\n" + body
		if d.Text[d.BodyStart-1] != '\n' {
			body = "\n" + body
		}
	}
	return Edit{d.BodyStart, len(d.Text), d.Native(body)}
}
