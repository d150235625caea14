package install

import (
	"encoding/json"
	"reflect"
	"strings"
)

// A trigger is an event on which a host runs memo, and the tools it is limited to.
type trigger struct{ event, matcher string }

// A hookStyle is the way one host spells a hook.
type hookStyle struct {
	host    string
	grouped bool // handlers sit in groups that share a matcher; otherwise in a flat list, in a file with a version
	name    string
	timeout int
	prelude string // runs before memo
}

// command ends in "exit 0" because some hosts block the agent when a hook
// fails, and a teammate may not have memo. Unlike "|| true", PowerShell reads
// it too. Codex trusts a hook by its hash, so the text must stay the same.
func (s hookStyle) command() string { return s.prelude + s.invocation() + "; exit 0" }

func (s hookStyle) invocation() string { return "memo hook " + s.host }

// A hook is a group of handlers, or a handler.
type hook struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type,omitempty"`
	Command string `json:"command,omitempty"`
	Matcher string `json:"matcher,omitempty"`
	Timeout int    `json:"timeout,omitempty"`
	Hooks   []hook `json:"hooks,omitempty"`
}

func hooksPart(path string, style hookStyle, triggers []trigger) part {
	return jsonPart("hooks", path, style.invocation(),
		func(f *jsonFile) error { return style.add(f, triggers) },
		style.remove)
}

func (s hookStyle) add(f *jsonFile, triggers []trigger) error {
	if _, ok := f.find(nil, "version"); !ok && !s.grouped {
		if err := f.add(nil, "version", "1"); err != nil {
			return err
		}
	}
	for _, t := range triggers {
		list, err := f.container("[]", "hooks", t.event)
		if err != nil {
			return err
		}
		// A hook that somebody has adjusted, or wrote by hand, is theirs to keep.
		if handler, _ := s.handler(f, list, func(command string) bool { return strings.Contains(command, s.invocation()) }); handler != nil {
			continue
		}
		entry := hook{Name: s.name, Type: "command", Command: s.command(), Timeout: s.timeout}
		if s.grouped {
			entry = hook{Hooks: []hook{entry}}
		}
		entry.Matcher = t.matcher
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(entry); err != nil {
			return err
		}
		if err := f.add(list, "", strings.TrimSpace(encoded.String())); err != nil {
			return err
		}
	}
	return nil
}

// handler finds the first handler in an event's list whose command matches,
// and the group that holds nothing else, if there is one.
func (s hookStyle) handler(f *jsonFile, list location, matches func(command string) bool) (handler, group location) {
	for i := range items(f.at(list)) {
		entry := list.child(i)
		var command string
		if at, ok := f.find(entry, "command"); ok && f.decode(at, &command) && matches(command) {
			return entry, nil
		}
		if inner, ok := f.find(entry, "hooks"); ok {
			if handler, _ = s.handler(f, inner, matches); handler != nil {
				if len(items(f.at(inner))) == 1 {
					group = entry
				}
				return handler, group
			}
		}
	}
	return nil, nil
}

func (s hookStyle) remove(f *jsonFile) error {
	removed := false
	for at := s.installed(f); at != nil; at = s.installed(f) {
		if err := f.remove(at); err != nil {
			return err
		}
		removed = true
	}
	if version, ok := f.find(nil, "version"); ok && removed && len(items(&f.root)) == 1 {
		return f.remove(version)
	}
	return nil
}

// installed finds one entry that add wrote.
func (s hookStyle) installed(f *jsonFile) location {
	events, ok := f.find(nil, "hooks")
	if !ok {
		return nil
	}
	for i := range items(f.at(events)) {
		switch handler, group := s.handler(f, events.child(i), func(command string) bool { return command == s.command() }); {
		case group != nil:
			return group
		case handler != nil:
			return handler
		}
	}
	return nil
}

func stdioServerPart(path, key string) part {
	return serverPart(path, key, `{"type":"stdio","command":"memo","args":["mcp"]}`)
}

// serverPart lists the MCP server under key. An entry named memo that says
// something else is the user's, and is neither replaced nor removed.
func serverPart(path, key, entry string) part {
	add := func(f *jsonFile) error {
		servers, err := f.container("{}", key)
		if err != nil {
			return err
		}
		if _, ok := f.find(servers, "memo"); ok {
			return nil
		}
		return f.add(servers, "memo", entry)
	}
	remove := func(f *jsonFile) error {
		var ours, found any
		at, ok := f.find(nil, key, "memo")
		if ok && f.decode(at, &found) && json.Unmarshal([]byte(entry), &ours) == nil && reflect.DeepEqual(ours, found) {
			return f.remove(at)
		}
		return nil
	}
	return jsonPart("MCP server", path, `"memo":`, add, remove)
}

func jsonPart(what, path, trace string, add, remove func(*jsonFile) error) part {
	onText := func(edit func(*jsonFile) error) func(string) (string, error) {
		return func(text string) (string, error) {
			f, err := parseJSON(text)
			if err == nil {
				err = edit(f)
			}
			return f.text, err
		}
	}
	return part{what: what, places: []string{path}, create: path, trace: trace, add: onText(add), remove: onText(remove)}
}
