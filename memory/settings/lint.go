package settings

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"memo/internal/pathglob"

	"go.yaml.in/yaml/v3"
)

// Lint gives rules a severity other than their default:
//
//	lint:
//	  stale-date: off
//	  dead-symbol: error
type Lint []RuleSetting

// A RuleSetting is one line of [Lint]. The linter, which knows the rules, checks the name.
type RuleSetting struct {
	Rule     string
	Severity string // "error", "warning", "info" or "off"
	Line     int
}

// UnmarshalYAML refuses anything but rule names with severities.
func (l *Lint) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode {
		return fmt.Errorf(`line %d: lint takes lines of the form "rule: severity"`, node.Line)
	}
	for pair := range slices.Chunk(node.Content, 2) {
		rule, severity := pair[0].Value, strings.ToLower(pair[1].Value)
		switch severity {
		case "error", "warning", "info", "off":
		case "warn":
			severity = "warning"
		case "false":
			severity = "off"
		default:
			return fmt.Errorf(`line %d: lint takes lines of the form "rule: severity", where the severity is error, warning, info or off`, pair[0].Line)
		}
		*l = append(*l, RuleSetting{Rule: rule, Severity: severity, Line: pair[0].Line})
	}
	return nil
}

// Also lists other Markdown files to lint:
//
//	also:
//	  - CLAUDE.md
//	  - path: .claude/skills/**/*.md
//	    max-words: 800
type Also []AlsoGlob

// An AlsoGlob is one item of [Also].
type AlsoGlob struct {
	Path     string // a file, a folder or a glob
	MaxWords int    // 0 for no cap
}

// UnmarshalYAML takes a list, or one item alone.
func (a *Also) UnmarshalYAML(node *yaml.Node) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		glob, err := parseAlsoGlob(item)
		if err != nil {
			return err
		}
		*a = append(*a, glob)
	}
	return nil
}

func parseAlsoGlob(node *yaml.Node) (AlsoGlob, error) {
	glob := AlsoGlob{Path: node.Value}
	if node.Value == "" && node.Style == yaml.TaggedStyle { // which is how YAML reads an unquoted !glob
		glob.Path = node.Tag
	}
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			switch key, value := pair[0], pair[1].Value; key.Value {
			case "path":
				glob.Path = value
			case "max-words":
				if glob.MaxWords, _ = strconv.Atoi(value); glob.MaxWords <= 0 {
					return glob, fmt.Errorf("line %d: max-words takes a number above 0", key.Line)
				}
			default:
				return glob, fmt.Errorf("line %d: unknown key %q", key.Line, key.Value)
			}
		}
	}
	typed := glob.Path
	if !strings.Contains(typed, "/") && !strings.ContainsAny(typed, "[{! ") { // as typed on Windows, with nothing to escape
		glob.Path = strings.ReplaceAll(typed, `\`, "/")
	}
	if !filepath.IsLocal(strings.TrimLeft(glob.Path, "!/")) {
		return glob, fmt.Errorf("line %d: %q is not a path or a glob inside the repository", node.Line, typed)
	}
	if err := pathglob.Check(glob.Path); err != nil {
		return glob, fmt.Errorf("line %d: this glob %w", node.Line, err)
	}
	return glob, nil
}

// Matches reports whether the list names a file. One that is not Markdown has to be named
// outright, and not by its folder or a wildcard.
func (a Also) Matches(file string, isMarkdown bool) bool {
	var globs []string
	for _, glob := range a {
		if isMarkdown || pathglob.Excludes(glob.Path) || path.Base(glob.Path) == path.Base(file) {
			globs = append(globs, glob.Path)
		}
	}
	return pathglob.Compile(globs...).Match(file)
}

// Matches reports whether the glob names the file, or a folder above it.
func (g AlsoGlob) Matches(file string) bool { return pathglob.Match(g.Path, file) }
