package githook

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	lefthookEntry = hookName + `:
  commands:
    memo:
      run: ` + gateCommand + "\n"

	// frameworkEntry always runs, because a commit that only deletes files gives
	// the framework no file names, and such commits are what the gate is for.
	frameworkEntry = `- repo: local
  hooks:
    - id: memo
      name: memo
      entry: |
        sh -c 'command -v memo >/dev/null || exit 0
        [ -z "$PRE_COMMIT_REMOTE_NAME$PRE_COMMIT_CHECKOUT_TYPE$PRE_COMMIT_IS_SQUASH_MERGE" ] || exit 0
        [ -z "$PRE_COMMIT_REWRITE_COMMAND$PRE_COMMIT_PRE_REBASE_UPSTREAM" ] || exit 0
        [ -z "$PRE_COMMIT_FROM_REF" ] || exec memo lint --since "$PRE_COMMIT_FROM_REF"
        if [ -z "$GIT_INDEX_FILE" ] && { [ $# -gt 0 ] || git diff --cached --quiet; }; then exec memo lint; fi
        memo lint --staged; [ $? -ne 1 ] || exit 1; memo check --staged; [ $? -ne 2 ]' --
      language: system
      files: ^\.pre-commit-config\.yaml$
      always_run: true
`
)

var errLayout = errors.New("not YAML in block style, so memo cannot add to it and keep the rest as it is")

// addToLefthook adds a command to the team's settings. With local, or if those
// cannot take it, it goes into the personal ones that lefthook lays over them.
func (s *setup) addToLefthook(local bool) (Plan, error) {
	var plan Plan
	change, err := editConfig(s.lefthookConfigs("lefthook")[0], withLefthookEntry)
	if local || err != nil {
		path := append(s.lefthookConfigs("lefthook-local"), s.inTree("lefthook-local.yml"))[0]
		if change, err = editConfig(path, withLefthookEntry); err != nil {
			return Plan{}, byHand(err)
		}
		plan.Notes = append(plan.Notes, s.display(path)+" is for this clone only: keep it out of git.")
	}
	if s.dormant {
		plan.Notes = append(plan.Notes, "lefthook has no pre-commit hook in this clone yet: run `lefthook install`.")
	}
	plan.Changes = []Change{change}
	return plan, nil
}

// addToFramework adds a hook to the team's settings. With local, or if those
// cannot take it, it becomes the script that the framework runs before them.
func (s *setup) addToFramework(local bool) (Plan, error) {
	change, err := editConfig(s.frameworkConfig(), withFrameworkEntry)
	if local || err != nil {
		return s.addToScript(s.legacyHook())
	}
	return Plan{
		Changes: []Change{change},
		Notes:   []string{"pre-commit refuses to run until the change is staged: run `git add " + s.display(change.Path) + "`."},
	}, nil
}

// editConfig plans an edit of a YAML file that splices lines in, since encoding
// the document again would reformat all of it. An empty document has a nil root.
func editConfig(path string, edit func(text string, root *yaml.Node) ([]byte, error)) (Change, error) {
	before, err := readRegular(path)
	if err != nil {
		return Change{}, err
	}
	text := string(before)
	if before == nil {
		text = newFile
	}
	var document yaml.Node
	if !slices.Contains([]string{".yml", ".yaml"}, filepath.Ext(path)) || yaml.Unmarshal([]byte(text), &document) != nil {
		return Change{}, fmt.Errorf("%s: %w", path, errLayout)
	}
	var root *yaml.Node
	if len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
		root = document.Content[0]
	}
	after, err := edit(text, root)
	if err != nil || !holdsGate(after) {
		return Change{}, fmt.Errorf("%s: %w", path, errLayout)
	}
	return Change{Path: path, Before: before, After: after}, nil
}

// holdsGate reports whether the edited text is still YAML and has the command in its first document.
func holdsGate(text []byte) bool {
	var holds func(*yaml.Node) bool
	holds = func(node *yaml.Node) bool {
		return strings.Contains(node.Value, "memo lint --staged;") || slices.ContainsFunc(node.Content, holds)
	}
	var document yaml.Node
	return yaml.Unmarshal(text, &document) == nil && holds(&document)
}

// withLefthookEntry adds as much of lefthookEntry as the settings lack.
func withLefthookEntry(text string, root *yaml.Node) ([]byte, error) {
	missing := slices.Collect(strings.Lines(lefthookEntry))
	afterLines, indent := len(slices.Collect(strings.Lines(text))), 0
	for node := root; node != nil; {
		if node.Kind != yaml.MappingNode || node.Style == yaml.FlowStyle || node.Anchor != "" {
			return nil, errLayout
		}
		indent = node.Content[0].Column - 1
		key, value := entry(node, strings.Trim(missing[0], " :\n"))
		if key == nil {
			// A key of its own would hide the one that a merge brings in.
			if merge, _ := entry(node, "<<"); merge != nil {
				return nil, errLayout
			}
			break
		}
		if key.Value == "memo" {
			return nil, errLayout
		}
		missing, afterLines, indent, node = missing[1:], key.Line, indent+2, value
		if value.Tag == "!!null" {
			break
		}
	}
	var body strings.Builder
	for _, line := range missing {
		body.WriteString(line[indentOf(missing[0]):])
	}
	return insertYAML(text, afterLines, body.String(), indent)
}

func withFrameworkEntry(text string, root *yaml.Node) ([]byte, error) {
	key, repos := entry(root, "repos")
	if key == nil || repos.Kind != yaml.SequenceNode || repos.Style == yaml.FlowStyle {
		return nil, errLayout
	}
	return insertYAML(text, key.Line, frameworkEntry, repos.Column-1)
}

// entry returns the key and value of a mapping's entry, or nils.
func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping == nil || mapping.Kind != yaml.MappingNode {
		return nil, nil
	}
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

func insertYAML(text string, afterLines int, body string, indent int) ([]byte, error) {
	// YAML also ends lines at a lone carriage return, and then counts more than there are.
	if afterLines > len(slices.Collect(strings.Lines(text))) {
		return nil, errLayout
	}
	lineBreak := "\n"
	if strings.Contains(text, "\r\n") {
		lineBreak = "\r\n"
	}
	edited := insertBlock(text, afterLines, body, strings.Repeat(" ", indent), lineBreak)
	if restored, err := removeBlock(edited); err != nil || string(restored) != text {
		return nil, errLayout
	}
	return edited, nil
}
