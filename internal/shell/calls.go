// Package shell reads command lines without running them.
package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxScriptDepth bounds scripts within scripts, as in sh -c "eval '…'".
const maxScriptDepth = 4

// Calls returns every program that a command line would start, each with its arguments
// unquoted, in the order written. It looks into lists, pipes, substitutions, `sh -c` and
// wrappers such as sudo; the wrapper is a call too. Variables are not expanded.
func Calls(line string) [][]string {
	return scriptCalls(line, 0)
}

func scriptCalls(script string, depth int) [][]string {
	if depth > maxScriptDepth {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(script, "\r\n", "\n")), "")
	if err != nil {
		return roughCalls(script, depth)
	}
	var calls [][]string
	for node := range syntax.Preorder(file) {
		statement, ok := node.(*syntax.Stmt)
		if !ok {
			continue
		}
		call, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		args := make([]string, len(call.Args))
		for i, word := range call.Args {
			args[i] = unquote(word.Parts)
		}
		calls = append(calls, unwrap(args, depth)...)
		for _, redirect := range statement.Redirs {
			if redirect.Hdoc != nil && isShell(program(args[0])) {
				calls = append(calls, scriptCalls(unquote(redirect.Hdoc.Parts), depth+1)...)
			}
		}
	}
	return calls
}

// roughCalls reads what is not Bash, such as PowerShell or a line with a slip in it, by
// cutting it at the separators outside quotes.
func roughCalls(script string, depth int) [][]string {
	var calls [][]string
	var quote rune
	separates := func(r rune) bool {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		}
		return quote == 0 && strings.ContainsRune(";&|\n{}()", r)
	}
	for piece := range strings.FieldsFuncSeq(script, separates) {
		if args := strings.Fields(piece); len(args) > 0 {
			calls = append(calls, unwrap(args, depth)...)
		}
	}
	return calls
}

// unquote spells a word as the program would receive it. What only the shell could
// know stays as a dollar sign and the variable's name.
func unquote(parts []syntax.WordPart) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(strings.NewReplacer(`\\`, `\`, `\`, "").Replace(part.Value))
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(unquote(part.Parts))
		case *syntax.ParamExp:
			text.WriteByte('$')
			if part.Param != nil {
				text.WriteString(part.Param.Value)
			}
		default:
			text.WriteByte('$')
		}
	}
	return text.String()
}

// unwrap returns a call, followed by those that it starts in turn.
func unwrap(args []string, depth int) [][]string {
	args[0] = program(args[0])
	calls, rest := [][]string{args}, args[1:]
	if depth > maxScriptDepth {
		return calls
	}
	switch name := args[0]; {
	case name == "eval":
		return append(calls, scriptCalls(strings.Join(rest, " "), depth+1)...)
	case isShell(name):
		at := slices.IndexFunc(rest, func(arg string) bool { return IsFlag(arg) && arg[1] != '-' && strings.Contains(arg, "c") })
		if at >= 0 && at+1 < len(rest) {
			return append(calls, scriptCalls(rest[at+1], depth+1)...)
		}
		return calls
	case name == "find":
		at := slices.IndexFunc(rest, func(arg string) bool { return arg == "-exec" || arg == "-execdir" })
		if at < 0 {
			return calls
		}
		rest = rest[at+1:]
	case name == "command" && len(rest) > 0 && strings.EqualFold(rest[0], "-v"):
		return calls
	case len(rest) > 0 && isRunner(name+" "+rest[0]):
		rest = rest[1:]
	case !isRunner(name):
		return calls
	}
	for i, arg := range rest {
		if arg == "" || arg[0] == '-' || strings.Contains(arg, "=") || (arg[0] >= '0' && arg[0] <= '9') {
			continue
		}
		if i > 0 && takesValue(args[0], rest[i-1]) {
			continue
		}
		return append(calls, unwrap(slices.Clone(rest[i:]), depth+1)...)
	}
	return calls
}

// program names a program without its folder or Windows extension.
func program(word string) string {
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(word, `\`, "/")), ".exe")
}

// IsFlag reports whether an argument is an option rather than an operand.
func IsFlag(arg string) bool {
	return len(arg) > 1 && arg[0] == '-'
}

func isShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh":
		return true
	}
	return false
}

// isRunner reports whether a command's job is to start the one in its arguments.
func isRunner(command string) bool {
	switch command {
	case "sudo", "doas", "env", "command", "builtin", "exec", "time", "nice", "ionice", "nohup", "timeout",
		"xargs", "stdbuf", "watch", "npx", "bunx", "uvx",
		"uv run", "poetry run", "pipenv run", "bundle exec", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec",
		"python -m", "python3 -m":
		return true
	}
	return false
}

// takesValue reports whether a runner's flag is followed by a word that is not the command.
func takesValue(runner, flag string) bool {
	switch runner + " " + flag {
	case "sudo -u", "sudo -g", "sudo --user", "doas -u", "env -u", "env -C", "timeout -s", "timeout --signal",
		"xargs -I", "xargs -d", "xargs -a", "npx -p", "npx --package", "uv --with", "uv --project":
		return true
	}
	return false
}
