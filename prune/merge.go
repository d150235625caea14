package prune

import (
	"slices"
	"strings"

	"memo/index"
	"memo/internal/compare"
	"memo/internal/pathglob"
	"memo/memory"
	"memo/memory/cite"
)

// Merged returns into with the whole of from added below it, for a person to make one
// text of. It applies to the paths and commands of both. What else from's frontmatter
// says is kept as a block of text. A body that into already holds is not repeated.
// The edits are made to from first, to respell its links for their new place.
func Merged(into, from *memory.Lesson, edits []memory.Edit) *memory.Document {
	doc := into.Document
	for _, list := range [...]struct {
		key          string
		ours, theirs []string
	}{{"paths", into.Paths, from.Paths}, {"commands", into.Commands, from.Commands}} {
		added := slices.DeleteFunc(slices.Clone(list.theirs), func(item string) bool { return slices.Contains(list.ours, item) })
		both := slices.Concat(list.ours, added)
		if slices.ContainsFunc(both, pathglob.Excludes) { // the last glob decides, and into must lose no file
			both = slices.Concat(list.theirs, list.ours)
		}
		if len(added) > 0 {
			doc = doc.With(doc.Set(list.key, memory.QuoteList(both)))
		}
	}

	var parts, keys []string
	for _, field := range extraFields(from, into) {
		switch field.Key {
		case "description":
			if hook := index.Hook(from.Description); !strings.HasSuffix(hook, "…") {
				parts = append(parts, hook)
			} else { // it was cut short
				keys = append(keys, strings.TrimSpace(field.In(from.Text)))
			}
		case "paths", "commands":
		default:
			keys = append(keys, strings.TrimSpace(field.In(from.Text)))
		}
	}
	if compare.Canonical(into.Document) != compare.Canonical(from.Document) {
		parts = append(parts, strings.TrimRight(strings.TrimLeft(from.With(edits...).Body(), "\r\n"), " \t\r\n"))
	}
	if len(keys) > 0 {
		parts = append(parts, "```yaml\n"+strings.Join(keys, "\n")+"\n```")
	}
	if len(parts) == 0 {
		return doc
	}
	addition := "\n" + cite.MergedHeading + index.Title(memory.Stem(from.Path)) + "\n\n" + strings.Join(parts, "\n\n") + "\n"
	if !strings.HasSuffix(doc.Text, "\n") {
		addition = "\n" + addition
	}
	end := len(doc.Text)
	return doc.With(memory.Edit{Start: end, End: end, New: doc.Native(strings.ReplaceAll(addition, "\r\n", "\n"))})
}

// extraFields returns what a lesson's frontmatter says and another's does not, apart
// from its name and dates.
func extraFields(lesson, other *memory.Lesson) []memory.Field {
	dates := lesson.Dates()
	return slices.DeleteFunc(slices.Clone(lesson.Fields), func(field memory.Field) bool {
		theirs := other.Field(field.Key)
		if field.Value != "" && field.Value == theirs.Value {
			return true
		}
		return field.Key == "name" || field.Key == "metadata" ||
			slices.ContainsFunc(dates, func(d memory.Date) bool { return d.Field.Key == field.Key }) ||
			strings.ReplaceAll(field.In(lesson.Text), "\r", "") == strings.ReplaceAll(theirs.In(other.Text), "\r", "")
	})
}
