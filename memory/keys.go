package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// A Header is what a lesson says about itself.
type Header struct {
	Name        string    // its name key, else the file's stem
	Description string    // its description, title or summary key, else the first heading or line; one line
	Type        string    // in lower case; "" if it has none
	Date        time.Time // the latest sound date in the frontmatter; zero if there is none
	Paths       []string  // globs of the files that it applies to
	Commands    []string  // prefixes of the commands that it applies to
	Symptoms    []string  // what a failure shows when it applies
	Pinned      bool      // it is recalled first and never pruned
	Enforces    bool      // it has a deny or a pattern key
	Rechecked   bool      // it has the key that memo confirm writes
	// HasMarkers is set if it has conflict markers, if only in a code block. Of a key that
	// is in dispute, the rest of the header then has our side.
	HasMarkers bool
}

// A KeyForm is the kind of value that a key holds.
type KeyForm uint8

// The forms.
const (
	FormPlain KeyForm = iota
	// FormProse is a sentence, in which a "#" or a leading "!" is meant as written.
	FormProse
	// FormDate is a day from which the lesson's age may run.
	FormDate
	// FormGlobs is a list of globs, which people also write as "a, b" on one line.
	FormGlobs
	// FormCode is commands or patterns, in which brackets open no link.
	FormCode
)

// A Key is a frontmatter key that memo knows. Any other is kept as it is written.
type Key struct {
	Name string
	Form KeyForm
	// Binds is set if it says where or how firmly a lesson applies, so that losing it matters.
	Binds bool
	// Keywords is set if search weighs its items like the lesson's name.
	Keywords bool

	// read copies it into a header. It is called only if the lesson has the key.
	read func(*Header, Field)
}

// RecheckKey holds the answer of whoever last checked a lesson, and digests of what they checked.
const RecheckKey = "recheck"

// Keys returns the keys that memo knows.
func Keys() []Key { return slices.Clone(keys) }

var keys = []Key{
	{Name: "name", Form: FormProse, read: func(h *Header, f Field) { h.Name = unfold(f.Value) }},
	{Name: "description", Form: FormProse, read: readDescription},
	{Name: "title", Form: FormProse, Keywords: true, read: readDescription},
	{Name: "summary", Form: FormProse, Keywords: true, read: readDescription},
	{Name: "symptoms", Form: FormCode, Keywords: true, read: func(h *Header, f Field) { h.Symptoms = f.List() }},
	{Name: "applies_when", Keywords: true},
	{Name: "reason", Form: FormProse},
	{Name: "type", read: func(h *Header, f Field) { h.Type = strings.ToLower(f.Value) }},
	{Name: "tags", Keywords: true},
	{Name: "date", Form: FormDate},
	{Name: "verified", Form: FormDate},
	{Name: RecheckKey, read: func(h *Header, _ Field) { h.Rechecked = true }},
	{Name: "created", Form: FormDate},
	{Name: "modified", Form: FormDate},
	{Name: "updated", Form: FormDate},
	{Name: "source"},
	{Name: "retrieved", Form: FormDate},
	{Name: "confidence"},
	{Name: "deny", Form: FormCode, Binds: true, read: readRule},
	{Name: "pattern", Form: FormCode, Binds: true, read: readRule},
	{Name: "branches", Form: FormGlobs, Binds: true},
	{Name: "examples", Form: FormCode},
	{Name: "pinned", Binds: true, read: func(h *Header, f Field) { h.Pinned = f.Bool() }},
	{Name: "paths", Form: FormGlobs, Binds: true, read: func(h *Header, f Field) { h.Paths = f.CommaList() }},
	{Name: "globs", Form: FormGlobs},
	{Name: "applyTo", Form: FormGlobs},
	{Name: "alwaysApply", Binds: true, read: func(h *Header, f Field) { h.Pinned = h.Pinned || f.Bool() }},
	{Name: "commands", Form: FormCode, Binds: true, read: func(h *Header, f Field) { h.Commands = f.List() }},
	{Name: silencerKey},
}

func readDescription(h *Header, f Field) { h.Description = cmp.Or(h.Description, unfold(f.Value)) }

func readRule(h *Header, _ Field) { h.Enforces = true }

// foldKey returns a key's name as [Field.Key] has it.
func foldKey(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }

// Is reports whether the field has this key, in any spelling. Cursor's globs and Copilot's
// applyTo are spellings of paths.
func (f Field) Is(key string) bool {
	return sameKey(f.Key, key) || key == "paths" && (f.Key == "globs" || f.Key == "applyto")
}

func sameKey(folded, name string) bool { return len(folded) == len(name) && folded == foldKey(name) }

// formOf returns the form of a key by its folded name.
func formOf(name string) KeyForm {
	for i := range keys {
		if sameKey(name, keys[i].Name) {
			return keys[i].Form
		}
	}
	return FormPlain
}

// readHeader reads a document's keys.
func readHeader(d *Document) (h Header) {
	if h.HasMarkers = hasMarkers(d.Text) && WithoutMarkers(d.Text) != d.Text; h.HasMarkers {
		d = NewDocument(d.Path, WithoutMarkers(d.Text))
	}
	for i := range keys {
		if keys[i].read == nil {
			continue
		}
		if field := d.Field(keys[i].Name); field.Key != "" {
			keys[i].read(&h, field)
		}
	}
	if IsSection(d.Path) {
		h.Description, h.Date = d.title(), d.loggedOn()
	}
	if h.Name = cmp.Or(h.Name, Stem(d.Path)); h.Description == "" {
		h.Description = d.openingLine()
	}
	for _, date := range d.Dates() {
		if date.Day.After(h.Date) {
			h.Date = date.Day
		}
	}
	return h
}

// Keywords returns the items of the keys that are [Key.Keywords].
func (d *Document) Keywords() (items []string) {
	for i := range keys {
		if keys[i].Keywords {
			items = append(items, d.Field(keys[i].Name).List()...)
		}
	}
	return items
}
