package shell

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// posix reads a script, and reports whether that is sound Bash.
func (r *reader) posix(script string, in input) (printed string, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", false
	}
	return r.statements(file, in), true
}

// statements reads the outermost statements in a node.
func (r *reader) statements(node syntax.Node, in input) string {
	switch node.(type) {
	case *syntax.Subshell, *syntax.CmdSubst, *syntax.ProcSubst:
		defer func(outer scope) { r.scope = outer }(r.scope)
	}
	var printed strings.Builder
	last := len(r.calls)
	syntax.Walk(node, func(node syntax.Node) bool {
		statement, found := node.(*syntax.Stmt)
		if found {
			r.hide(last)
			last = len(r.calls)
			if printed.WriteString(r.statement(statement, in)); statement.Background || statement.Negated {
				r.hide(last)
			}
		}
		return !found
	})
	switch node.(type) {
	case *syntax.File, *syntax.Block, *syntax.Subshell: // a list has the status of its last statement
	default:
		r.hide(last)
	}
	return printed.String()
}

func (r *reader) statement(statement *syntax.Stmt, in input) string {
	for _, redirect := range statement.Redirs {
		first := len(r.calls)
		if text := r.unquote(cmp.Or(redirect.Hdoc, redirect.Word).Parts, redirect.Hdoc != nil); strings.HasPrefix(redirect.Op.String(), "<") {
			in = input{text, r.calls[first:]}
		}
	}
	first := len(r.calls)
	switch command := statement.Cmd.(type) {
	case nil:
		return ""
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt {
			printed := r.statement(command.X, in)
			for i := first; i < len(r.calls); i++ {
				r.calls[i].Required = true
			}
			return printed + r.statement(command.Y, in)
		}
		if command.Op == syntax.OrStmt {
			printed := r.statement(command.X, in)
			r.hide(first)
			second := len(r.calls)
			printed += r.statement(command.Y, in)
			for i := first; i < len(r.calls); i++ {
				call := &r.calls[i]
				call.Tried, call.Fallback = call.Tried || i < second, call.Fallback || i >= second
			}
			return printed
		}
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			printed := r.statement(command.X, in)
			r.hide(first)
			return r.statement(command.Y, input{printed, r.calls[first:]})
		}
	case *syntax.CallExpr:
		for _, assignment := range command.Assigns {
			r.statements(assignment, input{})
		}
		var args []string
		for _, word := range command.Args {
			args = append(args, r.fields(word)...)
		}
		return r.run(args, in, first)
	}
	return r.statements(statement.Cmd, in)
}

// fields returns the arguments that a word stands for: several, for one such as ./{build,dist}.
func (r *reader) fields(word *syntax.Word) (fields []string) {
	before, rest, _ := strings.Cut(word.Lit(), "{")
	choices, after, closed := strings.Cut(rest, "}")
	if !closed || !strings.Contains(choices, ",") {
		return []string{r.unquote(word.Parts, false)}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		fields = append(fields, before+choice+after)
	}
	return fields
}

// unquote spells a word as the program would receive it.
func (r *reader) unquote(parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescape(part.Value, quoted))
		case *syntax.SglQuoted:
			if part.Dollar {
				part.Value = strings.ReplaceAll(part.Value, `\n`, "\n")
			}
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(r.unquote(part.Parts, true))
		case *syntax.ParamExp:
			r.statements(part, input{}) // a default may be a substitution
			text.WriteString(unknown + cmp.Or(part.Param, &syntax.Lit{}).Value)
		default:
			text.WriteString(cmp.Or(strings.TrimRight(r.statements(part, input{}), "\n"), unknown))
		}
	}
	return text.String()
}

var windowsPath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\.\.?\\|[\w:]\\\w{3}`) })

// unescape drops the backslashes that the shell would. Those of a plain Windows path stay,
// since a lesson's commands are read as POSIX whichever shell its author uses.
func unescape(literal string, quoted bool) string {
	switch {
	case !strings.Contains(literal, `\`):
		return literal
	case quoted || windowsPath().MatchString(literal):
		return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\$`, "$", "\\`", "`").Replace(literal)
	}
	return strings.NewReplacer(`\\`, `\`, `\`, "").Replace(literal)
}

// Quote returns text as one word of a command line that is given as advice.
func Quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangPOSIX)
	if err != nil {
		return "NAME"
	}
	return quoted
}
