package workspace

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"memo/internal/enforce"
	"memo/internal/git"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/cite"
)

// A Comparison is what the work tree has done to memory since a commit. It holds nothing of a
// private lesson, and its text is safe to print.
type Comparison struct {
	Base string `json:"base"` // the commit, in full
	// Bindings are the pins, denials and patterns that are new, and Lifted those that are gone.
	Bindings []Binding `json:"bindings"`
	Lifted   []Binding `json:"lifted"`
	// Settings says that the settings file differs, which may hide lessons or turn rules off.
	Settings bool `json:"settings"`

	Added   []ComparedLesson `json:"added"`
	Changed []ComparedLesson `json:"changed"`
	Removed []ComparedLesson `json:"removed"`
	// Disturbed are the lessons that are as they were, while code that they name is not.
	Disturbed []ComparedLesson `json:"disturbed"`
	// Unchecked gives the reasons why the comparison may be off.
	Unchecked []string `json:"unchecked"`
}

// A Binding is a pin, a denial or a pattern of a lesson.
type Binding struct {
	Path  string `json:"path"`
	Key   string `json:"key"`   // "pinned", "deny" or "pattern"
	Rule  string `json:"rule"`  // the command or the expression
	Scope string `json:"scope"` // the branches or paths that it keeps to, if any
}

// Say words a binding as what its lesson does, with each text of the lesson's own passed through quote.
func (b Binding) Say(quote func(string) string) string {
	return enforce.Binding{Key: b.Key, Rule: b.Rule, Scope: b.Scope}.Say(quote)
}

// A ComparedLesson is one lesson of a Comparison.
type ComparedLesson struct {
	Path        string `json:"path"`
	Description string `json:"description"`
	Pinned      bool   `json:"pinned"`
	From        string `json:"from,omitempty"` // where it was, if it has moved
	// Reworded says of a changed lesson that more differs than its place, its keys and the paths in it.
	Reworded bool `json:"reworded"`
	// Code is what it names that has changed, unless it has been confirmed against that.
	Code []string `json:"code"`
}

// Compare tells what has become of memory since HEAD parted from a revision, uncommitted changes
// included. For "", that is main or master, or without either, HEAD.
func (w *Workspace) Compare(ctx context.Context, revision string) (*Comparison, error) {
	c := &Comparison{
		Bindings: []Binding{}, Lifted: []Binding{}, Unchecked: []string{},
		Added: []ComparedLesson{}, Changed: []ComparedLesson{}, Removed: []ComparedLesson{}, Disturbed: []ComparedLesson{},
	}
	if err := c.findBase(ctx, git.Of(w.Store), revision); err != nil {
		return nil, err
	}
	checker, change := cite.NewChecker(w.Store), cite.Change{Base: c.Base}
	revisions, others, err := checker.Revisions(ctx, change)
	if err != nil {
		return nil, err
	}
	c.Settings = slices.Contains(others, memory.SettingsName)
	var disturbed []cite.Disturbance
	if len(others) > 0 {
		if disturbed, err = checker.Disturbed(ctx, change, checker.Bases(w.Store.Scan().Active())); err != nil {
			return nil, err
		}
	}
	code := map[string][]string{}
	for _, d := range disturbed {
		for _, ground := range d.Grounds {
			if !d.Confirmed {
				code[d.Lesson] = append(code[d.Lesson], plain.Line(ground.String()))
			}
		}
	}
	for _, r := range revisions {
		c.add(r, code[r.Path()])
		delete(code, r.Path())
	}
	var untouched []string
	for _, d := range disturbed {
		if code[d.Lesson] != nil {
			untouched = append(untouched, d.Lesson)
		}
	}
	private := w.Store.PrivateFiles(ctx, untouched...)
	for _, path := range untouched {
		if doc, err := w.Store.Read(path); err == nil && !private[path] {
			c.Disturbed = append(c.Disturbed, compared(memory.NewLesson(doc), code[path]))
		}
	}
	return c, nil
}

func (c *Comparison) findBase(ctx context.Context, repo *git.Repo, revision string) (err error) {
	switch {
	case repo == nil:
		return errors.New("memo diff compares with git's history, and this is no git repository; see memo log")
	case revision != "":
		var exact bool
		if c.Base, exact, err = repo.PartedAt(ctx, revision); err == nil && !exact {
			c.Unchecked = append(c.Unchecked, "this shallow clone does not reach back to where HEAD parted from "+plain.Line(revision)+", so it was compared with that as it is now")
		}
	default:
		if c.Base, err = repo.ForkPoint(ctx); err != nil {
			c.Base, err = repo.Head().Commit, ctx.Err()
			c.Unchecked = append(c.Unchecked, "HEAD shares no commit with a main or master here, so only uncommitted changes are shown; name the branch to compare with")
		}
	}
	return err
}

func (c *Comparison) add(r cite.Revision, code []string) {
	before, after := bindingsOf(r.Before, r.Path()), bindingsOf(r.After, r.Path())
	c.Bindings = append(c.Bindings, slices.DeleteFunc(slices.Clone(after), func(b Binding) bool { return slices.Contains(before, b) })...)
	c.Lifted = append(c.Lifted, slices.DeleteFunc(before, func(b Binding) bool { return slices.Contains(after, b) })...)
	switch lesson := compared(cmp.Or(r.After, r.Before), code); {
	case r.Before == nil:
		c.Added = append(c.Added, lesson)
	case r.After == nil:
		c.Removed = append(c.Removed, lesson)
	default:
		if lesson.Reworded = !cite.SameLesson(r.Before.Document, r.After.Document); r.Before.Path != r.After.Path {
			lesson.From = plain.Line(r.Before.Path)
		}
		c.Changed = append(c.Changed, lesson)
	}
}

func bindingsOf(lesson *memory.Lesson, path string) (bindings []Binding) {
	if lesson == nil {
		return nil
	}
	for _, b := range enforce.Bindings(lesson) {
		bindings = append(bindings, Binding{plain.Line(path), b.Key, plain.Line(b.Rule), plain.Line(b.Scope)})
	}
	return bindings
}

func compared(lesson *memory.Lesson, code []string) ComparedLesson {
	return ComparedLesson{Path: plain.Line(lesson.Path), Description: plain.Line(lesson.Description), Pinned: lesson.Pinned, Code: append([]string{}, code...)}
}
