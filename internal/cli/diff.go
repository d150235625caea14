package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
)

func (a *app) diffCommand() *cobra.Command {
	formats, format := []string{"text", "markdown", "json"}, ""
	cmd := &cobra.Command{
		Use:   "diff [REV]",
		Short: "Show what a branch does to memory",
		Long: `Compare the work tree with the commit at which it parted from REV (default: main or master).
New pins, denials and patterns come first, then the lessons added, changed and removed, then
the untouched lessons whose code has changed. Private lessons are left out.`,
		Example: `  memo diff
  memo diff origin/main --format markdown >> "$GITHUB_STEP_SUMMARY"`,
		Args: cobra.MaximumNArgs(1),
		RunE: a.inWorkspace(func(cmd *cobra.Command, w *workspace.Workspace, args []string) error {
			if err := a.takeFormat(cmd, format, formats); err != nil {
				return err
			} else if len(args) == 1 && args[0] == "" {
				return usagef("diff needs a revision, such as origin/main, or no argument")
			}
			c, err := w.Compare(cmd.Context(), strings.Join(args, ""))
			return a.finish(c, err, func() { a.printComparison(c, format == "markdown") })
		}),
	}
	formatFlag(cmd, &format, formats)
	return cmd
}

// mostCompared keeps each list of lessons, and so the whole, within the 65,536 characters of a
// pull request's comment. Pins, denials and patterns are never cut.
const mostCompared = 30

func (a *app) printComparison(c *workspace.Comparison, markdown bool) {
	base := cmp.Or(plain.ShortID(c.Base), "the start")
	title, heading, item, quote := "Since %s: %s\n", "\n%s\n", "  %s\n", func(text string) string { return text }
	if markdown {
		title, heading, item, quote = "### Memory since %s\n\n%s\n", "\n#### %s\n\n", "- %s\n", codeSpan
	}
	section := func(name string, items []string) {
		if len(items) > 0 {
			a.printf(heading, a.paint(bold, name))
		}
		for _, text := range items {
			a.printf(item, text)
		}
	}
	bindings := func(list []workspace.Binding, verb string) (items []string) {
		for _, b := range list {
			items = append(items, quote(b.Path)+verb+b.Say(codeSpan))
		}
		return items
	}
	lessons := func(list []workspace.ComparedLesson, changed bool) (items []string) {
		for _, lesson := range list[:min(len(list), mostCompared)] {
			items = append(items, describeCompared(lesson, changed, quote))
		}
		if len(list) > mostCompared {
			items = append(items, fmt.Sprintf("and %d more, which --json lists", len(list)-mostCompared))
		}
		return items
	}
	if len(c.Added)+len(c.Changed)+len(c.Removed)+len(c.Disturbed) == 0 {
		a.printf(title, base, "no lesson has changed, nor the code that one names.")
	} else {
		a.printf(title, base, fmt.Sprintf("%s added, %d changed, %d removed; %d untouched whose code has changed.",
			plain.Count(len(c.Added), "lesson"), len(c.Changed), len(c.Removed), len(c.Disturbed)))
	}
	section("New pins, denials and patterns", bindings(c.Bindings, " "))
	section("Lifted", bindings(c.Lifted, " no longer "))
	if c.Settings {
		section("Settings", []string{quote(memory.SettingsName) + " has changed"})
	}
	section("Added", lessons(c.Added, false))
	section("Changed", lessons(c.Changed, true))
	section("Removed", lessons(c.Removed, false))
	section("Untouched, but their code has changed", lessons(c.Disturbed, false))
	if len(c.Disturbed) > 0 {
		a.printf("\nCheck them with `memo recheck --since %s`.\n", base)
	}
	section("Not checked", c.Unchecked)
}

func describeCompared(lesson workspace.ComparedLesson, changed bool, quote func(string) string) string {
	const descriptionWidth, mostCode = 160, 3
	var remarks []string
	if lesson.Pinned {
		remarks = append(remarks, "pinned")
	}
	if lesson.From != "" {
		remarks = append(remarks, "was "+quote(lesson.From))
	}
	if changed && !lesson.Reworded {
		remarks = append(remarks, "same wording")
	}
	if len(lesson.Code) > 0 {
		remarks = append(remarks, "code changed: "+quote(plain.List(lesson.Code, mostCode)))
	}
	text := quote(lesson.Path) + ": " + quote(plain.Cut(lesson.Description, descriptionWidth))
	if len(remarks) > 0 {
		text += " (" + strings.Join(remarks, "; ") + ")"
	}
	return text
}

// codeSpan sets a line of untrusted text in Markdown so that none of it is a link, a tag or a mention.
func codeSpan(text string) string {
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
