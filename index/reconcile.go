package index

import (
	"slices"
	"strings"

	"memo/memory"
)

// Options adjust Reconcile.
type Options struct {
	// AddOnly leaves every existing line as it is.
	AddOnly bool
	// Rebuild replaces every hook with its lesson's description.
	Rebuild bool
	// Earlier returns the descriptions that a lesson used to have, by which a
	// generated hook is told from one that someone wrote. It may be nil.
	Earlier func(lesson string) []string
}

// A Result says what Reconcile did. Its lists hold the paths of lessons.
type Result struct {
	Added   []string `json:"added"`
	Dropped []string `json:"dropped"`
	Updated []string `json:"updated"` // a hook followed its description, or a repeat went
	// Repeated lessons have two different hand-written lines. Both stay.
	Repeated []string `json:"repeated"`
	Settled  int      `json:"settled"` // merge conflicts
	// Disputed counts the settled conflicts that had notes from both sides. All stay.
	Disputed int `json:"disputed"`
}

// Reconcile returns the index brought in line with its lessons: conflicts settled,
// entries for absent lessons dropped, generated hooks refreshed, and missing
// entries added. Every other byte is kept, and a second call changes nothing.
func (x *Index) Reconcile(lessons Lessons, options Options) (*Index, Result) {
	result := Result{Added: []string{}, Dropped: []string{}, Updated: []string{}, Repeated: []string{}}
	if x.Outline().Err != nil {
		return x, result
	}
	if !options.AddOnly {
		var settled []memory.Edit
		settled, result.Disputed = x.settle()
		x, result.Settled = x.with(settled), len(settled)
		x = x.Without(func(x *Index) []ListEntry {
			dangling := x.Dangling(lessons)
			for _, target := range x.Targets(dangling) {
				if !slices.Contains(result.Dropped, target) {
					result.Dropped = append(result.Dropped, target)
				}
			}
			return dangling
		})
		x = x.with(x.refreshHooks(lessons, options, &result))
		x = x.with(x.dropRepeats(lessons.Catalog, &result))
	}
	var additions []Addition
	for _, lesson := range x.Missing(lessons) {
		additions = append(additions, x.AdditionFor(lesson.Path(), lesson.Header))
		result.Added = append(result.Added, lesson.Path())
	}
	slices.Sort(result.Updated)
	result.Updated = slices.Compact(result.Updated)
	return x.with(x.Insert(additions...)), result
}

func (x *Index) with(edits []memory.Edit) *Index {
	if len(edits) == 0 {
		return x
	}
	return Parse(x.With(edits...))
}

func (x *Index) refreshHooks(lessons Lessons, options Options, result *Result) (edits []memory.Edit) {
	for _, entry := range x.Entries {
		lesson := lessons.Catalog.Follow(x.Path, entry.Link)
		if lesson == nil || lesson.Description == "" || x.Generated(entry, lesson.Description) || lesson.HasMarkers {
			continue
		}
		outdated := func(earlier string) bool { return x.Generated(entry, earlier) }
		follows := options.Rebuild && entry.Alone && !entry.inTable || options.Earlier != nil && slices.ContainsFunc(options.Earlier(lesson.Path()), outdated)
		if follows && !x.withholds(lessons, lesson) {
			edits = append(edits, x.SetHook(entry, lesson.Description))
			result.Updated = append(result.Updated, lesson.Path())
		}
	}
	return edits
}

// dropRepeats keeps each different hand-written line for a lesson, and a generated
// one only if there is no other.
func (x *Index) dropRepeats(catalog *memory.Catalog, result *Result) (edits []memory.Edit) {
	for _, group := range x.Repeated(catalog) {
		lesson := catalog.Follow(x.Path, group[0].Link)
		written := func(entry ListEntry) bool { return !x.Generated(entry, lesson.Description) }
		anyWritten := slices.ContainsFunc(group, written)
		kept := map[string]bool{}
		for i, entry := range group {
			line := strings.TrimSpace(entry.Lines.In(x.Text))
			if entry.Alone && (kept[line] || !written(entry) && (anyWritten || i > 0)) {
				edits = append(edits, x.Drop(entry))
				result.Updated = append(result.Updated, lesson.Path())
			} else {
				kept[line] = true
			}
		}
		if len(kept) > 1 {
			result.Repeated = append(result.Repeated, lesson.Path())
		}
	}
	return edits
}

// A Report says what happened to one index, or in a dry run, what would.
type Report struct {
	Path    string `json:"path"`
	Changed bool   `json:"changed"`
	Result
	Size Size `json:"size"`
	// Unloaded counts the entries that are beyond the host's cap.
	Unloaded int `json:"unloaded"`
	// Remedy is the command that makes room in it, if it is over that cap and one does.
	Remedy string `json:"remedy,omitempty"`
	// Split has the paths of the lessons that its notes became.
	Split []string `json:"split,omitempty"`
}

// settle resolves conflicts by keeping the lines of both sides, those that they
// share once. Where git shows the base, a line that one side changed or removed
// and the other left alone goes. A conflict in which both sides have notes of
// their own may be a disagreement; both stay, and the count of those is returned
// so that a person can look. An example in a code block is left as it is.
func (x *Index) settle() (edits []memory.Edit, disputed int) {
	for _, c := range memory.Conflicts(x.Text) {
		code := x.CodeAt(c.Start)
		if code.Contains(c.Theirs.End) {
			continue
		}
		var wholes []memory.Span
		var closer string
		if !code.Contains(c.Start) { // otherwise each side's first fence closes a block
			wholes, closer = x.ownBlocks(c)
		}
		ours, ourNotes := x.keptLines(c, c.Ours, c.Theirs, nil)
		theirs, theirNotes := x.keptLines(c, c.Theirs, c.Ours, wholes)
		if ourNotes && theirNotes {
			disputed++
		}
		edits = append(edits, memory.Edit{Start: c.Start, End: c.End, New: ours + closer + theirs})
	}
	return edits, disputed
}

// keptLines returns what stays of one side, and whether that has notes of its own.
// Theirs gives up the lines that ours has too, unless they are part of something
// new: one of the wholes, or the item that they are indented under.
func (x *Index) keptLines(c memory.Conflict, side, otherSide memory.Span, wholes []memory.Span) (text string, hasNotes bool) {
	base, other := lineSet(c.Base.In(x.Text)), lineSet(otherSide.In(x.Text))
	var kept strings.Builder
	offset, afterKept := side.Start, false
	for line := range strings.Lines(side.In(x.Text)) {
		start, key := offset, strings.TrimSpace(line)
		offset += len(line)
		if key == "" {
			kept.WriteString(line)
			continue
		}
		isPart := afterKept && (line[0] == ' ' || line[0] == '\t') ||
			slices.ContainsFunc(wholes, func(whole memory.Span) bool { return whole.Contains(start) })
		repeated, withdrawn := other[key] && side == c.Theirs && !isPart, base[key] && !other[key]
		if afterKept = !repeated && !withdrawn; afterKept {
			kept.WriteString(line)
			hasNotes = hasNotes || !other[key] && !slices.ContainsFunc(x.Entries, func(e ListEntry) bool { return e.Lines.Contains(start) })
		}
	}
	return kept.String(), hasNotes
}

// ownBlocks returns the code blocks and tables of theirs that ours lacks. Where both
// sides end inside a code block, git has set their common closing fence after the
// conflict, and ours needs one of its own: that is the closer.
func (x *Index) ownBlocks(c memory.Conflict) (wholes []memory.Span, closer string) {
	_, ourFence := x.blocksIn(c.Ours)
	wholes, theirFence := x.blocksIn(c.Theirs)
	wholes = slices.DeleteFunc(wholes, func(whole memory.Span) bool { return strings.Contains(c.Ours.In(x.Text), whole.In(x.Text)) })
	if ourFence != "" && theirFence != "" && len(wholes) > 0 && wholes[len(wholes)-1].End == c.Theirs.End {
		closer = x.Native(ourFence + "\n")
	}
	return wholes, closer
}

// blocksIn returns the whole lines of each table and fenced code block in a side,
// and the fence of the last block if the side leaves it open.
func (x *Index) blocksIn(side memory.Span) (blocks []memory.Span, openFence string) {
	for _, block := range memory.ParseOutline(x.Text[:side.End], side.Start).Blocks {
		if block.Kind != memory.TableRow && block.Kind != memory.CodeBlock {
			continue
		}
		lines, last := x.WholeLines(block.Span), len(blocks)-1
		switch {
		case block.Kind == memory.TableRow && last >= 0 && blocks[last].End == lines.Start:
			blocks[last].End = lines.End
		case block.Kind == memory.TableRow:
			blocks = append(blocks, lines)
		case lines.Start > side.Start:
			opener := x.WholeLines(memory.Span{Start: lines.Start - 1, End: lines.Start})
			fence := fenceOf(opener.In(x.Text))
			if fence == "" {
				continue
			}
			// Only blank lines stand between a block's text and its closing fence.
			rest := strings.TrimLeft(x.Text[lines.End:side.End], " \t\r\n")
			if rest == "" {
				openFence = fence
			}
			_, after, _ := strings.Cut(rest, "\n")
			blocks = append(blocks, memory.Span{Start: opener.Start, End: side.End - len(after)})
		}
	}
	return blocks, openFence
}

// fenceOf returns the line that would close the code block which this line opens, or "".
func fenceOf(line string) string {
	marks := strings.TrimLeft(line, " \t")
	if !strings.HasPrefix(marks, "```") && !strings.HasPrefix(marks, "~~~") {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(marks, marks[:1]))]
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}
