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
// It is an error if no one list of globs can name the paths of both.
func Merged(into, from *memory.Lesson, edits []memory.Edit) (*memory.Document, error) {
	doc := into.Document
	paths, err := pathsOfBoth(into, from)
	if err != nil {
		return nil, err
	}
	if !slices.Equal(paths, into.Paths) {
		doc = doc.With(doc.Set("paths", memory.QuoteList(paths)))
	}
	if commands := union(into.Commands, from.Commands); len(commands) > len(into.Commands) {
		doc = doc.With(doc.Set("commands", memory.QuoteList(commands)))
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
		return doc, nil
	}
	addition := "\n" + cite.MergedHeading + index.Title(memory.Stem(from.Path)) + "\n\n" + strings.Join(parts, "\n\n") + "\n"
	if !strings.HasSuffix(doc.Text, "\n") {
		addition = "\n" + addition
	}
	end := len(doc.Text)
	return doc.With(memory.Edit{Start: end, End: end, New: doc.Native(strings.ReplaceAll(addition, "\r\n", "\n"))}), nil
}

func union(ours, theirs []string) []string {
	return slices.Concat(ours, slices.DeleteFunc(slices.Clone(theirs), func(item string) bool { return slices.Contains(ours, item) }))
}

// pathsOfBoth returns globs that name the files of two lessons. The last glob to name a file
// decides, so one list can follow the other only if it excludes nothing that the other names.
func pathsOfBoth(a, b *memory.Lesson) ([]string, error) {
	switch {
	case slices.Equal(a.Paths, b.Paths) || !slices.ContainsFunc(slices.Concat(a.Paths, b.Paths), pathglob.Excludes):
		return union(a.Paths, b.Paths), nil
	case !mayExclude(b.Paths, a.Paths):
		return slices.Concat(a.Paths, b.Paths), nil
	case !mayExclude(a.Paths, b.Paths):
		return slices.Concat(b.Paths, a.Paths), nil
	}
	return nil, memory.Refuse("the paths of %s and of %s may each exclude files of the other, so they are not merged; give both the same paths first", shortName(a.Path), shortName(b.Path))
}

// mayExclude reports whether a "!" glob of one list could name a file that another list names.
func mayExclude(later, earlier []string) bool {
	holds := func(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }
	for _, exclusion := range later {
		for _, glob := range earlier {
			out, in := pathglob.Base(strings.TrimPrefix(exclusion, "!")), pathglob.Base(glob)
			if pathglob.Excludes(exclusion) && !pathglob.Excludes(glob) && (holds(out, in) || holds(in, out)) {
				return true
			}
		}
	}
	return false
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
