package automemory

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memo/memory"
)

// Loaded returns the folder whose index Claude Code itself gives to the
// agent of this name, or "". It does so if the agent's definition asks for
// memory, auto memory is on, and it was started at the top of this work tree.
func Loaded(store *memory.Store, agent string) string {
	launched, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), store.Top))
	if agent == "" || err != nil || launched != store.Top {
		return ""
	}
	home, _ := os.UserHomeDir()
	project, user := filepath.Join(store.Top, ".claude"), cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
	scope, defined := memoryScope(filepath.Join(project, "agents"), agent)
	if !defined {
		scope, _ = memoryScope(filepath.Join(user, "agents"), agent)
	}
	root := memory.DefaultRoot
	if scope == "local" {
		root += "-local"
	} else if scope != "project" {
		return ""
	}
	if !autoMemoryOn(filepath.Join(project, "settings.local.json"), filepath.Join(project, "settings.json"), filepath.Join(user, "settings.json")) {
		return ""
	}
	resolved, err := store.Resolve(path.Join(root, agent))
	if err != nil {
		return ""
	}
	return store.Rel(resolved)
}

// memoryScope returns the memory key of the agent's definition under dir.
func memoryScope(dir, agent string) (scope string, defined bool) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, _ error) error {
		if file == "memory" { // a store of lessons, perhaps thousands
			return fs.SkipDir
		}
		if entry == nil || !memory.IsMarkdown(file) {
			return nil
		}
		if definition := readDocument(filepath.Join(dir, file)); definition != nil && definition.Field("name").Value == agent {
			scope, defined = definition.Field("memory").Value, true
			return fs.SkipAll
		}
		return nil
	})
	return scope, defined
}

func readDocument(file string) *memory.Document {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > memory.MaxFileSize {
		return nil
	}
	raw, _ := os.ReadFile(file)
	document, _ := memory.Decode(file, raw)
	return document
}

// autoMemoryOn takes the settings files in order of precedence.
func autoMemoryOn(settingsFiles ...string) bool {
	if slices.Contains([]string{"1", "true"}, strings.ToLower(os.Getenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY"))) {
		return false
	}
	for _, file := range settingsFiles {
		if enabled := readSettings(file).Enabled; enabled != nil {
			return *enabled
		}
	}
	return true
}
