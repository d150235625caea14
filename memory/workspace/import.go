package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/compare"
	"memo/internal/git"
	"memo/internal/plain"
	"memo/internal/secret"
	"memo/internal/shell"
	"memo/internal/txn"
	"memo/memory"
)

// An ImportRequest copies the lessons of a folder into the store.
type ImportRequest struct {
	From string // "" for Claude Code's private memory of this project
	// Agent gets all the lessons. Without one, a subfolder's go to the agent of
	// its name, and the rest to shared.
	Agent   string
	Force   bool // copy those that repeat or contradict one in the store too
	Publish bool // allow global lessons into the repository
	Preview bool // only say what would happen
}

// Imported reports what an import copied, or would.
type Imported struct {
	memory.Outcome
	From    string           `json:"from"`
	Lessons []ImportedLesson `json:"lessons"`
	LeftOut []LeftOut        `json:"left_out"`
	// Tracked is set if git will see the copies, and so anyone who pulls.
	Tracked bool `json:"tracked"`
	// Unloaded lists the index entries that are then beyond the host's cap.
	Unloaded []string `json:"unloaded"`
}

// An ImportedLesson is one copy.
type ImportedLesson struct {
	Source      string `json:"source"` // relative to From
	Path        string `json:"path"`
	Ref         string `json:"lesson"`
	Description string `json:"description"`
}

// LeftOut is a file that is not copied, and why.
type LeftOut struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// Import copies lessons byte for byte, with their index hooks, in one operation.
// It leaves out those about the user, those with a secret, and those that the
// store has already or contradicts. The source is never changed.
func (w *Workspace) Import(ctx context.Context, request ImportRequest) (imported Imported, err error) {
	from := request.From
	if from == "" {
		if from, err = w.AutoMemoryDir(); err != nil {
			return imported, memory.Refuse("%w; name the folder to import", err)
		}
	}
	if at := w.Store.Abs(w.Store.Path(from)); !request.Publish && w.holdsGlobal(at) {
		return imported, memory.Refuse("%s has your global lessons; pass --publish to copy them into this repository", from)
	}
	source, err := memory.Open(ctx, w.Store.Dir, memory.Options{Only: from, NoCache: true})
	if err != nil {
		return imported, err
	}
	plan := func(tx *txn.Tx) error {
		run := &importRun{Tx: tx, request: request, source: source, targets: map[string]*importTarget{}}
		err := run.copyAll()
		imported = run.result
		tx.Summary = fmt.Sprintf("import %d from %s", len(imported.Lessons), imported.From)
		return err
	}
	if request.Preview {
		_, _, err = txn.Draft(ctx, w.Store, "import", plan)
		imported.Changed = []string{}
		return imported, err
	}
	imported.Outcome, err = txn.Write(ctx, w.Store, "import", plan)
	return imported, err
}

type importRun struct {
	*txn.Tx
	request ImportRequest
	source  *memory.Store
	targets map[string]*importTarget // by the agent's name as given
	folders []*importTarget          // each once, in order
	result  Imported
}

// An importTarget is a folder that lessons are copied into.
type importTarget struct {
	folder  *memory.Folder
	holders map[string]*memory.Entry
	lines   []txn.IndexLine
}

func (r *importRun) copyAll() error {
	listing := r.source.Scan()
	r.result = Imported{From: r.source.Roots[0].Path, Lessons: []ImportedLesson{}, LeftOut: []LeftOut{}, Unloaded: []string{}}
	for _, fault := range listing.Skipped {
		r.leaveOut(fault.Path, fault.Err.Error())
	}
	hooks, indexes := r.readIndexes(listing)
	for file := range memory.Lessons(listing.Folders) {
		lesson, err := r.source.Lesson(file)
		if err != nil {
			r.leaveOut(file.Path(), err.Error())
		} else if err := r.copyOrLeave(file.Folder, file.Path(), hooks[file.Path()], lesson); err != nil {
			return err
		}
	}
	for _, folder := range listing.Active() {
		if x := indexes[folder]; x != nil {
			if err := r.copyNotes(*folder.Index, x); err != nil {
				return err
			}
		}
	}
	for _, target := range r.folders {
		if r.List(target.folder, target.lines...); len(target.lines) > 0 {
			r.result.Unloaded = append(r.result.Unloaded, unloaded(r.Tx, target.folder)...)
		}
	}
	var copies []string
	for _, lesson := range r.result.Lessons {
		copies = append(copies, lesson.Path)
	}
	private := r.Store.PrivateFiles(r.Ctx, copies...)
	r.result.Tracked = git.Of(r.Store) != nil && slices.ContainsFunc(copies, func(file string) bool { return !private[file] })
	return nil
}

func (r *importRun) sourceName(path string) string {
	return strings.TrimPrefix(path, r.result.From+"/")
}

func (r *importRun) leaveOut(path, reason string) {
	r.result.LeftOut = append(r.result.LeftOut, LeftOut{r.sourceName(path), reason})
}

// readIndexes returns the source's hooks by lesson, and its indexes.
func (r *importRun) readIndexes(listing *memory.Listing) (map[string]string, map[*memory.Folder]*index.Index) {
	hooks, indexes := map[string]string{}, map[*memory.Folder]*index.Index{}
	for _, folder := range listing.Active() {
		if folder.Index == nil {
			continue
		}
		doc, err := r.source.Document(*folder.Index)
		if err != nil {
			r.leaveOut(folder.Index.Path(), err.Error())
			continue
		}
		x := index.Parse(doc)
		indexes[folder] = x
		for _, entry := range x.Entries {
			if entry.Alone && len(secret.Find(entry.Lines.In(x.Text))) == 0 {
				hooks[x.Target(entry)] = entry.Hook.In(x.Text)
			}
		}
	}
	return hooks, indexes
}

func (r *importRun) target(agent string) (*importTarget, error) {
	if r.targets[agent] == nil {
		folder, err := r.FolderFor(agent, nil)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(r.folders, func(known *importTarget) bool { return known.folder.Path == folder.Path })
		if i < 0 {
			i, r.folders = len(r.folders), append(r.folders, &importTarget{folder: folder, holders: r.NameHolders(folder)})
		}
		r.targets[agent] = r.folders[i]
	}
	return r.targets[agent], nil
}

// copyOrLeave copies a lesson from a folder of the source, or notes why it is left out.
func (r *importRun) copyOrLeave(from *memory.Folder, source, hook string, lesson *memory.Lesson) error {
	target, err := r.target(cmp.Or(r.request.Agent, from.Agent))
	if err == nil {
		err = r.copyLesson(memory.File{Folder: from, Name: path.Base(lesson.Path)}, lesson, target, source, hook)
	}
	if _, refused := errors.AsType[memory.Refusal](err); refused && (target != nil || r.request.Agent == "") {
		r.leaveOut(source, err.Error())
		return nil
	}
	return err
}

// copyLesson returns a Refusal for a lesson that is to be left out.
func (r *importRun) copyLesson(file memory.File, lesson *memory.Lesson, target *importTarget, source, hook string) error {
	stem, path := memory.Stem(file.Name), target.folder.Path+"/"+file.Name
	content := lesson.Encode(lesson.Text)
	switch found := secret.Find(lesson.Text + "\n" + file.Name); {
	case lesson.Type == memory.User || lesson.Type == "" && strings.HasPrefix(memory.Slug(stem)+"-", memory.User+"-"):
		return memory.Refuse("it is about you, not the project")
	case len(found) > 0:
		return memory.Refuse("it holds a secret (%s)", found[0].Kind)
	case file.Folder.Archived:
		return memory.Refuse("it is archived")
	case memory.CheckName(stem) != nil:
		return memory.Refusal{Err: memory.CheckName(stem)}
	}
	if holder := cmp.Or(target.holders[memory.Slug(stem)], target.holders[memory.Slug(lesson.Name)]); holder != nil {
		if there, _ := r.Files.Bytes(holder.Path()); string(there) == string(content) {
			return memory.Refuse("it is in the store already, as %s", holder.File.Ref())
		}
		if verdict, err := r.checkNovelty(target, lesson, source); verdict == compare.Opposite && !r.request.Force {
			return err
		}
		return memory.Refuse("%s has its name and other text", holder.File.Ref())
	}
	if r.Files.Exists(path) {
		return memory.Refuse("%s exists", path)
	}
	if archived, _ := r.Files.Bytes(target.folder.Path + "/" + memory.ArchiveName + "/" + file.Name); string(archived) == string(content) && archived != nil {
		return memory.Refuse("the store has archived it; memo restore brings it back")
	}
	if !r.request.Force {
		if _, err := r.checkNovelty(target, lesson, source); err != nil {
			return err
		}
	}
	copied := &memory.Entry{File: memory.File{Folder: target.folder, Name: file.Name}}
	target.holders[memory.Slug(stem)] = copied
	target.lines = append(target.lines, txn.IndexLine{Lesson: path, Header: lesson.Header, Hook: hook})
	r.result.Lessons = append(r.result.Lessons, ImportedLesson{r.sourceName(source), path, copied.File.Ref(), lesson.Description})
	return r.Files.SetBytes(path, content)
}

// checkNovelty gives the command by which one lesson of the source can replace its opposite.
func (r *importRun) checkNovelty(target *importTarget, lesson *memory.Lesson, source string) (compare.Relation, error) {
	retry := "run memo add "
	if lesson.Field("description").Value == "" {
		retry += shell.Quote(lesson.Description) + " "
	}
	if source == lesson.Path {
		retry += "--body-file " + shell.Quote(r.source.Abs(source))
	} else { // it is a section of an index
		retry += "DESCRIPTION --body TEXT"
	}
	return checkNovelty(r.Tx, target.folder, lesson, retry)
}

// An indexSection is a heading in an index, with the text up to the next one.
type indexSection struct {
	memory.Span
	heading memory.Span // empty for the text before the first heading
	notes   []memory.Block
	listing bool // it has entries
}

func sectionsOf(x *index.Index) []indexSection {
	sections := []indexSection{{Span: memory.Span{End: len(x.Text)}}}
	for _, block := range x.Outline().Blocks {
		last := &sections[len(sections)-1]
		isEntry := func(entry index.ListEntry) bool {
			return entry.Lines.Start <= block.Start && block.Start < entry.Lines.End
		}
		switch {
		case slices.ContainsFunc(x.Entries, isEntry):
			last.listing = true
		case block.Kind == memory.Heading:
			last.End = strings.LastIndexByte(x.Text[:block.Start], '\n') + 1
			sections = append(sections, indexSection{Span: memory.Span{Start: last.End, End: len(x.Text)}, heading: block.Span})
		default:
			last.notes = append(last.notes, block)
		}
	}
	return sections
}

// isPersonal reports whether a heading announces notes about the user.
func isPersonal(heading string) bool {
	return slices.ContainsFunc(strings.Split(memory.Slug(heading), "-"), func(word string) bool {
		return slices.Contains([]string{"about", "me", "my", "owner", "people", "personal", "preference", "preferences", "private", "profile", "user"}, word)
	})
}

// copyNotes makes a lesson of each section of an index that has a subject of its own and
// no entries. Nothing shows whether other notes are personal, so they are named and left.
func (r *importRun) copyNotes(file memory.File, x *index.Index) error {
	loose, personalLevel := false, 0
	for i, section := range sectionsOf(x) {
		text := section.In(x.Text)
		heading := strings.Trim(section.heading.In(x.Text), "# \r\n")
		level := max(len(text)-len(strings.TrimLeft(text, "#")), 1)
		if personalLevel == 0 || level <= personalLevel { // otherwise it is part of a personal section
			if personalLevel = 0; isPersonal(heading) {
				personalLevel = level
			}
		}
		source := file.Path() + "#" + memory.Slug(heading)
		switch isTitle := i == 1 && level == 1; {
		case len(section.notes) == 0:
		case i == 0 || isTitle || section.listing:
			loose = true
		case personalLevel > 0:
			r.leaveOut(source, "it is about you, not the project")
		default:
			if err := r.copyOrLeave(file.Folder, source, "", noteLesson(x, section, heading)); err != nil {
				return err
			}
		}
	}
	if loose {
		r.leaveOut(file.Path(), "its notes under no heading of their own; save those worth sharing with memo add")
	}
	return nil
}

// noteLesson describes a section by its heading and its first note. It bears no date,
// so that a second import makes the same text.
func noteLesson(x *index.Index, section indexSection, heading string) *memory.Lesson {
	const longestDescription = 150
	description := plain.Cut(plain.Line(heading+": "+section.notes[0].In(x.Text)), longestDescription)
	text := "---\ndescription: " + memory.Quote(description) + "\n---\n\n" + strings.TrimSpace(section.In(x.Text)) + "\n"
	return memory.NewLesson(memory.NewDocument(memory.Slug(heading)+".md", text))
}
