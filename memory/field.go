package memory

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"memo/internal/pathglob"
	"memo/internal/plain"

	"go.yaml.in/yaml/v3"
)

// A Field is one key of the frontmatter with its value.
type Field struct {
	Key    string // in lower case, with "-" for "_"
	Span          // its whole lines
	Nested bool   // it stands under "metadata:"
	// Value is the text that the author meant: YAML's reading where that is
	// sound, otherwise the line as typed. It is "" for a list or a mapping.
	Value string

	indent     string
	valueStart int        // just after the colon; 0 for a member of a {…} mapping
	source     string     // from valueStart to End
	node       *yaml.Node // nil unless the YAML parser read the value
}

// rank orders the fields of one key: any value beats none, then the top level wins.
func (f Field) rank() int {
	rank := 0
	if f.Key != "" {
		rank++
		if !f.Nested {
			rank++
		}
	}
	if f.Value != "" || f.node != nil && len(f.node.Content) > 0 || len(f.List()) > 0 {
		rank += 2
	}
	return rank
}

// Offset returns where the value starts.
func (f Field) Offset() int {
	return max(f.Start, f.valueStart+len(f.source)-len(strings.TrimLeft(f.source, " \t\r\n")))
}

// Bool reports whether the value is one of the usual ways to say yes.
func (f Field) Bool() bool {
	switch strings.ToLower(f.Value) {
	case "true", "yes", "on", "1":
		return true
	}
	return false
}

// List returns the items of a list, or a single value as a list of one. A list
// that is not valid YAML, as with an unquoted glob, is read as typed.
func (f Field) List() []string {
	var items []string
	typed := strings.TrimSpace(f.source)
	switch {
	case f.node != nil && f.node.Kind == yaml.SequenceNode:
		for _, item := range f.node.Content {
			if item.Value != "" {
				items = append(items, item.Value)
			}
		}
	case f.node == nil && strings.HasPrefix(typed, "- "):
		for line := range strings.Lines(typed) {
			items = appendItem(items, strings.TrimPrefix(strings.TrimSpace(line), "- "))
		}
	case f.node == nil && strings.HasPrefix(typed, "[") && strings.HasSuffix(typed, "]"):
		items = splitItems(typed[1 : len(typed)-1])
	case f.Value != "":
		items = []string{f.Value}
	}
	return items
}

// CommaList is List for items that people also write as "a, b" on one line, as globs
// are. One that pathglob.TooSlow is left out, and is among the frontmatter's Problems.
func (f Field) CommaList() []string { return slices.DeleteFunc(f.commaItems(), pathglob.TooSlow) }

func (f Field) commaItems() []string {
	var items []string
	for _, item := range f.List() {
		items = append(items, splitItems(item)...)
	}
	return items
}

// splitItems splits at the commas that are outside a glob's braces.
func splitItems(text string) []string {
	var items []string
	depth, start := 0, 0
	for i, c := range text {
		switch {
		case c == '{':
			depth++
		case c == '}':
			depth--
		case c == ',' && depth <= 0:
			items, start = appendItem(items, text[start:i]), i+1
		}
	}
	return appendItem(items, text[start:])
}

func appendItem(items []string, item string) []string {
	item = strings.TrimSpace(item)
	if n := len(item); n > 1 && item[0] == item[n-1] && strings.ContainsRune("\"'`", rune(item[0])) {
		item = item[1 : n-1]
	}
	if item == "" {
		return items
	}
	return append(items, item)
}

// Decode unmarshals a structured value into v, as yaml.Unmarshal would.
func (f Field) Decode(v any) error {
	node := f.node
	if node == nil {
		var err error
		if node, err = f.parse(); err != nil {
			return err
		}
	}
	return node.Decode(v)
}

// read sets the value and returns what YAML would get wrong about it.
func (f *Field) read() []Problem {
	verdict, mended := f.readValue()
	if verdict == "" {
		return nil
	}
	problem := Problem{Offset: f.Offset(), Message: f.Key + " " + verdict}
	if mended != "" && f.readsAs(mended) {
		problem.Fix = &Edit{f.valueStart, f.valueStart + len(strings.TrimRight(f.source, "\r\n")), mended}
	}
	return []Problem{problem}
}

// readValue sets the value. If YAML would read another, it says how and what to do, and
// gives the source that would mend that, or "" if it takes a person.
func (f *Field) readValue() (verdict, mended string) {
	const advice = ", so other tools misread it; quote the value"
	typed := unfold(f.source)
	if typed != "" && !strings.ContainsRune(" \t\r\n", rune(f.source[0])) {
		spaced := *f
		spaced.source = " " + strings.TrimLeftFunc(f.source, unicode.IsSpace) // such as a no-break space
		if verdict, mended = spaced.readValue(); verdict == "" {
			mended = strings.TrimRight(spaced.source, "\r\n")
		}
		f.Value, f.node = spaced.Value, spaced.node
		return "has no space after its colon, so other tools misread it; put one in", mended
	}
	if !strings.Contains(strings.TrimRight(f.source, "\r\n"), "\n") {
		if value, simple := readSimple(typed); simple {
			f.Value = value
			return "", ""
		}
	}
	switch node, err := f.parse(); {
	case err != nil:
		verdict = "is not valid YAML" + advice
	case formOf(f.Key) == FormProse && !strings.ContainsAny(typed[:min(1, len(typed))], `"'|>`) && unfold(node.Value) != typed:
		verdict = fmt.Sprintf("reads as %q in YAML", unfold(node.Value)) + advice
	default:
		f.node = node
		if node.ShortTag() != "!!null" {
			f.Value = strings.TrimSpace(node.Value)
		}
		return "", ""
	}
	if formOf(f.Key) == FormProse || len(f.List()) == 0 {
		f.Value = typed
	}
	return verdict, f.quoted()
}

// quoted returns the source of an invalid value with quotes that make it valid, or "" if
// it may be a mapping or has what is left of a merge conflict.
func (f Field) quoted() string {
	typed := strings.TrimSpace(f.source)
	switch isFlow := strings.HasPrefix(typed, "["); {
	case strings.Contains(f.source, "\n=======") || strings.Contains(f.source, "\n|||||||"):
		return ""
	case formOf(f.Key) == FormProse:
	case strings.HasPrefix(typed, "- ") || isFlow && strings.HasSuffix(typed, "]"):
		return f.quotedList(isFlow)
	case strings.ContainsAny(typed, "\n[{"):
		return ""
	}
	return " " + Quote(f.Value)
}

// quotedList is quoted for a list, which keeps a line for each item if it has one.
func (f Field) quotedList(isFlow bool) string {
	items, lines := f.List(), strings.Split(strings.TrimRight(f.source, "\r\n"), "\n")
	switch {
	case len(items) == 0 || slices.ContainsFunc(items, mayBeMoreThanText):
		return ""
	case isFlow && strings.ContainsAny(strings.Join(items, ""), `[]"'`): // such as a regular expression, which was split wrongly
		return ""
	case len(lines) == 1 || isFlow:
		return " " + QuoteList(items)
	case strings.TrimSpace(lines[0]) != "" || len(lines) != 1+len(items):
		return ""
	}
	for i, item := range items {
		indent, _, _ := strings.Cut(lines[1+i], "- ")
		if strings.TrimSpace(indent) != "" { // it continues the item above
			return ""
		}
		lines[1+i] = indent + "- " + Quote(item) + lines[1+i][len(strings.TrimRight(lines[1+i], "\r")):]
	}
	return strings.Join(lines, "\n")
}

// mayBeMoreThanText reports whether an item of an invalid list may be meant as a mapping
// or a list, or to have a comment.
func mayBeMoreThanText(item string) bool {
	return strings.ContainsAny(item[:1], "{[#") || strings.Contains(item, "\n") || strings.Contains(item+" ", ": ") || strings.Contains(item, " #")
}

// readsAs reports whether another source is sound YAML, and is read as this field is.
func (f Field) readsAs(source string) bool {
	other := Field{Key: f.Key, source: source}
	if verdict, _ := other.readValue(); verdict != "" {
		return false
	}
	if isList := other.node != nil && other.node.Kind == yaml.SequenceNode; isList {
		return slices.Equal(other.List(), f.List())
	}
	return other.Value == f.Value
}

func (f Field) parse() (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte("key: "+plain.ExpandIndent(f.source)), &document); err != nil {
		return nil, err
	}
	if pair := document.Content[0].Content; len(pair) == 2 {
		untagItems(pair[1])
		return pair[1], nil
	}
	return nil, errors.New("the value runs into another key")
}

// untagItems gives back its text to an item such as !src/gen, which YAML takes for a tag.
func untagItems(parent *yaml.Node) {
	for _, node := range parent.Content {
		if untagItems(node); parent.Kind == yaml.SequenceNode && node.Kind == yaml.ScalarNode && node.Style == yaml.TaggedStyle && node.Value == "" {
			node.SetString(node.Tag)
		}
	}
}

// members returns the fields of a mapping written on one line.
func (f Field) members() []Field {
	var members []Field
	for i := 0; f.node != nil && f.node.Kind == yaml.MappingNode && i+1 < len(f.node.Content); i += 2 {
		key, value := f.node.Content[i], f.node.Content[i+1]
		members = append(members, Field{Key: foldKey(key.Value), Span: f.Span, Nested: true, Value: value.Value, node: value})
	}
	return members
}

// readSimple reads the one-line values that have only one possible meaning:
// nearly all, which spares them the YAML parser.
func readSimple(typed string) (value string, simple bool) {
	if n := len(typed); n >= 2 && typed[0] == '"' && typed[n-1] == '"' {
		return strings.TrimSpace(typed[1 : n-1]), !strings.ContainsAny(typed[1:n-1], `"\`)
	}
	return typed, typed == "" || isPlain(typed)
}

// isPlain reports whether YAML reads text, unquoted on one line, as that same text.
func isPlain(text string) bool {
	return text != "" && text == strings.TrimSpace(text) && !strings.EqualFold(text, "null") &&
		!strings.ContainsAny(text[:1], "-?:,[]{}#&*!|>'\"%@`~") && !strings.HasSuffix(text, ":") &&
		!strings.Contains(text, ": ") && !strings.Contains(text, " #") &&
		!strings.ContainsFunc(text, func(c rune) bool { return !strconv.IsPrint(c) })
}

// unfold joins the lines of a value with single spaces.
func unfold(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "\n") {
		return text
	}
	return strings.Join(strings.Fields(text), " ")
}
