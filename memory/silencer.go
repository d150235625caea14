package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const silencerKey = "lint-ignore"

// A Silencer turns one lint rule off for some lines.
type Silencer struct {
	Rule      string // "" for every rule
	Span             // where it is written
	FirstLine int
	LastLine  int
}

// Silencers reads the three forms of lint-ignore:
//
//	lint-ignore: [rule, rule]                   in the frontmatter, for the file
//	<!-- lint-ignore-file rule -->              anywhere, for the file
//	<!-- lint-ignore rule, rule (reason) -->    for its line, or if alone there, the next
func (d *Document) Silencers() []Silencer {
	var found []Silencer
	if field := d.Field(silencerKey); field.Key != "" {
		for name := range strings.FieldsSeq(strings.Join(field.CommaList(), " ")) {
			found = append(found, newSilencer(d.Text, field.Span, name, 0, math.MaxInt32))
		}
	}
	if !strings.Contains(d.Body(), silencerKey) {
		return found
	}
	for _, html := range d.Outline().HTML {
		for at := html.Start; len(found) < maxSilencers; {
			_, rest, opened := strings.Cut(d.Text[at:html.End], "<!--")
			content, _, closed := strings.Cut(rest, "-->")
			if !opened || !closed {
				break
			}
			comment := Span{Start: html.End - len(rest) - len("<!--")}
			comment.End = comment.Start + len("<!--"+content+"-->")
			found, at = append(found, d.readSilencer(comment, content)...), comment.End
		}
	}
	return found
}

func (d *Document) readSilencer(comment Span, content string) []Silencer {
	if reason := strings.IndexAny(content, "(—"); reason >= 0 {
		content = content[:reason]
	}
	content, _, _ = strings.Cut(content, " -")
	words := strings.FieldsFunc(content, func(c rune) bool { return strings.ContainsRune(" \t\r\n,:[]", c) })
	if len(words) == 0 {
		return nil
	}
	first, last := 0, math.MaxInt32
	switch strings.ToLower(words[0]) {
	case silencerKey + "-file":
	case silencerKey:
		first, _ = d.Position(comment.Start)
		last, _ = d.Position(comment.End)
		if lines := d.WholeLines(comment); strings.TrimSpace(lines.In(d.Text)) == comment.In(d.Text) {
			rest := d.Text[lines.End:]
			last, _ = d.Position(len(d.Text) - len(strings.TrimLeft(rest, " \t\r\n")))
		}
	default:
		return nil
	}
	if len(words) == 1 {
		return []Silencer{{Span: comment, FirstLine: first, LastLine: last}}
	}
	var found []Silencer
	for _, name := range words[1:] {
		found = append(found, newSilencer(d.Text, comment, name, first, last))
	}
	return found
}

func newSilencer(text string, within Span, name string, firstLine, lastLine int) Silencer {
	if at := strings.LastIndex(within.In(text), name); at >= 0 {
		within = Span{Start: within.Start + at, End: within.Start + at + len(name)}
	}
	rule := cmp.Or(RuleName(name), name) // a name of punctuation must not come to mean every rule
	return Silencer{Rule: rule, Span: within, FirstLine: firstLine, LastLine: lastLine}
}

// RuleName returns the proper spelling of a rule's name as someone typed it, with any prefix.
func RuleName(typed string) string {
	if owner, name, prefixed := strings.Cut(typed, "/"); prefixed {
		return Slug(owner) + "/" + Slug(name)
	}
	return Slug(typed)
}

// maxSilencers bounds the work that one file can cause.
const maxSilencers = 500

// Silences reports whether the silencer turns a rule off on a line.
func (s Silencer) Silences(rule string, line int) bool {
	return (s.Rule == "" || s.Rule == rule) && s.FirstLine <= line && line <= s.LastLine
}

// Silenced returns the document with a rule turned off for the line at an offset. For offset 0,
// or where that line can hold no comment, it is turned off for the whole document.
func (d *Document) Silenced(rule string, offset int) *Document {
	line, _ := d.Position(offset)
	silenced := func(d *Document) bool {
		return slices.ContainsFunc(d.Silencers(), func(s Silencer) bool { return s.Silences(rule, line) })
	}
	if silenced(d) {
		return d
	}
	if offset > 0 && offset >= d.BodyStart {
		end := offset + strings.IndexAny(d.Text[offset:]+"\n", "\r\n")
		if edited := d.With(Edit{end, end, " <!-- " + silencerKey + " " + rule + " -->"}); silenced(edited) {
			return edited
		}
	}
	end := len(strings.TrimRight(d.Text, " \t\r\n"))
	return d.With(Edit{end, end, d.Native("\n\n<!-- " + silencerKey + "-file " + rule + " -->")})
}
