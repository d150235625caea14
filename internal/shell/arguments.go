package shell

import (
	"path"
	"slices"
	"strings"
)

// An Operand is an argument that is no flag.
type Operand struct {
	Text string
	// Value is set for what is known to be a flag's value, and AfterFlag for what may be.
	Value, AfterFlag bool
}

// isFlag reports whether an argument is an option rather than an operand.
func isFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' && arg[1] != ' ' }

// Has reports whether the call has any of the flags.
func (c Call) Has(flags ...string) bool {
	return slices.ContainsFunc(flags, func(flag string) bool { return slices.Contains(c.Flags, flag) })
}

// programName names a program without its folder, Windows extension or version, in lower case,
// since Windows and macOS ignore case.
func programName(word string) string {
	name, _, _ := strings.Cut(strings.ToLower(path.Base(slashed(strings.TrimPrefix(word, "@")))), "@") // npx prisma@6
	if extension := path.Ext(name); among(extension, ".exe .cmd .bat .ps1") {
		name = strings.TrimSuffix(name, extension)
	}
	switch bare := strings.TrimRight(name, "0123456789."); {
	case bare == "python" || bare == "pip":
		return bare
	case name == "py":
		return "python"
	case name == ".":
		return "source"
	}
	return name
}

// read sorts a call's arguments into flags and operands, and returns the command that it runs
// in turn, if it is a runner.
func (c *Call) read(args []string) (inner []string) {
	program := programName(args[0])
	// PowerShell's flags are words in any case. A lesson spells its commands as Stop-Process.
	cmdlet := strings.Contains(program, "-") && (c.dialect == PowerShell || !strings.Contains(args[0], program)) ||
		among(program, "pwsh powershell") || strings.EqualFold(path.Ext(args[0]), ".ps1")
	c.Args = asRemoval(slices.Concat([]string{program}, args[1:]))
	c.command = c.Args[0]
	skipped, afterFlag, flagsEnded := 0, false, false
	for rest := c.Args[1:]; len(rest) > 0; rest = rest[1:] {
		arg, command := rest[0], c.command
		switch own, runs := runner(command); {
		case arg == "--" && !flagsEnded:
			afterFlag, flagsEnded = false, true
			c.Flags = append(c.Flags, arg)
		case !flagsEnded && isFlag(arg):
			value, valued := c.readFlag(arg, cmdlet)
			last := c.Flags[len(c.Flags)-1]
			if !valued && len(rest) > 1 && (takesValue(command, last) || takesScript(command, last)) {
				value, valued, rest = rest[1], true, rest[1:]
			}
			switch {
			case command == "python" && last == "-m":
				return c.starts(slices.Concat([]string{value}, rest[1:]))
			case takesScript(command, last):
				inner = []string{value}
			case command == "git" && last == "-C":
				c.Dir = c.Path(value)
			case valued && command != "git":
				c.Operands = append(c.Operands, Operand{value, true, true})
			}
			// Git's own options are all known, so its subcommand is never in doubt.
			afterFlag = !valued && command != "git"
		case !runs:
			c.Operands = append(c.Operands, Operand{arg, false, afterFlag})
			if strings.Count(command, " ") < 2 {
				c.command += " " + arg
			}
			afterFlag = false
		case skipped < own:
			skipped++
			c.Operands = append(c.Operands, Operand{Text: arg})
		case !isRunnerSetting(program, arg):
			return c.starts(rest)
		}
	}
	return inner
}

// starts notes the program that a runner starts, so that `sudo rm` is not `sudo ls; rm`.
func (c *Call) starts(inner []string) []string {
	c.Operands = append(c.Operands, Operand{Text: programName(inner[0])})
	return inner
}

// isRunnerSetting reports whether a word before a runner's command is a variable, a number, a
// duration or a switch such as /c.
func isRunnerSetting(program, arg string) bool {
	switch program {
	case "env", "sudo", "cross-env":
		return strings.Contains(arg, "=")
	case "sh", "bash", "zsh":
		return strings.HasPrefix(arg, "+") // an option turned off
	case "cmd", "start":
		return arg == "" || arg[0] == '/' && !strings.Contains(strings.TrimLeft(arg, "/"), "/")
	}
	return isNumber(strings.TrimRight(strings.Replace(arg, ".", "", 1), "smhd"))
}

// readFlag adds a flag, or each of a group such as -rf, and returns the value joined to it.
func (c *Call) readFlag(arg string, cmdlet bool) (value string, valued bool) {
	if cmdlet {
		arg = strings.Replace(strings.ToLower(arg), ":", "=", 1)
	}
	if cmdlet || arg[1] == '-' || among(c.Args[0], "go find terraform tofu packer java mvn gcc clang ffmpeg openssl xcodebuild") {
		flag, value, valued := strings.Cut(arg, "=")
		if among(strings.ToLower(value), "false none 0 $false") && among(flag, rehearsalFlags) {
			flag = arg // --dry-run=false is no --dry-run
		}
		c.Flags = append(c.Flags, synonyms(c.command, flag)...)
		return value, valued
	}
	for i := 1; i < len(arg); i++ {
		flag, rest := "-"+arg[i:i+1], arg[i+1:]
		c.Flags = append(c.Flags, synonyms(c.command, flag)...)
		// Of a program whose flags are not known, -x'some text' is one flag with its value.
		prose := c.Args[0] != "git" && strings.Contains(rest, " ")
		if rest != "" && (takesValue(c.command, flag) || rest[0] == '=' || prose || isUnder(c.command, "git commit") && among(flag, "-u -S")) {
			return strings.TrimPrefix(rest, "="), true
		}
	}
	return "", false
}

// among reports whether a word is one of those in a list that spaces separate.
func among(word, list string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(" "+list+" ", " "+word+" ")
}

// isUnder reports whether a command is one of those given, or starts with one.
func isUnder(command string, parents ...string) bool {
	return slices.ContainsFunc(parents, func(parent string) bool { return command == parent || strings.HasPrefix(command, parent+" ") })
}
