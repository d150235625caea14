package tui

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"pgregory.net/rapid"

	"memo/index"
	_ "memo/internal/seeded"
	"memo/lint"
	"memo/memory"
	"memo/prune"
)

// A session is a review of five lessons, and what it has applied.
type session struct {
	*model
	applied []string
	quit    bool
}

func newSession() *session {
	root := &memory.Root{Path: "m"}
	folder := &memory.Folder{Root: root, Parent: &memory.Folder{Root: root, Path: "m"}, Path: "m/builder", Agent: "builder"}
	docs, listed := map[string]*memory.Document{}, ""
	var entries []memory.Entry
	for _, lesson := range [][2]string{
		{"pr-status", "PR 12 waits.\x1b[2J\x1b]0;title\a\u202e\r\tfor review"},
		{"old-loader", strings.Repeat("Filler.\n\n", 20) + "Loading goes through `src/load.go`, not `src/load.gox`.\n"},
		{"retry-again", "Spread them\nover time."},
		{"数据库", strings.Repeat("迁移之前必须先备份数据库，", 30) + "\n\nRetries never need jitter."},
		{"retry", "Retries need jitter."},
	} {
		description := "About " + strings.TrimSuffix(lesson[0], "-again")
		if lesson[0] == "pr-status" { // only a plain status note ranks above a dead path
			description = "PR #12 is in progress, awaiting review"
		}
		doc := memory.NewDocument("m/builder/"+lesson[0]+".md", "---\ndescription: "+description+"\n---\n"+lesson[1])
		docs[doc.Path], listed = doc, listed+fmt.Sprintf("- [%s](%[1]s.md) — hook\n", lesson[0])
		entries = append(entries, memory.Entry{File: memory.File{Folder: folder, Name: lesson[0] + ".md"}, Header: memory.NewLesson(doc).Header})
	}
	plan := prune.New(prune.Facts{
		Catalog: memory.NewCatalog(entries),
		Read:    func(e *memory.Entry) (*memory.Lesson, error) { return memory.NewLesson(docs[e.Path()]), nil },
		Indexes: []prune.Index{{Agent: "builder", Index: index.Parse(memory.NewDocument("m/builder/MEMORY.md", listed))}},
		Cap:     index.Size{Lines: 4, Units: 25_000},
		Findings: []lint.Finding{
			{Rule: "status-note", Path: "m/builder/pr-status.md", Message: "it reports\x1b[31m a review"},
			{Rule: "dead-path", Path: "m/builder/old-loader.md", Message: "src/load.go was deleted", Target: "src/load.go"},
			{Rule: "similar", Path: "m/builder/retry-again.md", Related: []lint.Related{{Path: "m/builder/retry.md"}}},
			{Rule: "stale-date", Path: "m/builder/数据库.md", Message: "it is old"},
		},
	}, prune.Options{Old: true})
	s := &session{}
	s.model = newModel(Review{
		Plan: plan,
		Read: func(path string) (*memory.Document, error) { return docs[path], nil },
		Apply: func(steps []prune.Step) error {
			for _, step := range steps {
				s.applied = append(s.applied, string(step.Action)+" "+step.Ref+step.Object())
			}
			return nil
		},
	})
	s.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	return s
}

// keys presses keys, given by name and separated by spaces.
func (s *session) keys(names string) *session {
	for name := range strings.FieldsSeq(names) {
		key := tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
		if code, special := map[string]rune{
			"enter": tea.KeyEnter, "esc": tea.KeyEscape, "up": tea.KeyUp, "down": tea.KeyDown,
			"left": tea.KeyLeft, "right": tea.KeyRight, "end": tea.KeyEnd, "tab": tea.KeyTab, "backspace": tea.KeyBackspace,
		}[name]; special {
			key = tea.KeyPressMsg{Code: code}
		}
		for _, cmd := s.Update(key); cmd != nil; {
			msg := cmd()
			_, s.quit = msg.(tea.QuitMsg)
			_, cmd = s.Update(msg)
		}
	}
	return s
}

var colours = regexp.MustCompile("\x1b\\[[0-9;]*m")

func (s *session) shown() string { return colours.ReplaceAllString(s.View().Content, "") }

func TestOppositesAreNotMerged(t *testing.T) {
	s := newSession().keys("end M r e t r y down enter")
	if len(s.decisions) > 0 || !strings.Contains(s.notice, "contradicts builder/retry,") {
		t.Errorf("decided %v, with the notice %q", s.decisions, s.notice)
	}
}

func TestOnlyALessonOnTheScreenIsConfirmed(t *testing.T) {
	s := newSession()
	s.Update(tea.WindowSizeMsg{Width: leastWidth - 1, Height: 24})
	if s.keys("k enter"); len(s.decisions) > 0 {
		t.Errorf("decided %v on a screen that shows no lesson", s.decisions)
	}
	s.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	if steps, err := prune.Order(s.keys("k").chosen()); err != nil || len(steps) != 1 {
		t.Errorf("keeping a lesson that is shown gave %v, %v", steps, err)
	}
}

func TestDecisions(t *testing.T) {
	for keys, want := range map[string][]string{
		"enter d enter k y":       {"archive builder/pr-status", "delete builder/old-loader", "merge builder/retry-again into retry", "confirm builder/数据库"},
		"s x q y":                 {"dismiss builder/old-loader (dead-path)"},
		"d b a q y":               {"archive builder/pr-status"},
		"s down a q esc q y":      {"archive builder/retry-again"},
		"/ 数 enter d q y":         {"delete builder/数据库"},
		"/ o l d r enter a q y":   {"archive builder/old-loader"},
		"m a g a i n enter q y":   {"merge builder/pr-status into retry-again"},
		"m o l d enter d q y":     {"merge builder/pr-status into old-loader"}, // which then cannot be deleted
		"d d d d enter enter q n": nil,
		"f ? d q":                 nil,
	} {
		if s := newSession().keys(keys); !slices.Equal(s.applied, want) || !s.quit {
			t.Errorf("%s: applied %q and quit %v, want %q", keys, s.applied, s.quit, want)
		}
	}
}

func TestScreens(t *testing.T) {
	for keys, wants := range map[string][]string{
		"":          {"0 of 4 decided", "5/4 lines", "archive?", "it reports"},
		"a":         {"1 of 4 decided", "✓ archive", "4/4 lines", "`src/load.go✗`, not `src/load.gox`"},
		"a b":       {"0 of 4 decided", "5/4 lines"},
		"s s":       {"merge into retry?", "Spread them over time.", "│ Retries need jitter."},
		"d q":       {"Nothing has been written yet", "delete  builder/pr-status", "Saves 1 index line"},
		"/ z z":     {"Nothing matches", "0 of 4"},
		"down tab":  {"• src/load.go was deleted"},
		"?":         {"confirm that it is true"},
		"down left": {"Filler."},
	} {
		shown := newSession().keys(keys).shown()
		for _, want := range wants {
			if !strings.Contains(shown, want) {
				t.Errorf("after %q the screen lacks %q:\n%s", keys, want, shown)
			}
		}
	}
}

func TestAChangedLessonCostsOnlyItsOwnDecision(t *testing.T) {
	s := newSession()
	apply := s.Apply
	s.Apply = func([]prune.Step) error { return &prune.ChangedError{Paths: []string{"m/builder/pr-status.md"}} }
	if shown := s.keys("d a q y").shown(); s.quit || !strings.Contains(shown, "changed meanwhile: builder/pr-status") {
		t.Fatalf("quit %v, with:\n%s", s.quit, shown)
	}
	s.Apply = apply
	if s.keys("y"); !slices.Equal(s.applied, []string{"archive builder/old-loader"}) {
		t.Errorf("applied %q", s.applied)
	}
}

func TestEveryScreenFitsAndIsInert(t *testing.T) {
	keys := strings.Fields("enter esc tab up down left right end backspace k d a m M p f s b / ? q r 数")
	rapid.Check(t, func(t *rapid.T) {
		s := newSession()
		for _, key := range rapid.SliceOfN(rapid.SampledFrom(keys), 1, 15).Draw(t, "keys") {
			width, height := rapid.IntRange(leastWidth, 160).Draw(t, "width"), rapid.IntRange(leastHeight, 50).Draw(t, "height")
			s.Update(tea.WindowSizeMsg{Width: width, Height: height})
			shown := s.keys(key).shown()
			if w, h := lipgloss.Size(shown); w != width || h != height {
				t.Fatalf("%d×%d on a screen of %d×%d:\n%s", w, h, width, height, shown)
			}
			if strings.ContainsAny(shown, "\x1b\a\r\t\u202e") || strings.Contains(s.View().Content, "\x1b[31m a review") {
				t.Fatalf("a control character got through: %q", shown)
			}
		}
		if s.applied != nil {
			t.Fatalf("applied %q without a y", s.applied)
		}
	})
}
