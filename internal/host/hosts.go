package host

import (
	"fmt"
	"strings"

	"memo/internal/install"
	"memo/memory"
)

// hosts is the table of all hosts. Each has a file of its own.
func hosts() []adapter {
	return []adapter{claude(), codex(), gemini(), cursor(), copilot(), opencode()}
}

// An adapter is all that sets one host apart: how memo is installed in it, what its
// payloads mean and how it is answered. Only Agent and reply are required.
type adapter struct {
	install.Agent

	// aliases gives Claude Code's name for each event and tool that this host calls otherwise.
	aliases map[string]string
	// refine corrects an event from the parts of the payload that only this host has.
	refine func(payload, *event)
	// intercepts reports whether a payload for another host's hook was sent by this one,
	// which also runs that host's hooks.
	intercepts func(other string, p payload) bool

	// deaf reports whether text in the reply to this event would not reach the model.
	deaf func(*event) bool
	// preloaded returns the folder whose index the host gives to an agent by itself, or "".
	preloaded func(store *memory.Store, agent string) string
	// reply puts an answer into the value that is sent back as JSON.
	reply func(*event, answer) any
	// silence is what to print when there is nothing to say.
	silence []byte
}

// An answer is what the core has to say. At most one field is set, and none can
// approve anything: a hook that allows a command skips the user's own prompt.
type answer struct {
	context  string // for the model to read
	deny     string // why the command must not run
	sendBack string // why the turn must not end
}

// Agents returns every host, as the installer sees it.
func Agents() (all install.Agents) {
	for _, host := range hosts() {
		all = append(all, host.Agent)
	}
	return all
}

// named returns the host of that name, or the zero adapter.
func named(name string) adapter {
	for _, host := range hosts() {
		if host.Name == name {
			return host
		}
	}
	return adapter{}
}

// sender returns the host that sent a payload to the hook of the named one.
func sender(name string, p payload) (adapter, error) {
	for _, host := range hosts() {
		if host.intercepts != nil && host.intercepts(name, p) {
			return host, nil
		}
	}
	host := named(name)
	if host.Name == "" {
		return host, fmt.Errorf("unknown host; choose from %s", strings.Join(Agents().Names(), ", "))
	}
	return host, nil
}

func (a adapter) hears(e *event) bool { return a.deaf == nil || !a.deaf(e) }
