// Package enforce reads the commands and lines that a lesson forbids.
package enforce

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"memo/internal/git"
	"memo/internal/pathglob"
	"memo/internal/shell"
	"memo/memory"
)

// Enforcement is what a lesson's `deny:` and `pattern:` keys forbid.
type Enforcement struct {
	Denials  []Denial
	Patterns []*regexp.Regexp
	Paths    []string // where the patterns apply; with none, everywhere
	// Faults lists what could not be read, and so is not enforced.
	Faults []Defect
}

// Defect is something wrong with a lesson's enforcement, at an offset in its text.
type Defect struct {
	Offset  int
	Message string
}

// UnmarshalYAML reads a command, or a command with its branches.
func (d *Denial) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		d.Command = node.Value
		return nil
	}
	var keys map[string]texts
	if err := node.Decode(&keys); err != nil {
		return err
	}
	d.Branches = slices.Concat(keys["branches"], keys["branch"])
	if len(keys["command"]) != 1 || len(keys) > 1+min(1, len(d.Branches)) {
		return fmt.Errorf("line %d: not a command with branches", node.Line)
	}
	d.Command = keys["command"][0]
	return nil
}

// texts is a list of strings, or one string.
type texts []string

func (t *texts) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*t = texts{node.Value}
		return nil
	}
	return node.Decode((*[]string)(t))
}

// ReadEnforcement reads a lesson's rules. One that is faulty costs none of the others, and in a
// merge conflict, those of both sides hold.
func ReadEnforcement(lesson *memory.Lesson) (e Enforcement) {
	for _, side := range lesson.Sides() {
		e.Paths = append(e.Paths, side.Field("paths").CommaList()...)
		e.readDenials(side)
		e.readPatterns(side.Field("pattern"))
	}
	return e
}

// ReadDenials is the part of ReadEnforcement that a command has to wait for.
func ReadDenials(doc *memory.Document) []Denial {
	var e Enforcement
	for _, side := range doc.Sides() {
		e.readDenials(side)
	}
	return e.Denials
}

func (e *Enforcement) readPatterns(pattern memory.Field) {
	for _, source := range pattern.List() {
		compiled, err := regexp.Compile(source)
		if err != nil {
			e.fault(pattern, "the pattern is not enforced: %v", err)
			continue
		}
		e.Patterns = append(e.Patterns, compiled)
	}
	if pattern.Key != "" && len(pattern.List()) == 0 {
		e.fault(pattern, "the pattern is empty; put it in single quotes")
	}
}

// readDenials reads every deny key, since a merge that kept both sides leaves two.
func (e *Enforcement) readDenials(doc *memory.Document) {
	for _, deny := range doc.Fields {
		if deny.Key != "deny" {
			continue
		}
		denials, faults := len(e.Denials), len(e.Faults)
		for _, denial := range e.entries(deny) {
			if len(denial.Branches) == 0 {
				denial.Branches = doc.Field("branches").CommaList()
			}
			if len(shell.Calls(denial.Command)) > 0 {
				e.Denials = append(e.Denials, denial)
			}
		}
		if len(e.Denials) == denials && len(e.Faults) == faults {
			e.fault(deny, "deny names no command")
		}
	}
}

func (e *Enforcement) entries(deny memory.Field) (denials []Denial) {
	var items []yaml.Node
	var one Denial
	switch {
	case deny.Decode(&items) == nil:
		for _, item := range items {
			var denial Denial
			if item.Decode(&denial) != nil {
				e.fault(deny, "an entry of deny is not enforced: write a command in quotes, or the keys command and branches")
				continue
			}
			denials = append(denials, denial)
		}
	case deny.Value == "" && deny.Decode(&one) == nil:
		denials = []Denial{one}
	default: // one command, or a list that is not valid YAML, which holds as it was typed
		for _, command := range deny.List() {
			denials = append(denials, Denial{Command: strings.TrimPrefix(command, "command:")})
		}
	}
	return denials
}

func (e *Enforcement) fault(field memory.Field, format string, args ...any) {
	e.Faults = append(e.Faults, Defect{field.Start, fmt.Sprintf(format, args...)})
}

// Flag returns the added lines that a pattern forbids, as [git.FileDiff.Flag] does. The lesson
// of a subproject applies in that folder, and its paths may start there.
func (e Enforcement) Flag(changes []git.FileDiff, project string) (lines []string) {
	paths := pathglob.Compile(e.Paths...)
	for _, change := range changes {
		inner, inside := strings.CutPrefix(change.Path, project+"/")
		if project != "" && !inside || len(e.Paths) > 0 && !paths.Match(change.Path, inner) {
			continue
		}
		lines = append(lines, change.Flag(func(text string) bool {
			return slices.ContainsFunc(e.Patterns, func(p *regexp.Regexp) bool { return p.MatchString(text) })
		})...)
	}
	return lines
}

// TryExamples holds a lesson's rules against its `examples:`, and returns every fault in
// either. Each rule needs an example that it matches, and the lesson a near miss. Examples
// are only matched, never run, and branches and paths are left aside.
func TryExamples(lesson *memory.Lesson) []Defect {
	e := ReadEnforcement(lesson)
	rules := e.matchers()
	if len(rules) == 0 {
		return e.Faults
	}
	field := lesson.Field("examples")
	if field.Key == "" {
		at := max(lesson.Field("deny").Start, lesson.Field("pattern").Start)
		return append(e.Faults, Defect{at, "the lesson enforces a rule but has no examples to show that it works"})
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
			faults = append(faults, Defect{at(example), fmt.Sprintf("%q should match, but no rule stops it", example)})
		}
	}
	for _, rule := range rules {
		if len(faults) == len(e.Faults) && !slices.ContainsFunc(examples["match"], rule.matches) {
			faults = append(faults, Defect{field.Start, fmt.Sprintf("no example under match tries `%s`", rule.source)})
		}
		for _, example := range examples["miss"] {
			if rule.matches(example) {
				faults = append(faults, Defect{at(example), fmt.Sprintf("%q should miss, but `%s` stops it", example, rule.source)})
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
			return denial.stops(shell.Calls(example), onAnyBranch, []string{"."})
		}})
	}
	for _, pattern := range e.Patterns {
		rules = append(rules, matcher{pattern.String(), pattern.MatchString})
	}
	return rules
}
