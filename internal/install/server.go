package install

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"memo/memory"

	"github.com/pelletier/go-toml/v2"
)

const serverPart = "MCP server"

// StdioServer is the entry for memo that most lists of MCP servers take.
const StdioServer = `{"type":"stdio","command":"memo","args":["mcp"]}`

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
