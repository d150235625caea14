// Package automemory knows what Claude Code does with memory by itself: where it keeps
// its private memory for a project, and which index it loads for a subagent.
package automemory

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"memo/memory"
)

// slugLimit is where Claude Code cuts a project's slug and appends a hash.
const slugLimit = 200

// Find returns the memory folder of the project whose main checkout is at top.
// It fails, saying where it looked, if there is none.
func Find(top string) (string, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	config, name := os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("CLAUDE_CODE_PROJECT_DIR_NAME")
	if config == "" {
		config, name = filepath.Join(home, ".claude"), ""
	}
	// The project's shared settings are not asked: a pull could then point an
	// import at any of the user's folders.
	dir := configured(home, filepath.Join(top, ".claude", "settings.local.json"), filepath.Join(config, "settings.json"))
	if dir == "" {
		projects := filepath.Join(config, "projects")
		if name == "" {
			name = projectName(projects, top)
		}
		dir = filepath.Join(projects, name, "memory")
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("no Claude Code memory for this project is at %s", dir)
	}
	return dir, nil
}

// configured returns the first autoMemoryDirectory among the settings files, or "".
func configured(home string, files ...string) string {
	for _, file := range files {
		dir := readSettings(file).Dir
		if rest, found := strings.CutPrefix(dir, "~/"); found {
			return filepath.Join(home, rest)
		} else if filepath.IsAbs(dir) {
			return dir
		}
	}
	return ""
}

// projectName returns the slug of a path: a dash for every UTF-16 unit that is no
// ASCII letter or digit. The hash after a long one is undocumented, so that is
// taken from the one folder that starts alike.
func projectName(projects, top string) string {
	var slug []byte
	for _, unit := range utf16.Encode([]rune(top)) {
		if letter := unit | 0x20; 'a' <= letter && letter <= 'z' || '0' <= unit && unit <= '9' {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	if len(slug) <= slugLimit {
		return string(slug)
	}
	entries, _ := os.ReadDir(projects)
	var alike []string
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), string(slug[:slugLimit])) {
			alike = append(alike, entry.Name())
		}
	}
	if len(alike) != 1 {
		return string(slug[:slugLimit]) + "…"
	}
	return alike[0]
}

// settings is what one of Claude Code's settings files says of memory.
type settings struct {
	Dir     string `json:"autoMemoryDirectory"`
	Enabled *bool  `json:"autoMemoryEnabled"`
}

// readSettings takes a file that cannot be read for one that says nothing.
func readSettings(file string) (said settings) {
	if document := readDocument(file); document == nil || json.Unmarshal([]byte(document.Text), &said) != nil {
		return settings{}
	}
	return said
}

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
