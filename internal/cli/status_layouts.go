package cli

import (
	"memo/internal/plain"
	"memo/memory"
	"memo/memory/workspace"
)

// printLayouts names the memory in other tools' layouts.
func (a *app) printLayouts(layouts []workspace.LayoutStatus) {
	width, guest := 0, false
	for _, layout := range layouts {
		width, guest = max(width, len(layout.Root)+1), guest || layout.Guest
	}
	for _, layout := range layouts {
		about := layout.Name
		if !memory.IsMarkdown(layout.Root) {
			layout.Root += "/"
		}
		if !layout.Guest {
			about += ", owned"
		}
		a.printf("%s%*s  %s (%s)", a.paint(bold, layout.Root), width-len(layout.Root), "", plain.Count(layout.Lessons, "lesson"), about)
		if layout.Errors+layout.Warnings > 0 {
			a.printf(": %s", a.findingCounts(layout.Errors, layout.Warnings))
		}
		a.printf("\n")
	}
	if guest {
		a.printf("%s\n", a.paint(dim, "Read in place. In "+memory.SettingsName+", roots: makes findings there count, and disown: leaves one alone."))
	}
	if len(layouts) > 0 {
		a.printf("\n")
	}
}
