package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const whitespace = " \t\r\n"

// A jsonFile is a settings file, perhaps with comments and trailing commas.
// Edits splice its text, so every byte outside the edited item stays, and
// removing what was added gives the former text back.
type jsonFile struct {
	text string // "" when there is no file
	root hujson.Value
	err  error // the first fault in the text or in an edit of it; edits do nothing after that
}

// A location leads from the top of a file to a value. Each step is an index
// among the members of an object or the elements of an array.
type location []int

func (l location) child(i int) location { return append(slices.Clip(l), i) }

func parseJSON(text string) *jsonFile {
	f := &jsonFile{root: hujson.Value{Value: &hujson.Object{}}}
	f.set(text)
	return f
}

func (f *jsonFile) set(text string) {
	object := text
	if strings.Trim(text, whitespace) == "" {
		object = "{}"
	}
	switch root, err := hujson.Parse([]byte(object)); {
	case f.err != nil:
	case err != nil:
		f.err = fmt.Errorf("not valid JSON (%s)", strings.TrimPrefix(err.Error(), "hujson: "))
	case root.Value.Kind() != '{':
		f.err = errors.New("not a JSON object")
	default:
		f.text, f.root = text, root
	}
}

// jsonPart makes a part from edits of a JSON file.
func jsonPart(name, path, trace string, add, remove func(*jsonFile)) Part {
	onText := func(edit func(*jsonFile)) func(string) (string, error) {
		return func(text string) (string, error) {
			f := parseJSON(text)
			edit(f)
			return f.text, f.err
		}
	}
	return Part{Name: name, Path: path, Trace: trace, Add: onText(add), Remove: onText(remove)}
}

// Setting reads the value that keys lead to in a JSON file into v, and reports
// whether there is one of that shape.
func (p *Project) Setting(file string, v any, keys ...string) bool {
	return parseJSON(p.Text(file)).decode(nil, v, keys...)
}

// An item is a member of an object or an element of an array.
type item struct {
	first *hujson.Value // the member's name, or the element
	value *hujson.Value
}

func items(container *hujson.Value) (list []item) {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			list = append(list, item{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			list = append(list, item{&c.Elements[i], &c.Elements[i]})
		}
	}
	return list
}

func (f *jsonFile) at(l location) *hujson.Value {
	value := &f.root
	for _, i := range l {
		value = items(value)[i].value
	}
	return value
}

// find follows keys down from a location. Of two equal keys the last counts,
// as it does for the agents.
func (f *jsonFile) find(from location, keys ...string) (location, bool) {
	for _, key := range keys {
		object, ok := f.at(from).Value.(*hujson.Object)
		if !ok {
			return nil, false
		}
		i := len(object.Members) - 1
		for i >= 0 && object.Members[i].Name.Value.(hujson.Literal).String() != key {
			i--
		}
		if i < 0 {
			return nil, false
		}
		from = from.child(i)
	}
	return from, true
}

// decode reads the value that keys lead to into v, and reports whether there is one of that shape.
func (f *jsonFile) decode(from location, v any, keys ...string) bool {
	l, ok := f.find(from, keys...)
	if !ok {
		return false
	}
	value := f.at(l).Clone()
	value.Standardize()
	return json.Unmarshal(value.Pack(), v) == nil
}

// container returns the object ("{}") or array ("[]") that keys lead to,
// adding whatever part of the way is missing.
func (f *jsonFile) container(empty string, keys ...string) location {
	var l location
	for depth, key := range keys {
		want, noun := "{}", "an object"
		if depth == len(keys)-1 && empty == "[]" {
			want, noun = empty, "a list"
		}
		if _, ok := f.find(l, key); !ok {
			f.add(l, key, want)
		}
		l, _ = f.find(l, key)
		if f.err == nil && f.at(l).Value.Kind() != hujson.Kind(want[0]) {
			f.err = fmt.Errorf("%q is not %s", strings.Join(keys[:depth+1], "."), noun)
		}
	}
	return l
}

// add appends a compact JSON value to the container at l, laid out like its
// neighbours. The key is "" for an array.
func (f *jsonFile) add(l location, key, value string) {
	if strings.Trim(f.text, whitespace) == "" {
		f.set("{}\n")
	}
	if f.err != nil {
		return
	}
	container := f.at(l)
	list := items(container)
	end := container.EndOffset - 1
	at := len(strings.TrimRight(f.text[:end], whitespace)) // after the last item and its comments
	comma, separator, trailing := at, "", ""
	if len(list) > 0 {
		last := list[len(list)-1].value
		if comma, separator = last.EndOffset, ","; last.AfterExtra != nil { // it has a comma already
			separator, trailing = "", ","
		}
	}
	added := f.layOut(l, key, value) + trailing
	if strings.Contains(added, "\n") && len(list) == 0 && !strings.Contains(f.text[at:end], "\n") {
		added += lineEnding(f.text) + f.indentAt(container.StartOffset)
	}
	f.set(f.text[:comma] + separator + f.text[comma:at] + added + f.text[at:])
}

// replace puts a string in place of the value at l.
func (f *jsonFile) replace(l location, text string) {
	value := f.at(l)
	if literal, ok := value.Value.(hujson.Literal); !ok || literal.String() != text {
		f.set(f.text[:value.StartOffset] + string(hujson.String(text)) + f.text[value.EndOffset:])
	}
}

// layOut renders a new item for the container at l, with the whitespace that
// goes before it.
func (f *jsonFile) layOut(l location, key, value string) string {
	if key != "" {
		key = string(hujson.String(key)) + ":"
	}
	if !f.spread(l) {
		return key + value
	}
	container := f.at(l)
	indent := f.indentAt(container.StartOffset) + f.indentUnit()
	if list := items(container); len(list) > 0 && onOwnLine(list[0]) {
		indent = f.indentAt(list[0].first.StartOffset)
	}
	var out bytes.Buffer
	out.WriteString("\n" + indent)
	if key != "" {
		out.WriteString(key + " ")
	}
	_ = json.Indent(&out, []byte(value), indent, f.indentUnit()) // value comes from json.Marshal
	return strings.ReplaceAll(out.String(), "\n", lineEnding(f.text))
}

// spread reports whether the container at l takes a line for each item. An
// empty one follows its parent.
func (f *jsonFile) spread(l location) bool {
	container := f.at(l)
	if strings.Contains(f.text[container.StartOffset:container.EndOffset], "\n") {
		return true
	}
	return len(items(container)) == 0 && (len(l) == 0 || f.spread(l[:len(l)-1]))
}

func onOwnLine(it item) bool { return bytes.ContainsRune(it.first.BeforeExtra, '\n') }

func (f *jsonFile) indentAt(offset int) string {
	line := f.text[strings.LastIndexByte(f.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *jsonFile) indentUnit() string {
	if list := items(&f.root); len(list) > 0 && onOwnLine(list[0]) {
		return strings.TrimPrefix(f.indentAt(list[0].first.StartOffset), f.indentAt(f.root.StartOffset))
	}
	return "  "
}

// remove deletes the item at l, and with it each container that held nothing
// else, not even a comment. That can be the whole file.
func (f *jsonFile) remove(l location) {
	parent, i := l[:len(l)-1], l[len(l)-1]
	container := f.at(parent)
	list := items(container)
	start, end := list[i].first.StartOffset, list[i].value.EndOffset
	before, after := f.text[:start], f.text[end:]
	switch {
	case i < len(list)-1 || list[i].value.AfterExtra != nil:
		comma := len(list[i].value.AfterExtra)
		after = after[:comma] + after[comma+1:]
	case i > 0:
		comma := list[i-1].value.EndOffset + len(list[i-1].value.AfterExtra)
		before = before[:comma] + before[comma+1:]
	}
	if len(list) == 1 {
		opening, closing := before, after
		if len(parent) > 0 {
			opening, closing = before[container.StartOffset:], after[:len(after)-len(f.text[container.EndOffset:])]
		}
		if len(strings.Trim(opening, whitespace))+len(strings.Trim(closing, whitespace)) == len("{}") {
			if len(parent) == 0 {
				f.set("")
			} else {
				f.remove(parent)
			}
			return
		}
	}
	// The line break before the item may be what ends a comment.
	rest, _, _ := strings.Cut(after, "\n")
	if !bytes.Contains(list[i].first.BeforeExtra, []byte("//")) || strings.Trim(rest, whitespace) == "" {
		before = strings.TrimRight(before, whitespace)
	}
	f.set(before + after)
}
