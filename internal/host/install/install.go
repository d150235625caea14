// Package install wires memo into coding agents: their hooks, their list of MCP
// servers, their instruction file and a skill.
//
// [Install] and [Uninstall] only read. They return a [Plan] to show or to apply,
// and refuse as a whole if one file cannot be understood. Every edit is a splice,
// and uninstalling gives back the bytes that were there.
package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/internal/githook"
	"memo/memory"
)

// Git is the name under which the commit gate is installed, like a host.
const Git = "git"

// Install plans wiring the named hosts. With local, it changes no file that git
// tracks, and has git ignore those that it creates.
func Install(ctx context.Context, store *memory.Store, names []string, local bool) (*Plan, error) {
	chosen, err := named(withoutGit(names))
	if err != nil {
		return nil, err
	}
	plan, d := &Plan{top: store.Top}, &draft{store: store}
	var used []*file
	for _, h := range chosen {
		for _, p := range h.parts {
			f, err := plan.put(ctx, d, p, local)
			if err != nil {
				return nil, err
			}
			if f != nil {
				used = append(used, f)
			}
		}
		if h.approval != "" {
			plan.Approvals = append(plan.Approvals, h.approval)
		}
	}
	if err := plan.exclude(ctx, d, used, local); err != nil {
		return nil, err
	}
	if err := plan.keepOriginals(d); err != nil {
		return nil, err
	}
	plan.Changes = d.changes()
	if slices.Contains(names, Git) {
		if git.Of(store) == nil {
			return nil, errors.New("the commit gate needs a git repository; run git init first")
		}
		return plan, plan.addGate(githook.Install(ctx, git.Of(store), local))
	}
	return plan, nil
}

// put adds a part to the draft and returns its file, or notes why it is left out.
func (plan *Plan) put(ctx context.Context, d *draft, p part, local bool) (*file, error) {
	path := p.place(d, local)
	f, err := d.open(path)
	if err != nil {
		return nil, err
	}
	if local && p.local != "" && p.markdown != "" && p.in(path, d.peek(p.place(d, false))) {
		return nil, nil // the agent would read it twice
	}
	text, err := p.put(d, path, f.text)
	if errors.Is(err, errNotOurs) {
		plan.note("%s is not memo's, so the %s was left out", f.path, p.what)
		return nil, nil
	} else if err != nil {
		return nil, f.refuse(err)
	}
	if local && text != f.text {
		if shared, err := tracked(ctx, d.store, f.path); err != nil {
			return nil, err
		} else if shared {
			plan.note("%s is tracked, so it did not get the %s%s", f.path, p.what, prefixed("; ", p.otherwise))
			return nil, nil
		}
	}
	f.edit(p.what, text)
	return f, nil
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// Uninstall plans taking memo out of the named hosts, wherever Install may have
// put it. What another installed host shares with them stays.
func Uninstall(ctx context.Context, store *memory.Store, names []string) (*Plan, error) {
	chosen, err := named(withoutGit(names))
	if err != nil {
		return nil, err
	}
	plan, d := &Plan{top: store.Top}, &draft{store: store}
	needed := stillNeeded(d, names)
	for _, h := range chosen {
		for _, p := range h.parts {
			for _, path := range p.everywhere(d) {
				if err := plan.cut(d, p, path, needed); err != nil {
					return nil, err
				}
			}
		}
	}
	if err := plan.unexclude(d); err != nil {
		return nil, err
	}
	if err := plan.restoreOriginals(d); err != nil {
		return nil, err
	}
	plan.Changes = d.changes()
	if slices.Contains(names, Git) && git.Of(store) != nil {
		return plan, plan.addGate(githook.Uninstall(ctx, git.Of(store)))
	}
	return plan, nil
}

type placement struct {
	file *file
	what string
}

// stillNeeded lists the parts in use by installed hosts other than those named.
func stillNeeded(d *draft, names []string) (needed []placement) {
	for _, h := range hosts() {
		if slices.Contains(names, h.name) || !h.parts[0].present(d) {
			continue
		}
		for _, p := range h.parts {
			for _, local := range []bool{false, true} {
				if f, err := d.open(p.place(d, local)); err == nil {
					needed = append(needed, placement{f, p.what})
				}
			}
		}
	}
	return needed
}

func (plan *Plan) cut(d *draft, p part, path string, needed []placement) error {
	f, err := d.open(path)
	if errors.Is(err, memory.ErrOutside) { // so Install never wrote there
		return nil
	} else if err != nil {
		return err
	}
	if !strings.Contains(f.text, "memo") || slices.Contains(needed, placement{f, p.what}) {
		return nil
	}
	text, err := p.cut(path, f.text)
	if err != nil {
		return f.refuse(err)
	}
	f.edit(p.what, text)
	if p.trace != "" && strings.Contains(text, p.trace) {
		plan.note("%s: the %s there was written or changed by hand, so it stays", f.path, strings.TrimSuffix(p.what, "s"))
	}
	return nil
}

func withoutGit(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == Git })
}

// Detect names the agents that the project has files for, or that are on PATH.
func Detect(store *memory.Store) (names []string) {
	inProject := func(path string) bool { _, err := os.Stat(store.Abs(path)); return err == nil }
	onPath := func(program string) bool { _, err := exec.LookPath(program); return err == nil }
	for _, h := range hosts() {
		if slices.ContainsFunc(h.signs, inProject) || slices.ContainsFunc(h.programs, onPath) {
			names = append(names, h.name)
		}
	}
	slices.Sort(names)
	return names
}

// An Installation is a host that memo is wired into.
type Installation struct {
	Host  string   `json:"host"`
	Parts []string `json:"parts"` // of "hooks", "MCP server", "instructions", "skill" and "commit gate"
}

func (i Installation) String() string {
	return fmt.Sprintf("%s (%s)", i.Host, strings.Join(i.Parts, ", "))
}

// Installed lists the hosts, git among them, that memo is wired into, by name.
func Installed(ctx context.Context, store *memory.Store) []Installation {
	d, list := &draft{store: store}, []Installation{}
	for _, h := range hosts() {
		if !h.parts[0].present(d) {
			continue
		}
		found := Installation{Host: h.name}
		for _, p := range h.parts {
			if p.present(d) && !slices.Contains(found.Parts, p.what) {
				found.Parts = append(found.Parts, p.what)
			}
		}
		list = append(list, found)
	}
	if git.Of(store) != nil {
		if gated, _ := githook.Installed(ctx, git.Of(store)); gated {
			list = append(list, Installation{Git, []string{gatePart}})
		}
	}
	slices.SortFunc(list, func(a, b Installation) int { return strings.Compare(a.Host, b.Host) })
	return list
}

// Wired reports whether memo is in the named agent's own settings.
func Wired(store *memory.Store, name string) bool {
	chosen, err := named([]string{name})
	return err == nil && chosen[0].parts[0].present(&draft{store: store})
}
