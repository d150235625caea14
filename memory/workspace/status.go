package workspace

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"memo/index"
	"memo/internal/git"
	"memo/internal/plain"
	"memo/lint"
	"memo/memory"
	"memo/memory/recheck"
	"memo/memory/usage"
	"memo/prune"
)

// A Status is the state of the whole store.
type Status struct {
	Lessons recheck.Tally `json:"lessons"`
	Agents  []AgentStatus `json:"agents"`
	// Layouts is the memory in other tools' layouts.
	Layouts []LayoutStatus `json:"layouts"`
	Cap     index.Size     `json:"cap"`
	// Errors and Warnings count all of lint's findings, also those outside the agents' folders.
	Errors    int              `json:"errors"`
	Warnings  int              `json:"warnings"`
	Rules     []RuleCount      `json:"rules"` // the same by rule, the commonest first
	Unchecked []lint.Unchecked `json:"unchecked"`
	// Uncommitted lists the files of memory that differ from HEAD, new ones included.
	Uncommitted []string `json:"uncommitted"`
	// Private lists the roots that are kept out of git.
	Private []string `json:"private"`
	// Use is counted on this machine only.
	Use usage.Summary `json:"use"`
	// Next is the upkeep most worth doing, or nil.
	Next *Advice `json:"next"`
}

// An AgentStatus is one index and the lessons that it is for.
type AgentStatus struct {
	Agent    string     `json:"agent"`
	Root     string     `json:"root"`
	Path     string     `json:"path"` // of its folder
	Lessons  int        `json:"lessons"`
	Archived int        `json:"archived"`
	Index    index.Size `json:"index"`
	// Unloaded counts the entries beyond the host's cap.
	Unloaded int `json:"unloaded"`
	// Tokens is what the agent pays at the start of every task: the part of its index
	// that loads, and of the shared one.
	Tokens   int `json:"tokens"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

// A LayoutStatus is one root in another tool's layout.
type LayoutStatus struct {
	Root     string `json:"root"`
	Name     string `json:"name"`
	Guest    bool   `json:"guest"` // memo found it by itself
	Lessons  int    `json:"lessons"`
	Errors   int    `json:"errors"`
	Warnings int    `json:"warnings"`
}

// A RuleCount is the number of errors and warnings under one rule.
type RuleCount struct {
	Rule     string `json:"rule"`
	Findings int    `json:"findings"`
}

// Advice is a command and the reason to run it.
type Advice struct {
	Command string `json:"command"`
	Why     string `json:"why"`
}

// Status sums up the store. It changes nothing.
func (w *Workspace) Status(ctx context.Context) (*Status, error) {
	listing := w.Store.Scan()
	facts, err := prune.Gather(ctx, w.Store, listing)
	if err != nil {
		return nil, err
	}
	status := &Status{Cap: facts.Cap, Unchecked: append([]lint.Unchecked{}, facts.Unchecked...), Uncommitted: []string{}, Private: []string{}}
	status.tally(listing, facts)
	served := listing
	if w.Store.HasGlobal() {
		served = w.Store.ScanWithGlobal()
	}
	status.Use = facts.Use.Sum(served.Active())
	status.Lessons = recheck.Count(facts.Catalog, facts.Statuses)
	status.Next = status.advise(facts)
	if git.Of(w.Store) == nil {
		return status, nil
	}
	var tracked []string
	for _, root := range w.Store.Roots {
		if w.isPrivate(ctx, listing, root) {
			status.Private = append(status.Private, root.Path)
		} else if filepath.IsLocal(root.Path) {
			tracked = append(tracked, root.Path)
		}
	}
	if len(tracked) == 0 {
		return status, nil
	}
	uncommitted, err := git.Of(w.Store).Status(ctx, tracked)
	if err != nil {
		status.Unchecked = append(status.Unchecked, lint.Unchecked{Rule: "uncommitted", Reason: err.Error()})
	}
	status.Uncommitted = append(status.Uncommitted, uncommitted...)
	return status, nil
}

func (s *Status) tally(listing *memory.Listing, facts prune.Facts) {
	s.Agents = []AgentStatus{}
	others := map[*memory.Root]*AgentStatus{}
	rows := map[string]int{} // by the path of the index
	row := func(folder *memory.Folder) *AgentStatus {
		for folder.Archived {
			folder = folder.Parent
		}
		if root := folder.Root; root.Guest || !folder.Indexed() {
			others[root] = cmp.Or(others[root], &AgentStatus{})
			return others[root]
		}
		owner := folder.Owner()
		if _, ok := rows[owner.IndexPath()]; !ok {
			rows[owner.IndexPath()] = len(s.Agents)
			s.Agents = append(s.Agents, AgentStatus{Agent: owner.Agent, Root: owner.Root.Path, Path: owner.Path})
		}
		return &s.Agents[rows[owner.IndexPath()]]
	}
	for _, folder := range listing.Folders {
		if folder.Archived {
			row(folder).Archived += len(folder.Files)
		} else if len(folder.Files)+len(folder.Logs) > 0 || folder.Index != nil {
			row(folder).Lessons += len(folder.Files)
		}
	}
	shared := map[string]int{}
	for _, listed := range facts.Indexes {
		x, agent := listed.Index, &s.Agents[rows[listed.Index.Path]]
		agent.Index, agent.Unloaded = index.Measure(x.Text), len(x.Unloaded(s.Cap))
		if agent.Tokens = plain.Tokens(x.Text[:index.Cutoff(x.Text, s.Cap)]); agent.Agent == memory.Shared {
			shared[agent.Root] += agent.Tokens
		}
	}
	for i := range s.Agents {
		if agent := &s.Agents[i]; agent.Agent != memory.Shared {
			agent.Tokens += shared[agent.Root]
		}
	}
	overview := lint.Report{Findings: slices.Clone(facts.Findings)}
	overview.FoldStale() // to count as a plain run of lint does
	s.Rules = countByRule(overview.Findings)
	for _, finding := range overview.Findings {
		agent := &AgentStatus{}
		if file, ok := listing.File(finding.Path); ok {
			agent = row(file.Folder)
		}
		switch finding.Severity {
		case lint.Error:
			s.Errors, agent.Errors = s.Errors+1, agent.Errors+1
		case lint.Warning:
			s.Warnings, agent.Warnings = s.Warnings+1, agent.Warnings+1
		}
	}
	s.Layouts = []LayoutStatus{}
	for root, sum := range others {
		s.Layouts = append(s.Layouts, LayoutStatus{root.Path, root.Layout.Name, root.Guest, sum.Lessons, sum.Errors, sum.Warnings})
	}
	slices.SortFunc(s.Layouts, func(a, b LayoutStatus) int { return strings.Compare(a.Root, b.Root) })
	slices.SortStableFunc(s.Agents, func(a, b AgentStatus) int { return strings.Compare(a.Root, b.Root) })
}

func countByRule(findings []lint.Finding) []RuleCount {
	byRule := map[string]int{}
	for _, finding := range findings {
		if finding.Severity == lint.Error || finding.Severity == lint.Warning {
			byRule[finding.Rule]++
		}
	}
	counts := []RuleCount{}
	for _, rule := range slices.Sorted(maps.Keys(byRule)) {
		counts = append(counts, RuleCount{rule, byRule[rule]})
	}
	slices.SortStableFunc(counts, func(a, b RuleCount) int { return b.Findings - a.Findings })
	return counts
}

// advise puts first what leaks or is lost unseen, then what takes no thought, then the rest.
func (s *Status) advise(facts prune.Facts) *Advice {
	found := func(test func(lint.Finding) bool) bool { return slices.ContainsFunc(facts.Findings, test) }
	var makeRoom *Advice
	for _, listed := range facts.Indexes {
		if remedy := listed.Index.Remedy(s.Cap, facts.Catalog); remedy != "" {
			makeRoom = &Advice{remedy, "the end of " + listed.Agent + "'s index is never loaded"}
			break
		}
	}
	switch {
	case found(func(f lint.Finding) bool { return f.Rule == "secret" }):
		return &Advice{"memo lint", "a lesson holds a secret"}
	case found(func(f lint.Finding) bool { return f.Rule == "conflict-marker" && memory.IsIndex(f.Path) }):
		return &Advice{"memo index", "an index has a merge conflict"}
	case makeRoom != nil:
		return makeRoom
	case found(func(f lint.Finding) bool { return f.Fixable }):
		return &Advice{"memo lint --fix", "some findings can be mended unattended"}
	case s.Lessons.Changed > 0:
		return &Advice{"memo recheck", "the code under a confirmed lesson has changed"}
	case len(prune.New(facts, prune.Options{}).Steps) > 0:
		return &Advice{"memo prune --interactive", "some lessons look dead, doubled or out of date"}
	case s.Errors > 0:
		return &Advice{"memo lint", "there are errors to mend"}
	}
	return nil
}

// isPrivate reports whether nothing in a root, and no new lesson there, would be committed.
func (w *Workspace) isPrivate(ctx context.Context, listing *memory.Listing, root *memory.Root) bool {
	if filepath.IsLocal(root.Path) {
		if visible, err := git.Of(w.Store).Unignored(ctx, root.Path); err != nil || len(visible) > 0 {
			return false
		}
		return w.Store.Private(ctx, root)
	}
	var files []string // of another work tree, or of none
	for file := range memory.Lessons(listing.Folders) {
		if file.Folder.Root == root {
			files = append(files, file.Path(), file.Folder.IndexPath())
		}
	}
	private := w.Store.PrivateFiles(ctx, files...)
	return w.Store.Private(ctx, root) && !slices.ContainsFunc(files, func(file string) bool { return !private[file] })
}
