package memory

import (
	"os"
	"path"
	"slices"
	"strings"

	"memo/memory/stamp"
)

// A probe looks at files to recognise a layout, and stamps each before it does.
type probe struct {
	store *Store
	files []string
	key   stamp.Stamp
	// former has the files that are to be seen as they once were, and not as they are on disk.
	former map[string]func() []byte
}

func (p *probe) watch(file string) {
	p.files, p.key = append(p.files, file), p.key.With(stamp.Of(p.store.Abs(file)))
}

// read returns an empty document for a file that cannot be read.
func (p *probe) read(file string) *Document {
	p.watch(file)
	doc, err := p.store.Read(file)
	if content := p.former[file]; content != nil {
		doc, err = Decode(file, content())
	}
	if err != nil {
		return NewDocument(file, "")
	}
	return doc
}

// list returns the names in a folder, sorted. That of a subfolder ends in a slash.
func (p *probe) list(dir string) (names []string) {
	p.watch(dir)
	entries, _ := os.ReadDir(p.store.Abs(dir)) // what cannot be listed shows no sign
	for _, entry := range entries {
		if names = append(names, entry.Name()); entry.IsDir() {
			names[len(names)-1] += "/"
		}
	}
	for file := range p.former {
		if rest, within := strings.CutPrefix(file, dir+"/"); within {
			names = append(names, strings.SplitAfter(rest, "/")[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// hasSolutionKeys looks at the first few files of the folder and of each category. Answers to
// exercises have a title and a description too.
func hasSolutionKeys(p *probe, at string) bool {
	const filesEach, mostFolders = 3, 16
	for i, dirs := 0, []string{at}; i < min(len(dirs), mostFolders); i++ {
		read := 0
		for _, name := range p.list(dirs[i]) {
			if file, isDir := strings.CutSuffix(dirs[i]+"/"+name, "/"); isDir {
				dirs = append(dirs, file)
			} else if IsMarkdown(file) && read < filesEach {
				read++
				if slices.ContainsFunc(p.read(file).Fields, func(f Field) bool { return among(f.Key, "problem-type symptoms symptom root-cause applies-when") }) {
					return true
				}
			}
		}
	}
	return false
}

// hasIndexOfLessons wants a MEMORY.md, in capitals, that names a lesson beside or below it.
func hasIndexOfLessons(p *probe, at string) bool {
	names := p.list(at)
	if !slices.Contains(names, IndexName) {
		return false
	}
	text := p.read(at + "/" + IndexName).Text
	return slices.ContainsFunc(names, func(name string) bool {
		if strings.HasSuffix(name, "/") {
			_, link, _ := strings.Cut(strings.ReplaceAll(text, "](./", "]("), "]("+name)
			link, _, _ = strings.Cut(link, ")")
			return IsMarkdown(link)
		}
		return name != IndexName && new(Root).keeps(name) && (strings.Contains(text, name) || strings.Contains(text, "[["+Stem(name)))
	})
}

// hasBankDocuments wants two of the six, in any spelling and perhaps numbered.
func hasBankDocuments(p *probe, at string) bool {
	return countFunc(p.list(at), func(file string) bool {
		name := strings.TrimLeft(strings.ReplaceAll(Slug(Stem(file)), "-", ""), "0123456789")
		return IsMarkdown(file) && among(name, "projectbrief productcontext activecontext systempatterns techcontext progress")
	}) >= 2
}

// isKeptForAgents tells a log of lessons from coursework or a person's study notes. Agents' instructions
// name it; or its entries have dates or a lesson's fields; or, in a project that agents work on, they name code.
func isKeptForAgents(p *probe, at string) bool {
	doc := p.read(at)
	sections := Split(doc)
	logged := countFunc(sections, func(section Section) bool {
		entry := NewDocument("", section.In(doc.Text))
		return HasDate(section.Topic) || !entry.loggedOn().IsZero() || entry.hasLessonField()
	})
	if logged > 0 && 3*logged >= len(sections) {
		return true
	}
	forAgents := false
	for _, file := range InstructionFiles() {
		text := p.read(file).Text
		if strings.Contains(text, path.Base(at)) {
			return true
		}
		forAgents = forAgents || text != ""
	}
	asking := countFunc(sections, func(section Section) bool { return strings.Contains(section.Title, "?") })
	withCode := countFunc(sections, func(section Section) bool { return strings.Contains(section.In(doc.Text), "`") })
	return 2*asking < len(sections) && (forAgents && 4*withCode >= len(sections) || logged > 0 && 2*withCode >= len(sections))
}

// hasLessonField reports whether a line or a heading is labelled as only a lesson's parts are.
func (d *Document) hasLessonField() bool {
	for line := range strings.Lines(d.Text) {
		if among(Slug(labelOf(strings.TrimLeft(strings.TrimSpace(line), "#-* ")+":")), "mistake lesson learning rule root-cause cause fix symptom gotcha workaround prevention") {
			return true
		}
	}
	return false
}
