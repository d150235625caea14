package tui

import (
	"errors"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"

	"memo/internal/learn"
)

func newTestTriage(width, height int) *triage {
	m := newTriage(Triage{Candidates: []learn.Candidate{
		{ID: "t1", Kind: learn.Trap, Summary: "make: \x1b]0;title\a" + strings.Repeat("很长", 200), Details: []string{"passed: make all"}},
		{ID: "c2", Kind: learn.Correction, Summary: "Never stash"},
		{ID: "r3", Kind: learn.Revert, Summary: "Cache sessions"},
	}})
	m.Update(tea.WindowSizeMsg{Width: width, Height: height})
	return m
}

func (m *triage) typeKeys(keys string) {
	for _, r := range keys {
		key := tea.KeyPressMsg{Code: r, Text: string(r)}
		if r == '\r' {
			key = tea.KeyPressMsg{Code: tea.KeyEnter}
		}
		m.Update(key)
	}
}

func TestTriageDecisions(t *testing.T) {
	m := newTestTriage(100, 30)
	m.Update(written{errors.New("nothing was written")})
	if screen := strings.Join(m.lines(), "\n"); !strings.Contains(screen, "nothing was written") || len(m.fates) > 0 {
		t.Errorf("after a lesson was abandoned:\n%s", screen)
	}
	m.Update(written{})
	m.typeKeys("ddd/make\rdq") // the last is dismissed and taken back, and what is saved cannot be dismissed
	if got := m.toDismiss(); !m.finished || len(got) != 1 || got[0].ID != "c2" || m.fates[0] != saved {
		t.Errorf("dismissed %v of %v", got, m.fates)
	}
}

func TestTriageFillsTheScreenExactly(t *testing.T) {
	for _, size := range [][2]int{{leastWidth, leastHeight}, {80, 24}, {wideFrom, 20}, {200, 60}} {
		lines := newTestTriage(size[0], size[1]).lines()
		for _, line := range lines {
			if len(lines) != size[1] || lipgloss.Width(line) != size[0] || strings.Contains(line, "\x1b]") {
				t.Fatalf("%v: %d lines, among them %q", size, len(lines), line)
			}
		}
	}
}
