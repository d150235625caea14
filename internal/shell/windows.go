package shell

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// windows reads PowerShell or cmd.exe, of which it knows the quotes, brackets and separators.
// It consumes text to its end, or if nested, up to the bracket that closes it.
func (r *reader) windows(text *string, nested bool, in input) string {
	var printed strings.Builder
	given, pipeline, separator := in, len(r.calls), byte(0)
	fallback := false // an || came before this command
	for *text != "" && (!nested || separator != ')' && separator != '}') {
		first := len(r.calls)
		output := r.run(r.windowsWords(text, separator == '&'), given, first)
		if *text != "" {
			separator, *text = (*text)[0], (*text)[1:]
		}
		for i := first; i < len(r.calls); i++ {
			r.calls[i].Tried, r.calls[i].Fallback = separator == '|' && strings.HasPrefix(*text, "|"), fallback
		}
		if len(r.calls) > first {
			fallback = r.calls[first].Tried
		}
		if separator == '|' && !strings.HasPrefix(*text, "|") && len(r.calls) > first {
			given, *text = input{output, r.calls[pipeline:]}, strings.TrimLeft(*text, " \n")
			continue
		}
		if separator == '&' && strings.HasPrefix(*text, "&") && len(r.calls) > first {
			r.calls[first].Required = true
		}
		printed.WriteString(output)
		given, pipeline = in, len(r.calls)
	}
	return printed.String()
}

// windowsWords consumes one command, up to its separator.
func (r *reader) windowsWords(text *string, called bool) (args []string) {
	for quoted := false; ; {
		*text = strings.TrimLeft(*text, " \t,")
		switch redirection := strings.TrimLeft(*text, "12*"); {
		case *text == "" || strings.IndexByte(";&|\n)}", (*text)[0]) >= 0:
			if quoted && len(args) == 1 && !called && r.dialect == PowerShell {
				return []string{"echo", args[0]} // a string is printed, unless "&" calls it
			}
			return args
		case strings.HasPrefix(*text, "<#"):
			_, *text, _ = strings.Cut(*text, "#>")
		case (*text)[0] == '#' && r.dialect == PowerShell:
			*text = strings.TrimLeftFunc(*text, func(c rune) bool { return c != '\n' })
		case strings.HasPrefix(redirection, ">"):
			*text = strings.TrimLeft(redirection, ">& ")
			r.windowsWord(text)
		case len(args) == 0 && assignment().MatchString(*text):
			_, *text, _ = strings.Cut(*text, "=") // what is assigned is a command like any other
		default:
			quoted = strings.IndexByte(`"'@`, (*text)[0]) >= 0
			if word := r.windowsWord(text); word == "do" && r.dialect == Cmd {
				args = nil
			} else if word != "" {
				args = append(args, word)
			}
		}
	}
}

var assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[$\[][\w$:.,+\[\] ]*=`) })

// windowsWord consumes one word and returns it unquoted.
func (r *reader) windowsWord(text *string) string {
	escape, quotes := byte('`'), `"'`
	if r.dialect == Cmd {
		escape, quotes = '^', `"`
	}
	var word strings.Builder
	for quote := byte(0); *text != ""; {
		c, rest := (*text)[0], (*text)[1:]
		if quote == 0 && strings.IndexByte(" \t,;&|>\n)}", c) >= 0 {
			break
		}
		switch *text = rest; {
		case c == quote:
			quote = 0
		case quote == 0 && strings.IndexByte(quotes, c) >= 0:
			quote = c
		case quote == 0 && c == '@' && (strings.HasPrefix(rest, "'\n") || strings.HasPrefix(rest, "\"\n")):
			rest, *text, _ = strings.Cut(rest[1:], "\n"+rest[:1]+"@") // a here-string
			word.WriteString(rest)
		case c == escape && rest != "" && (quote == 0 || quote == '"' && r.dialect == PowerShell):
			word.WriteString(strings.Trim(rest[:1], "\n"))
			*text = rest[1:]
		case quote == 0 && (c == '(' || c == '{'), quote != '\'' && c == '$' && strings.HasPrefix(rest, "("):
			if c == '$' {
				*text = rest[1:]
			}
			if r.depth++; r.depth < maxDepth {
				word.WriteString(cmp.Or(strings.TrimSpace(r.windows(text, true, input{})), unknown))
			}
			r.depth--
		default:
			word.WriteByte(c)
		}
	}
	return word.String()
}

// asRemoval spells the ways in which Windows deletes files as rm does, so that one entry of a
// lesson covers every system. Any other call comes back as it is.
func asRemoval(args []string) []string {
	if !slices.Contains([]string{"rm", "remove-item", "del", "erase", "rd", "rmdir"}, args[0]) {
		return args
	}
	removal := []string{"rm"}
	for _, arg := range args[1:] {
		switch flag := strings.ToLower(arg); {
		case among(flag, "/s -r -re -rec -recurse"):
			removal = append(removal, "-r")
		case among(flag, "/q /f -fo -for -force"):
			removal = append(removal, "-f")
		case flag == "-whatif" || len(flag) > len("-rfv") && flag[0] == '-' && flag[1] != '-' && arg[1] != flag[1]:
			removal = append(removal, "-"+flag) // a word, and no group of letters
		default:
			removal = append(removal, arg)
		}
	}
	if args[0] == "rmdir" && !slices.Contains(removal, "-r") {
		return args
	}
	return removal
}
