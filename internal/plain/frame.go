package plain

import "strings"

// The frame sets untrusted text apart for a model. What stands inside must have been through [DefuseTags].
const (
	FrameOpen  = "<memo-notes>\n"
	FrameClose = "</memo-notes>"
)

// DefuseTags puts a backslash into every closing tag, and into opening tags like
// those that memo and the hosts frame text with. Generics and comparisons stay.
func DefuseTags(text string) string {
	pieces := strings.Split(text, "<")
	for i, piece := range pieces[1:] {
		tag := strings.ToLower(strings.TrimLeft(piece[:min(len(piece), 32)], " \t"))
		for _, opening := range [...]string{"/", "memo-", "system-", "system>", "hook_"} {
			if strings.HasPrefix(tag, opening) {
				pieces[i+1] = `\` + piece
			}
		}
	}
	return strings.Join(pieces, "<")
}

// Indent puts a margin before each line of a text, and leaves out the blank ones.
func Indent(margin, text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			out.WriteString(margin + line + "\n")
		}
	}
	return out.String()
}
