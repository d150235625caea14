package workspace

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/install"
	"memo/internal/plain"
	"memo/memory"
)

// copyFile copies one file: as it is if it is one lesson, and otherwise in parts.
func (r *importRun) copyFile(doc *memory.Document) error {
	isLesson := strings.HasSuffix(doc.Path, ".mdc") || strings.HasSuffix(doc.Path, ".instructions.md") ||
		slices.ContainsFunc([]string{"description", "name", "title", "paths"}, func(key string) bool { return doc.Field(key).Key != "" })
	switch isLog, _ := memory.ByPath(filepath.ToSlash(r.source.Abs(doc.Path))); {
	case doc.Conflicted():
		return memory.Refuse("%s has a merge conflict; settle it first", doc.Path)
	case memory.IsIndex(doc.Path):
		return r.copyNotes(memory.Shared, index.Parse(doc))
	case isInstructions(doc.Path), len(r.request.Sections) > 0:
		return r.copyTopics(doc)
	case isLog || !isLesson && len(memory.Split(doc)) > 0:
		return r.copyEntries(doc)
	case strings.TrimSpace(doc.Body()) == "":
		r.leaveOut(doc.Path, "it is empty")
		return nil
	}
	return r.copyOrLeave(candidate{Lesson: memory.NewLesson(doc), source: doc.Path, agent: memory.Shared})
}

// isInstructions reports whether a host loads a file by this name on every turn.
func isInstructions(file string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(strings.TrimPrefix(path.Base(file), ".")), ".") // CLAUDE.local.md too
	return slices.Contains([]string{"claude", "agents", "gemini", "copilot-instructions", "cursorrules"}, stem)
}

// copyEntries copies each entry of a log, and names the text between them.
func (r *importRun) copyEntries(doc *memory.Document) error {
	var entries []memory.Span
	for _, section := range memory.Split(doc) {
		if err := r.copyPassage(memory.Shared, doc, index.PassageOf(topicOf(doc, section), section)); err != nil {
			return err
		}
		entries = append(entries, section.Span)
	}
	r.leaveOutText(doc, index.Gaps(doc, memory.Span{Start: doc.BodyStart, End: len(doc.Text)}, entries), "it is no entry, but a preamble, a template or the like")
	return nil
}

// topicOf returns the heading that an entry needs to be understood: none if it has its own.
func topicOf(doc *memory.Document, section memory.Section) string {
	if doc.Text[section.Start] == '#' {
		return ""
	}
	return section.Topic
}

// leaveOutText names those of the spans that hold text.
func (r *importRun) leaveOutText(doc *memory.Document, spans []memory.Span, reason string) {
	for _, lines := range textLines(doc, spans) {
		r.leaveOut(doc.Path+":"+lines, reason)
	}
}

// textLines returns the lines, as "3-7", of each span that holds more than headings and rules.
func textLines(doc *memory.Document, spans []memory.Span) (ranges []string) {
	isText := func(line string) bool { return !strings.HasPrefix(line, "#") && memory.Slug(line) != "" }
	for _, span := range spans {
		if slices.ContainsFunc(strings.Split(span.In(doc.Text), "\n"), isText) {
			first, _ := doc.Position(span.Start)
			last, _ := doc.Position(span.End - 1)
			ranges = append(ranges, fmt.Sprintf("%d-%d", first, last))
		}
	}
	return ranges
}

// copyTopics copies the chosen sections of a file, each whole. If it is a log, their entries are
// copied one by one, as they would be without a choice.
func (r *importRun) copyTopics(doc *memory.Document) error {
	own := install.BlockIn(doc.Text)
	r.leaveOutText(doc, own, "it is memo's own protocol")
	topics, err := r.chosen(doc, index.Topics(doc, own))
	if err != nil {
		return err
	}
	for _, topic := range topics {
		passages := []index.Passage{topic.Whole(doc)}
		if len(topic.Notes) > 0 && (topic.Heading() == "" || !isInstructions(doc.Path)) {
			var notes []memory.Span
			passages = nil
			for _, note := range topic.Notes {
				passages, notes = append(passages, index.PassageOf(topicOf(doc, note), note)), append(notes, note.Span)
			}
			for _, run := range topic.Runs {
				r.leaveOutText(doc, index.Gaps(doc, run, notes), "it is no entry, but a preamble, a template or the like")
			}
		} else if topic.Heading() == "" {
			r.leaveOutText(doc, topic.Runs, "it is under no heading of its own")
			continue
		}
		for _, passage := range passages {
			if err := r.copyPassage(memory.Shared, doc, passage); err != nil {
				return err
			}
		}
	}
	return nil
}

// chosen returns the topics with text that are, or stand under, a heading that the request names, and
// leaves out the others. If it names none, all are chosen.
func (r *importRun) chosen(doc *memory.Document, topics []index.Topic) (chosen []index.Topic, err error) {
	var headings []string
	found := map[string]bool{}
	for _, topic := range topics {
		isChosen := len(r.request.Sections) == 0
		for _, typed := range r.request.Sections {
			isNamed := func(heading string) bool {
				return memory.Slug(typed) == memory.Slug(heading) || memory.Slug(typed) == memory.Slug(memory.TitleOf(heading))
			}
			if slices.ContainsFunc(topic.Headings, isNamed) {
				isChosen, found[typed] = true, true
			}
		}
		switch {
		case !topic.HasText():
		case isChosen:
			chosen = append(chosen, topic)
		default:
			r.leaveOut(placeOf(doc, topic.Line, topic.Heading()), "it was not chosen")
		}
		if topic.Heading() != "" {
			headings = append(headings, topic.Heading())
		}
	}
	for _, typed := range r.request.Sections {
		if near := memory.Near(typed, headings); !found[typed] && len(near) > 0 {
			return nil, memory.Refuse("%s has no section %q; did you mean %q?", doc.Path, typed, near[0])
		} else if !found[typed] {
			return nil, memory.Refuse("%s has no section %q; its headings are: %s", doc.Path, typed, plain.List(headings, 12))
		}
	}
	return chosen, nil
}

// placeOf names a part of a file by its heading, or if it has none, by its line.
func placeOf(doc *memory.Document, line int, heading string) string {
	if memory.Slug(heading) == "" {
		return fmt.Sprintf("%s:%d", doc.Path, line)
	}
	return doc.Path + "#" + memory.NameFor(heading)
}

// copyNotes makes a lesson of each section of an index that has a subject of its own and
// no entries. Nothing shows whether other notes are personal, so they are named and left.
func (r *importRun) copyNotes(agent string, x *index.Index) error {
	topics, err := r.chosen(x.Document, x.Topics())
	if err != nil {
		return err
	}
	var loose []memory.Span
	for _, topic := range topics {
		switch {
		case topic.Heading() == "" || topic.Mixed:
			loose = append(loose, topic.Runs...)
		case slices.ContainsFunc(topic.Headings, isPersonal) && !r.isPersonalStore():
			r.leaveOut(placeOf(x.Document, topic.Line, topic.Heading()), aboutYou)
		default:
			if err := r.copyPassage(agent, x.Document, topic.Whole(x.Document)); err != nil {
				return err
			}
		}
	}
	if lines := textLines(x.Document, loose); len(lines) > 0 {
		r.leaveOut(x.Path, "its notes under no heading of their own, on lines "+plain.List(lines, 8)+"; save those worth sharing with memo add")
	}
	return nil
}

// isPersonal reports whether a heading announces notes about the user.
func isPersonal(heading string) bool {
	return slices.ContainsFunc(strings.Split(memory.Slug(heading), "-"), func(word string) bool {
		return slices.Contains([]string{"about", "me", "my", "owner", "people", "personal", "preference", "preferences", "private", "profile", "user"}, word)
	})
}

// copyPassage makes a lesson of part of a file. It bears no date, so that a second import makes the same text.
func (r *importRun) copyPassage(agent string, doc *memory.Document, passage index.Passage) error {
	lesson, heading := passage.Lesson(doc, passage.Name+".md", index.LongestDescription, ""), ""
	if doc.Text[passage.Spans[0].Start] == '#' {
		heading = memory.TitleOf(passage.Spans[0].In(doc.Text))
	}
	return r.copyOrLeave(candidate{Lesson: lesson, source: placeOf(doc, passage.Line, heading), agent: agent, file: doc.Path, spans: passage.Spans})
}

// cutCopied takes out of the source file the passages that the store now has.
func (r *importRun) cutCopied(doc *memory.Document) error {
	file := r.Store.Path(r.source.Abs(doc.Path))
	current, err := r.Files.Read(file)
	switch {
	case err != nil || !memory.IsMarkdown(file):
		return memory.Refuse("--move changes only a Markdown file of the repository that the lessons go to; leave it out, and shorten %s yourself", doc.Path)
	case current.Text != doc.Text:
		return memory.Refuse("%s changed during the import; run the command again", doc.Path)
	case len(r.copiedSpans) == 0 && len(r.result.Lessons) > 0:
		return memory.Refuse("%s is one lesson, so --move has no section to take out; leave it out", doc.Path)
	}
	private := r.Store.PrivateFiles(r.Ctx, append(r.copies(), file)...)
	if !private[file] && slices.ContainsFunc(r.copies(), func(lesson string) bool { return private[lesson] }) {
		return memory.Refuse("%s is shared through git and the store is private, so the team would lose that text; leave out --move", file)
	}
	var edits []memory.Edit
	for _, span := range r.copiedSpans {
		edits = append(edits, memory.Cut(current, span))
	}
	r.Put(current.With(edits...))
	return nil
}
