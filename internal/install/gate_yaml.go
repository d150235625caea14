package install

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	// gateCommand is gateScript on one line that needs no quoting in YAML. Git sets
	// GIT_INDEX_FILE for a commit. Without it, somebody is running the manager by hand
	// or in CI, where checking what is staged would pass whatever is wrong.
	gateCommand = `sh -c 'command -v memo >/dev/null || exit 0; [ -n "$GIT_INDEX_FILE" ] || exec memo lint; ` + checkStaged
	checkStaged = `memo lint --staged; [ $? -ne 1 ] || exit 1; memo check --staged; [ $? -ne 2 ]'`

	lefthookEntry = hookName + `:
  commands:
    memo:
      run: ` + gateCommand + "\n"

	// frameworkEntry always runs, because a commit that only deletes files gives
	// the framework no file names, and such commits are what the gate is for.
	//
	// It names no stage: "pre-commit" is refused before version 3.2, and "commit" is
	// deprecated since 4.0. So it leaves at once at the stages that are not about a commit.
	//
	// The framework does not tell a hook of --all-files, but it then passes the one
	// file that the entry asks for.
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
        ` + checkStaged + ` --
      language: system
      files: ^\.pre-commit-config\.yaml$
      always_run: true
`
	oldStage = "      stages: [commit]\n"
	newStage = "      stages: [pre-commit]\n"

	// formerCommand and formerLines are what earlier versions wrote, and this one does not.
	formerCommand = `sh -c 'command -v memo >/dev/null || exit 0; ` + checkStaged
	formerLines   = "run: " + formerCommand + "\nentry: " + formerCommand + "\npass_filenames: false\n"
)

var errLayout = errors.New("not YAML in block style, so memo cannot add to it and keep the rest as it is")

// addToLefthook adds a command to the team's settings. With local, or if those
// cannot take it, it goes into the personal ones that lefthook lays over them.
func (g *gate) addToLefthook(ctx context.Context, local bool) error {
	if local || g.editConfig(ctx, g.lefthookConfigs("lefthook")[0], withLefthookEntry) != nil {
		path := append(g.lefthookConfigs("lefthook-local"), g.store.Abs("lefthook-local.yml"))[0]
		if err := g.editConfig(ctx, path, withLefthookEntry); err != nil {
			return byHand(err)
		}
		g.note("%s is for this clone only: keep it out of git.", g.store.Rel(path))
	}
	if g.dormant {
		g.note("lefthook has no pre-commit hook in this clone yet: run `lefthook install`.")
	}
	return nil
}

// addToFramework adds a hook to the team's settings. With local, or if those
// cannot take it, it becomes the script that the framework runs before them.
func (g *gate) addToFramework(ctx context.Context, local bool) error {
	if local || g.editConfig(ctx, g.frameworkConfig(), withFrameworkEntry) != nil {
		return g.addToScript(ctx, g.legacyHook())
	}
	return nil
}

// A yamlEdit splices the gate into the lines of a text, since encoding the document
// again would reformat all of it. It returns "" if it cannot. An empty document has a nil root.
type yamlEdit func(text string, root *yaml.Node) string

// editConfig plans putting the gate into a manager's settings, in place of an earlier one.
func (g *gate) editConfig(ctx context.Context, path string, edit yamlEdit) error {
	before, err := g.read(ctx, path)
	if err != nil {
		return err
	}
	after, err := editYAML(before, edit)
	if extension := filepath.Ext(path); extension != ".yml" && extension != ".yaml" {
		err = errLayout
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.store.Rel(path), err)
	}
	g.write(path, before, after, 0)
	if path == g.frameworkConfig() {
		g.note("pre-commit refuses to run until the change is staged: run `git add %s`.", g.store.Rel(path))
	}
	return nil
}

func editYAML(before []byte, edit yamlEdit) ([]byte, error) {
	text, err := withoutGate(string(before))
	if err != nil {
		return nil, err
	} else if before == nil {
		text = newFile
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		return nil, errLayout
	}
	var root *yaml.Node
	if len(document.Content) > 0 && document.Content[0].Tag != "!!null" {
		root = document.Content[0]
	}
	after := edit(text, root)
	if restored, err := withoutGate(after); err != nil || restored != text || !holdsGate([]byte(after)) {
		return nil, errLayout
	}
	return []byte(after), nil
}

// holdsGate reports whether the edited text is still YAML and has the command in its first document.
func holdsGate(text []byte) bool {
	var holds func(*yaml.Node) bool
	holds = func(node *yaml.Node) bool {
		return strings.Contains(node.Value, checkStaged) || slices.ContainsFunc(node.Content, holds)
	}
	var document yaml.Node
	return yaml.Unmarshal(text, &document) == nil && holds(&document)
}

// withLefthookEntry adds as much of lefthookEntry as the settings lack.
func withLefthookEntry(text string, root *yaml.Node) string {
	missing := slices.Collect(strings.Lines(lefthookEntry))
	afterLines, indent := len(slices.Collect(strings.Lines(text))), 0
	for node := root; node != nil; {
		if node.Kind != yaml.MappingNode || node.Style == yaml.FlowStyle || node.Anchor != "" {
			return ""
		}
		indent = node.Content[0].Column - 1
		key, value := entry(node, strings.Trim(missing[0], " :\n"))
		if key == nil {
			// A key of its own would hide the one that a merge brings in.
			if merge, _ := entry(node, "<<"); merge != nil {
				return ""
			}
			break
		}
		if key.Value == "memo" {
			return ""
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

func withFrameworkEntry(text string, root *yaml.Node) string {
	key, repos := entry(root, "repos")
	if key == nil || repos.Kind != yaml.SequenceNode || repos.Style == yaml.FlowStyle {
		return ""
	}
	return insertYAML(text, key.Line, frameworkEntry+stageFor(root), repos.Column-1)
}

// stageFor returns the line that has the hook run at a commit where the settings'
// default_stages would not. It uses the newer name only if they need version 3.2 already.
func stageFor(root *yaml.Node) string {
	_, stages := entry(root, "default_stages")
	hasAny := func(names ...string) bool {
		return slices.ContainsFunc(stages.Content, func(stage *yaml.Node) bool { return slices.Contains(names, stage.Value) })
	}
	switch {
	case stages == nil || hasAny("commit", "pre-commit"):
		return ""
	case hasAny("pre-push", "pre-merge-commit", "pre-rebase"):
		return newStage
	}
	return oldStage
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

func insertYAML(text string, afterLines int, body string, indent int) string {
	return insertLines(text, afterLines, gateMarkers.around(body), indent, lineEnding(text))
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// firstIndent returns the indent of the first line that is neither blank nor a comment.
func firstIndent(text string) int {
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return indentOf(line)
		}
	}
	return 0
}
