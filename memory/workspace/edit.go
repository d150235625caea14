package workspace

import (
	"context"
	"slices"
	"strings"
	"time"

	"memo/internal/guard"
	"memo/internal/plain"
	"memo/internal/shell"
	"memo/internal/txn"
	"memo/memory"
	"memo/memory/cite"
)

// An EditRequest changes a lesson in place. A Body that has frontmatter of its own
// replaces the whole text.
type EditRequest struct {
	Ref string
	Fields
	// Rewrite replaces the whole text, before the fields are set.
	Rewrite *Rewrite
	// KeepKeys refuses a Body whose frontmatter drops a key that pins, enforces or places the lesson.
	KeepKeys bool
	// Passages are replaced before the fields are set.
	Passages []Passage
	// Hook, if set, replaces the words after the lesson's link in its index.
	Hook string
	// Confirm confirms the new text against today's code.
	Confirm bool
}

// A Rewrite is a new text for a lesson, and the text that it was made from.
type Rewrite struct{ From, To string }

// Edit changes the given parts of a lesson and keeps every other byte. It refuses
// a new secret, and a rewrite of a text that has changed meanwhile.
func (w *Workspace) Edit(ctx context.Context, request EditRequest) (written Written, err error) {
	written.Outcome, err = txn.Write(ctx, w.Holder(request.Ref).Store, "edit", func(tx *txn.Tx) error {
		written, err = editLesson(tx, request)
		tx.Summary = "edit " + written.Ref()
		return err
	})
	return written, err
}

func editLesson(tx *txn.Tx, request EditRequest) (Written, error) {
	entry, lesson, err := tx.Lesson(request.Ref)
	if err != nil {
		return Written{}, err
	}
	doc := lesson.Document
	if rewrite := request.Rewrite; rewrite != nil {
		if rewrite.From != doc.Text {
			return Written{}, memory.Refuse("%s changed while you were editing it", entry.Path())
		}
		doc = doc.With(memory.Edit{End: len(doc.Text), New: rewrite.To})
	}
	if body := request.Body; body != nil && memory.NewDocument("", *body).HasFrontmatter() {
		doc, request.Body = doc.With(memory.Edit{End: len(doc.Text), New: doc.Native(*body)}), nil
		if dropped := strings.Join(droppedKeys(lesson.Document, doc), ", "); dropped != "" && request.KeepKeys {
			return Written{}, memory.Refuse("the body's frontmatter would drop %s from %s; send the body without frontmatter", dropped, entry.File.Ref())
		} else if dropped != "" {
			tx.Warnf("the new frontmatter drops %s; memo undo takes that back", dropped)
		}
	}
	for _, passage := range request.Passages {
		if doc, err = passage.replaceIn(doc); err != nil {
			return Written{}, err
		}
	}
	if doc, err = withFieldsIn(tx.Store, entry.File, doc, request.Fields); err != nil {
		return Written{}, err
	}
	if request.Rewrite == nil && lesson.Conflicted() && doc.Conflicted() { // a key's lines may hold a marker
		return Written{}, tx.Store.RefuseConflicted(tx.Ctx, doc)
	}
	if request.Hook != "" { // first, so that the old one is not reported as kept
		if err := tx.SetHook(entry, request.Hook); err != nil {
			return Written{}, err
		}
	}
	if err = tx.Replace(entry, lesson.Document, doc); err == nil && request.Confirm {
		err = tx.Answer(cite.Confirmed, entry)
	}
	written := writtenIn(entry.File.Folder, tx.Files.PathAfter(entry.Path()), entry.Name)
	if written.Line = entry.File.Line(); written.Line > 0 {
		written.Name = memory.Stem(written.Ref())
	}
	return written, err
}

// Batch reports one operation on several lessons.
type Batch struct {
	memory.Outcome
	Lessons []string `json:"lessons"` // their paths; for an entry, with ":line"
	Refs    []string `json:"-"`       // their names as commands take them
}

// batchHere makes one operation of a change to the named lessons, each of which change gets once.
func (w *Workspace) batchHere(ctx context.Context, verb string, refs []string, change func(*txn.Tx, []*memory.Entry) error) (batch Batch, err error) {
	batch.Outcome, err = txn.Write(ctx, w.Store, verb, func(tx *txn.Tx) error {
		var lessons []*memory.Entry
		for _, ref := range refs {
			entry, err := tx.Store.Find(tx.Catalog(), ref)
			if err != nil {
				return err
			}
			if !slices.Contains(lessons, entry) {
				lessons = append(lessons, entry)
				batch.Refs, batch.Lessons = append(batch.Refs, entry.File.Ref()), append(batch.Lessons, entry.File.Place())
			}
		}
		tx.Summary = verb + " " + strings.Join(batch.Refs, ", ")
		return change(tx, lessons)
	})
	return batch, err
}

// each stops at the first error.
func each(lessons []*memory.Entry, do func(*memory.Entry) error) error {
	for _, lesson := range lessons {
		if err := do(lesson); err != nil {
			return err
		}
	}
	return nil
}

// Remove deletes lessons and their index lines, and warns of links left behind.
func (w *Workspace) Remove(ctx context.Context, refs ...string) (Batch, error) {
	return w.batch(ctx, "rm", refs, removeLessons)
}

func removeLessons(tx *txn.Tx, lessons []*memory.Entry) error {
	tx.Remove(lessons...)
	for gone, linkers := range tx.LooseLinks(tx.Store.Links(tx.Listing.Active())) {
		tx.Warnf("%s is still linked from %s", gone.File.Ref(), plain.List(linkers, 5))
	}
	return nil
}

// Archive moves lessons out of the index and into the archive beside them.
func (w *Workspace) Archive(ctx context.Context, refs ...string) (Batch, error) {
	return w.batch(ctx, "archive", refs, func(tx *txn.Tx, lessons []*memory.Entry) error {
		tx.Unlist(lessons...)
		return each(lessons, func(entry *memory.Entry) error {
			if entry.File.Folder.Archived {
				return memory.Refuse("%s is already archived", entry.Path())
			}
			to, err := tx.Archive(entry)
			if stem := memory.Stem(to); err == nil && !entry.File.Kept() {
				tx.Warnf("%s is now %s; memo undo puts it back", entry.File.Ref(), to)
			} else if err == nil && stem != memory.Stem(entry.File.Name) {
				tx.Warnf("the archive holds an earlier %s, so this one is restored as %s/%s", entry.File.Ref(), entry.Agent(), stem)
			}
			return err
		})
	})
}

// droppedKeys returns the keys that say where and how firmly a lesson applies, and that
// its new text lacks.
func droppedKeys(before, after *memory.Document) (dropped []string) {
	for _, key := range memory.Keys() {
		if key.Binds && before.Field(key.Name).Key != "" && after.Field(key.Name).Key == "" {
			dropped = append(dropped, key.Name)
		}
	}
	return dropped
}

// Fields are the parts of a lesson that an add or an edit sets. Each nil field is
// left as it is, and an empty one is removed.
type Fields struct {
	Description *string
	Type        *string
	Body        *string
	Paths       []string
	Commands    []string
	Pinned      *bool
	// Symptoms are what one sees when the lesson applies, such as an error's text.
	Symptoms []string
	// AppliesWhen names the tasks that it applies to, in the words that they would use.
	AppliesWhen []string
	// Confidence is how far an assumption is trusted; see guard.ParseConfidence.
	Confidence *string
	// Source is where outside knowledge came from. Setting it stamps retrieved.
	Source *string
	// Other holds any further keys.
	Other []KeyValue
}

// A KeyValue is a frontmatter key and its value as YAML on one line; see memory.Quote.
type KeyValue struct{ Name, Value string }

// NewKeyValue takes a key and a value as someone typed them, and quotes a value that is not YAML.
// It reports whether they make one key on one line.
func NewKeyValue(name, value string) (KeyValue, bool) {
	probe := memory.NewDocument("", "---\n"+name+": "+value+"\n---\n")
	if len(probe.Fields) != 1 || strings.ContainsAny(name+value, "\r\n") || strings.Contains(name, ":") {
		return KeyValue{}, false
	}
	if len(probe.Problems) > 0 || strings.Contains(value, " #") && !strings.ContainsAny(value[:1], `"'[{`) {
		value = memory.Quote(value)
	}
	return KeyValue{strings.TrimSpace(name), value}, true
}

// withFieldsIn is withFields for a lesson whose file may be one that holds no frontmatter. Its
// description is then its title.
func withFieldsIn(store *memory.Store, file memory.File, doc *memory.Document, f Fields) (*memory.Document, error) {
	isRule := file.LoadedBy(memory.Header{Pinned: true}) != ""
	if !file.Keyless() || isRule || doc.HasFrontmatter() {
		return withFields(store, doc, f)
	}
	if file.IsSection() || f.Description != nil {
		if f.Description != nil && strings.TrimSpace(*f.Description) == "" || f.Body != nil && strings.TrimSpace(*f.Body) == "" {
			return nil, memory.Refuse("the text is empty, so nothing is changed; memo rm deletes a lesson")
		}
		doc = doc.Reword(f.Description, f.Body)
		f.Description, f.Body = nil, nil
	}
	doc, err := withFields(store, doc, f)
	if err == nil && doc.HasFrontmatter() {
		return nil, memory.Refuse("%s has no frontmatter, so only its description and body can be set; memo mv %s shared/ makes it a lesson with keys",
			file.Place(), shell.Quote(file.Ref()))
	}
	return doc, err
}

// withFields returns the document with the fields set.
func withFields(store *memory.Store, doc *memory.Document, f Fields) (*memory.Document, error) {
	var keys []KeyValue
	if f.Description != nil {
		description := strings.Join(strings.Fields(*f.Description), " ")
		if description == "" {
			return nil, memory.Refuse("the description is empty; say in one line what happens and where")
		}
		keys = append(keys, KeyValue{"description", memory.Quote(description)})
	}
	if f.Type != nil {
		keys = append(keys, KeyValue{"type", quoteUnlessEmpty(strings.ToLower(strings.TrimSpace(*f.Type)))})
	}
	globs := make([]string, len(f.Paths))
	for i, glob := range f.Paths {
		var err error
		if globs[i], err = store.GlobFromTop(glob); err != nil {
			return nil, err
		}
	}
	if f.Paths != nil {
		doc = doc.With(doc.SetPaths(withoutEmpty(globs)))
	}
	for _, list := range []struct {
		key   string
		items []string
	}{{"commands", f.Commands}, {"symptoms", f.Symptoms}, {"applies_when", f.AppliesWhen}} {
		if list.items != nil {
			keys = append(keys, KeyValue{list.key, quoteItems(list.items)})
		}
	}
	if f.Pinned != nil && *f.Pinned {
		keys = append(keys, KeyValue{"pinned", "true"})
	} else if f.Pinned != nil {
		keys = append(keys, KeyValue{"pinned", ""})
	}
	if f.Confidence != nil {
		if _, ok := guard.ParseConfidence(*f.Confidence); !ok && *f.Confidence != "" {
			return nil, memory.Refuse("%q is not a confidence; give low, medium, high or a number from 0 to 1", *f.Confidence)
		}
		keys = append(keys, KeyValue{"confidence", strings.TrimSpace(*f.Confidence)})
	}
	if f.Source != nil && *f.Source != "" {
		keys = append(keys, KeyValue{"source", memory.Quote(*f.Source)}, KeyValue{"retrieved", store.Now().Format(time.DateOnly)})
	} else if f.Source != nil {
		keys = append(keys, KeyValue{"source", ""}, KeyValue{"retrieved", ""})
	}
	for _, key := range append(keys, f.Other...) {
		doc = doc.With(doc.Set(key.Name, key.Value))
	}
	if f.Body != nil {
		doc = doc.With(doc.SetBody(*f.Body))
	}
	return doc, nil
}

func quoteUnlessEmpty(value string) string {
	if value == "" {
		return ""
	}
	return memory.Quote(value)
}

func quoteItems(items []string) string { return memory.QuoteList(withoutEmpty(items)) }

func withoutEmpty(items []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return item == "" })
}
