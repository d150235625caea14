package enforce

import (
	"fmt"
	"slices"
	"strings"

	"memo/internal/shell"
	"memo/memory"
)

// TryExamples holds a lesson's rules against its `examples:`, and returns every fault in
// either. Each rule needs an example that it matches, and the lesson a near miss. Examples
// are only matched, never run, and branches and paths are left aside.
func TryExamples(lesson *memory.Lesson) []Fault {
	e := ReadEnforcement(lesson)
	rules := e.matchers()
	if len(rules) == 0 {
		return e.Faults
	}
	field := lesson.Field("examples")
	if field.Key == "" {
		at := max(lesson.Field("deny").Start, lesson.Field("pattern").Start)
		return append(e.Faults, Fault{at, "the lesson enforces a rule but has no examples to show that it works"})
	}
	var examples map[string]texts
	if err := field.Decode(&examples); err != nil || len(examples["match"]) == 0 || len(examples["miss"]) == 0 {
		e.fault(field, "examples needs two lists, match and miss, with quotes around any item that holds \": \" or starts with a symbol")
		return e.Faults
	}
	faults := e.Faults
	at := func(example string) int {
		return field.Start + max(0, strings.Index(field.In(lesson.Text), example))
	}
	for _, example := range examples["match"] {
		if !slices.ContainsFunc(rules, func(r matcher) bool { return r.matches(example) }) {
			faults = append(faults, Fault{at(example), fmt.Sprintf("%q should match, but no rule stops it", example)})
		}
	}
	for _, rule := range rules {
		if len(faults) == len(e.Faults) && !slices.ContainsFunc(examples["match"], rule.matches) {
			faults = append(faults, Fault{field.Start, fmt.Sprintf("no example under match tries `%s`", rule.source)})
		}
		for _, example := range examples["miss"] {
			if rule.matches(example) {
				faults = append(faults, Fault{at(example), fmt.Sprintf("%q should miss, but `%s` stops it", example, rule.source)})
			}
		}
	}
	return faults
}

type matcher struct {
	source  string
	matches func(example string) bool
}

func (e Enforcement) matchers() []matcher {
	var rules []matcher
	for _, denial := range e.Denials {
		denial.Branches = nil
		rules = append(rules, matcher{denial.Command, func(example string) bool {
			return denial.stops(shell.Calls(example), func(shell.Call) string { return "" }, []string{"."})
		}})
	}
	for _, pattern := range e.Patterns {
		rules = append(rules, matcher{pattern.String(), pattern.MatchString})
	}
	return rules
}
