package host

import (
	"cmp"
	_ "embed"
	"strings"

	"memo/internal/install"
	"memo/internal/role"
)

//go:embed opencode.js
var opencodePlugin string

// opencode is OpenCode. It runs no commands as hooks, so a plugin passes its events on.
func opencode() adapter {
	return adapter{
		Agent: install.Agent{
			Name:       "opencode",
			Programs:   []string{"opencode"},
			Signs:      []string{".opencode", "opencode.json", "opencode.jsonc"},
			Parts:      opencodeParts,
			RoleFormat: install.RoleFormat{Folder: ".opencode/agents", Suffix: ".md", Header: opencodeRole, Skills: ".agents"},
			Global:     install.Global{Folder: install.FolderIn("XDG_CONFIG_HOME", ".config") + "/opencode", Parts: opencodeGlobal},
		},
		aliases: map[string]string{
			"bash": "Bash", "shell": "Bash", "read": "Read", "write": "Write", "edit": "Edit", "patch": "apply_patch",
		},
		refine: refineOpenCode,
		deaf:   func(e *event) bool { return e.name == "PreCompact" },
		reply: func(_ *event, a answer) any {
			return opencodeReply{Context: a.context, Deny: a.deny, SendBack: a.sendBack}
		},
	}
}

// opencodeServer takes a folder that ends in a slash, or "".
func opencodeServer(project *install.Project, folder string) install.Part {
	files := []string{folder + "opencode.jsonc", folder + "opencode.json"}
	server := install.Server(cmp.Or(project.First(files...), files[1]), "mcp", `{"type":"local","command":["memo","mcp"],"enabled":true}`)
	server.Elsewhere = files
	return server
}

// opencodeGlobal gives the plugin an id of its own, so that a project's can be loaded beside it.
func opencodeGlobal(home *install.Project, folder string) []install.Part {
	script := strings.NewReplacer(`"hook", "opencode"`, `"hook", "opencode", "--via=`+install.ViaGlobal+`"`, `id: "memo"`, `id: "memo-global"`).Replace(opencodePlugin)
	return append([]install.Part{opencodeServer(home, folder+"/"), install.Plugin(folder+"/plugins/memo.js", script)}, install.Skills(".agents")...)
}

func opencodeParts(project *install.Project) []install.Part {
	// Here it is AGENTS.md that hides CLAUDE.md.
	protocol := project.Instructions(install.AgentsFile, install.AgentsFile, "CLAUDE.md")
	plugin := install.Plugin(".opencode/plugins/memo.js", opencodePlugin)
	return append([]install.Part{opencodeServer(project, ""), plugin, protocol}, install.Skills(".agents")...)
}

func opencodeRole(r role.Role) string {
	keys := "mode: subagent\npermission:\n  webfetch: deny\n"
	if !r.Edits {
		keys += "  edit: deny\n"
	}
	return r.Frontmatter(keys)
}

func refineOpenCode(p payload, e *event) {
	if e.name == "PreCompact" {
		e.moment = compacted
	}
	if e.moment == beforeTool && e.command == "" && !e.wrote {
		e.mcpTool = mcpNames(p.text("tool_name"), '_')
	}
	if e.outcome != passed {
		return
	}
	e.printed = p.text("tool_response")
	if code := field[*int](p, "exit_code"); code == nil { // it timed out, or still runs
		e.outcome = unknown
	} else if *code != 0 {
		e.outcome = failed
	}
}

type opencodeReply struct {
	Context  string `json:"context,omitempty"`
	Deny     string `json:"deny,omitempty"`
	SendBack string `json:"sendBack,omitempty"`
}
