package prune

import (
	"fmt"
	"path"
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
		doc = doc.With(doc.SetPaths(paths))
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
		case "paths", "globs", "applyto", "commands":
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

// A mergeCheck follows which lessons a series of steps puts together, also by way of a third
// lesson or of a copy that is deleted.
type mergeCheck struct {
	read func(path string) *memory.Lesson
	// unread says that nobody has looked at the steps. Then a sentence that two lessons have
	// in slightly different words stops them too, since those may be the words that matter.
	unread bool
	edits  map[string]string // the new texts, by path
	groups map[string]*group // by the path of each member
}

// A group is the lessons whose texts and links end up in one file.
type group struct {
	paths []string
	texts []mergedText // without those that are deleted
}

type mergedText struct {
	*memory.Lesson
	text    compare.Text
	wording compare.Wording // empty if the steps have been read
}

// refusedMerges returns, by position, why each step that cannot be applied with the ones before it cannot.
func refusedMerges(steps []Step, read func(path string) *memory.Lesson, unread bool) []error {
	c := mergeCheck{read, unread, map[string]string{}, map[string]*group{}}
	for _, step := range steps {
		if step.Action == Delete {
			c.groups[step.Path] = &group{paths: []string{step.Path}}
		} else if step.Action == Edit && step.Text != "" {
			c.edits[step.Path] = step.Text
		}
	}
	refusals := make([]error, len(steps))
	if !slices.ContainsFunc(steps, func(s Step) bool { return s.Action == Merge || s.Action == Promote }) {
		return refusals
	}
	for _, actions := range [][]Action{{Delete}, {Merge, Promote}} {
		for i, step := range steps {
			for _, other := range step.Files()[1:] {
				if slices.Contains(actions, step.Action) && refusals[i] == nil {
					refusals[i] = c.join(c.groupOf(step.Path), c.groupOf(other))
				}
			}
		}
	}
	return refusals
}

func (c *mergeCheck) groupOf(file string) *group {
	if c.groups[file] == nil {
		c.groups[file] = &group{paths: []string{file}}
		lesson := c.read(file)
		if text, edited := c.edits[file]; edited || lesson == nil {
			lesson = memory.NewLesson(memory.NewDocument(file, text))
		}
		member := mergedText{Lesson: lesson, text: compare.Read(lesson)}
		if c.unread {
			member.wording = compare.WordingOf(lesson)
		}
		c.groups[file].texts = []mergedText{member}
	}
	return c.groups[file]
}

// join makes one group of two, unless a lesson of one must be kept apart from one of the other.
func (c *mergeCheck) join(from, into *group) error {
	if from == into {
		return nil
	}
	for _, this := range from.texts {
		for _, that := range into.texts {
			if compare.Judge(this.text, that.text).Verdict == compare.Opposite {
				return fmt.Errorf("%s contradicts %s, so they are not merged; correct or delete the one that is wrong", shortName(this.Path), shortName(that.Path))
			}
			if ours, theirs, found := this.wording.Variant(that.wording); found {
				return fmt.Errorf("%s has %q where %s has %q; delete the one that is wrong, or if they agree, choose --as merge or --as promote",
					shortName(this.Path), ours, shortName(that.Path), theirs)
			}
			if _, err := pathsOfBoth(that.Lesson, this.Lesson); err != nil {
				return err
			}
		}
	}
	into.paths, into.texts = append(into.paths, from.paths...), append(into.texts, from.texts...)
	for _, file := range from.paths {
		c.groups[file] = into
	}
	return nil
}

// shortName returns a lesson's name with that of its folder.
func shortName(file string) string { return path.Base(path.Dir(file)) + "/" + memory.Stem(file) }

// withholdMerges turns each merge or promotion that would be refused, or that takes
// judgement, into an edit, with the cause as its first evidence.
func withholdMerges(steps []Step, read func(path string) *memory.Lesson) {
	for i, err := range refusedMerges(steps, read, true) {
		if err != nil {
			steps[i] = steps[i].As(Edit)
			if !slices.Contains(steps[i].Evidence, err.Error()) {
				steps[i].Evidence = append([]string{err.Error()}, steps[i].Evidence...)
			}
		}
	}
}
