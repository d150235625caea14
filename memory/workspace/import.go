package workspace

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/git"
	"memo/internal/secret"
	"memo/internal/txn"
	"memo/memory"
)

// An ImportRequest copies the lessons of a folder or a file into the store.
type ImportRequest struct {
	From string // "" for Claude Code's private memory of this project
	// Agent gets all the lessons. Without one, a subfolder's go to the agent of
	// its name, and the rest to shared.
	Agent string
	// Sections has the headings of a file's parts to copy, with all that stands under them; none for all.
	Sections []string
	Move     bool // take the copied parts out of the file
	Force    bool // copy those that repeat or contradict one in the store too
	Publish  bool // allow global and private text into shared files
	Preview  bool // only say what would happen
}

// Imported reports what an import copied, or would.
type Imported struct {
	memory.Outcome
	From    string           `json:"from"`
	Lessons []ImportedLesson `json:"lessons"`
	LeftOut []LeftOut        `json:"left_out"`
	// Tracked is set if git will see the copies, and so anyone who pulls.
	Tracked bool `json:"tracked"`
	Overflow
}

// An ImportedLesson is one copy.
type ImportedLesson struct {
	Source      string `json:"source"` // relative to From, or if that is a file, to its folder
	Path        string `json:"path"`
	Ref         string `json:"lesson"`
	Description string `json:"description"`
}

// LeftOut is a file, or part of one, that is not copied, and why.
type LeftOut struct {
	Source string `json:"source"`
	Reason string `json:"reason"`
}

// Import copies lessons, changed only in their relative links, with their index hooks, in one operation. A file that
// holds many gives a lesson for each entry, or if it has a host's instructions, for each section.
// It leaves out those about the user, those with a secret, and those that the
// store has already or contradicts. Only Move changes the source.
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
	source, file, err := w.openSource(ctx, from)
	if err != nil {
		return imported, err
	} else if file == "" && (request.Move || len(request.Sections) > 0) {
		return imported, memory.Refuse("--section and --move are for one file, and %s is a folder", from)
	}
	plan := func(tx *txn.Tx) error {
		run := &importRun{Tx: tx, request: request, source: source, targets: map[string]*importTarget{}, sources: map[string]string{}, placed: map[string]string{}}
		err := run.copyAll(file)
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

// openSource opens a folder as a store. For a file it opens the folder around that, and returns its path there.
func (w *Workspace) openSource(ctx context.Context, typed string) (source *memory.Store, file string, err error) {
	dir, err := filepath.EvalSymlinks(w.Store.Abs(w.Store.Path(typed)))
	if err != nil {
		return nil, "", fmt.Errorf("%s is not a folder or a file; check the path", typed)
	}
	if !w.Store.IsFolder(dir) {
		dir, file = filepath.Dir(dir), dir
	}
	if source, err = memory.Open(ctx, w.Store.Dir, memory.Options{Only: dir, NoCache: true}); err == nil && file != "" {
		file = source.Rel(file)
	}
	return source, file, err
}

type importRun struct {
	*txn.Tx
	request     ImportRequest
	source      *memory.Store
	targets     map[string]*importTarget // by the agent's name as given
	folders     []*importTarget          // each once, in order
	result      Imported
	sources     map[string]string // by copy, the file that it comes from
	placed      map[string]string // by the absolute path of a whole file, its copy of this or an earlier import
	copiedSpans []memory.Span     // the lines of a source file that the store then has
}

// An importTarget is a folder that lessons are copied into.
type importTarget struct {
	folder  *memory.Folder
	holders map[string]*memory.Entry
	lines   []txn.IndexLine
}

// copyAll copies one file of the source, or for "", all of it.
func (r *importRun) copyAll(file string) error {
	r.result = Imported{From: cmp.Or(file, r.source.Roots[0].Path), Lessons: []ImportedLesson{}, LeftOut: []LeftOut{}, Overflow: Overflow{Unloaded: []string{}}}
	if err := r.copySource(file); err != nil {
		return err
	}
	for _, target := range r.folders {
		for i, line := range target.lines {
			doc, err := r.relinked(line.Lesson)
			if err != nil {
				return err
			}
			r.Put(doc)
			target.lines[i].Header = memory.NewLesson(doc).Header
		}
		if r.List(target.folder, target.lines...); len(target.lines) > 0 {
			overflow := overflowOf(r.Tx, target.folder)
			r.result.Overflow = Overflow{append(r.result.Unloaded, overflow.Unloaded...), cmp.Or(r.result.Remedy, overflow.Remedy)}
		}
	}
	private := r.Store.PrivateFiles(r.Ctx, r.copies()...)
	r.result.Tracked = git.Of(r.Store) != nil && slices.ContainsFunc(r.copies(), func(file string) bool { return !private[file] })
	if r.result.Tracked && !r.request.Publish && r.isPrivateSource(file) {
		return memory.Refuse("%s is private and the store is shared through git; pass --publish to copy it there, or --global to keep it yours", r.result.From)
	}
	return nil
}

// isPrivateSource reports whether the source is a file that git ignores, or private lessons of the
// store's own. Any other ignored folder may be there only to be imported.
func (r *importRun) isPrivateSource(file string) bool {
	var sources []string
	for _, source := range r.sources {
		source = r.Store.Path(r.source.Abs(source))
		if r.Store.Owns(source) || file != "" && filepath.IsLocal(source) {
			sources = append(sources, source)
		}
	}
	private := r.Store.PrivateFiles(r.Ctx, sources...)
	return slices.ContainsFunc(sources, func(source string) bool { return private[source] })
}

func (r *importRun) copySource(file string) error {
	if file == "" {
		return r.copyFolder()
	}
	doc, err := r.source.Read(file)
	if err == nil {
		err = r.copyFile(doc)
	}
	if err == nil && r.request.Move {
		err = r.cutCopied(doc)
	}
	return err
}

func (r *importRun) copyFolder() error {
	listing := r.source.Scan()
	for _, fault := range listing.Skipped {
		r.leaveOut(fault.Path, fault.Err.Error())
	}
	hooks, indexes := r.readIndexes(listing)
	for file := range memory.Lessons(listing.Folders) {
		if file.IsSection() { // a note of an index
			continue
		}
		isLog, inLayout := memory.ByPath(filepath.ToSlash(r.source.Abs(file.Path())))
		lesson, err := r.source.Lesson(file)
		switch c := (candidate{lesson, file.Path(), agentOf(file.Folder), hooks[file.Path()], file.Folder.Archived, "", nil}); {
		case err != nil:
			r.leaveOut(file.Path(), err.Error())
			continue
		case isLog && !c.archived:
			err = r.copyEntries(lesson.Document)
		case inLayout:
			c.agent = memory.Shared
			fallthrough
		default:
			err = r.copyOrLeave(c)
		}
		if err != nil {
			return err
		}
	}
	for _, file := range listing.Unserved {
		if !strings.HasSuffix(file, ".mdc") {
			r.leaveOut(file, "it is hidden, a README or not Markdown")
		} else if rule, err := r.source.Read(file); err != nil {
			r.leaveOut(file, err.Error())
		} else if err := r.copyFile(rule); err != nil {
			return err
		}
	}
	for _, folder := range listing.Active() {
		if x := indexes[folder]; x != nil {
			if err := r.copyNotes(agentOf(folder), x); err != nil {
				return err
			}
		}
	}
	return nil
}

// agentOf returns the agent that a folder of the source is named after, also where its index lists it as a topic.
func agentOf(folder *memory.Folder) string {
	for folder.Parent != nil && folder.Parent.Parent != nil {
		folder = folder.Parent
	}
	if folder.Parent == nil || folder.Archived {
		return memory.Shared
	}
	return path.Base(folder.Path)
}

// copies returns the paths of the new lessons.
func (r *importRun) copies() (paths []string) {
	for _, lesson := range r.result.Lessons {
		paths = append(paths, lesson.Path)
	}
	return paths
}

func (r *importRun) sourceName(path string) string {
	return strings.TrimPrefix(path, r.source.Roots[0].Path+"/")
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
			if entry.OwnsHook() && len(secret.Find(entry.Lines.In(x.Text))) == 0 {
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
