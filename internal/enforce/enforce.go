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
	Faults []Fault
}

// Fault is something wrong with a lesson's enforcement, at an offset in its text.
type Fault struct {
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
	e.Faults = append(e.Faults, Fault{field.Start, fmt.Sprintf(format, args...)})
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
