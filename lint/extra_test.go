package lint

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"memo/lint/analysis"
	"memo/memory"
)

// spyRule returns a rule that reports a word, and a function that returns the files checked since it was last called.
func spyRule(word, version string) (*Rule, func() []string) {
	var mu sync.Mutex
	var checked []string
	rule := &Rule{Name: "acme/word", Severity: Warning, On: analysis.Lessons, Version: version, Check: func(page *analysis.Page) {
		mu.Lock()
		defer mu.Unlock()
		checked = append(checked, memory.Stem(page.Doc.Path))
		if at := strings.Index(page.Doc.Text, word); at >= 0 {
			page.Report(Finding{Start: at, End: at + len(word), Message: "says " + word})
		}
	}}
	return rule, func() []string {
		defer func() { checked = nil }()
		return slices.Sorted(slices.Values(checked))
	}
}

// said returns the severity, file and message of each finding of some rules, in a cached run with extra ones.
func (f fixture) said(extra []*Rule, of ...string) (lines []string) {
	f.Helper()
	f.settle()
	for _, found := range f.lint(memory.Options{}, Options{Now: time.Now(), Extra: extra}).Findings {
		if slices.Contains(of, found.Rule) {
			lines = append(lines, fmt.Sprint(found.Severity, " ", memory.Stem(found.Path), ": ", found.Message))
		}
	}
	return lines
}

func (f fixture) same(got []string, want ...string) {
	f.Helper()
	if !slices.Equal(got, want) {
		f.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAnEditedFileIsExaminedAgain(t *testing.T) {
	f := newFixture(t)
	for _, name := range []string{"a", "b", "c"} {
		f.write(".claude/memory/"+name+".md", "Lesson "+name)
	}
	rule, checked := spyRule("B", "1")
	f.same(f.said([]*Rule{rule}, rule.Name))
	f.same(checked(), "a", "b", "c")
	f.write(".claude/memory/b.md", "Lesson B")
	f.same(f.said([]*Rule{rule}, rule.Name), "warning b: says B")
	f.same(checked(), "b")
}

func TestExtraRuleIsNeverAnsweredByAnotherOne(t *testing.T) {
	f := newFixture(t)
	f.write(".claude/memory/a.md", "Apples and pears")
	f.same(f.said(nil, "acme/word"))
	for _, versioned := range []bool{false, true} {
		for _, word := range []string{"Apples", "pears", "Apples"} {
			rule, _ := spyRule(word, "")
			if versioned {
				rule.Version = word
			}
			f.same(f.said([]*Rule{rule}, rule.Name), "warning a: says "+word)
		}
	}
	f.same(f.said(nil, "acme/word"))
}

func TestSettingsAndSilencersReachAnExtraRule(t *testing.T) {
	f := newFixture(t)
	f.write(".claude/memory/a.md", "Apples")
	f.write(".claude/memory/b.md", "Apples too <!-- lint-ignore acme/word -->")
	f.write(".claude/memory/c.md", "Pears <!-- lint-ignore acme/word -->")
	f.write(memory.SettingsName, "lint: {acme/word: error}")
	rule, _ := spyRule("Apples", "1")
	f.same(f.said([]*Rule{rule}, rule.Name, "unused-silencer"), "error a: says Apples", "warning c: there is no acme/word finding here to silence")
	f.same(f.said(nil, rule.Name, "unused-silencer"))
	f.write(memory.SettingsName, "lint: {acme/word: off}")
	f.same(f.said([]*Rule{rule}, rule.Name, "unused-silencer"))
}

func TestFaultyExtraRuleIsRefused(t *testing.T) {
	store, check := newFixture(t).open(memory.Options{}), func(*analysis.Page) {}
	for want, rule := range map[string]*Rule{
		"lower-case words": {Name: "No Ticket", Severity: Error, On: analysis.Lessons, Check: check},
		"two rules":        {Name: "secret", Severity: Error, On: analysis.Lessons, Check: check},
		"needs a Severity": {Name: "no-ticket", On: analysis.Lessons, Check: check},
	} {
		if _, err := Run(t.Context(), store, Options{Extra: []*Rule{rule}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", rule.Name, err, want)
		}
	}
}

func TestMemoizedJudgeRunsWhenWhatItUsedChanges(t *testing.T) {
	f := newFixture(t)
	f.write(".claude/memory/a.md", "Lesson a")
	judged, looksAround := 0, false
	spy := &Rule{Name: "spy", Severity: Info, On: analysis.Lessons, Memoize: true, Version: "1", Judge: func(pass *analysis.Pass) error {
		judged++
		_, _ = pass.Read("AGENTS.md")
		if looksAround {
			pass.Exists("main.go")
		}
		pass.Report(pass.Docs[0].Path, Finding{Message: fmt.Sprint(judged)})
		return nil
	}}
	for _, step := range []struct {
		file, text  string
		looksAround bool
		want        string
	}{
		{"main.go", "package main", false, "1"},
		{"main.go", "package other", false, "1"},
		{".claude/memory/a.md", "Lesson A", false, "2"},
		{".claude/memory/a.md", "Lesson a", false, "1"},
		{"AGENTS.md", "Use tabs.", false, "3"},
		{"AGENTS.md", "Use spaces.", true, "4"},
		{"main.go", "package main", true, "5"},
	} {
		f.write(step.file, step.text)
		f.commit()
		looksAround = step.looksAround
		f.same(f.said([]*Rule{spy}, spy.Name), "info a: "+step.want)
	}
}
