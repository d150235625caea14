package serve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"memo/index"
	"memo/index/search"
	"memo/internal/guard"
	"memo/internal/parallel"
	"memo/internal/plain"
	"memo/memory"
)

// The ranks of the lines of an overview. All of one rank go before any of the next.
const (
	pinnedRank = iota
	ownRank    // the agent's own and the shared ones, or with no agent, the shared ones
	otherAgentRank
	otherProjectRank
	outOfScopeRank // only ever counted
)

// A overviewLine is a line of an index, or stands for one that the index lacks.
// There is one for every lesson, so it is kept small.
type overviewLine struct {
	lesson *memory.Entry // nil for a note
	index  *memory.File  // that holds the note
	line   int           // where the note starts
	text   string        // the hook or the note

	rank   int
	source int // which index it is of
	turn   int // its place there
}

func (l overviewLine) hit() search.Hit {
	if l.lesson == nil {
		return search.Hit{File: *l.index, Line: l.line, Header: memory.Header{Name: memory.Stem(l.index.Name), Description: l.text}, Match: search.All}
	}
	hit := search.Hit{File: l.lesson.File, Header: l.lesson.Header, Match: search.All}
	hit.Description = cmp.Or(l.text, hit.Description)
	return hit
}

func (l overviewLine) folder() *memory.Folder {
	if l.lesson == nil {
		return l.index.Folder
	}
	return l.lesson.File.Folder
}

// crowdedDescription is the characters that a hook is cut to, to make room, when not all lines fit.
const crowdedDescription = 110

// shortestLine is the fewest tokens that a line takes with the name of its folder.
const shortestLine = 10

// overview returns the lead, the pinned lessons, and as much of the indexes as fits.
// Indexes of one rank take turns, so that a long one does not crowd out the others.
func overview(ctx context.Context, store *memory.Store, listing *memory.Listing, scope search.Scope, request RecallRequest) (Recalled, error) {
	lead := guard.New(store).Lead(ctx, listing, request.Budget/3)
	lines, unread := overviewLines(store, listing, scope, request)
	slices.SortFunc(lines, func(a, b overviewLine) int { return cmp.Or(a.rank-b.rank, a.turn-b.turn, a.source-b.source) })
	others := ""
	if request.Unasked {
		lines, others = foldOthers(lines, request.indexBudget())
		unread = nil // lint reports them
	}
	// Only lines that may fit are checked, and flags make them longer.
	likely, pinned := likelyToFit(lines, request)
	served := flagged(ctx, store, listing, search.Result{Hits: likely, Unread: unread}, flaggerFor(store, request.Unasked)).Hits
	shown := make([]int, len(served)) // in the order of the page
	for i := range shown {
		shown[i] = i
	}
	slices.SortStableFunc(shown, func(i, j int) int { return cmp.Or(lines[i].rank-lines[j].rank, lines[i].source-lines[j].source) })
	page := func(n int) Recalled {
		recalled := Recalled{Lead: lead, Hits: Hits{Hits: make([]Hit, 0, n), Omitted: len(lines) - n}, overview: true, others: others}
		for _, i := range shown {
			if i < n {
				recalled.Hits.Hits = append(recalled.Hits.Hits, served[i])
			}
		}
		return recalled
	}
	budget := request.Budget
	if others != "" && plain.Tokens(page(pinned).Text()) > budget {
		others = "" // what is pinned matters more
	}
	if request.IndexBudget > 0 {
		budget = min(budget, plain.Tokens(page(pinned).Text())-plain.Tokens(others)+request.IndexBudget)
	}
	return longestWithin(budget, len(served), page), nil
}

func (r RecallRequest) indexBudget() int { return cmp.Or(max(r.IndexBudget, 0), r.Budget) }

// likelyToFit returns the first lines, up to one that is over a budget, and how many of them are pinned.
func likelyToFit(lines []overviewLine, request RecallRequest) (hits []search.Hit, pinned int) {
	room, indexRoom := request.Budget, request.indexBudget()
	crowded := request.Unasked && !within(lines, indexRoom)
	for _, line := range lines {
		if min(room, indexRoom) <= 0 {
			break
		}
		hit := line.hit()
		if crowded && line.rank != pinnedRank {
			hit.Description = plain.Cut(plain.Line(hit.Description), crowdedDescription)
		}
		hits = append(hits, hit)
		tokens := lineTokens(hit) - 1
		if room -= tokens; line.rank == pinnedRank {
			pinned++
		} else {
			indexRoom -= tokens
		}
	}
	return hits, pinned
}

func lineTokens(hit search.Hit) int { return plain.Tokens(unchecked(hit).line(hit.File.Name)) }

// within reports whether lines, before they are flagged, fit in a number of tokens.
func within(lines []overviewLine, tokens int) bool {
	for _, line := range lines {
		if tokens -= lineTokens(line.hit()); tokens < 0 {
			return false
		}
	}
	return true
}

// foldOthers returns the lines that are pinned or the agent's own, and text with one line for each
// other folder. A store is small, and goes whole, if it takes no more than half of the budget.
func foldOthers(lines []overviewLine, budget int) (kept []overviewLine, others string) {
	small := within(lines, budget/2) && !slices.ContainsFunc(lines, func(line overviewLine) bool { return line.rank == outOfScopeRank })
	var folders []string
	counts, listed := map[string]int{}, map[string]bool{}
	for _, line := range lines {
		folder := line.folder().Owner().Path + "/"
		if root := line.folder().Root; root.IsFile() {
			folder = root.Path
		}
		if line.rank <= ownRank || small {
			kept, listed[folder] = append(kept, line), true
			continue
		}
		if _, known := counts[folder]; !known {
			folders, counts[folder] = append(folders, folder), 0
		}
		if line.lesson != nil { // an index's loose notes are no lessons
			counts[folder]++
		}
	}
	for i, folder := range folders {
		if i == 0 {
			others = "Not listed here, but found by `memo search WORDS`:\n"
		}
		holds := plain.Count(counts[folder], "lesson")
		if counts[folder] == 0 {
			holds = "notes"
		} else if listed[folder] {
			holds = plain.Count(counts[folder], "more lesson")
		}
		line := "- " + plain.Line(folder) + ": " + holds + "\n"
		if plain.Tokens(others+line) > budget/2 {
			return kept, others + "- and " + plain.Count(len(folders)-i, "more folder") + "\n"
		}
		others += line
	}
	return kept, others
}

func overviewLines(store *memory.Store, listing *memory.Listing, scope search.Scope, request RecallRequest) (lines []overviewLine, unread []error) {
	ranks := map[*memory.Folder]int{}
	folders := slices.DeleteFunc(listing.Active(), func(folder *memory.Folder) bool {
		weight := scope(folder)
		switch ranks[folder] = ownRank; {
		case weight == 0:
			ranks[folder] = outOfScopeRank
		case weight < 1:
			ranks[folder] = otherProjectRank
		case request.Agent == "" && folder.Agent != memory.Shared, folder.Root.Guest && !folder.Indexed():
			ranks[folder] = otherAgentRank
		}
		return weight == 0 && !request.Unasked
	})
	catalog := store.Catalog(folders)
	lessons := map[*memory.Folder][]*memory.Entry{}
	for i := range catalog.Entries {
		if entry := &catalog.Entries[i]; entry.Err != nil {
			unread = append(unread, entry.Err)
		} else {
			owner := entry.File.Folder.Owner()
			lessons[owner] = append(lessons[owner], entry)
		}
	}
	owners := slices.DeleteFunc(listing.Active(), func(folder *memory.Folder) bool {
		return len(lessons[folder]) == 0 && (folder.Index == nil || scope(folder) == 0)
	})
	slices.SortStableFunc(owners, func(a, b *memory.Folder) int { return ranks[a] - ranks[b] })
	byIndex, errs := make([][]overviewLine, len(owners)), make([]error, len(owners))
	parallel.Each(len(owners), func(i int) {
		doc := memory.NewDocument(owners[i].IndexPath(), "")
		// Since indexes take turns, those past the budget's number of lines get none.
		if file := owners[i].Index; file != nil && ranks[owners[i]] != outOfScopeRank && i <= request.Budget/shortestLine {
			var read *memory.Document
			if read, errs[i] = store.Document(*file); errs[i] == nil {
				doc = read
			}
		}
		byIndex[i] = indexLines(index.Parse(doc), owners[i], lessons[owners[i]], catalog)
	})
	lines = make([]overviewLine, 0, len(catalog.Entries))
	for i, own := range byIndex {
		for turn, line := range own {
			hit := line.hit()
			line.rank, line.source, line.turn = ranks[hit.File.Folder], i, turn
			if hit.Pinned && (line.rank < otherProjectRank || line.rank == otherProjectRank && hit.File.Folder.Root.Global) {
				line.rank = pinnedRank
			}
			// No file brings a rule that another host loads for all work, so it must not be folded away.
			if request.Unasked && line.rank == otherAgentRank && hit.File.LoadedBy(hit.Header) != "" && len(hit.Paths) == 0 {
				line.rank = ownRank
			}
			if !request.skips(hit) {
				lines = append(lines, line)
			}
		}
	}
	return lines, append(unread, slices.DeleteFunc(errs, func(err error) bool { return err == nil })...)
}

// indexLines returns the lessons that a folder's index lists, in its order and under its
// hooks; then those that it lacks, and then its notes.
func indexLines(x *index.Index, owner *memory.Folder, lessons []*memory.Entry, catalog *memory.Catalog) []overviewLine {
	lines := make([]overviewLine, 0, len(lessons))
	waiting := make(map[*memory.Entry]bool, len(lessons))
	for _, lesson := range lessons {
		waiting[lesson] = true
	}
	list := func(lesson *memory.Entry, hook string) {
		if waiting[lesson] {
			waiting[lesson] = false
			lines = append(lines, overviewLine{lesson: lesson, text: hook})
		}
	}
	for _, entry := range x.Entries {
		list(catalog.Follow(x.Path, entry.Link), strings.Join(strings.Fields(entry.Hook.In(x.Text)), " "))
	}
	for _, lesson := range lessons {
		if !lesson.File.IsSection() {
			list(lesson, "")
		}
	}
	sections := slices.DeleteFunc(slices.Clone(lessons), func(lesson *memory.Entry) bool { return !waiting[lesson] })
	slices.SortStableFunc(sections, func(a, b *memory.Entry) int { return a.File.Compare(b.File) })
	for _, lesson := range sections {
		list(lesson, sectionLine(x, lesson))
	}
	for _, note := range x.LooseNotes() {
		text := strings.Join(strings.Fields(plain.Text(note.Text)), " ")
		if note.Heading != "" {
			text = note.Heading + ": " + text
		}
		lines = append(lines, overviewLine{index: owner.Index, line: note.Line, text: text})
	}
	return lines
}

// sectionLine gives a section under its topic, on which a short one often leans. A note in an index
// goes with its text, since whoever reads the index has that too.
func sectionLine(x *index.Index, lesson *memory.Entry) string {
	line := strings.TrimPrefix(lesson.File.Topic()+": "+lesson.Description, ": ")
	start, end := lesson.File.Offset(), lesson.File.Offset()+int(lesson.File.Size)
	if memory.FileOf(lesson.Path()) != x.Path || end > len(x.Text) {
		return line
	}
	if heading, text, _ := strings.Cut(x.Text[start:end], "\n"); strings.HasPrefix(heading, "#") {
		line += ": " + strings.Join(strings.Fields(plain.Text(text)), " ")
	}
	return line
}
