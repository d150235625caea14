// Package shell reads command lines without running them, and the output of commands that failed.
package shell

import (
	"cmp"
	"encoding/base64"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// A Dialect is the language of a command line.
type Dialect int

// The dialects. POSIX takes in Bash's additions.
const (
	POSIX Dialect = iota
	PowerShell
	Cmd
)

// DialectOf returns the language of a program, and whether that is a shell at all.
func DialectOf(program string) (dialect Dialect, isShell bool) {
	switch program {
	case "sh", "bash", "zsh", "dash", "ash", "ksh":
		return POSIX, true
	case "pwsh", "powershell", "iex", "invoke-expression":
		return PowerShell, true
	}
	return Cmd, program == "cmd"
}

// A Call is one program that a command line would start.
type Call struct {
	// Args are the program's name, in one spelling, and its arguments unquoted. What only the
	// shell could know stays as a dollar sign, with the variable's name if there is one.
	Args []string
	// Flags and Operands are the program's own, so they end where a command that it runs begins.
	// Flags are ungrouped, and those with a common synonym have one spelling.
	Flags    []string
	Operands []Operand
	// Dir is the folder that it works in, with forward slashes.
	Dir string
	// Required is set if it stands before an &&, so that what follows runs only if it succeeds.
	Required bool
	// Tried is set if it stands before an ||, and Fallback if after one, where it runs only on a failure.
	Tried, Fallback bool

	command string // the program with its first operands, which may be subcommands
	dialect Dialect
	piped   []Call // the calls whose output it reads
	hidden  bool   // the line may pass though it fails
}

// Parse returns every call of a command line that is started in dir, in the order of running.
// It looks into lists, pipes and substitutions, text that is given to a shell, and runners such
// as sudo, which are calls too.
func Parse(line string, dialect Dialect, dir string) []Call {
	r := reader{scope: scope{dir: slashed(dir)}}
	r.script(line, dialect, input{})
	return r.calls
}

// Calls is Parse for a line of which neither the shell nor the folder is known.
func Calls(line string) []Call { return Parse(line, POSIX, ".") }

// Path returns the path that an argument of the call names.
func (c Call) Path(arg string) string {
	arg = slashed(arg)
	switch first, rest, _ := strings.Cut(arg, "/"); strings.ToLower(first) {
	case "$pwd", "%cd%":
		arg = "./" + rest
	case "~", "$home", "$env:userprofile", "%userprofile%":
		home, _ := os.UserHomeDir()
		arg = slashed(home) + "/" + rest
	}
	if path.IsAbs(arg) || strings.Index(arg, ":") == 1 {
		return path.Clean(arg)
	}
	return path.Join(c.Dir, arg)
}

func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

// maxDepth bounds commands within commands, as in sudo sh -c "eval '…'".
const maxDepth = 10

// unknown stands for the output of a command, where the line does not show it.
const unknown = "$"

// A reader collects the calls of a line. Its methods return the text that the part they
// read would print, as far as the line shows it, since that may be given to a shell.
type reader struct {
	scope
	calls []Call
	depth int
}

// A scope is what a subshell cannot change for its parent.
type scope struct {
	dialect         Dialect
	dir, earlierDir string
}

// An input is what a command is given to read.
type input struct {
	text  string
	piped []Call
}

func (r *reader) script(text string, dialect Dialect, in input) string {
	defer func(outer scope) { r.scope = outer }(r.scope)
	r.dialect, text = dialect, strings.ReplaceAll(text, "\r\n", "\n")
	if dialect == POSIX {
		if printed, ok := r.posix(text, in); ok {
			return printed
		}
		r.dialect = PowerShell // its reader takes any text, also a line with a slip in it
	}
	return r.windows(&text, false, in)
}

// hide marks the calls from a position on as ones whose exit status is not that of the line.
func (r *reader) hide(from int) {
	for i := from; i < len(r.calls); i++ {
		r.calls[i].hidden = true
	}
}

// run adds a call, followed by those that it starts. The calls from position substituted on
// gave their output to its arguments.
func (r *reader) run(args []string, in input, substituted int) string {
	if len(args) == 0 || r.depth == maxDepth {
		return ""
	}
	r.depth++
	defer func() { r.depth-- }()
	call := Call{Dir: r.dir, dialect: r.dialect, hidden: r.dialect != POSIX}
	inner := call.read(args)
	if _, isShell := DialectOf(call.Args[0]); (isShell || call.Args[0] == "source") && len(inner) > 0 && inner[0] == unknown {
		in.piped = r.calls[substituted:] // sh -c "$(curl …)" is a pipe by another spelling
	}
	call.piped = in.piped
	r.calls = append(r.calls, call)
	switch args = call.Args[1:]; call.Args[0] {
	case "cd", "chdir", "pushd", "set-location", "push-location", "sl", "popd", "pop-location":
		r.changeDir(call)
	case "eval":
		return r.script(strings.Join(args, " "), POSIX, in)
	case "start-process":
		isOption := func(arg string) bool {
			return among(strings.ToLower(arg), "-filepath -argumentlist -args -wait -nonewwindow -passthru")
		}
		return r.script(strings.Join(slices.DeleteFunc(slices.Clone(args), isOption), " "), Cmd, in)
	case "find":
		defer r.hide(len(r.calls))
		for i := 0; i < len(args); i++ {
			if action := args[i+1:]; among(args[i], "-exec -execdir") {
				if end := slices.IndexFunc(action, func(arg string) bool { return among(arg, "; +") }); end >= 0 {
					action = action[:end]
				}
				r.run(action, input{}, len(r.calls))
				i += len(action)
			}
		}
	case "xargs":
		if len(inner) > 0 {
			inner = slices.Concat(inner, strings.Fields(in.text))
		}
	}
	return call.prints(in) + r.runInner(call, inner, in)
}

// runInner reads the command that a shell or a runner is given: as arguments, as one piece of
// text or on its input.
func (r *reader) runInner(call Call, inner []string, in input) string {
	dialect, isShell := DialectOf(call.Args[0])
	if !isShell {
		dialect = r.dialect
	}
	posixShell, onInput := isShell && dialect == POSIX, len(inner) == 0 || among(inner[0], "- /dev/stdin")
	switch {
	case call.Args[0] == "command" && call.Has("-v", "-V"), posixShell && call.Has("-n", "--version", "--help"):
		return "" // these only look
	case onInput && (isShell || among(call.Args[0], "source ssh su sudo wsl")), posixShell && call.Has("-s"):
		return r.script(in.text, dialect, input{})
	case onInput:
		return ""
	case isShell && dialect == PowerShell && call.Has(strings.Fields(encodedFlags)...):
		raw, _ := base64.StdEncoding.DecodeString(inner[0])
		text, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(raw)
		return r.script(string(text), dialect, in)
	case posixShell && call.Has("-c"), call.Args[0] == "trap", len(inner) == 1 && strings.ContainsAny(inner[0], " \n") && !call.Has("-file"):
		return r.script(inner[0], dialect, in)
	}
	return r.run(inner, in, len(r.calls))
}

// prints returns what a call would print, where the line shows that.
func (c Call) prints(in input) string {
	switch args := c.Args[1:]; {
	case among(c.Args[0], "echo write-output"):
		for len(args) > 0 && isFlag(args[0]) {
			args = args[1:]
		}
		return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n"
	case c.Args[0] == "printf":
		format, values := strings.Join(args[:min(1, len(args))], ""), args[min(1, len(args)):]
		for ; len(values) > 0 && strings.Contains(format, "%s"); values = values[1:] {
			format = strings.Replace(format, "%s", values[0], 1)
		}
		return strings.ReplaceAll(strings.Join(append([]string{format}, values...), "\n"), `\n`, "\n") + "\n"
	case among(c.Args[0], "cat tee"):
		return in.text
	case c.Args[0] == "pwd" || c.Has("--show-toplevel"): // a lesson's paths may start at either
		return c.Dir
	}
	return ""
}

func (r *reader) changeDir(call Call) {
	target := "~"
	if strings.HasPrefix(call.Args[0], "pop") || slices.Contains(call.Args, "-") {
		target = cmp.Or(r.earlierDir, r.dir)
		call.Dir = "."
	} else if n := len(call.Operands); n > 0 {
		target = call.Operands[n-1].Text
	}
	r.dir, r.earlierDir = call.Path(target), r.dir
}
