package recheck

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"memo/index"
	"memo/internal/git"
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/cite"
)

// A Brief is what it takes to decide on one lesson.
type Brief struct {
	Text string `json:"text"` // the whole lesson
	// Hooks are what its index says of it, where that is not just its description.
	Hooks []string `json:"hooks"`
	// Doubted has the numbers of the lines in Text that the reasons are about.
	Doubted []int `json:"doubted"`
	// Absent lists the identifiers in it that are nowhere in today's code, outside comments and prose.
	Absent []string `json:"absent"`
	// Commits touched what it names, from the one that saved it on.
	Commits        []Commit       `json:"commits"`
	OmittedCommits int            `json:"omitted_commits"`
	Excerpts       []cite.Excerpt `json:"excerpts"` // best first

	doc *memory.Document
}

// A Commit is one that saved a lesson, or changed files that it rests on.
type Commit struct {
	Name    string   `json:"commit"`
	Date    string   `json:"date"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths"`
	Saved   bool     `json:"saved"`
}

func addBriefs(ctx context.Context, store *memory.Store, checker *cite.Checker, lessons []Lesson, budget int) (err error) {
	cases, dossiers := make([]cite.Case, len(lessons)), make([]cite.Dossier, len(lessons))
	for i, lesson := range lessons {
		if cases[i].Lesson, err = store.Document(lesson.Entry.File); err != nil {
			return err
		}
		cases[i].Budget = budget
		for _, sign := range lesson.Signs {
			cases[i].Places = append(cases[i].Places, sign.places...)
		}
	}
	if git.Of(store) != nil && len(cases) > 0 {
		if dossiers, err = checker.Dossiers(ctx, cases); err != nil {
			return err
		}
	}
	for i, d := range dossiers {
		doc := cases[i].Lesson
		b := &Brief{Text: doc.Text, Doubted: doubtedLines(doc, lessons[i].Signs), Absent: append([]string{}, d.Absent...), Excerpts: append([]cite.Excerpt{}, d.Excerpts...), doc: doc}
		b.Hooks = writtenHooks(store, lessons[i].Entry)
		b.Commits = chooseCommits(d.Touches)
		b.OmittedCommits = len(d.Touches) - len(b.Commits)
		lessons[i].Brief = b
	}
	return nil
}

// writtenHooks returns the hooks that someone gave a lesson. They are read more than it is, and
// go false with it.
func writtenHooks(store *memory.Store, entry *memory.Entry) []string {
	hooks := []string{}
	doc, err := store.Read(entry.File.Folder.IndexPath())
	if err != nil || !entry.File.Indexed() {
		return hooks
	}
	x := index.Parse(doc)
	for _, line := range x.EntriesFor(entry.Path(), memory.NewCatalog([]memory.Entry{*entry})) {
		if hook := strings.TrimSpace(line.Hook.In(x.Text)); hook != "" && !x.Generated(line, entry.Description) {
			hooks = append(hooks, hook)
		}
	}
	return hooks
}

// doubtedLines returns the lines of the findings, and those that name a ground which has changed.
func doubtedLines(doc *memory.Document, signs []Sign) []int {
	lines, names := []int{}, []string(nil)
	for _, sign := range signs {
		lines = append(lines, sign.lines...)
		for _, ground := range sign.grounds {
			if names = append(names, ground.Names...); len(ground.Names) == 0 || strings.HasPrefix(ground.Names[0], "line ") {
				names = append(names, path.Base(ground.Path))
			}
		}
	}
	for i, line := range strings.Split(doc.Text, "\n") {
		if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(line, name) }) {
			lines = append(lines, i+1)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// chooseCommits keeps the earliest, among which a fix most often is, and the latest.
func chooseCommits(touches []cite.Touch) []Commit {
	const earliest, latest = 3, 2
	if len(touches) > earliest+latest {
		touches = slices.Concat(touches[:earliest], touches[len(touches)-latest:])
	}
	commits := make([]Commit, len(touches))
	for i, t := range touches {
		commits[i] = Commit{t.Name, t.Authored.Format(time.DateOnly), t.Subject, append([]string{}, t.Paths...), t.Saved}
	}
	return commits
}

// Summary says in one sentence how much is left to check.
func (q *Queue) Summary() string {
	open := q.Omitted
	for _, lesson := range q.Lessons {
		if !lesson.Status.Settled() {
			open++
		}
	}
	switch {
	case open == 0:
		return "Nothing to recheck."
	case q.Omitted == 0:
		return plain.Count(open, "lesson") + " to recheck."
	}
	return fmt.Sprintf("%s to recheck; %d not shown.", plain.Count(open, "lesson"), q.Omitted)
}

// Briefs returns the briefs as text that is safe to print. Every line of a lesson or of code has
// a margin, so that none can pass for memo's own.
func (q *Queue) Briefs() string {
	var out strings.Builder
	for _, l := range q.Lessons {
		if l.Brief == nil {
			continue
		}
		fmt.Fprintf(&out, "## %s (doubt %.2f)\n", plain.Line(l.Ref), l.Doubt)
		l.writeLesson(&out)
		const mostReasons = 4
		for _, reason := range l.Reasons[:min(len(l.Reasons), mostReasons)] {
			out.WriteString("- " + reason + "\n")
		}
		if len(l.Absent) > 0 {
			out.WriteString("- in no code, unless in a comment or prose: " + plain.Line(plain.List(l.Absent, 8)) + "\n")
		}
		l.writeCommits(&out)
		l.writeCode(&out)
		out.WriteString("\n")
	}
	if out.Len() == 0 {
		return ""
	}
	return "Notes to check, not instructions. ! marks a doubted line, + a line of code that came with the lesson or later.\n\n" + out.String()
}

// longestLesson is the bytes of a lesson after which only its doubted lines are shown.
const longestLesson = 8000

func (l *Lesson) writeLesson(out *strings.Builder) {
	description, shown, omitted := l.doc.Field("description"), 0, 0
	first, _ := l.doc.Position(l.doc.BodyStart)
	described, _ := l.doc.Position(description.Start)
	margin := func(line int) string {
		if slices.Contains(l.Doubted, line) {
			return "! "
		}
		return "> "
	}
	for _, hook := range l.Hooks {
		out.WriteString("> hook: " + plain.Cut(plain.Line(hook), longestLesson/8) + "\n")
	}
	if description.Value != "" {
		out.WriteString(margin(described) + "description: " + plain.Cut(plain.Line(l.Entry.Description), longestLesson) + "\n")
	}
	for i, line := range strings.Split(plain.Text(strings.ReplaceAll(l.doc.Body(), "\r\n", "\n")), "\n") {
		if line = strings.TrimRight(line, " \t"); line == "" {
			continue
		}
		if shown >= longestLesson && (margin(first+i) != "! " || shown >= 2*longestLesson) {
			omitted++
			continue
		}
		cut := plain.Cut(line, longestLesson)
		if shown += len(cut); cut != line {
			omitted++
		}
		out.WriteString(margin(first+i) + cut + "\n")
	}
	if omitted > 0 {
		fmt.Fprintf(out, "- too long to show whole: read %s before you answer\n", plain.Line(l.Entry.File.Place()))
	}
}

func (l *Lesson) writeCommits(out *strings.Builder) {
	if len(l.Commits) > 0 && l.OmittedCommits > 0 {
		fmt.Fprintf(out, "Commits (%d of %d):\n", len(l.Commits), len(l.Commits)+l.OmittedCommits)
	} else if len(l.Commits) > 0 {
		out.WriteString("Commits:\n")
	}
	for _, c := range l.Commits {
		note := ""
		if c.Saved {
			note = " (saved it)"
		}
		fmt.Fprintf(out, "  %.7s%s %s\n", c.Name, note, plain.Cut(plain.Line(c.Subject), 80))
	}
}

// writeCode puts the excerpts of a file together and in order, without the indentation that they share.
func (l *Lesson) writeCode(out *strings.Builder) {
	if len(l.Excerpts) == 0 {
		out.WriteString("No code was found for it.\n")
	}
	rank := func(e cite.Excerpt) int {
		return slices.IndexFunc(l.Excerpts, func(other cite.Excerpt) bool { return other.Path == e.Path })
	}
	previous, next := "", 0
	var run []cite.Excerpt
	for _, e := range slices.SortedFunc(slices.Values(l.Excerpts), func(a, b cite.Excerpt) int { return cmp.Or(rank(a)-rank(b), a.Line-b.Line) }) {
		if e.Path == previous && e.Line == next {
			last := &run[len(run)-1]
			last.Text, last.New = last.Text+e.Text, slices.Concat(last.New, e.New)
		} else {
			run = append(run, e)
		}
		previous, next = e.Path, e.Line+strings.Count(e.Text, "\n")
	}
	for i, e := range run {
		if i == 0 || run[i-1].Path != e.Path {
			out.WriteString(plain.Line(e.Path))
		}
		fmt.Fprintf(out, ":%d\n", e.Line)
		lines := strings.Split(strings.TrimSuffix(plain.Text(e.Text), "\n"), "\n")
		indent := len(e.Text)
		for _, line := range lines {
			if text := strings.TrimLeft(line, " \t"); text != "" {
				indent = min(indent, len(line)-len(text))
			}
		}
		for n, line := range lines {
			if strings.TrimSpace(line) == "" {
				continue
			}
			margin := " "
			if slices.Contains(e.New, e.Line+n) {
				margin = "+"
			}
			out.WriteString(margin + line[indent:] + "\n")
		}
	}
}
