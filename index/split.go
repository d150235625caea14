package index

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"memo/memory"
)

// Roomy returns the size that making room in an index aims at. The tenth that it leaves free
// holds some twenty more lessons.
func Roomy(limit Size) Size { return Size{limit.Lines - limit.Lines/10, limit.Units - limit.Units/10} }

// SplitOptions adjust [Index.Split].
type SplitOptions struct {
	Cap  Size
	Date string // for each new lesson; may be ""
	// Taken reports whether a lesson has this stem already. It may be nil.
	Taken func(stem string) bool
	// Stays has the first lines of the passages to leave where they are.
	Stays map[int]bool
}

// A Split is an index whose notes have become lessons.
type Split struct {
	Index   *Index
	Lessons []*memory.Lesson
	Lines   []int // where each lesson's text began in the index
}

// Split moves the notes under each heading into a lesson, line for line, and leaves its entry in
// their place. Notes under no heading of their own become a lesson each. Where the index would then
// still be too full, several of those share one, and hooks are shorter.
func (x *Index) Split(options SplitOptions) Split {
	if len(memory.Conflicts(x.Text)) > 0 {
		return Split{Index: x}
	}
	topics, best := x.Topics(), Split{}
	for i, try := range []struct{ together, longest int }{{1, LongestDescription}, {2, LongestDescription}, {4, 100}, {8, 100}, {16, 60}} {
		split := x.move(x.passages(topics, try.together), try.longest, options)
		share := Measure(split.Index.Text).Share(Roomy(options.Cap))
		if i == 0 || share < Measure(best.Index.Text).Share(Roomy(options.Cap)) {
			best = split
		}
		if share <= 1 || len(split.Lessons) == 0 {
			break
		}
	}
	return best
}

// passages picks what moves. A few lines in which the splitter sees no lesson introduce the index,
// or keep a place.
func (x *Index) passages(topics []Topic, together int) (passages []Passage) {
	const longestPlaceholder, longestPreamble = 4, 12 // in lines
	for _, topic := range topics {
		lines, isTop := 0, topic.Heading() == ""
		for _, run := range topic.Runs {
			lines += Measure(run.In(x.Text)).Lines
		}
		switch notes := topic.Notes; {
		case !topic.HasText():
		case !topic.Mixed && !isTop && (len(notes) > 0 || lines > longestPlaceholder), len(notes) == 0 && !topic.Mixed && lines > longestPreamble:
			passages = append(passages, topic.Whole(x.Document))
		case len(notes) > 0 && !isTop:
			passages = append(passages, PassageOf(topic.Heading(), notes...))
		default:
			for some := range slices.Chunk(notes, together) {
				passages = append(passages, PassageOf("", some...))
			}
		}
	}
	return passages
}

func (x *Index) move(passages []Passage, longest int, options SplitOptions) (split Split) {
	var edits []memory.Edit
	named := map[string]bool{}
	for _, passage := range passages {
		if options.Stays[passage.Line] {
			continue
		}
		stem := passage.Name
		for n := 2; named[stem] || memory.CheckName(stem) != nil || options.Taken != nil && options.Taken(stem); n++ {
			stem = passage.Name + "-" + strconv.Itoa(n)
		}
		named[stem] = true
		lesson := passage.Lesson(x.Document, path.Join(path.Dir(x.Path), stem+".md"), longest, options.Date)
		split.Lessons, split.Lines = append(split.Lessons, lesson), append(split.Lines, passage.Line)
		entry := x.Native(x.marker() + Line(x.Path, lesson.Path, lesson.Header) + "\n")
		for _, span := range passage.Spans {
			if n := len(edits); n > 0 && strings.TrimSpace(x.Text[edits[n-1].End:span.Start]) == "" { // the entries make one list
				span.Start = edits[n-1].End
			}
			edits, entry = append(edits, memory.Edit{Start: span.Start, End: span.End, New: entry}), ""
		}
	}
	split.Index = x.with(edits)
	return split
}

// SplitCommand is the remedy for an index that is full of notes.
const SplitCommand = "memo index --split"

// Remedy returns the command that makes room in an index that is over its cap. It is "" for any
// other index, and if only shortening it by hand can. The catalog tells which lessons must stay.
func (x *Index) Remedy(limit Size, catalog *memory.Catalog) string {
	if Measure(x.Text).Share(limit) <= 1 {
		return ""
	} else if len(memory.Conflicts(x.Text)) > 0 {
		return "memo index"
	}
	split := x.Split(SplitOptions{Cap: limit}).Index
	share := Measure(split.Text).Share(limit)
	if share <= 1 {
		return SplitCommand
	}
	least := split.Without(func(rest *Index) []ListEntry {
		return slices.DeleteFunc(slices.Clone(rest.Entries), func(entry ListEntry) bool {
			lesson := catalog.Follow(x.Path, entry.Link)
			return lesson != nil && (lesson.Pinned || lesson.Enforces || lesson.Type == memory.Rejected)
		})
	})
	if len(x.Entries) > 0 && Measure(least.Text).Share(limit) <= 1 {
		return "memo prune --fit"
	}
	if share < Measure(x.Text).Share(limit) {
		return SplitCommand
	}
	return ""
}
