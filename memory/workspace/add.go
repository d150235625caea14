package workspace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"memo/index"
	"memo/internal/compare"
	"memo/internal/english"
	"memo/internal/pathglob"
	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/shell"
	"memo/internal/txn"
	"memo/internal/words"
	"memo/memory"
)

// An AddRequest is a new lesson. A Body that has frontmatter of its own supplies
// whatever the request leaves out.
type AddRequest struct {
	Fields
	Agent string // "" for shared
	Name  string // "" to make one from the description
	Force bool   // save it even if it seems to repeat or contradict another
	// Replace names a lesson whose place it takes: its folder, the links to it and, unless
	// they are given, its paths, commands and pin.
	Replace string
	Private bool // save it beside the store, out of git
	Global  bool // save it for all of the person's repositories
}

// Written reports an operation on one lesson.
type Written struct {
	memory.Outcome
	Path   string `json:"path"`
	Line   int    `json:"line,omitempty"` // of an entry in a file that holds many
	Agent  string `json:"agent"`
	Name   string `json:"name"`
	Global bool   `json:"global,omitempty"`

	ref string
}

// writtenIn names the lesson at a path in a folder.
func writtenIn(folder *memory.Folder, lesson, name string) Written {
	file := memory.File{Folder: folder, Name: path.Base(lesson)}
	return Written{Path: memory.FileOf(lesson), Agent: folder.Agent, Name: name, Global: folder.Root.Global, ref: file.Ref()}
}

// Ref returns the lesson's name as commands take it.
func (w Written) Ref() string { return cmp.Or(w.ref, memory.Ref(w.Global, w.Agent, w.Path)) }

// Added reports a new lesson.
type Added struct {
	Written
	Overflow
	// Replaced names the lesson that was deleted for it, if any.
	Replaced string `json:"replaced,omitempty"`
}

// Add saves a lesson and its index line in one step. It refuses a secret, a taken
// name, and a lesson that repeats or contradicts one of the agent's own or the shared ones.
func (w *Workspace) Add(ctx context.Context, request AddRequest) (added Added, err error) {
	place, root, err := w.placeFor(ctx, request)
	if err != nil {
		return added, err
	}
	added.Outcome, err = txn.Write(ctx, place.Store, "add", func(tx *txn.Tx) error {
		added, err = place.addLesson(tx, root, request)
		if tx.Summary = "add " + added.Ref(); added.Replaced != "" {
			tx.Summary += ", replacing " + added.Replaced
		}
		return err
	})
	return added, err
}

// Compose returns the text that Add would save, but for the name if it is to be
// made from the description. An editor starts from it.
func (w *Workspace) Compose(request AddRequest) (*memory.Document, error) {
	fields, body := request.Fields, ""
	if fields.Body != nil {
		body, fields.Body = *fields.Body, nil
	}
	doc := memory.NewDocument("", body)
	if !doc.HasFrontmatter() {
		doc = memory.NewDocument("", "---\nname:\ndescription:\ntype:\ndate:\n---\n")
		if strings.TrimSpace(body) != "" {
			fields.Body = &body
		}
	}
	if fields.Type == nil || *fields.Type == "" {
		fields.Type = new(cmp.Or(doc.Field("type").Value, memory.Gotcha))
	}
	if strings.EqualFold(*fields.Type, memory.Assumption) && fields.Confidence == nil && doc.Field("confidence").Value == "" {
		fields.Confidence = new("medium")
	}
	if request.Name != "" {
		doc = doc.With(doc.Set("name", memory.Quote(request.Name)))
	}
	if doc.Field("date").Value == "" {
		doc = doc.With(doc.Set("date", w.Store.Now().Format(time.DateOnly)))
	}
	return withFields(w.Store, doc, fields)
}

// addLesson saves in root, or for nil, wherever the agent has its folder.
func (w *Workspace) addLesson(tx *txn.Tx, root *memory.Root, request AddRequest) (Added, error) {
	doc, err := w.Compose(request)
	if err != nil {
		return Added{}, err
	}
	if doc.Field("description").Value == "" {
		return Added{}, memory.Refuse("the lesson has no description; say in one line what happens and where")
	}
	if err := memory.CheckContent(doc, ""); err != nil {
		return Added{}, err
	}
	folder, err := tx.FolderFor(cmp.Or(request.Agent, memory.Shared), root)
	if err != nil {
		return Added{}, err
	}
	var old *memory.Entry
	if request.Replace != "" {
		if old, err = tx.Store.Find(tx.Catalog(), request.Replace); err != nil {
			return Added{}, err
		}
		if old.File.Folder.Root.Layout == nil { // a new lesson is never written in another tool's layout
			folder = old.File.Folder
		}
		if old.File.Folder.Archived {
			return Added{}, memory.Refuse("%s is archived, so nothing needs to replace it", old.File.Ref())
		}
		if request.Private && !tx.Store.PrivateFiles(tx.Ctx, old.Path())[old.Path()] && !folder.Root.Global {
			return Added{}, memory.Refuse("%s is shared, so a private lesson cannot take its place; pass --force instead to keep both", old.File.Ref())
		}
	} else if !request.Force {
		if _, err := checkNovelty(tx, folder, memory.NewLesson(doc), "add this one again with"); err != nil {
			return Added{}, err
		}
	}
	stem, err := stemFor(tx, folder, doc, old)
	if err != nil {
		return Added{}, err
	}
	file, replaced := folder.Path+"/"+stem+".md", ""
	if old != nil {
		if file, doc, err = supersede(tx, old, file, doc); err != nil {
			return Added{}, err
		}
		replaced = old.File.Ref()
	}
	if doc.Field("name").Value == "" {
		doc = doc.With(doc.Set("name", memory.Quote(stem)))
	}
	lesson := memory.NewLesson(memory.NewDocument(file, doc.Text))
	if !slices.Contains(memory.Types(), lesson.Type) {
		tx.Warnf("the type %q is kept, but is none of %s", lesson.Type, strings.Join(memory.Types(), ", "))
	}
	if err := tx.Create(folder, lesson); err != nil {
		return Added{}, err
	}
	return Added{writtenIn(folder, lesson.Path, lesson.Name), overflowOf(tx, folder), replaced}, nil
}

// supersede deletes a lesson for a new one that is to be saved in file. It returns the
// new one's path and text, which keep the old one private or shared, and where it applied.
func supersede(tx *txn.Tx, old *memory.Entry, file string, doc *memory.Document) (string, *memory.Document, error) {
	before, err := tx.Files.Read(old.Path())
	if err != nil {
		return "", nil, err
	}
	for _, key := range []KeyValue{{"paths", quoteItems(old.Paths)}, {"commands", quoteItems(old.Commands)}, {"pinned", before.Field("pinned").Value}} {
		if doc.Field(key.Name).Key == "" {
			doc = doc.With(doc.Set(key.Name, key.Value))
		}
	}
	if dropped := droppedKeys(before, doc); len(dropped) > 0 {
		tx.Warnf("the %s of %s went with it; memo undo takes that back", strings.Join(dropped, " and "), old.File.Ref())
	}
	private := tx.Store.PrivateFiles(tx.Ctx, old.Path(), file)
	if !old.File.Kept() {
		tx.Carry(old.Path(), file)
	} else if private[old.Path()] != private[file] { // git ignores one by its name, or tracks the old one by force
		file = old.Path()
	}
	if file == old.Path() {
		tx.Remove(old)
	} else {
		tx.RemoveFor(old, file)
	}
	return file, doc, nil
}

// An Overflow is what the host will cut from an index that a lesson was added to.
type Overflow struct {
	Unloaded []string `json:"unloaded"`         // the links of the entries beyond its cap
	Remedy   string   `json:"remedy,omitempty"` // the command that makes room, if one does
}

func overflowOf(tx *txn.Tx, folder *memory.Folder) Overflow {
	overflow, limit := Overflow{Unloaded: []string{}}, index.Cap(tx.Store.Settings)
	// Measuring spares most indexes the parser. One that cannot be read has failed the transaction.
	if doc, err := tx.Files.Read(folder.IndexPath()); err == nil && index.Measure(doc.Text).Share(limit) > 1 {
		x := index.Parse(doc)
		for _, entry := range x.Unloaded(limit) {
			overflow.Unloaded = append(overflow.Unloaded, entry.Link.Dest)
		}
		overflow.Remedy = x.Remedy(limit, tx.Catalog())
	}
	return overflow
}

// checkNovelty refuses a lesson that repeats or contradicts one that the folder's agent can
// read. In the advice, --replace follows retry, which says how to add this lesson once more.
func checkNovelty(tx *txn.Tx, folder *memory.Folder, lesson *memory.Lesson, retry string) (compare.Relation, error) {
	folders := slices.DeleteFunc(tx.Listing.Active(), func(f *memory.Folder) bool {
		return f.Root.Project != folder.Root.Project || f.Agent != folder.Agent && f.Agent != memory.Shared
	})
	var nearest *memory.Lesson
	var ref string
	var judgement compare.Judgement
	ours, best := compare.Read(lesson), -1.0
	for i, sketches := range compare.Sketches(tx.Store, folders, tx.Store.Document) {
		for j := range sketches {
			score, related := compare.Related(ours.Sketch, &sketches[j])
			if !related || score < best || score == best && judgement.Verdict == compare.Same {
				continue
			}
			other, err := tx.Store.Lesson(folders[i].Files[j])
			if err != nil {
				return compare.Different, err
			}
			if found := compare.Judge(ours, compare.Read(other)); found.Verdict != compare.Different &&
				(found.Verdict != compare.Opposite || !pathglob.Disjoint(lesson.Paths, other.Paths)) {
				nearest, ref, judgement, best = other, folders[i].Files[j].Ref(), found, score
			}
		}
	}
	if nearest == nil {
		return compare.Different, nil
	}
	quote := secret.Mask(nearest.Description)
	if at := judgement.Where[1]; at.End > 0 {
		quote = secret.MaskPart(nearest.Text, at.Start, at.End, secret.Find(nearest.Text))
	}
	switch quote = plain.Cut(plain.Line(quote), 120); {
	case judgement.Verdict == compare.Same:
		ours, theirs := compare.WordingOf(lesson), compare.WordingOf(nearest)
		if ours.Repeats(theirs) {
			return judgement.Verdict, memory.Refuse("%s already says this: %q; update it with memo edit %[1]s, or pass --force if it is another lesson", ref, quote)
		}
		difference := ""
		if here, there, found := ours.Variant(theirs); found {
			difference = fmt.Sprintf(", but has %q where this has %q", there, here)
		}
		return judgement.Verdict, memory.Refuse("%s is much like this: %q%s; if they agree, update it with memo edit %[1]s; to correct it, %[4]s --replace %[5]s; or pass --force if both hold",
			ref, quote, difference, retry, shell.Quote(ref))
	case nearest.Type == memory.Rejected:
		return judgement.Verdict, memory.Refuse("this contradicts %s: %q; lift the rejection with memo reopen %[1]s, or pass --force if both hold", ref, quote)
	}
	return judgement.Verdict, memory.Refuse("this contradicts %s: %q; to correct that lesson, %s --replace %s, or pass --force if both hold", ref, quote, retry, shell.Quote(ref))
}

// stemFor returns the file name for a new lesson: its name key if it has one, else
// as few words of its description as tell it from the folder's other lessons.
// The names of a lesson that it replaces are free.
func stemFor(tx *txn.Tx, folder *memory.Folder, doc *memory.Document, replaced *memory.Entry) (string, error) {
	holders := tx.NameHolders(folder)
	maps.DeleteFunc(holders, func(_ string, holder *memory.Entry) bool { return replaced != nil && holder.Path() == replaced.Path() })
	if name := doc.Field("name").Value; name != "" {
		return freeStem(name, holders)
	}
	const fewest, longest = 5, 72
	description, stem, count := doc.Field("description").Value, "", 0
	for word := range strings.SplitSeq(memory.Slug(strings.NewReplacer("'", "", "’", "").Replace(description)), "-") {
		if words.IsStop(word) && !english.Negates(word) {
			continue
		}
		if count >= fewest && holders[stem] == nil || count > 0 && len(stem)+len(word) >= longest {
			break
		}
		stem = strings.TrimPrefix(stem+"-"+strings.ToValidUTF8(word[:min(len(word), longest)], ""), "-")
		count++
	}
	if memory.CheckName(stem) != nil {
		stem = strings.TrimPrefix(stem+"-lesson", "-")
	}
	if holder := holders[stem]; holder != nil && strings.EqualFold(holder.Description, description) {
		return freeStem(stem, holders)
	}
	return txn.Numbered(stem, func(stem string) bool {
		file := folder.Path + "/" + stem + ".md"
		return holders[stem] != nil || tx.Files.Exists(file) && (replaced == nil || file != replaced.Path())
	}), nil
}

// freeStem returns the file stem for a name that the user chose, unless it is taken.
func freeStem(name string, holders map[string]*memory.Entry) (string, error) {
	if err := memory.RefuseSecret(name, "the name", "choose another"); err != nil {
		return "", err
	}
	if memory.IsMarkdown(name) {
		name = name[:len(name)-len(".md")]
	}
	stem := name
	if strings.Contains(name, " ") && !strings.ContainsAny(name, `/\`) { // a title
		stem = memory.Slug(name)
	}
	if err := memory.CheckName(stem); err != nil {
		return "", memory.Refuse("%w; choose another", err)
	}
	if holder := holders[memory.Slug(stem)]; holder != nil {
		return "", memory.Refuse("the name %s is taken; update that lesson with memo edit %s, or choose another name", stem, holder.File.Ref())
	}
	return stem, nil
}
