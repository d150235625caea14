package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"memo/internal/host"
	"memo/internal/install"
	"memo/templates"
)

const description = "Memory for coding agents that checks itself against git"

// claudePlugin is not the top folder, since Claude Code would load the hooks that Gemini CLI wants there.
const claudePlugin = ".claude-plugin/memo"

// generated lists the files and folders that writePlugins replaces.
var generated = []string{".claude-plugin", "gemini-extension.json", "hooks", "skills"}

type author struct {
	Name string `json:"name"`
}

// A plugin is the manifest of either host, or an entry of the marketplace.
type plugin struct {
	Name        string                     `json:"name"`
	Version     string                     `json:"version,omitempty"`
	Description string                     `json:"description"`
	Author      author                     `json:"author,omitzero"`
	Source      string                     `json:"source,omitempty"`
	Servers     map[string]json.RawMessage `json:"mcpServers,omitempty"`
}

type marketplace struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Owner       author   `json:"owner"`
	Plugins     []plugin `json:"plugins"`
}

// pluginFiles returns the text of each file, by its path. The protocol is in none: a hook gives
// it, and only where the project's instructions do not.
func pluginFiles() (map[string]string, error) {
	changelog, err := os.ReadFile("CHANGELOG.md")
	if err != nil {
		return nil, err
	}
	_, top, _ := strings.Cut(string(changelog), "\n## ")
	version, _, _ := strings.Cut(top, "\n")

	authors := author{"The memo authors"}
	extension := plugin{Name: "memo", Version: strings.TrimSpace(version), Description: description + ". Needs memo on PATH."}
	entry, claude := plugin{Name: "memo", Description: extension.Description, Source: "./" + claudePlugin}, extension
	extension.Servers = map[string]json.RawMessage{"memo": []byte(install.UntypedServer)}
	claude.Author, claude.Servers = authors, map[string]json.RawMessage{"memo": []byte(install.StdioServer)}
	files := map[string]string{
		".claude-plugin/marketplace.json":            indented(marketplace{"memo", description, authors, []plugin{entry}}),
		claudePlugin + "/.claude-plugin/plugin.json": indented(claude),
		"gemini-extension.json":                      indented(extension),
	}
	for folder, hooks := range map[string]install.Hooks{claudePlugin + "/": host.ClaudeHooks(), "": host.GeminiHooks()} {
		if files[folder+"hooks/hooks.json"], err = hooks.For(install.ViaPlugin, "").Add(""); err != nil {
			return nil, err
		}
		for _, skill := range templates.Skills() {
			files[folder+"skills/"+skill.Name+"/SKILL.md"] = skill.Frontmatter + "\n" + skill.Body
		}
	}
	return files, nil
}

func writePlugins() error {
	files, err := pluginFiles()
	if err != nil {
		return err
	}
	for _, name := range generated {
		err = errors.Join(err, os.RemoveAll(name))
	}
	for name, text := range files {
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666))
	}
	return err
}
