package install

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"memo/memory"
	"memo/templates"
)

// A Part is one thing that memo keeps in one of an agent's files.
type Part struct {
	Name string // as reports call it
	Path string // from the top of the work tree
	// Elsewhere lists the files that the part may have been put in when the project had others.
	Elsewhere []string
	// Add and Remove edit the text of the file, where "" stands for no file. Each
	// returns the text as it is when there is nothing to do.
	Add, Remove func(text string) (string, error)
	// Trace shows that a file holds such a part, whoever wrote it.
	Trace string
	// Local is what a local install writes instead, if the agent has a file for personal settings.
	Local *Part
	// Otherwise is what to do by hand when a local install finds the file tracked, or the file is too large to edit.
	Otherwise string

	createsShared bool // where the project has no instruction file, it creates AgentsFile
}

// At returns the same part in another file.
func (p Part) At(path string) *Part {
	p.Path, p.Elsewhere, p.Local = path, nil, nil
	return &p
}

// everywhere returns the part in each file that it may have been put in.
func (p Part) everywhere() []*Part {
	all := []*Part{&p}
	for _, path := range p.Elsewhere {
		all = append(all, p.At(path))
	}
	if p.Local != nil {
		all = append(all, p.Local)
	}
	return all
}

func (p Part) in(text string) bool {
	rest, err := p.Remove(text)
	return err == nil && rest != text
}

// has reports whether some file holds the part, or a hand-written one like it.
func (p *Project) has(part Part) bool {
	return slices.ContainsFunc(part.everywhere(), func(placed *Part) bool {
		text := p.Text(placed.Path)
		return placed.in(text) || part.Trace != "" && strings.Contains(text, part.Trace)
	})
}

// AgentsFile is the instruction file that several agents share.
const AgentsFile = "AGENTS.md"

const instructionsPart = "instructions"

// Instructions is the protocol, in the first of the files that exists, or else in
// a new one. If that file imports AgentsFile, the protocol goes there.
func (p *Project) Instructions(newFile string, files ...string) Part {
	path := cmp.Or(p.First(files...), newFile)
	for line := range strings.Lines(p.Text(path)) {
		if line = strings.TrimSpace(line); line == "@"+AgentsFile || line == "@./"+AgentsFile {
			path = cmp.Or(p.First(AgentsFile), path)
		}
	}
	part := markdown(instructionsPart, path, "", templates.Protocol)
	part.Elsewhere, part.createsShared = append(slices.Clip(files), AgentsFile), newFile == AgentsFile
	return part
}

// LocalInstructions is the protocol in a file that is not committed. A header makes
// the file memo's own, and a preamble goes into the block. Either may be "".
func LocalInstructions(path, header, preamble string) *Part {
	return new(markdown(instructionsPart, path, header, preamble+templates.Protocol))
}

// Skills is each of memo's skills, among the skills in an agent's folder.
func Skills(folder string) (parts []Part) {
	for _, guide := range templates.Skills() {
		parts = append(parts, skill("skill", folder, guide))
	}
	return parts
}

func skill(name, folder string, guide templates.Guide) Part {
	return markdown(name, folder+"/skills/"+guide.Name+"/SKILL.md", guide.Frontmatter, guide.Body)
}

var markdownMarkers = markers{begin: "<!-- memo:begin (memo install rewrites this block) -->", end: "<!-- memo:end -->"}

// BlockIn returns the lines that memo keeps in the text of a Markdown file, if it has any.
func BlockIn(text string) []memory.Span {
	if b, _ := markdownMarkers.find(text); b != nil {
		return []memory.Span{b.whole}
	}
	return nil
}

// ErrNotOurs is returned by a part's Add for a file that has the name memo wants
// for itself. The part is then left out.
var ErrNotOurs = errors.New("the file is there already, and was not written by memo")

// markdown is a marked block. With a header, it has a file to itself.
func markdown(name, path, header, content string) Part {
	return enclosed(name, path, header, "", content)
}

// enclosed is markdown for a file that also needs a footer. A header ends with a line break, and
// a footer starts with one.
func enclosed(name, path, header, footer, content string) Part {
	part := Part{Name: name, Path: path}
	part.Remove = func(text string) (string, error) {
		rest, err := markdownMarkers.cut(text)
		if rest != text && rest == withLineEnding(header+footer, text) {
			return "", err
		}
		return rest, err
	}
	part.Add = func(text string) (string, error) {
		if header != "" && text != "" && !part.in(text) {
			return "", ErrNotOurs
		}
		return markdownMarkers.put(cmp.Or(text, appendParagraph(header, markdownMarkers.around(""))+footer), content)
	}
	return part
}

// pluginHeader marks a script as memo's, to be rewritten or removed as a whole.
const pluginHeader = "// Written by \"memo install\", which rewrites this file unless this line is removed.\n"

// Plugin is a script that does the work of hooks, in a file to itself.
func Plugin(path, script string) Part {
	ours := func(text string) bool { return strings.HasPrefix(text, withLineEnding(pluginHeader, text)) }
	return Part{
		Name: hooksPart, Path: path,
		Add: func(text string) (string, error) {
			if text != "" && !ours(text) {
				return "", ErrNotOurs
			}
			return withLineEnding(pluginHeader+script, text), nil
		},
		Remove: func(text string) (string, error) {
			if ours(text) {
				return "", nil
			}
			return text, nil
		},
	}
}

const serverPart = "MCP server"

// StdioServer is the entry for memo that most lists of MCP servers take.
const StdioServer = `{"type":"stdio","command":"memo","args":["mcp"]}`

// UntypedServer is the same for a list whose entries have no type.
const UntypedServer = `{"command":"memo","args":["mcp"]}`

// Server lists the MCP server under key in a JSON file. An entry named memo that
// says something else is the user's, and is neither replaced nor removed.
func Server(path, key, entry string) Part {
	add := func(f *jsonFile) {
		if _, ok := f.find(nil, key, "memo"); !ok {
			f.add(f.container("{}", key), "memo", entry)
		}
	}
	remove := func(f *jsonFile) {
		var ours, found any
		at, ok := f.find(nil, key, "memo")
		if ok && f.decode(at, &found) && json.Unmarshal([]byte(entry), &ours) == nil && reflect.DeepEqual(ours, found) {
			f.remove(at)
		}
	}
	return jsonPart(serverPart, path, `"memo":`, add, remove)
}

// serverTable has no closing marker: programs that edit TOML put their new
// tables above a final comment, which would land them inside the markers.
const serverTable = `# Added by "memo install", removed by "memo uninstall".
[mcp_servers.memo]
command = "memo"
args = ["mcp"]
`

// TOMLServer lists the MCP server at the end of a TOML file, where a new
// table cannot capture anybody's keys.
func TOMLServer(path string) Part {
	return Part{Name: serverPart, Path: path, Trace: "[mcp_servers.memo]", Add: addServerTable, Remove: removeServerTable}
}

func addServerTable(text string) (string, error) {
	if listed, err := tomlListsMemo(text); listed || err != nil {
		return text, err
	}
	text = appendParagraph(text, serverTable)
	if _, err := tomlListsMemo(text); err != nil {
		return "", errors.New("mcp_servers is an inline table, which cannot be extended")
	}
	return text, nil
}

// removeServerTable leaves a table that somebody has changed or added to.
func removeServerTable(text string) (string, error) {
	if _, err := tomlListsMemo(text); err != nil {
		return "", err
	}
	table := withLineEnding(serverTable, text)
	start := strings.Index(text, table)
	if start < 0 {
		return text, nil
	}
	for line := range strings.Lines(text[start+len(table):]) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			break
		}
		if line != "" && line[0] != '#' {
			return text, nil
		}
	}
	rest := cutParagraph(text, memory.Span{Start: start, End: start + len(table)})
	if listed, err := tomlListsMemo(rest); listed || err != nil {
		return text, err
	}
	return rest, nil
}

func tomlListsMemo(text string) (bool, error) {
	var config struct {
		Servers map[string]struct{} `toml:"mcp_servers"`
	}
	if err := toml.Unmarshal([]byte(text), &config); err != nil {
		reason := strings.TrimPrefix(err.Error(), "toml: ")
		if at, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := at.Position()
			reason = fmt.Sprintf("line %d: %s", line, reason)
		}
		return false, fmt.Errorf("not valid TOML (%s)", reason)
	}
	_, listed := config.Servers["memo"]
	return listed, nil
}
