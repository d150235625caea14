package install

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
)

// Hooks describes a JSON file in which an agent lists the commands that it runs on events.
type Hooks struct {
	Agent string // the name that memo hook is given
	Path  string
	// Grouped says that handlers sit in groups that share a matcher. Otherwise they
	// are in a flat list, in a file with a version.
	Grouped bool
	Name    string        // of each handler, if the agent wants one
	Unit    time.Duration // of the agent's timeouts; 0 for a second
	Prelude string        // runs before memo
	// Bare says that nothing follows memo on the line, for an agent that appends to it.
	Bare bool
	On   []Trigger

	flags string // of memo hook, with a space before each
}

// A Trigger is an event on which an agent runs memo, and the tools that it is limited to.
type Trigger struct {
	Event, Matcher string
	// Formerly is the matcher that earlier versions wrote, if that was another.
	Formerly string
}

const hooksPart = "hooks"

// Every hook gives up by itself. The agent's timeout only backs that up, with room for a slow start.
const hookTimeout = 10 * time.Second

// Part returns the part that has the agent run memo hook on each trigger.
func (h Hooks) Part() Part { return jsonPart(hooksPart, h.Path, h.invocation(), h.add, h.remove) }

// For is Part for a person's hooks in another file, which say how they were installed.
func (h Hooks) For(via, path string) Part {
	h.flags, h.Path = " --via="+via, path
	return h.Part()
}

// command ends in "exit 0" because some agents block the agent when a hook
// fails, and a teammate may not have memo. Unlike "|| true", PowerShell reads
// it too. Codex trusts a hook by its hash, so the text must stay the same.
// cmd.exe passes that ending to memo as arguments, which [Invoked] allows for.
func (h Hooks) command() string {
	if h.Bare {
		return h.invocation() + h.flags
	}
	return h.guardedCommand()
}

func (h Hooks) guardedCommand() string { return h.Prelude + h.invocation() + h.flags + "; exit 0" }

// wrote reports whether this version or an earlier one writes the command.
func (h Hooks) wrote(command string) bool {
	return command == h.command() || command == h.guardedCommand()
}

// Invoked returns the agent that the arguments of memo hook name.
func Invoked(args []string) string {
	name, _, _ := strings.Cut(strings.Join(args, " "), ";")
	name, _, _ = strings.Cut(strings.TrimSpace(name), " ") // a flag took the semicolon
	return name
}

func (h Hooks) invocation() string { return "memo hook " + h.Agent }

// A hookEntry is a group of handlers, or a handler.
type hookEntry struct {
	Name    string      `json:"name,omitempty"`
	Type    string      `json:"type,omitempty"`
	Command string      `json:"command,omitempty"`
	Matcher string      `json:"matcher,omitempty"`
	Timeout int         `json:"timeout,omitempty"`
	Hooks   []hookEntry `json:"hooks,omitempty"`
}

func (h Hooks) add(f *jsonFile) {
	if _, ok := f.find(nil, "version"); !ok && !h.Grouped {
		f.add(nil, "version", "1")
	}
	for _, t := range h.On {
		h.upgrade(f, t)
		list := f.container("[]", "hooks", t.Event)
		// A hook that somebody has adjusted, or wrote by hand, is theirs to keep.
		if findHandler(f, list, func(command string) bool { return strings.Contains(command, h.invocation()) }) != nil {
			continue
		}
		entry := hookEntry{Name: h.Name, Type: "command", Command: h.command(), Timeout: int(hookTimeout / cmp.Or(h.Unit, time.Second))}
		if h.Grouped {
			entry = hookEntry{Hooks: []hookEntry{entry}}
		}
		entry.Matcher = t.Matcher
		var encoded strings.Builder
		encoder := json.NewEncoder(&encoded)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(entry) // strings and numbers always encode
		f.add(list, "", strings.TrimSpace(encoded.String()))
	}
}

// upgrade brings a handler that an earlier version wrote up to date. It stays in its place,
// with whatever else somebody has set on it.
func (h Hooks) upgrade(f *jsonFile, t Trigger) {
	list, ok := f.find(nil, "hooks", t.Event)
	if !ok {
		return
	}
	found := findHandler(f, list, h.wrote)
	if found == nil {
		return
	}
	if at, ok := f.find(found, "command"); ok && !h.Grouped {
		f.replace(at, h.command())
	}
	entry, matcher := found[:len(list)+1], ""
	if !f.decode(entry, &matcher, "matcher") || t.Formerly == "" || matcher != t.Formerly {
		return
	}
	if len(found) > len(entry) { // the group's matcher serves other handlers too, so memo's gets a new one
		f.remove(found)
	} else if at, ok := f.find(entry, "matcher"); ok {
		f.replace(at, t.Matcher)
	}
}

func (h Hooks) remove(f *jsonFile) {
	text := f.text
	for f.err == nil {
		events, ok := f.find(nil, "hooks")
		var at location
		for i := 0; ok && at == nil && i < len(items(f.at(events))); i++ {
			at = findHandler(f, events.child(i), h.wrote)
		}
		if at == nil {
			break
		}
		f.remove(at)
	}
	if version, ok := f.find(nil, "version"); ok && f.text != text && len(items(&f.root)) == 1 {
		f.remove(version)
	}
}

// findHandler returns the first handler in an event's list whose command matches,
// or the group around it if that holds no other.
func findHandler(f *jsonFile, list location, matches func(command string) bool) location {
	for i := range items(f.at(list)) {
		entry := list.child(i)
		if command := ""; f.decode(entry, &command, "command") && matches(command) {
			return entry
		}
		if group, ok := f.find(entry, "hooks"); ok {
			if handler := findHandler(f, group, matches); handler != nil && len(items(f.at(group))) == 1 {
				return entry
			} else if handler != nil {
				return handler
			}
		}
	}
	return nil
}
