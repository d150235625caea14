package memory

import (
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"memo/internal/secret"
)

const (
	isoDate = `\d{4}[-/.]\d\d?[-/.]\d\d?`
	// An entry's number is "[LRN-20260719-004]", "L-001:", "Lesson 3:" or "12.".
	entryID = `\[[A-Z]+-[\w-]*\d\w*\]|(?:[A-Z]{1,4}-?|(?i:lesson|learning) #?|#)\d+\**(?:[:.)]| [-–—])|\d+[.)] `
)

var (
	datePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(isoDate) })
	idPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + entryID + `)`) })
	// leadPattern matches the date and the number that open a title.
	leadPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[*\[(|\s]*` + isoDate + `(?:[ T]\d\d:\d\d[\d:Z+]*)?[*\]):：|\s\x{a0}–—-]*|(?:` + entryID + `)\s*)+`)
	})
)

// HasDate reports whether text holds a date that starts with its year, such as 2026-05-04.
func HasDate(text string) bool { return datePattern().MatchString(text) }

func hasID(text string) bool { return idPattern().MatchString(text) }

// titleWithout returns a heading on one line, without the date or number that opens it.
func titleWithout(heading string) string {
	return unfold(heading[len(leadPattern().FindString(heading)):])
}

// titleSpan returns the words that say what a document without keys is about: the text under its
// "Summary" if its heading is only a number and a category, else its first block that is more
// than a date. It is empty if there are none.
func (d *Document) titleSpan() Span {
	blocks := d.Outline().Blocks
	for i, block := range blocks {
		if i > 0 && blocks[i-1].Kind == Heading && Slug(blocks[i-1].In(d.Text)) == "summary" && block.Kind == Paragraph && hasID(blocks[0].In(d.Text)) {
			return block.Span
		}
	}
	for _, block := range blocks {
		block.Start += len(leadPattern().FindString(block.In(d.Text)))
		if block.Kind != CodeBlock && Slug(block.In(d.Text)) != "" {
			return block.Span
		}
	}
	return Span{}
}

// title returns the text of titleSpan on one line, without emphasis.
func (d *Document) title() string {
	title := unfold(strings.ReplaceAll(d.titleSpan().In(d.Text), "\u00a0", " "))
	if at := strings.Index(title, "**"); at >= 0 && !strings.Contains(title[:at], "`") && !strings.Contains(title, "/**") && !strings.Contains(title, "**/") {
		title = strings.Replace(title, "**", "", 2)
	}
	return cutOpening(strings.Trim(title, "| "))
}

// TitleOf returns the opening of some Markdown on one line, without a date or number before it.
func TitleOf(text string) string { return NewDocument("", text).title() }

// loggedOn returns the date in a section's heading, or in its field for one; zero if it has none.
func (d *Document) loggedOn() time.Time {
	for i, block := range d.Outline().Blocks {
		for line := range strings.Lines(block.In(d.Text)) {
			if i == 0 && block.Kind != Heading && !among(Slug(labelOf(line)), "date logged") {
				line = leadPattern().FindString(line) // a date in a sentence is about something else
			} else if i > 0 && !among(Slug(labelOf(line)), "date logged") {
				continue
			}
			if day, err := ParseDate(datePattern().FindString(line)); err == nil {
				return day
			}
		}
	}
	return time.Time{}
}

// Reword returns a document that cannot hold frontmatter with another title, another text below
// that, or both. Its marker, date and number stay. An item has no text but its title, so a new
// body takes the place of both.
func (d *Document) Reword(title, body *string) *Document {
	blocks := d.Outline().Blocks
	if len(blocks) == 0 {
		return d
	}
	first := blocks[0]
	if body != nil {
		text := strings.TrimSpace(*body)
		opening := NewDocument("", text).Outline().Blocks
		marker := d.Text[d.WholeLines(first.Span).Start:first.Start]
		switch whole := len(opening) > 0 && marker != "" && text[:opening[0].Start] == marker; {
		case whole && (first.Kind == Heading || countFunc(opening, func(b Block) bool { return b.Kind == ListItem && b.Depth == 1 }) == 1):
			d = d.With(Edit{first.Start - len(marker), len(d.Text), d.Native(text + "\n")})
		case first.Kind == Heading:
			below := d.Text[first.End:]
			gap := below[:len(below)-len(strings.TrimLeft(below, "\r\n"))]
			if gap == "" {
				gap = d.Native("\n\n")
			}
			d = d.With(Edit{first.End, len(d.Text), gap + d.Native(text+"\n")})
		default:
			if title != nil {
				text, title = unfold(*title)+"\n"+text, nil
			}
			text = strings.ReplaceAll(d.Native(text), "\n", "\n"+strings.Repeat(" ", len(marker)))
			d = d.With(Edit{first.Start + len(leadPattern().FindString(first.In(d.Text))), len(d.Text), text + d.Native("\n")})
		}
	}
	if at := d.titleSpan(); title != nil && at.End > 0 {
		d = d.With(Edit{at.Start, at.End, unfold(*title)})
	}
	return d
}

// NameFor returns a name for a section, from the first words of its title.
func NameFor(title string) string {
	const longest = 48
	name := Slug(secret.Mask(title))
	if len(name) > longest {
		end := strings.LastIndexByte(name[:longest+1], '-')
		if end < longest/2 {
			for end = longest; !utf8.RuneStart(name[end]); {
				end--
			}
		}
		name = strings.TrimSuffix(name[:end], "-")
	}
	if name == "" {
		return "entry"
	}
	return name
}
