package learn

import (
	"os"
	"strings"

	"memo/internal/plain"
	"memo/internal/secret"
)

// mask hides secrets, and whose home folder a path is in.
func mask(text string) string {
	text = secret.Mask(text)
	if home, _ := os.UserHomeDir(); len(home) > len("/") {
		text = maskFolder(text, home, false)
	}
	// A transcript may come from another machine. The last two are how Claude Code names a project's folder.
	for _, parent := range [...]string{"/home/", "/Users/", `:\Users\`, `:\\Users\\`, "/-home-", "/-Users-"} {
		text = maskFolder(text, parent, true)
	}
	return text
}

// maskFolder puts a tilde for a folder, or withName, for each folder in it.
func maskFolder(text, folder string, withName bool) string {
	if !strings.Contains(text, folder) {
		return text
	}
	var masked strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		if !found {
			return masked.String() + text
		}
		rest := strings.TrimLeftFunc(after, func(r rune) bool { return !strings.ContainsRune("/\\ \t\r\n\"'`:;,)]>", r) })
		if withName != (len(rest) < len(after)) {
			masked.WriteString(before + folder)
			text = after
			continue
		}
		if folder[0] == ':' && before != "" { // the drive
			before = strings.ToValidUTF8(before[:len(before)-1], "")
		}
		masked.WriteString(before + "~")
		text = rest
	}
}

// excerpt returns the start of a text, masked and safe to print, in memory of its own.
func excerpt(text string, characters int) string {
	const margin = 8 << 10 // for a secret that starts before the cut to be seen whole
	text = strings.TrimSpace(text[:min(len(text), 4*characters+margin)])
	return strings.Clone(plain.Text(plain.Cut(mask(text), characters)))
}
