package index

import (
	"slices"
	"strings"

	"memo/memory"
)

const (
	spaces = " \t\u00a0"
	// Dividers part the entries of one line wherever they stand. Commas do so only in a list of
	// links, since they also occur in a hook that refers to another lesson.
	dividers, commas = "·•|", ",;/"
	// longestLabel is the most words of a topic in front of a line's links. More make a note.
	longestLabel = 4
)

// entriesOf returns the entries in a block, given its links.
func (x *Index) entriesOf(block memory.Block, links []memory.Link) []ListEntry {
	switch block.Kind {
	case memory.ListItem:
		return x.itemEntries(block, links)
	case memory.TableRow:
		return x.rowEntries(block, links)
	case memory.Paragraph:
		return x.paragraphEntries(block, links)
	}
	return nil
}

func (x *Index) itemEntries(block memory.Block, links []memory.Link) []ListEntry {
	// A line typed right below an item, unindented, continues it in Markdown but is a note to its author.
	end := block.Start
	for line := range strings.Lines(block.In(x.Text)) {
		if end > links[0].Target.End && line[0] != ' ' && line[0] != '\t' {
			break
		}
		end += len(line)
	}
	item := memory.Span{Start: block.Start, End: block.Start + len(strings.TrimRight(x.Text[block.Start:end], "\r\n"))}
	entries := x.run(item, within(item, links), true)
	for i := range entries {
		entries[i].Depth, entries[i].Alone = block.Depth, entries[i].Alone && block.Alone
	}
	return entries
}

// paragraphEntries reads lines without bullets. Unless each is a run of entries, all are prose.
func (x *Index) paragraphEntries(block memory.Block, links []memory.Link) (entries []ListEntry) {
	start := block.Start
	for text := range strings.Lines(block.In(x.Text)) {
		line := memory.Span{Start: start, End: start + len(strings.TrimRight(text, " \r\n"))}
		found := x.run(line, within(line, links), false)
		if start += len(text); len(found) == 0 {
			return nil
		}
		entries = append(entries, found...)
	}
	return entries
}

// rowEntries reads the first cell that lists lessons, or every cell if they all do.
// The hook of a row's only entry is its longest other cell.
func (x *Index) rowEntries(row memory.Block, links []memory.Link) []ListEntry {
	var listing [][]ListEntry
	var longest memory.Span
	for _, cell := range x.cells(row.Span, links) {
		if found := x.run(cell, within(cell, links), false); len(found) > 0 {
			if listing = append(listing, found); len(found) == 1 {
				found[0].part = cell
			}
		} else if cell.End-cell.Start > longest.End-longest.Start {
			longest = cell
		}
	}
	entries := slices.Concat(listing...)
	if len(listing) > 0 && longest.End > 0 {
		entries = listing[0]
	}
	for i := range entries {
		entry := &entries[i]
		if entry.inTable, entry.Alone = true, len(links) == 1; len(entries) == 1 {
			if entry.part = (memory.Span{}); entry.Hook.Start == entry.Hook.End && longest.End > 0 {
				entry.Hook = longest
			}
		}
	}
	return entries
}

// cells returns those cells of a row that hold anything, without the space around it.
func (x *Index) cells(row memory.Span, links []memory.Link) (cells []memory.Span) {
	start := row.Start
	for at := row.Start; at <= row.End; at++ {
		inLink := func(link memory.Link) bool { return link.Wiki && link.Start < at && at < x.linkEnd(link) } // [[name|label]]
		if at < row.End && (x.Text[at] != '|' || at > 0 && x.Text[at-1] == '\\' || slices.ContainsFunc(links, inLink)) {
			continue
		}
		if cell := trimmed(x.Text, memory.Span{Start: start, End: at}, spaces); cell.Start < cell.End {
			cells = append(cells, cell)
		}
		start = at + 1
	}
	return cells
}

// run reads a stretch that opens with a link to a lesson, perhaps after a short label, as one entry or
// several. Unless it is bulleted and has no label, what follows its first link must be set off as a hook.
func (x *Index) run(whole memory.Span, links []memory.Link, bulleted bool) (entries []ListEntry) {
	if len(links) == 0 || !namesLesson(links[0]) || !whole.Contains(links[0].Target.End) {
		return nil
	}
	lead := x.Text[whole.Start:links[0].Start]
	labelled := memory.Slug(lead) != ""
	if labelled && !isLabel(lead) {
		return nil
	}
	// Each part ends where the separator before the next begins.
	openers, parts := links[:1:1], []memory.Span{{Start: whole.Start, End: whole.End}}
	if labelled {
		parts[0].Start = links[0].Start
		if strings.Count(lead, "**")%2 == 1 { // the link is in bold
			parts[0].Start = whole.Start + strings.LastIndex(lead, "**")
		}
	}
	for _, link := range links[1:] {
		last := len(parts) - 1
		if separator, found := x.separatorBefore(link, openers[last], whole); found {
			parts[last].End = separator.Start
			openers, parts = append(openers, link), append(parts, memory.Span{Start: separator.End, End: whole.End})
		}
	}
	for i, part := range parts {
		entry, setOff := x.entry(openers[i], part)
		if i == 0 && !setOff && (labelled || !bulleted) {
			return nil
		}
		entry.Lines, entry.Alone = x.WholeLines(whole), len(links) == 1
		if i+1 < len(parts) {
			entry.part = memory.Span{Start: part.Start, End: parts[i+1].Start}
		} else if i > 0 {
			entry.part = memory.Span{Start: parts[i-1].End, End: part.End}
		}
		entries = append(entries, entry)
	}
	return entries
}

// isLabel reports whether the text before a link names a topic, as in "**Builds:** ".
func isLabel(lead string) bool {
	label := strings.TrimRight(lead, spaces+"*_")
	return strings.Count(memory.Slug(label), "-") < longestLabel && len(strings.TrimRight(label, ":：—–→")) < len(label)
}

// separatorBefore returns what parts a link from the entry that previous opens, if the link opens another.
func (x *Index) separatorBefore(link, previous memory.Link, whole memory.Span) (separator memory.Span, found bool) {
	if !namesLesson(link) || !whole.Contains(link.Target.End) || x.linkEnd(previous) > link.Start {
		return separator, false
	}
	between := x.Text[x.linkEnd(previous):link.Start]
	at := strings.LastIndexAny(between, dividers+commas)
	if at < 0 || memory.Slug(between[at:]) != "" {
		return separator, false
	}
	after := strings.TrimLeft(between[at:], dividers+commas)
	if strings.ContainsAny(between[at:at+1], commas) {
		hook := strings.Trim(between[:at], spaces+"*_")
		next, setOff := x.entry(link, whole)
		if isBare := hook == "" || hook[0] == '(' && hook[len(hook)-1] == ')'; !setOff || !isBare && !strings.ContainsAny(x.Text[x.linkEnd(link):next.Hook.Start], "—–-") {
			return separator, false
		}
	}
	const blank = spaces + "\r\n"
	return memory.Span{Start: x.linkEnd(previous) + len(strings.TrimRight(between[:at], blank)), End: link.Start - len(strings.TrimLeft(after, blank))}, true
}

// entry reads the title of a link and its hook, which ends with the part. It reports whether the
// hook is set off from the link, or there is none, as opposed to a sentence that goes on.
func (x *Index) entry(link memory.Link, part memory.Span) (entry ListEntry, setOff bool) {
	entry.Link = link
	if !link.Wiki {
		entry.Title = strings.TrimSuffix(strings.TrimRight(x.Text[link.Start+1:link.Target.Start], "(< "), "]")
	}
	hook := x.Text[min(x.linkEnd(link), part.End):part.End]
	if strings.ContainsAny(x.Text[part.Start:link.Start], "*_") {
		hook = strings.TrimLeft(hook, "*_")
	}
	hook = strings.TrimLeft(hook, spaces)
	setOff = memory.Slug(hook) == "" || strings.IndexAny(hook, "("+dividers+commas) == 0
	for _, dash := range [...]string{"—", "–", "-- ", "- ", "-\u00a0", ":"} {
		if rest, found := strings.CutPrefix(hook, dash); found {
			hook, setOff = strings.TrimLeft(rest, spaces), true
			break
		}
	}
	entry.Hook = memory.Span{Start: part.End - len(hook), End: part.End}
	return entry, setOff
}

// linkEnd returns the offset after a link's closing bracket.
func (x *Index) linkEnd(link memory.Link) int {
	closer := ")"
	if link.Wiki {
		closer = "]]"
	}
	_, after, _ := strings.Cut(x.Text[link.Target.End:], closer)
	return len(x.Text) - len(after)
}

func trimmed(whole string, span memory.Span, cutset string) memory.Span {
	text := strings.TrimLeft(span.In(whole), cutset)
	start := span.End - len(text)
	return memory.Span{Start: start, End: start + len(strings.TrimRight(text, cutset))}
}

// within returns the links, of some in order, that start in a span.
func within(span memory.Span, links []memory.Link) []memory.Link {
	startsAt := func(link memory.Link, offset int) int { return link.Start - offset }
	first, _ := slices.BinarySearchFunc(links, span.Start, startsAt)
	count, _ := slices.BinarySearchFunc(links[first:], span.End, startsAt)
	return links[first : first+count]
}

// Listed returns the links by which a lesson stands in for an index: its Markdown links, and the
// [[links]] that it lists. Those are the entries with a hook, or all if it is mostly entries, since
// many an ordinary lesson ends with a bare list of related ones.
func Listed(lesson *memory.Document) (listed []memory.Link) {
	hasWiki := false
	for _, link := range lesson.Links() {
		if hasWiki = hasWiki || link.Wiki; link.IsLocal() && !link.Wiki {
			listed = append(listed, link)
		}
	}
	if !hasWiki {
		return listed
	}
	x, listing, end := Parse(lesson), 0, 0
	for _, entry := range x.Entries {
		listing, end = listing+entry.Lines.End-max(end, entry.Lines.Start), entry.Lines.End
	}
	for _, entry := range x.Entries {
		if entry.Link.Wiki && (memory.Slug(entry.Hook.In(x.Text)) != "" || 2*listing >= len(x.Body())) {
			listed = append(listed, entry.Link)
		}
	}
	return listed
}

// Lists returns what [Listed] does for each lesson in the folders, by its path, reading only the
// files that have changed since the last time.
func Lists(store *memory.Store, folders []*memory.Folder) map[string][]memory.Link {
	derivation := memory.Derivation[[]memory.Link]{Name: "listed", Derive: func(file memory.File) ([]memory.Link, bool) {
		doc, err := store.Document(file)
		if err != nil || !strings.Contains(doc.Text, "[") {
			return nil, err == nil
		}
		return Listed(doc), true
	}}
	byPath := map[string][]memory.Link{}
	for i, derived := range derivation.Of(store, folders) {
		for j, links := range derived {
			byPath[folders[i].Files[j].Path()] = links
		}
	}
	return byPath
}
