package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/spf13/cobra"

	"memo/index"
	"memo/internal/git"
	"memo/internal/host"
	"memo/internal/install"
	"memo/internal/learn"
	"memo/internal/plain"
	"memo/memory/workspace"
	"memo/prune"
)

// An overview is the store's status together with how memo is wired in.
type overview struct {
	*workspace.Status
	workspace.Personal
	Installed    []install.Installation `json:"installed"`
	HookError    *host.Failure          `json:"hook_error"`
	Conversation host.Cost              `json:"conversation"`
	Transcripts  bool                   `json:"transcripts"` // the hosts keep some of this project
}

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show the state of memory on one screen",
		Long: `Show how many lessons are confirmed against today's code. Then, for each agent, its lessons,
how full its index is, the tokens that it pays at the start of every task and lint's findings. Then
how lessons are used, what is uncommitted or installed, and the next command worth running.`,
		Example: "  memo status\n  memo status --json",
		Args:    onlyFlags,
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
			o, err := a.overviewOf(cmd.Context(), w)
			if err != nil {
				return err
			}
			return a.report(o, func() {
				a.printTally(o.Lessons)
				a.printAgents(o.Status)
				a.printLayouts(o.Layouts)
				a.printOverview(o, git.Of(w.Store) != nil)
			})
		}),
	}
}

func (a *app) overviewOf(ctx context.Context, w *workspace.Workspace) (overview, error) {
	status, err := w.Status(ctx)
	if err != nil {
		return overview{}, err
	}
	installed := append(host.Agents().Installed(ctx, w.Store), host.Agents().InstalledGlobally(ctx, a.options().Home)...)
	o := overview{status, w.Personal(ctx), installed, host.LastFailure(w.Store.Top, w.Store.Now()), host.TypicalCost(ctx, w.Store), learn.Exist(ctx, w.Store)}
	// Upkeep comes before set-up, except of files that another tool keeps.
	if setUp := o.setUp(len(w.Store.Roots) > 0, git.Of(w.Store) != nil && !w.Store.Detached); o.Next == nil || len(o.Agents)+o.Errors == 0 {
		o.Next = cmp.Or(setUp, o.Next)
	}
	if o.Next != nil {
		o.Next.Command = a.advice(o.Next.Command)
	}
	return o, nil
}

// setUp is the advice for a store that needs no upkeep.
func (o overview) setUp(hasStore, canInstall bool) *workspace.Advice {
	gated := slices.ContainsFunc(o.Installed, func(i install.Installation) bool { return i.Host == install.Git })
	switch {
	case len(o.Agents)+len(o.Layouts) == 0 && o.Transcripts:
		return &workspace.Advice{Command: "memo learn", Why: "there are no lessons yet, and past conversations may hold some"}
	case !hasStore:
		return &workspace.Advice{Command: "memo init", Why: "there is no memory here yet"}
	case canInstall && (len(o.Installed) == 0 || len(o.Installed) == 1 && gated):
		return &workspace.Advice{Command: "memo install", Why: "no agent is set up to recall lessons"}
	case len(o.Agents)+len(o.Layouts) == 0:
		return &workspace.Advice{Command: "memo add", Why: "there are no lessons yet"}
	case canInstall && !gated:
		return &workspace.Advice{Command: "memo install git", Why: "nothing stops a commit that makes a lesson false"}
	case canInstall && o.Lessons.Unconfirmed > 0:
		return &workspace.Advice{Command: "memo recheck", Why: "some lessons have never been checked against the code"}
	}
	return nil
}

func (a *app) printAgents(status *workspace.Status) {
	if len(status.Agents) == 0 {
		if len(status.Layouts) == 0 {
			a.printf("No lessons.\n\n")
		}
		return
	}
	const figures = 62 // the columns that follow an agent's name
	widest := max(cmp.Or(a.width(), math.MaxInt), 80) - figures
	width := len("agent")
	for _, agent := range status.Agents {
		width = min(max(width, lipgloss.Width(plain.Line(agent.Agent))), widest)
	}
	root := ""
	for _, agent := range status.Agents {
		if agent.Root != root {
			if root != "" {
				a.printf("\n")
			}
			root = agent.Root
			a.printf("%s\n%s\n", a.paint(bold, root), a.paint(dim, fmt.Sprintf("%-*s lessons  %-28s tokens errors warnings", width, "agent", "index")))
		}
		name := plain.Cut(plain.Line(agent.Agent), widest)
		a.printf("%s%*s %7d  %s %-17s %6d %s %s\n", name, max(width-lipgloss.Width(name), 0), "", agent.Lessons,
			a.bar(agent.Index, status.Cap), prune.Fullness(agent.Index, status.Cap), agent.Tokens,
			a.figure(red, agent.Errors, len("errors")), a.figure(yellow, agent.Warnings, len("warnings")))
	}
	a.printf("\n")
}

// bar draws how full an index is. It turns yellow where lint starts to warn.
func (a *app) bar(size, limit index.Size) styled {
	const width, nearlyFull = 10, 0.8
	share, colour := size.Share(limit), green
	if share > 1 {
		colour = red
	} else if share >= nearlyFull {
		colour = yellow
	}
	used := prune.Cells(share, width)
	return a.paint(colour, strings.Repeat("█", used)) + a.paint(dim, strings.Repeat("·", width-used))
}

// figure right-aligns a count of findings, in colour unless there are none.
func (a *app) figure(colour style, n, width int) styled {
	if n == 0 {
		colour = dim
	}
	return a.paint(colour, fmt.Sprintf("%*d", width, n))
}

func (a *app) findingCounts(errors, warnings int) styled {
	switch {
	case errors > 0 && warnings > 0:
		return a.paint(red, plain.Count(errors, "error")) + ", " + a.paint(yellow, plain.Count(warnings, "warning"))
	case errors > 0:
		return a.paint(red, plain.Count(errors, "error"))
	case warnings > 0:
		return a.paint(yellow, plain.Count(warnings, "warning"))
	}
	return a.paint(dim, "none")
}

func (a *app) printOverview(o overview, inGit bool) {
	line := func(label, format string, args ...any) {
		a.printf("%s "+format+"\n", append([]any{a.paint(dim, fmt.Sprintf("%-12s", label))}, args...)...)
	}
	archived := 0
	for _, agent := range o.Agents {
		unseen := "the end of its index"
		if agent.Unloaded > 0 {
			unseen = plain.Count(agent.Unloaded, "entry")
		}
		if archived += agent.Archived; agent.Index.Share(o.Cap) > 1 {
			line("Over the cap", "%s", a.paint(red, agent.Agent+" never sees "+unseen))
		}
	}
	if len(o.Agents)+len(o.Layouts) > 0 {
		line("Findings", "%s", a.findingCounts(o.Errors, o.Warnings))
	}
	for _, unchecked := range o.Unchecked {
		line("Not checked", "%s: %s", unchecked.Rule, unchecked.Reason)
	}
	if use := o.Use; use.Used > 0 {
		line("Used here", "%s since %s: %d served, %d opened", plain.Count(use.Used, "lesson"), use.Since, use.Served, use.Opened)
	}
	if failing := o.Use.Failing; len(failing) > 0 {
		line("Not enough", "%s came back although served: %s", plain.Count(o.Use.Recurred, "failure"), plain.List(failing, 2))
	}
	if archived > 0 {
		line("Archived", "%s", plain.Count(archived, "lesson"))
	}
	switch n := len(o.Uncommitted); {
	case !inGit:
		line("Uncommitted", "this is not a git repository")
	case n == 0:
		line("Uncommitted", "nothing")
	case n == 1:
		line("Uncommitted", "%s", o.Uncommitted[0])
	default:
		line("Uncommitted", "%s and %s", o.Uncommitted[0], plain.Count(n-1, "other file"))
	}
	if len(o.Private) > 0 {
		line("Private", "%s", strings.Join(o.Private, ", "))
	}
	a.printPersonal(line, o.Personal, o.Cap)
	if len(o.Installed) == 0 {
		line("Installed", "nothing")
	}
	label := "Installed"
	for _, installed := range o.Installed {
		line(label, "%s", installed.String())
		label = ""
	}
	for _, step := range install.ToDo(o.Installed) {
		line("To do", "%s", a.paint(red, step))
	}
	if len(o.Agents) > 0 {
		line("Conversation", "%s", o.Conversation.String())
	}
	if failure := o.HookError; failure != nil {
		line("Hook error", "%s, %s: %s", failure.Time.Local().Format(time.DateTime), strings.TrimSpace(failure.Host+" "+failure.Event), a.paint(red, failure.Message))
	}
	if o.Transcripts {
		line("Transcripts", learnAdvice)
	}
	if o.Next != nil {
		line("Next", "%s  (%s)", a.paint(bold, o.Next.Command), o.Next.Why)
	}
}
