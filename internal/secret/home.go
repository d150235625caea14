package secret

import (
	"os"
	"strings"
	"unicode"
)

// MaskHomes puts a tilde for each home folder in a text, which may come from another machine.
func MaskHomes(text string) string {
	if home, _ := os.UserHomeDir(); len(home) > len("/") {
		text = maskFolder(text, home, false)
	}
	// Those with dashes are how Claude Code names a project's folder.
	for _, parent := range [...]string{"/home/", "/Users/", `:\Users\`, `:\\Users\\`, "/-home-", "/-Users-", "--Users-", "-home-", "-Users-", "~"} {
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
		rest := strings.TrimLeftFunc(after, func(r rune) bool {
			return !strings.ContainsRune("/\\ \t\r\n\"'`:;,)]>", r) && (r != '~' || folder != "~")
		})
		name, lead := after[:len(after)-len(rest)], before
		if folder[0] == ':' || strings.HasPrefix(folder, "--") {
			lead = strings.ToValidUTF8(before[:max(0, len(before)-1)], "") // without the drive
		}
		startsWord := lead == "" || strings.ContainsAny(lead[len(lead)-1:], " \t\r\n\"'`=:([/\\")
		switch {
		case withName != (name != ""),
			folder[0] == '-' && (!startsWord || folder == "-home-" && !strings.Contains(name, "-")),             // a flag such as -home-dir
			folder == "~" && (!startsWord || !unicode.IsLetter(rune(name[0])) || !strings.HasPrefix(rest, "/")): // ~Reader, ~1/2
			masked.WriteString(before + folder)
			text = after
		default:
			masked.WriteString(lead + "~")
			text = rest
		}
	}
}
