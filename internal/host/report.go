package host

import (
	"io/fs"
	"os"
	"path"
	"strings"

	"memo/internal/install"
	"memo/internal/plain"
	"memo/internal/role"
)

// reportBreaches says how the last message of a role falls short of its contract, or returns "".
// It asks for the whole report, since only the last message reaches whoever waits for it.
func (h *hook) reportBreaches() string {
	if h.agent == "" || !h.mayProlong || strings.TrimSpace(h.lastMessage) == "" {
		return ""
	}
	// Other hosts also load Claude Code's definitions, after their own.
	definition, found := h.definition(h.host.RoleFormat)
	if !found {
		definition, _ = h.definition(claude().RoleFormat)
	}
	breaches := role.ContractIn(definition).Breaches(h.lastMessage)
	if len(breaches) == 0 {
		return ""
	}
	return plain.Cut(plain.Line(strings.Join(breaches, " ")), longestFailure) +
		" Send the whole report again, and not only what was missing: it replaces the first.\n"
}

// definition returns the text of the agent's file: the one that gives that name, or has it.
func (h *hook) definition(format install.RoleFormat) (text string, found bool) {
	_ = fs.WalkDir(os.DirFS(h.Store.Top), format.Folder, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(file, path.Ext(format.Suffix)) {
			return nil //nolint:nilerr // what cannot be read declares nothing
		}
		doc, err := h.Store.Read(file)
		if err != nil {
			return nil //nolint:nilerr // likewise
		}
		if name := doc.Field("name").Value; name == h.agent || name == "" && strings.TrimSuffix(entry.Name(), format.Suffix) == h.agent {
			text, found = doc.Text, true
			return fs.SkipAll
		}
		return nil
	})
	return text, found
}
