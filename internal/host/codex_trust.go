package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"memo/internal/install"
)

// A codexGroup is a group of handlers as Codex hashes it, with the keys in order.
type codexGroup struct {
	Event   string         `json:"event_name"`
	Hooks   []codexHandler `json:"hooks"`
	Matcher string         `json:"matcher,omitempty"`
}

type codexHandler struct {
	Async   bool   `json:"async"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
	Type    string `json:"type"`
}

// unapprovedInCodex compares memo's hooks with the hashes that Codex keeps of those that its
// user has approved. It skips any other without a word.
func unapprovedInCodex(project *install.Project, folder string) string {
	var events map[string][]codexGroup
	project.Setting(folder+codexHooksFile, &events, "hooks")
	file, approved := project.InMainTree(folder+codexHooksFile), codexApprovals() // linked work trees run the main one's hooks
	for event, groups := range events {
		for i, group := range groups {
			for j, handler := range group.Hooks {
				if !strings.HasPrefix(handler.Command, "memo hook codex") {
					continue
				}
				alone := codexGroup{snakeCase(event), []codexHandler{handler}, group.Matcher}
				identity, _ := json.Marshal(alone) // strings and numbers always encode
				key := fmt.Sprintf("%s:%s:%d:%d", file, alone.Event, i, j)
				if approved[key].Hash != fmt.Sprintf("sha256:%x", sha256.Sum256(identity)) {
					return "approve memo's hooks with /hooks in Codex; it silently skips one that is new, or altered and not approved again"
				}
			}
		}
	}
	return ""
}

type codexApproval struct {
	Hash string `toml:"trusted_hash"`
}

// codexApprovals returns none if the user's settings cannot be read.
func codexApprovals() map[string]codexApproval {
	home, _ := os.UserHomeDir()
	data, _ := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex")), "config.toml"))
	var config struct {
		Hooks struct{ State map[string]codexApproval }
	}
	_ = toml.Unmarshal(data, &config)
	return config.Hooks.State
}

func snakeCase(name string) string {
	var snake []rune
	for i, letter := range name {
		if i > 0 && unicode.IsUpper(letter) {
			snake = append(snake, '_')
		}
		snake = append(snake, unicode.ToLower(letter))
	}
	return string(snake)
}
