package transcript

import "strings"

// Typed returns what a person typed of a message in the user's role, or "" if it is all the
// host's own: a notification, a command's wrapper or output, a summary or an approved plan.
func Typed(message string) string {
	var typed strings.Builder
	for {
		before, name, inner, after := cutElement(message)
		// A program's output may have any closing tag, so nothing after its start is believed.
		if typed.WriteString(before); name == "" || holdsOutput(name) {
			break
		}
		if name == "command-args" {
			typed.WriteString(inner)
		}
		message = after
	}
	text := strings.TrimSpace(typed.String())
	for _, opening := range [...]string{
		interruption, "Implement the following plan:", "Operation stopped by hook:", "Stop hook feedback:", "Base directory for this skill:",
		"This session is being continued from a previous conversation", "Caveat: The messages below were generated", "# AGENTS.md instructions",
		"I ran the following shell command:",
	} {
		if strings.HasPrefix(text, opening) {
			return ""
		}
	}
	return text
}

const interruption = "[Request interrupted by user"

// holdsOutput reports whether a host puts what a program printed into an element of this name.
func holdsOutput(name string) bool {
	switch name[strings.LastIndexAny(name, "-_")+1:] {
	case "stdout", "stderr", "notification", "event":
		return true
	}
	return name == "user_shell_command"
}

// cutElement cuts text around the first element that a host wrote. Such an element starts a line or
// follows another, and its name has a dash or an underscore, which that of HTML has not. One that a
// host is known to write counts anywhere. Since it may quote its own closing tag, it ends at the last
// one before the next element of its name.
func cutElement(text string) (before, name, inner, after string) {
	for from := 0; ; {
		at := strings.IndexByte(text[from:], '<')
		if at < 0 {
			return text, "", "", ""
		}
		before, from = text[:from+at], from+at+1
		rest := strings.TrimLeft(text[from:], "abcdefghijklmnopqrstuvwxyz-_")
		name = text[from : len(text)-len(rest)]
		if !strings.HasPrefix(rest, ">") && !strings.HasPrefix(rest, " ") {
			continue
		}
		lead := strings.TrimRight(before, " \t")
		startsLine := lead == "" || strings.HasSuffix(lead, "\n")
		if isHosts := name == "system-reminder" || startsLine && (strings.ContainsAny(name, "-_") || name == "skill"); !isHosts {
			continue
		}
		closing := "</" + name + ">"
		inner, after, closed := strings.Cut(rest[1:], closing)
		if !closed && lead != "" { // cut short, or no element at all
			return text, "", "", ""
		}
		gap, _, _ := strings.Cut(after, "<"+name)
		if last := strings.LastIndex(gap, closing); last >= 0 {
			after = after[last+len(closing):]
		}
		return before, name, inner, after
	}
}
