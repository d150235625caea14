package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memo/internal/git"
	"memo/memory"
)

// The commit gate goes wherever the repository already keeps its hooks: git's own
// folder, core.hooksPath, husky, lefthook or the pre-commit framework. It is a marked
// block there, in a shell script or in YAML. Paths in the gate's files are absolute.

const (
	gatePart = "commit gate"
	// newFile heads a file that memo made, which may go again with the block.
	newFile = "# Created by `memo install git`.\n"
)

var gateMarkers = markers{"# >>> memo: `memo uninstall git` removes this block", "# <<< memo", true}

// installGate plans adding the gate. With local, it changes no file that is shared through git.
func (plan *Changeset) installGate(ctx context.Context, local bool) error {
	g, err := plan.gate(ctx)
	if err != nil {
		return err
	}
	g.upgrade(ctx, local)
	switch {
	case g.runs():
		return nil
	case g.manager == husky:
		return g.addToHusky(ctx, local)
	case g.manager == lefthook:
		return g.addToLefthook(ctx, local)
	case g.manager == framework:
		return g.addToFramework(ctx, local)
	}
	return g.addToPlainHook(ctx, local)
}

// uninstallGate plans removing the gate from every place where it may have been put,
// also if the repository has changed its hook manager since.
func (plan *Changeset) uninstallGate(ctx context.Context) error {
	g, err := plan.gate(ctx)
	if err != nil {
		return err
	}
	for _, path := range g.everyPlace() {
		before, err := readRegular(path)
		if errors.Is(err, errNotRegular) {
			continue
		} else if err != nil {
			return err
		}
		after, err := withoutGate(string(before))
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", g.store.Rel(path), err)
		case after == string(before):
			if callsGate(before) {
				g.note("%s runs memo in lines that memo did not write; remove them by hand.", g.store.Rel(path))
			}
		case after == wrapperScript && exists(movedAside(path)):
			g.move(movedAside(path), path)
		case slices.Contains([]string{newScript, wrapperScript, newFile}, strings.ReplaceAll(after, "\r", "")):
			g.write(path, before, nil, 0)
		default:
			g.write(path, before, []byte(after), 0)
		}
	}
	return nil
}

func (g *gate) write(path string, before, after []byte, perm fs.FileMode) {
	change := memory.Change{Path: g.store.Rel(path), Before: before, After: after}
	g.Changes = append(g.Changes, FileUpdate{Change: change, Parts: []string{gatePart}, perm: perm})
}

func (g *gate) move(from, to string) {
	g.write(to, nil, nil, 0)
	g.Changes[len(g.Changes)-1].MovedFrom = g.store.Rel(from)
}

// callsGate reports whether a hook or a manager's settings run the gate, through
// a block, the published pre-commit hook, or lines that somebody typed.
func callsGate(text []byte) bool {
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == gateMarkers.begin || line == "- id: memo" || strings.Contains(line, "memo lint --staged") && line[0] != '#' {
			return true
		}
	}
	return false
}

var errEdited = errors.New("memo's block has been edited; remove it by hand, from `# >>> memo` to `# <<< memo`")

// withoutGate returns text without the gate's block. It refuses a block that holds
// lines of somebody else's.
func withoutGate(text string) (string, error) {
	b, err := gateMarkers.find(text)
	if err != nil {
		return "", errEdited
	} else if b == nil {
		return text, nil
	}
	own := slices.Collect(strings.Lines(gateScript + lefthookEntry + frameworkEntry + oldStage + newStage + formerLines))
	var kept strings.Builder
	for line := range strings.Lines(b.inside.In(text)) {
		content := strings.TrimSpace(line)
		if content != "" && !slices.ContainsFunc(own, func(line string) bool { return strings.TrimSpace(line) == content }) {
			return "", errEdited
		}
		// A key that the block opened stays if entries were added under it since.
		if (content == hookName+":" || content == "commands:") && indentOf(line) < firstIndent(text[b.whole.End:]) {
			kept.WriteString(line)
		}
	}
	return replaceLines(text, b.whole, kept.String()), nil
}

var errNotRegular = errors.New("is a link or a folder, which memo does not edit")

// readRegular returns nil for a file that is not there. It follows no link,
// since one that came with the repository may lead anywhere.
func readRegular(path string) ([]byte, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err != nil:
		return nil, nil //nolint:nilerr // a missing file, or a missing folder above it
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s %w", path, errNotRegular)
	}
	return os.ReadFile(path)
}

// read is readRegular for a file that is to get the gate. In the work tree, it also
// refuses a folder that leads outside and a link that is checked out as a plain file.
func (g *gate) read(ctx context.Context, path string) ([]byte, error) {
	if g.shared(path) {
		folder, err := g.store.Resolve(filepath.Dir(path))
		if err != nil {
			return nil, err
		}
		file := g.store.Rel(filepath.Join(folder, filepath.Base(path)))
		if links, err := g.repo.PlainLinks(ctx, g.store.Rel(folder), file); err != nil {
			return nil, err
		} else if len(links) > 0 {
			return nil, fmt.Errorf("%s is reached by a link that git checked out as a plain file, which memo does not edit", file)
		}
	}
	return readRegular(path)
}

// shared reports whether a path is in the work tree, where git may share it with other clones.
func (g *gate) shared(path string) bool {
	return git.Within(g.repo.Top, path) && !git.Within(g.repo.CommonDir, path)
}

func (g *gate) runs() bool {
	return slices.ContainsFunc(g.placesOf(g.manager), func(path string) bool {
		text, _ := os.ReadFile(path) // what cannot be read is not run either
		return callsGate(text)
	})
}

// upgrade rewrites the blocks that earlier versions put into a manager's settings.
func (g *gate) upgrade(ctx context.Context, local bool) {
	for _, path := range append(g.placesOf(lefthook), g.frameworkConfig()) {
		text, _ := readRegular(path)
		if !bytes.Contains(text, []byte(gateMarkers.begin)) || !bytes.Contains(text, []byte(formerCommand)) {
			continue
		}
		edit := withLefthookEntry
		if path == g.frameworkConfig() {
			edit = withFrameworkEntry
		}
		if local && !slices.Contains(g.lefthookConfigs("lefthook-local"), path) {
			g.note("%s has the gate of an earlier memo; run `memo install git --local=false` to upgrade it.", g.store.Rel(path))
		} else if err := g.editConfig(ctx, path, edit); err != nil {
			g.note("the gate of an earlier memo was not upgraded: %v", err)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// byHand adds to an error, if there is one, what to do when memo cannot make the edit.
func byHand(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w; have your pre-commit hook run: %s", err, gateCommand)
}

// A manager is the program that owns a repository's hooks.
type manager int

const (
	none manager = iota
	husky
	lefthook
	framework // pre-commit.com
)

const hookName = "pre-commit"

// A gate is how a repository runs its hooks, and the plan that changes them.
type gate struct {
	*Changeset
	hook    string // the file that git runs before a commit
	manager manager
	// dormant says that the repository is set up for the manager, which has not
	// yet put its hook into this clone. When it does, it will displace any other.
	dormant bool
}

// gate finds out which manager the repository uses.
func (plan *Changeset) gate(ctx context.Context) (*gate, error) {
	if plan.repo == nil {
		return nil, errors.New("the commit gate needs a git repository; run git init first")
	}
	folder, err := plan.repo.HooksDir(ctx)
	if err != nil {
		return nil, err
	}
	g := &gate{Changeset: plan, hook: filepath.Join(folder, hookName)}
	script, _ := os.ReadFile(g.hook) // a hook that cannot be read belongs to no manager
	unclaimed := !exists(g.hook) && folder == filepath.Dir(g.defaultHook())
	switch {
	case filepath.Base(folder) == ".husky", g.hasHuskyRunner():
		g.manager = husky
	case bytes.Contains(script, []byte("File generated by pre-commit")):
		g.manager = framework
	case bytes.Contains(script, []byte("call_lefthook")) && len(g.lefthookConfigs("lefthook")) > 0:
		g.manager = lefthook
	case unclaimed && len(g.lefthookConfigs("lefthook")) > 0:
		g.manager, g.dormant = lefthook, true
	case unclaimed && exists(g.store.Abs(".husky")):
		g.manager, g.dormant = husky, true
	}
	return g, nil
}

// hasHuskyRunner reports whether git runs the generated folder of husky 9,
// whose scripts call those of the same name one level up.
func (g *gate) hasHuskyRunner() bool {
	folder := filepath.Dir(g.hook)
	return filepath.Base(folder) == "_" &&
		(filepath.Base(filepath.Dir(folder)) == ".husky" || exists(filepath.Join(folder, "husky.sh")))
}

// huskyScript is the hook that husky's users write and commit.
func (g *gate) huskyScript() string {
	switch {
	case g.hasHuskyRunner():
		return filepath.Join(filepath.Dir(filepath.Dir(g.hook)), hookName)
	case g.manager == husky && !g.dormant:
		return g.hook
	}
	return g.store.Abs(".husky/" + hookName)
}

// lefthookConfigs returns the files that exist under a name that lefthook reads,
// in its order of preference. The stem is "lefthook" or "lefthook-local".
func (g *gate) lefthookConfigs(stem string) []string {
	var found []string
	for _, extension := range []string{".yml", ".yaml", ".json", ".jsonc", ".toml"} {
		for _, prefix := range []string{"", ".", ".config/"} {
			if path := g.store.Abs(prefix + stem + extension); exists(path) {
				found = append(found, path)
			}
		}
	}
	return found
}

func (g *gate) frameworkConfig() string { return g.store.Abs(".pre-commit-config.yaml") }

// legacyHook is where the pre-commit framework keeps, and still runs, the hook that it displaced.
func (g *gate) legacyHook() string { return g.hook + ".legacy" }

func (g *gate) defaultHook() string { return filepath.Join(g.repo.CommonDir, "hooks", hookName) }

// placesOf lists the files from which a manager would run the gate.
func (g *gate) placesOf(m manager) []string {
	switch m {
	case husky:
		return []string{g.hook, g.huskyScript()}
	case lefthook:
		return append(g.lefthookConfigs("lefthook"), g.lefthookConfigs("lefthook-local")...)
	case framework:
		return []string{g.frameworkConfig(), g.legacyHook()}
	default:
		return []string{g.hook}
	}
}

func (g *gate) everyPlace() []string {
	// lefthook renames the hook that it displaces to ".old".
	places := slices.Concat([]string{g.defaultHook(), g.hook + ".old"}, g.placesOf(husky), g.placesOf(lefthook), g.placesOf(framework))
	slices.Sort(places)
	return slices.Compact(places)
}
