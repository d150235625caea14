package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/atomicfile"
	"memo/internal/git"
	"memo/memory"
)

// A Changeset is the changes to make, in order. It has none if all is as it should be.
type Changeset struct {
	Changes []FileUpdate
	// Notes say what was left out or left alone, and why.
	Notes []string
	// Approvals say what the user must do in each agent before memo runs there.
	Approvals []string

	store   *memory.Store
	repo    *git.Repo // nil outside a repository
	receipt memory.Change
}

// A FileUpdate writes, removes or renames one file. Unlike the changes that a store
// commits, it may be in the git directory or a folder of hooks anywhere.
type FileUpdate struct {
	memory.Change
	Parts []string // the names of those that it adds or removes
	// MovedFrom, if set, is a file to rename to Path, replacing what is there.
	// It may be a symbolic link or a binary, so Before and After are unset.
	MovedFrom string

	perm fs.FileMode // of a new file; 0 for the usual
}

func (plan *Changeset) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(plan.Notes, note) {
		plan.Notes = append(plan.Notes, note)
	}
}

// Apply makes the changes. It stops at a file that has changed since the plan
// was made; planning again then carries on from there.
func (plan *Changeset) Apply() error {
	receipt := FileUpdate{Change: plan.receipt, perm: 0o600} // settings can hold keys
	for _, change := range append(slices.Clip(plan.Changes), receipt) {
		if err := plan.apply(change); errors.Is(err, memory.ErrChanged) {
			return fmt.Errorf("%s was %w; try again", change.Path, err)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (plan *Changeset) apply(change FileUpdate) error {
	abs := plan.store.Abs(change.Path)
	switch {
	case change.MovedFrom != "":
		return os.Rename(plan.store.Abs(change.MovedFrom), abs)
	case memory.SameContent(change.Before, change.After):
		return nil
	case change.After == nil:
		if !strings.HasPrefix(plan.store.Rel(abs), ".git/") {
			defer atomicfile.RemoveEmptyDirs(filepath.Dir(abs), plan.store.Top)
		}
		return atomicfile.Remove(abs, change.Before)
	}
	return atomicfile.Update(abs, change.Before, change.After, cmp.Or(change.perm, 0o666))
}

// A Project is the work tree as it will be after the edits so far. It knows a file
// by its real path, since CLAUDE.md is often a link to AGENTS.md.
type Project struct {
	*Changeset
	draft      *memory.Draft
	plainLinks func(file string) (map[string]string, error)
	real       map[string]string // by path as given; "" while that is being resolved
	edits      []edit
}

// An edit says that a part is added to a file, or removed from it.
type edit struct{ path, part string }

func newProject(ctx context.Context, store *memory.Store) *Project {
	p := &Project{Changeset: &Changeset{store: store, repo: git.Of(store)}, draft: store.Draft(), real: map[string]string{}}
	p.plainLinks = func(file string) (map[string]string, error) {
		if p.repo == nil {
			return nil, nil
		}
		return p.repo.PlainLinks(ctx, file)
	}
	return p
}

// resolve returns the real path of a file. It follows links, also those that git
// has checked out as plain files, so that every clone gets the same edits.
func (p *Project) resolve(name string) (_ string, err error) {
	if known, ok := p.real[name]; ok && known == "" {
		return "", fmt.Errorf("%s is a link that leads back to itself", name)
	} else if ok {
		return known, nil
	}
	p.real[name] = ""
	defer func() {
		if err != nil {
			delete(p.real, name)
		}
	}()
	file := name
	if dir := path.Dir(name); dir != "." && dir != name && p.repo != nil {
		if dir, err = p.resolve(dir); err != nil {
			return "", err
		}
		file = path.Join(dir, path.Base(name))
	}
	if file, err = p.store.Resolve(file); err != nil {
		return "", err
	}
	p.real[name], err = p.follow(p.store.Rel(file))
	return p.real[name], err
}

// follow resolves a link that is a plain file, and returns any other path as it is.
func (p *Project) follow(file string) (string, error) {
	links, err := p.plainLinks(file)
	target, linked := links[file]
	if !linked {
		return file, err
	}
	// Earlier versions of memo took such a link for an instruction file.
	raw, _ := p.draft.Bytes(file)
	if rest, _ := markdownMarkers.cut(string(raw)); strings.TrimSpace(rest) == target {
		if err := p.write(memory.NewDocument(file, string(raw)), instructionsPart, target); err != nil {
			return "", err
		}
	}
	if !path.IsAbs(target) {
		target = path.Join(path.Dir(file), target)
	}
	return p.resolve(target)
}

// read returns a file under its real path. One that does not exist is empty.
func (p *Project) read(name string) (*memory.Document, error) {
	name, err := p.resolve(name)
	if err != nil {
		return nil, err
	}
	doc, err := p.draft.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return memory.NewDocument(name, ""), nil
	}
	return doc, err
}

// Text returns the text of a file, or "" if it cannot be had.
func (p *Project) Text(name string) string {
	if doc, err := p.read(name); err == nil {
		return doc.Text
	}
	return ""
}

// InMainTree returns the absolute path that a file has in the repository's main work tree.
func (p *Project) InMainTree(name string) string {
	if p.repo != nil && filepath.Base(p.repo.CommonDir) == ".git" {
		return filepath.Join(filepath.Dir(p.repo.CommonDir), name)
	}
	return p.store.Abs(name)
}

// First returns the first of the files that exists, or "". One that cannot be read
// counts, so that the cause is reported.
func (p *Project) First(names ...string) string {
	for _, name := range names {
		if doc, err := p.read(name); err != nil || p.draft.Exists(doc.Path) {
			return name
		}
	}
	return ""
}

// write gives a file the text that it has with a part added or removed.
func (p *Project) write(doc *memory.Document, part, text string) error {
	if text == doc.Text {
		return nil
	}
	p.edits = append(p.edits, edit{doc.Path, part})
	return p.draft.SetBytes(doc.Path, doc.Encode(text))
}

// changes returns the files in the order of their first edit. Those left empty are removed.
func (p *Project) changes() (changes []FileUpdate) {
	for _, drafted := range p.draft.Changes() {
		change := FileUpdate{Change: drafted}
		for _, e := range p.edits {
			if e.path == change.Path && !slices.Contains(change.Parts, e.part) {
				change.Parts = append(change.Parts, e.part)
			}
		}
		if p.Text(change.Path) == "" {
			change.After = nil
		}
		changes = append(changes, change)
	}
	firstEdit := func(c FileUpdate) int { return slices.Index(p.edits, edit{c.Path, c.Parts[0]}) }
	slices.SortFunc(changes, func(a, b FileUpdate) int { return firstEdit(a) - firstEdit(b) })
	return changes
}

func notUnderstood(path string, err error) error {
	return fmt.Errorf("%s: %w; nothing was changed, so mend that file and try again", path, err)
}
