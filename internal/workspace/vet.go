package workspace

import (
	"context"
	"strings"
	"unicode"

	"memo/internal/git"
	"memo/lint"
	"memo/memory"
)

// vet warns at once of what its writer would otherwise learn from the commit gate, or
// never. Lint runs only for a text that looks suspect, so a plain write does not pay for it.
func (w *Workspace) vet(ctx context.Context, root *memory.Root, lesson *memory.Lesson) {
	var rules []string
	if strings.Contains(lesson.Text, "<<<<<<<") || strings.Contains(lesson.Text, ">>>>>>>") {
		rules = append(rules, "conflict-marker")
	}
	if strings.ContainsFunc(lesson.Text, mayBeHidden) {
		rules = append(rules, "hidden-text")
	}
	if lesson.Field("deny").Key != "" || lesson.Field("pattern").Key != "" {
		rules = append(rules, "rule-examples")
	}
	if len(rules) > 0 {
		w.warnOfFindings(ctx, lesson.Path, rules)
	}
	if lesson.Type == memory.User && git.Of(w.Store) != nil && !w.Store.Private(ctx, root) {
		w.Store.Warnf("%s is about a person, and whoever pulls this repository can read it once it is committed", lesson.Path)
	}
}

func mayBeHidden(c rune) bool {
	if c < unicode.MaxASCII {
		return c < ' ' && c != '\n' && c != '\t' && c != '\r'
	}
	return unicode.In(c, unicode.C, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func (w *Workspace) warnOfFindings(ctx context.Context, path string, rules []string) {
	const most = 3
	report, err := w.Lint(ctx, LintOptions{Paths: []string{path}, Rules: rules})
	if err != nil {
		return // lint will say why when it is next run
	}
	for _, f := range report.Findings[:min(len(report.Findings), most)] {
		if f.Severity != lint.Info {
			w.Store.Warnf("%s:%d: %s: %s [%s]; %s", f.Path, f.Line, f.Severity, f.Message, f.Rule, f.Help)
		}
	}
}

// droppedKeys returns the keys that say where and how firmly a lesson applies, and that
// its new text lacks.
func droppedKeys(before, after *memory.Document) (dropped []string) {
	for _, key := range []string{"deny", "pattern", "pinned", "paths", "commands"} {
		if before.Field(key).Key != "" && after.Field(key).Key == "" {
			dropped = append(dropped, key)
		}
	}
	return dropped
}
