package host

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memo/internal/git"
	"memo/internal/plain"
	"memo/internal/txn"
	"memo/lint"
	"memo/memory"
	"memo/memory/usage"
	"memo/memory/workspace"
)

const (
	// justNow is how recently a file must have changed to be the work of the
	// command that named it. Most commands end within seconds.
	justNow = 2 * time.Minute
	// mostFindings is more than an agent will mend in one edit.
	mostFindings   = 10
	longestFinding = 600 // characters
)

// watchMemory deals with those of a tool's files that are in memory, and returns
// the others that are in the work tree.
func (h *hook) watchMemory(ctx context.Context, out *frame, paths []string) (others []string, err error) {
	written := h.writtenByCommand()
	for _, file := range paths {
		switch _, inMemory := h.Store.Classify(file); {
		case !inMemory:
			if !filepath.IsAbs(filepath.FromSlash(file)) {
				others = append(others, file)
			} else if !h.wrote && (h.command == "" || !h.mayWrite()) && h.Store.IsGlobal(file) {
				h.countOnce(openedMark, usage.Tally{Opened: 1}, file)
			}
		case h.wrote:
			written = append(written, file)
		case h.command == "": // the agent has read it whole
			h.conversation.mark(shownMark + file)
			fallthrough
		case !h.mayWrite():
			h.markEntriesSeen(file)
			h.countOnce(openedMark, usage.Tally{Opened: 1}, file)
		}
	}
	if len(written) == 0 {
		return others, nil
	}
	for _, file := range written {
		h.conversation.mark(wroteMark+file, shownMark+file)
		h.markEntriesSeen(file)
	}
	return others, errors.Join(txn.Snapshot(ctx, h.Store, written...), h.addFindings(ctx, out, written))
}

// writtenByCommand returns the files in memory that the command names and that have
// just changed. Parsing it would miss scripts, and names that follow a cd.
func (h *hook) writtenByCommand() (written []string) {
	nearMemory := func(root *memory.Root) bool {
		return strings.Contains(h.command+h.workdir+filepath.ToSlash(h.dir), path.Base(root.Path))
	}
	if !strings.Contains(strings.ToLower(h.command), ".md") || !slices.ContainsFunc(h.Store.Roots, nearMemory) || !h.mayWrite() {
		return nil
	}
	for _, folder := range h.Store.Scan().Active() {
		for _, file := range folder.OnDisk() {
			if h.Store.Now().Sub(file.ModTime()) > justNow || !strings.Contains(h.command, file.Name) {
				continue
			}
			if version := fmt.Sprint(checkedMark, file.Path(), "@", file.ModTime().UnixNano()); !h.conversation.has(version) {
				h.conversation.mark(version)
				written = append(written, file.Path())
			}
		}
	}
	return written
}

// addFindings reports on the written files, and on the size of their indexes. That
// a lesson has no index line is no finding yet: the agent may be about to write it.
func (h *hook) addFindings(ctx context.Context, out *frame, written []string) error {
	listing := h.Store.Scan()
	var paths []string
	for _, name := range written {
		if file, ok := listing.File(name); ok && !file.Folder.Archived {
			paths = append(paths, name)
			if index := file.Folder.Owner().Index; index != nil {
				paths = append(paths, index.Path())
			}
		}
	}
	if len(paths) == 0 {
		return nil
	}
	report, err := h.Lint(ctx, lint.Options{Paths: paths, Listing: listing})
	if err != nil {
		return err
	}
	var lines []string
	for _, f := range report.Findings {
		if f.Rule == "index-size" || slices.Contains(written, f.Path) && f.Rule != "unindexed" && f.Severity != lint.Info {
			line := fmt.Sprintf("%s:%d: %s: %s (%s). %s", f.Path, f.Line, f.Severity, f.Message, f.Rule, f.Help)
			lines = append(lines, plain.Cut(plain.Line(line), longestFinding))
		}
	}
	if more := len(lines) - mostFindings; more > 0 {
		lines = append(lines[:mostFindings], fmt.Sprintf("and %d more; `memo lint` lists them", more))
	}
	out.section("memo checked what was just written to memory, and found:", strings.Join(lines, "\n"))
	return nil
}

// indexNewLessons adds the index lines that were left unwritten in this turn. A
// lesson that was committed without one is not this turn's doing, and a turn that
// wrote nothing leaves the work tree alone.
func (h *hook) indexNewLessons(ctx context.Context) error {
	wrote := h.conversation.withPrefix(wroteMark)
	if h.moment == subagentDone && len(wrote) == 0 { // others may be between their two steps
		return nil
	}
	wanted, err := h.Index(ctx, workspace.IndexRequest{AddOnly: true, Check: true})
	var missing []string
	for _, index := range wanted.Indexes {
		missing = append(missing, index.Added...)
	}
	if err != nil || len(missing) == 0 {
		return err
	}
	committed, err := h.committed(ctx)
	known := err == nil // or every lesson would pass for a new one
	var agents []string
	listing := h.Store.Scan()
	for _, lesson := range missing {
		if slices.Contains(wrote, lesson) || h.moment == turnDone && known && !committed[lesson] {
			if file, listed := listing.File(lesson); listed {
				agents = append(agents, file.Folder.Agent)
			}
		}
	}
	slices.Sort(agents)
	for _, agent := range slices.Compact(agents) {
		_, indexErr := h.Index(ctx, workspace.IndexRequest{Agent: agent, AddOnly: true})
		err = errors.Join(err, indexErr)
	}
	return err
}

// committed returns the set of files in memory that HEAD has; none without git or a commit.
func (h *hook) committed(ctx context.Context) (map[string]bool, error) {
	if git.Of(h.Store) == nil || git.Of(h.Store).Head().Commit == "" {
		return nil, nil
	}
	roots := []string{memory.DefaultRoot}
	for _, root := range h.Store.Roots {
		if filepath.IsLocal(root.Path) {
			roots = append(roots, root.Path)
		}
	}
	entries, err := git.Of(h.Store).TreeFiles(ctx, "HEAD", roots...)
	files := map[string]bool{}
	for _, entry := range entries {
		files[entry.Path] = true
	}
	return files, err
}
