package prune_test

import (
	"strings"
	"testing"

	"memo/lint"
	"memo/memory"
	"memo/prune"
)

func TestParseSaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                            "it is empty",
		`{"steps": [`:                    "ends before",
		"[]":                             "line 1: a plan cannot be a JSON array",
		"{\"steps\": [\n{\"path\": 3}]}": "path cannot be a JSON number",
		"{\n\"steps\": [,]}":             "line 2: ",
	} {
		if _, err := prune.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSurerStatusNotesComeFirst(t *testing.T) {
	folder := &memory.Folder{Root: &memory.Root{Path: "notes", Flat: true}, Path: "notes", Agent: memory.Shared}
	lessons := map[string]*memory.Lesson{}
	var facts prune.Facts
	var entries []memory.Entry
	for name, description := range map[string]string{"a.md": "Sprint 14 — coupons", "b.md": "Sprint 15 — refunds merged, 2026-04-02"} {
		lesson := memory.NewLesson(memory.NewDocument("notes/"+name, "---\ndescription: "+description+"\n---\n"))
		lessons[lesson.Path] = lesson
		entries = append(entries, memory.Entry{File: memory.File{Folder: folder, Name: name}, Header: lesson.Header})
		facts.Findings = append(facts.Findings, lint.Finding{Rule: "status-note", Path: lesson.Path})
	}
	facts.Catalog = memory.NewCatalog(entries)
	facts.Read = func(entry *memory.Entry) (*memory.Lesson, error) { return lessons[entry.Path()], nil }

	if steps := prune.New(facts, prune.Options{}).Steps; len(steps) != 2 || steps[0].Path != "notes/b.md" {
		t.Errorf("got %+v, want notes/b.md and then notes/a.md", steps)
	}
}

func TestMergeKeepsALongDescription(t *testing.T) {
	description := strings.Repeat("Uploads stall behind the proxy. ", 12) + "Only on Mondays."
	into := memory.NewLesson(memory.NewDocument("m/a.md", "Retry them.\n"))
	from := memory.NewLesson(memory.NewDocument("m/b.md", "---\ndescription: "+description+"\n---\nWait.\n"))
	if merged, err := prune.Merged(into, from, nil); err != nil || !strings.Contains(merged.Text, description) {
		t.Errorf("got %v, %v", merged, err)
	}
}
