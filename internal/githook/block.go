package githook

import (
	"errors"
	"slices"
	"strings"
)

const (
	beginMark = "# >>> memo: `memo uninstall git` removes this block"
	endMark   = "# <<< memo"

	// gateScript stops a commit only on a verdict: exit status 1 from lint or 2
	// from check. A memo that is missing or cannot run lets it through. The
	// lines set no variable and are safe under "sh -e".
	gateScript = `if command -v memo >/dev/null 2>&1; then
  memo lint --staged || [ $? -ne 1 ] || exit 1
  memo check --staged || [ $? -ne 2 ] || exit 1
fi
`
	// gateCommand is gateScript on one line that needs no quoting in YAML.
	gateCommand = `sh -c 'command -v memo >/dev/null || exit 0; memo lint --staged; [ $? -ne 1 ] || exit 1; memo check --staged; [ $? -ne 2 ]'`

	// newFile heads a file that memo made, which may go again with the block.
	newFile = "# Created by `memo install git`.\n"
)

// callsGate reports whether a hook or a manager's settings run the gate, through
// a block, the published pre-commit hook, or lines that somebody typed.
func callsGate(text []byte) bool {
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == beginMark || line == "- id: memo" || strings.Contains(line, "memo lint --staged") && line[0] != '#' {
			return true
		}
	}
	return false
}

// insertBlock puts the marked and indented body after the given number of lines.
// Where that is the end of a text without a final line break, the result has
// none either, which is how removeBlock knows to restore it so.
func insertBlock(text string, afterLines int, body, indent, lineBreak string) []byte {
	lines := slices.Collect(strings.Lines(text))
	head, tail := strings.Join(lines[:afterLines], ""), strings.Join(lines[afterLines:], "")
	var block strings.Builder
	for line := range strings.Lines(beginMark + "\n" + body + endMark) {
		block.WriteString(indent + strings.TrimSuffix(line, "\n") + lineBreak)
	}
	if head != "" && !strings.HasSuffix(head, "\n") {
		return []byte(head + lineBreak + strings.TrimSuffix(block.String(), lineBreak))
	}
	return []byte(head + block.String() + tail)
}

var errEdited = errors.New("memo's block has been edited; remove it by hand, from `# >>> memo` to `# <<< memo`")

// removeBlock reverses insertBlock. It returns a text without a block as it is,
// and refuses a block that holds lines of somebody else's.
func removeBlock(text []byte) ([]byte, error) {
	lines := slices.Collect(strings.Lines(string(text)))
	find := func(mark string) int {
		return slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) == mark })
	}
	begin, end := find(beginMark), find(endMark)
	if begin < 0 {
		return text, nil
	}
	if end < begin {
		return nil, errEdited
	}
	kept := strings.Join(lines[:begin], "")
	for _, line := range lines[begin+1 : end] {
		if !isOwnLine(line) {
			return nil, errEdited
		}
		// A key that the block opened stays if entries were added under it since.
		if key := strings.TrimSpace(line); (key == hookName+":" || key == "commands:") && indentOf(line) < nextIndent(lines[end+1:]) {
			kept += line
		}
	}
	if !strings.HasSuffix(lines[end], "\n") {
		kept = strings.TrimSuffix(strings.TrimSuffix(kept, "\n"), "\r")
	}
	return []byte(kept + strings.Join(lines[end+1:], "")), nil
}

func isOwnLine(line string) bool {
	line = strings.TrimSpace(line)
	for own := range strings.Lines(gateScript + lefthookEntry + frameworkEntry + "entry: " + gateCommand + "\npass_filenames: false\nstages: [pre-commit]\n") {
		if strings.TrimSpace(own) == line {
			return true
		}
	}
	return line == ""
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// nextIndent returns the indent of the first line that is neither blank nor a comment.
func nextIndent(lines []string) int {
	for _, line := range lines {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return indentOf(line)
		}
	}
	return 0
}
