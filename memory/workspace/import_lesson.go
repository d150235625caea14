package workspace

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"memo/internal/compare"
	"memo/internal/git"
	"memo/internal/secret"
	"memo/internal/shell"
	"memo/internal/txn"
	"memo/memory"
)

// A candidate is a lesson that may be copied.
type candidate struct {
	*memory.Lesson
	source      string // where it is, for the report
	agent, hook string
	archived    bool
	file        string        // that it is part of, if it is not a whole one
	spans       []memory.Span // its lines there
}

const aboutYou = "it is about you, not the project"

// isPersonalStore reports whether the lessons go where only their owner reads them.
func (r *importRun) isPersonalStore() bool { return r.Store.Origin != "" }

// copyOrLeave copies a lesson, or notes why it is left out.
func (r *importRun) copyOrLeave(c candidate) error {
	target, err := r.target(cmp.Or(r.request.Agent, c.agent))
	if err == nil {
		err = r.copyLesson(c, target)
	}
	if _, refused := errors.AsType[memory.Refusal](err); refused && (target != nil || r.request.Agent == "") {
		r.leaveOut(c.source, err.Error())
		return nil
	}
	return err
}

// copyLesson returns a Refusal for a lesson that is to be left out.
func (r *importRun) copyLesson(c candidate, target *importTarget) error {
	name, content := path.Base(c.Path), c.Encode(c.Text)
	if !memory.IsMarkdown(name) { // a rule, say
		name = strings.TrimSuffix(name, path.Ext(name)) + ".md"
	}
	stem := memory.Stem(name)
	isPersonal := c.Type == memory.User || c.Type == "" && c.spans == nil && strings.HasPrefix(memory.Slug(stem)+"-", memory.User+"-")
	switch found := secret.Find(c.Text + "\n" + name); {
	case isPersonal && !r.isPersonalStore():
		return memory.Refuse(aboutYou)
	case len(found) > 0:
		return memory.Refuse("it holds a secret (%s)", found[0].Kind)
	case c.archived:
		return memory.Refuse("it is archived")
	}
	holds := func(file string) bool {
		there, err := r.Files.Read(file)
		return err == nil && withoutLinkPaths(there) == withoutLinkPaths(c.Document)
	}
	place := func(file string) {
		if r.copiedSpans = append(r.copiedSpans, c.spans...); c.spans == nil {
			r.placed[r.source.Abs(c.Path)] = file
		}
	}
	if c.spans != nil { // headings repeat, so its name is memo's choice
		stem = txn.Numbered(stem, func(stem string) bool {
			file := target.folder.Path + "/" + stem + ".md"
			return (target.holders[stem] != nil || r.Files.Exists(file)) && !holds(file) || memory.CheckName(stem) != nil
		})
		name = stem + ".md"
	}
	if err := memory.CheckName(stem); err != nil {
		return memory.Refusal{Err: err}
	}
	file, holder := target.folder.Path+"/"+name, target.holders[memory.Slug(stem)]
	if c.spans == nil {
		holder = cmp.Or(holder, target.holders[memory.Slug(c.Name)])
	}
	switch {
	case holder != nil && holds(holder.Path()):
		place(holder.Path())
		return memory.Refuse("it is in the store already, as %s", holder.File.Ref())
	case holder != nil:
		if verdict, err := r.checkNovelty(target, c); verdict == compare.Opposite && !r.request.Force {
			return err
		}
		return memory.Refuse("%s has its name and other text", holder.File.Ref())
	case r.Files.Exists(file):
		return memory.Refuse("%s exists", file)
	case holds(target.folder.Path + "/" + memory.ArchiveName + "/" + name):
		return memory.Refuse("the store has archived it; memo restore brings it back")
	case !r.request.Force:
		if _, err := r.checkNovelty(target, c); err != nil {
			return err
		}
	}
	copied := &memory.Entry{File: memory.File{Folder: target.folder, Name: name}}
	header := memory.NewLesson(memory.NewDocument(file, c.Text)).Header
	target.holders[memory.Slug(stem)] = copied
	target.lines = append(target.lines, txn.IndexLine{Lesson: file, Hook: c.hook})
	r.result.Lessons = append(r.result.Lessons, ImportedLesson{r.sourceName(c.source), file, copied.File.Ref(), header.Description})
	r.sources[file] = cmp.Or(c.file, c.Path)
	place(file)
	return r.Files.SetBytes(file, content)
}

// checkNovelty gives the command by which one lesson of the source can replace its opposite.
func (r *importRun) checkNovelty(target *importTarget, c candidate) (compare.Relation, error) {
	retry := "run memo add "
	if c.Field("description").Value == "" {
		retry += shell.Quote(c.Description) + " "
	}
	if c.spans == nil {
		retry += "--body-file " + shell.Quote(r.source.Abs(c.source))
	} else {
		retry += "DESCRIPTION --body TEXT"
	}
	// The store may be reading the source in place, and a lesson is no repeat of itself.
	others := *r.Listing
	others.Folders = slices.DeleteFunc(slices.Clone(others.Folders), func(f *memory.Folder) bool {
		return f.Root.Layout != nil && git.Within(r.Store.Abs(f.Root.Path), r.source.Abs(cmp.Or(c.file, c.Path)))
	})
	return checkNovelty(txn.On(r.Ctx, r.Store, &others), target.folder, c.Lesson, retry)
}
