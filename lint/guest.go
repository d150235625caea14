package lint

import (
	"maps"
	"slices"

	"memo/lint/analysis"
	"memo/lint/rules"
	"memo/memory"
)

// A file of many lessons is checked whole by the rules that read any text, and each of its sections
// by those that are about one lesson. All findings are then given by the file and its lines.

// byFile returns the Judges' findings, and those of the sections' own checks, by the files that they are in.
func (v *view) byFile(docs []*examined, judged map[string][]Finding) map[string][]Finding {
	files := make(map[string][]Finding, len(judged))
	add := func(path string, findings []Finding) {
		file, listed := v.listing.File(path)
		for _, f := range findings {
			if !listed || !isBesideThePoint(f.Rule, file) {
				files[memory.FileOf(path)] = append(files[memory.FileOf(path)], v.inFile(f, file))
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(judged)) {
		add(path, judged[path])
	}
	for _, doc := range docs {
		if doc.File.IsSection() {
			add(doc.Path, doc.findings)
		} else if root := doc.File.Folder.Root; root != nil && root.Layout != nil {
			doc.findings = slices.DeleteFunc(doc.findings, func(f Finding) bool { return isBesideThePoint(f.Rule, doc.File) })
		}
	}
	return files
}

// inFile respells a finding whose places may be sections as one about their files.
func (v *view) inFile(f Finding, lesson memory.File) Finding {
	if lesson.IsSection() {
		f = shifted(f, lesson.Offset())
		f.Path, f.Guest = memory.FileOf(lesson.Path()), lesson.Guest()
	}
	f.Related = slices.Clone(f.Related)
	for i := range f.Related {
		related := &f.Related[i]
		other, listed := v.listing.File(related.Path)
		if listed && other.Guest() && slices.Contains([]string{"duplicate", "similar", "contradiction"}, f.Rule) {
			f.Guest = true
		}
		related.Path, related.Start = memory.FileOf(related.Path), related.Start+other.Offset()
	}
	return f
}

func shifted(f Finding, by int) Finding {
	f.Start, f.End, f.Edits = f.Start+by, f.End+by, slices.Clone(f.Edits)
	for i := range f.Edits {
		f.Edits[i].Start += by
		f.Edits[i].End += by
	}
	return f
}

// ByLesson returns findings with each place in a section given by that section's path and its own lines.
func ByLesson(listing *memory.Listing, findings []Finding) []Finding {
	within := func(path string, line int) (memory.File, bool) {
		section, _ := listing.File(listing.LessonAt(path, line))
		return section, section.IsSection()
	}
	findings = slices.Clone(findings)
	for i := range findings {
		f := &findings[i]
		if section, ok := within(f.Path, f.Line); ok && f.Rule != "index-size" {
			*f = shifted(*f, -section.Offset())
			f.Path, f.Line, f.EndLine = section.Path(), f.Line-section.Line()+1, f.EndLine-section.Line()+1
		}
		f.Related = slices.Clone(f.Related)
		for j, related := range f.Related {
			if section, ok := within(related.Path, related.Line); ok {
				f.Related[j] = Related{Path: section.Path(), Line: related.Line - section.Line() + 1, Start: related.Start - section.Offset(), Note: related.Note}
			}
		}
	}
	return findings
}

// wantsLine is wants for a run that may name only some sections of a file.
func (l *linter) wantsLine(v *view, file string, line int) bool {
	return len(l.Paths) == 0 || slices.ContainsFunc(l.Paths, func(named string) bool {
		return under(named, file) || named == v.listing.LessonAt(file, line)
	})
}

// isRepeat reports whether a contradiction was found twice: in a section, and in its whole file.
func isRepeat(a, b Finding) bool {
	return a.Rule == "contradiction" && b.Rule == a.Rule && a.Start == b.Start && a.Related[0].Path == b.Related[0].Path && a.Related[0].Line == b.Related[0].Line
}

// isBesideThePoint reports whether a rule asks of a lesson what its layout does not mean it to be.
func isBesideThePoint(rule string, file memory.File) bool {
	switch rule {
	case "status-note", "relative-date", "appended-correction":
		return file.HoldsStatus()
	case "frontmatter", "long-lesson":
		return file.Keyless() || !file.Folder.Indexed()
	case "rule-examples", "new-binding":
		return file.Guest()
	}
	return false
}

// asGuest makes a finding in a layout that memo found by itself a warning that fails nothing, and
// keeps its fix only if that repoints a citation. A secret is an error anywhere, and a file that
// is named outright, or under "also", is held to the rules for any Markdown.
func (l *linter) asGuest(v *view, f *Finding) {
	if !f.Guest && v.store.Guest(f.Path) {
		rule, _ := find(l.all, f.Rule)
		f.Guest = f.Rule != "secret" && (rule == nil || rule.On&analysis.Others == 0 || !l.isOther(f.Path))
	}
	if !f.Guest {
		return
	}
	f.Severity = min(f.Severity, Warning)
	if f.Rule != rules.DeadPath.Name && f.Rule != rules.MovedLine.Name && (len(f.Edits) > 0 || f.ListIn != "") {
		f.Edits, f.ListIn, f.Help = nil, "", "mend it by hand, or name this memory under roots in "+memory.SettingsName+" so that --fix may"
	}
}
