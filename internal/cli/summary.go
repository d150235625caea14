package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/git"
	"memo/internal/install"
	"memo/internal/plain"
	"memo/memory/workspace"
)

// summarise is memo with no arguments: status in a few lines, or the help where there is no project.
func (a *app) summarise(cmd *cobra.Command, w *workspace.Workspace, _ []string) error {
	o, err := a.overviewOf(cmd.Context(), w)
	if err != nil {
		return err
	}
	found := o.found()
	if len(found) == 0 && git.Of(w.Store) == nil && !a.json {
		a.hideProgress()
		return cmd.Help()
	}
	return a.report(o, func() {
		a.printTally(o.Lessons)
		a.printUnder("Found", found, "no memory, and no transcripts of this project")
		if o.Lessons.Total > 0 {
			a.printUnder("Wrong", o.wrong(), "nothing that lint can tell")
		}
		if o.Next != nil {
			a.printf("%s %s  (%s)\n", a.paint(dim, "Next "), a.paint(bold, o.Next.Command), o.Next.Why)
		}
		a.printf("\n%s\n", a.paint(dim, "memo status has the details, and memo --help the commands."))
	})
}

func (a *app) printUnder(label string, items []string, otherwise string) {
	const most = 6
	if len(items) == 0 {
		items = []string{otherwise}
	}
	for _, item := range plain.Few(items, most) {
		a.printf("%s %s\n", a.paint(dim, fmt.Sprintf("%-5s", label)), item)
		label = ""
	}
}

// found names each place that holds memory, or that could give some.
func (o overview) found() (places []string) {
	for agents := o.Agents; len(agents) > 0; {
		root, lessons, n := agents[0].Root, 0, 0
		for ; n < len(agents) && agents[n].Root == root; n++ {
			lessons += agents[n].Lessons
		}
		place := plain.Count(lessons, "lesson") + " in " + root
		if n > 1 {
			place += fmt.Sprintf(", for %d agents", n)
		}
		places, agents = append(places, place), agents[n:]
	}
	for _, layout := range o.Layouts {
		places = append(places, fmt.Sprintf("%s in %s (%s)", plain.Count(layout.Lessons, "lesson"), layout.Root, layout.Name))
	}
	if o.Transcripts {
		places = append(places, "transcripts of this project's conversations")
	}
	return places
}

// wrong sums up the findings by rule, and adds what keeps lessons from reaching an agent.
func (o overview) wrong() (faults []string) {
	if o.Errors+o.Warnings > 0 {
		var rules []string
		for _, count := range o.Rules {
			rules = append(rules, fmt.Sprintf("%d %s", count.Findings, count.Rule))
		}
		faults = append(faults, fmt.Sprintf("%s, %s: %s", plain.Count(o.Errors, "error"), plain.Count(o.Warnings, "warning"), strings.Join(plain.Few(rules, 3), ", ")))
	}
	for _, agent := range o.Agents {
		if agent.Index.Share(o.Cap) > 1 {
			faults = append(faults, agent.Agent+" never sees the end of its index")
		}
	}
	if !slices.ContainsFunc(o.Installed, func(i install.Installation) bool { return i.Host != install.Git }) {
		faults = append(faults, "no agent is set up to recall these")
	}
	if n := len(o.Unchecked); n > 0 {
		faults = append(faults, plain.Count(n, "check")+" could not be made: "+o.Unchecked[0].Reason)
	}
	return append(faults, install.ToDo(o.Installed)...)
}
