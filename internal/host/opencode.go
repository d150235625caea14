package host

import (
	"cmp"

	"memo/internal/install"
)

// opencode is OpenCode, which runs no commands as hooks.
func opencode() adapter {
	return adapter{
		Agent: install.Agent{
			Name:     "opencode",
			Programs: []string{"opencode"},
			Signs:    []string{".opencode", "opencode.json", "opencode.jsonc"},
			Parts:    opencodeParts,
		},
	}
}

func opencodeParts(project *install.Project) []install.Part {
	files := []string{"opencode.jsonc", "opencode.json"}
	server := install.Server(cmp.Or(project.First(files...), "opencode.json"), "mcp", `{"type":"local","command":["memo","mcp"],"enabled":true}`)
	server.Elsewhere = files
	// Here it is AGENTS.md that hides CLAUDE.md.
	protocol := project.Instructions(install.AgentsFile, install.AgentsFile, "CLAUDE.md")
	return append([]install.Part{server, protocol}, install.Skills(".agents")...)
}
