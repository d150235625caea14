package memory

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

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
