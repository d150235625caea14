package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"memo/index"
	"memo/internal/plain"
	"memo/internal/similar"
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
	Force bool   // save it even if it looks like a duplicate
}

// Written reports an operation on one lesson.
type Written struct {
	memory.Outcome
	Path  string `json:"path"`
	Agent string `json:"agent"`
	Name  string `json:"name"`
}

// Ref returns the lesson's name as commands take it.
func (w Written) Ref() string { return w.Agent + "/" + memory.Stem(w.Path) }

// Added reports a new lesson.
type Added struct {
	Written
	// Unloaded lists the entries of its index that are now beyond the host's cap.
	Unloaded []string `json:"unloaded"`
}

// Add saves a lesson and its index line in one step. It refuses a secret, a taken
// name and a likely duplicate of one of the agent's own or the shared lessons.
func (w *Workspace) Add(ctx context.Context, request AddRequest) (added Added, err error) {
	added.Outcome, err = txn.Write(ctx, w.Store, "add", func(tx *txn.Tx) error {
		added, err = addLesson(tx, request)
		tx.Summary = "add " + added.Ref()
		return err
	})
	return added, err
}

// Compose returns the text that Add would save, but for the name if it is to be
// made from the description. An editor starts from it.
func (w *Workspace) Compose(request AddRequest) (*memory.Document, error) {
	return compose(w.Store, request)
}

func compose(store *memory.Store, request AddRequest) (*memory.Document, error) {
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
		doc = doc.With(doc.Set("date", store.Now().Format(time.DateOnly)))
	}
	return withFields(store, doc, fields)
}

func addLesson(tx *txn.Tx, request AddRequest) (Added, error) {
	doc, err := compose(tx.Store, request)
	if err != nil {
		return Added{}, err
	}
	if doc.Field("description").Value == "" {
		return Added{}, memory.Refuse("the lesson has no description; say in one line what happens and where")
	}
	if err := memory.CheckContent(doc, ""); err != nil {
		return Added{}, err
	}
	folder, err := tx.FolderFor(cmp.Or(request.Agent, memory.Shared), nil)
	if err != nil {
		return Added{}, err
	}
	if !request.Force {
		if err := checkNovelty(tx, folder, memory.NewLesson(doc)); err != nil {
			return Added{}, err
		}
	}
	stem, err := stemFor(tx, folder, doc)
	if err != nil {
		return Added{}, err
	}
	if doc.Field("name").Value == "" {
		doc = doc.With(doc.Set("name", memory.Quote(stem)))
	}
	lesson := memory.NewLesson(memory.NewDocument(folder.Path+"/"+stem+".md", doc.Text))
	if !slices.Contains(memory.Types(), lesson.Type) {
		tx.Store.Warnf("the type %q is kept, but is none of %s", lesson.Type, strings.Join(memory.Types(), ", "))
	}
	if err := tx.Create(folder, lesson); err != nil {
		return Added{}, err
	}
	tx.Vet(folder.Root, lesson)
	beyond, err := unloaded(tx, folder)
	return Added{Written{Path: lesson.Path, Agent: folder.Agent, Name: lesson.Name}, beyond}, err
}

// unloaded returns the links of the entries that the host will cut from a folder's index.
func unloaded(tx *txn.Tx, folder *memory.Folder) ([]string, error) {
	links, limit := []string{}, index.Cap(tx.Store.Settings)
	doc, err := tx.Files.Read(folder.IndexPath())
	if err != nil || index.Measure(doc.Text).Share(limit) <= 1 {
		return links, err
	}
	for _, entry := range index.Parse(doc).Unloaded(limit) {
		links = append(links, entry.Link.Dest)
	}
	return links, nil
}

// checkNovelty refuses a lesson that the folder's agent can already read.
func checkNovelty(tx *txn.Tx, folder *memory.Folder, lesson *memory.Lesson) error {
	folders := slices.DeleteFunc(tx.Listing.Active(), func(f *memory.Folder) bool {
		return f.Root.Project != folder.Root.Project || f.Agent != folder.Agent && f.Agent != memory.Shared
	})
	sketches := memory.Derivation[[]byte]{
		Name: "sketches",
		Derive: func(file memory.File) ([]byte, bool) {
			other, err := tx.Store.Lesson(file)
			if err != nil {
				return nil, false
			}
			return similar.Of(other.Description, other.Body()).Bytes(), true
		},
	}
	var twin memory.File
	ours, best := similar.Of(lesson.Description, lesson.Body()), 0.0
	for i, derived := range sketches.Of(tx.Store, folders) {
		for j, sketch := range derived {
			if score := similar.Score(ours, similar.FromBytes(sketch)); score > best {
				twin, best = folders[i].Files[j], score
			}
		}
	}
	if best < similar.Likely {
		return nil
	}
	other, err := tx.Store.Lesson(twin)
	if err != nil {
		return err
	}
	return memory.Refuse("%s already says this: %q; update it with memo edit %[1]s, or pass --force if it is another lesson",
		twin.Ref(), plain.Cut(plain.Line(other.Description), 120))
}

// stemFor returns the file name for a new lesson: its name key if it has one, else
// as few words of its description as tell it from the folder's other lessons.
func stemFor(tx *txn.Tx, folder *memory.Folder, doc *memory.Document) (string, error) {
	holders := tx.NameHolders(folder)
	if name := doc.Field("name").Value; name != "" {
		return freeStem(name, holders)
	}
	const fewest, longest = 5, 72
	description, stem, count := doc.Field("description").Value, "", 0
	for word := range strings.SplitSeq(memory.Slug(strings.NewReplacer("'", "", "’", "").Replace(description)), "-") {
		if words.IsStop(word) && !slices.Contains([]string{"no", "not", "never", "dont", "without"}, word) {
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
	return txn.Numbered(stem, func(stem string) bool { return holders[stem] != nil || tx.Files.Exists(folder.Path+"/"+stem+".md") }), nil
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
