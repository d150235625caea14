package txn

import (
	"context"
	"strings"
	"unicode"

	"memo/internal/git"
	"memo/lint"
	"memo/memory"
)

// Vet has a lesson checked once it is on disk.
func (tx *Tx) Vet(lesson *memory.Lesson) { tx.written = append(tx.written, lesson) }

// vet warns at once of what its writer would otherwise learn from the commit gate, or
// never. Lint runs only for a text that looks suspect, so a plain write does not pay for it.
func vet(ctx context.Context, store *memory.Store, lesson *memory.Lesson) {
	var rules []string
	if lesson.HasMarkers {
		rules = append(rules, "conflict-marker")
	}
	if strings.ContainsFunc(lesson.Text, mayBeHidden) {
		rules = append(rules, "hidden-text")
	}
	if lesson.Enforces {
		rules = append(rules, "rule-examples")
	}
	if len(rules) > 0 {
		warnOfFindings(ctx, store, lesson.Path, rules)
	}
	if lesson.Type != memory.User || git.Of(store) == nil {
		return
	}
	if private, _ := store.PrivateFiles(ctx, lesson.Path); !private[lesson.Path] {
		store.Warnf("%s is about a person, and whoever pulls this repository can read it once it is committed", lesson.Path)
	}
}

func mayBeHidden(c rune) bool {
	if c < unicode.MaxASCII {
		return c < ' ' && c != '\n' && c != '\t' && c != '\r'
	}
	return unicode.In(c, unicode.C, unicode.Zl, unicode.Zp, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

func warnOfFindings(ctx context.Context, store *memory.Store, path string, rules []string) {
	const most = 3
	report, err := lint.Run(ctx, store, lint.Options{Now: store.Now(), Paths: []string{path}, Rules: rules})
	if err != nil {
		return // lint will say why when it is next run
	}
	for _, f := range report.Findings[:min(len(report.Findings), most)] {
		if f.Severity != lint.Info {
			store.Warnf("%s:%d: %s: %s [%s]; %s", f.Path, f.Line, f.Severity, f.Message, f.Rule, f.Help)
		}
	}
}
