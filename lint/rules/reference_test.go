package rules_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"memo/lint/analysis"
	"memo/lint/rules"
	"memo/memory"
)

var update = flag.Bool("update", false, "write docs/rules.md from the rules")

func TestRuleReference(t *testing.T) {
	const path = "../../docs/rules.md"
	want := ruleReference()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(path)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/rules.md is out of date (%v); run go test ./lint/rules -run TestRuleReference -update", err)
	}
}

func ruleReference() string {
	var page strings.Builder
	page.WriteString("# Lint rules\n\n<!-- Generated from the rules: go test ./lint/rules -run TestRuleReference -update -->\n\n" +
		"`memo lint --explain RULE` prints the same text. [Lint](lint.md) says how to silence a finding or change a severity.\n\n" +
		"| Rule | Severity | `--fix` | Finds |\n|---|---|---|---|\n")
	for _, rule := range rules.All() {
		fix := ""
		if rule.Fixable {
			fix = "yes"
		}
		fmt.Fprintf(&page, "| [%s](#%[1]s) | %s | %s | %s |\n", rule.Name, rule.Severity, fix, rule.Summary)
	}
	for _, rule := range rules.All() {
		var kinds []string
		for i, name := range []string{"lessons", "indexes", "other Markdown", "every other file in a memory folder"} {
			if rule.On&(1<<i) != 0 {
				kinds = append(kinds, name)
			}
		}
		fmt.Fprintf(&page, "\n## %s\n\n%s. Looks at %s.\n\n%s\n", rule.Name, rule.Summary, strings.Join(kinds, ", "), rule.Explanation)
	}
	return page.String()
}

func TestRulesAreWellFormed(t *testing.T) {
	previous := ""
	for _, rule := range rules.All() {
		switch {
		case rule.Name != memory.Slug(rule.Name) || rule.Name <= previous:
			t.Errorf("%q: a name is lower-case words with hyphens, is used once and is listed in order", rule.Name)
		case rule.Severity < analysis.Info || rule.On == 0:
			t.Errorf("%s: has no severity, or looks at nothing", rule.Name)
		case rule.Summary == "" || strings.HasSuffix(rule.Summary, ".") || rule.Explanation == "":
			t.Errorf("%s: needs a summary without a full stop, and an explanation", rule.Name)
		}
		previous = rule.Name
	}
}
