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

// This file is what is known of particular programs. A command is a program with the
// subcommands that have been read so far, such as "git push".

// runner reports whether a command's job is to start the one in its arguments, and how many
// operands of its own come first.
func runner(command string) (own int, runs bool) {
	switch command {
	case "sudo", "doas", "env", "command", "builtin", "exec", "trap", "source", "time", "nice", "ionice", "nohup", "setsid", "timeout",
		"xargs", "parallel", "stdbuf", "watch", "caffeinate", "xvfb-run", "busybox", "fish", "python", "call", "start", "wsl",
		"npx", "bunx", "cross-env", "npm exec", "pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "lerna exec", "bundle exec",
		"uvx", "uv run", "uv tool run", "poetry run", "pipenv run", "pipx run", "pdm run", "hatch run", "conda run", "pyenv exec",
		"git submodule foreach", "git bisect run":
		return 0, true
	case "ssh", "flock", "direnv exec", "docker exec", "docker compose exec", "docker-compose exec", "kubectl exec", "if exist", "if not exist":
		return 1, true
	}
	_, isShell := DialectOf(command)
	return 0, isShell
}

// takesValue reports whether a flag is known to have a value, which is then neither a flag,
// whatever it looks like, nor the command that a runner starts.
func takesValue(command, flag string) bool {
	program, _, _ := strings.Cut(command, " ")
	valued := ""
	switch dialect, isShell := DialectOf(program); {
	case command == "git":
		valued = "-C -c --git-dir --work-tree --namespace"
	case isUnder(command, "git commit", "git tag", "git merge", "git stash", "git notes", "hg", "svn", "jj"):
		valued = "-m -F -C --file --author --trailer"
	case isUnder(command, "git push", "git clean"):
		valued = "-o -e --push-option --repo --exclude"
	case isUnder(command, "git checkout", "git switch"):
		valued = "-b -B -c -C --create --force-create --orphan"
	case program == "gh":
		valued = "-t -b -R --repo"
	case program == "python":
		valued = "-m -c -W -X"
	case isShell && dialect == POSIX:
		valued = "-o -O --rcfile"
	case isShell:
		valued = "-executionpolicy -ep -windowstyle -workingdirectory"
	case among(program, "sudo doas env"):
		valued = "-u -g -p -C -D --user --group --unset --chdir"
	case among(program, "timeout xargs"):
		valued = "-s -I -d -a --signal"
	case among(program, "time stdbuf"):
		valued = "-f -o -e"
	case among(command, "ssh wsl"):
		valued = "-i -o -l -p -F -J -d -u"
	case isUnder(command, "docker exec", "docker compose exec", "kubectl exec"):
		valued = "-u -w -e -n -c --user --workdir --namespace --container"
	case command == "docker compose" || command == "conda run" || among(command, "kubectl docker-compose"):
		valued = "-f -n -p --file --name --namespace --context"
	case among(program, "npx uv uvx pnpm"):
		valued = "-p --package --with --from --project --python --directory --group --extra --filter"
	}
	return among(flag, valued) || among(flag, "--message --title --body --description --grep")
}

// takesScript reports whether a flag's value is a command line that the program runs.
func takesScript(command, flag string) bool {
	return isUnder(command, "su") && flag == "-c" || isUnder(command, "git rebase") && among(flag, "-x --exec") ||
		among(command, "pwsh powershell") && among(flag, encodedFlags)
}

const encodedFlags = "-encodedcommand -enc -ec -e"

// synonyms returns a flag in the spelling that stands for all of its common ones.
func synonyms(command, flag string) []string {
	program, _, _ := strings.Cut(command, " ")
	switch {
	case flag == "--force" && among(program, "git rm cp mv docker npm"):
		flag = "-f"
	case among(flag, "--recursive -R") && among(program, "rm cp"):
		flag = "-r"
	case flag == "--recursive" && among(program, "chmod chown"):
		flag = "-R"
	case flag == "--global" && among(program, "npm pnpm"):
		flag = "-g"
	case flag == "--volumes" && among(program, "docker docker-compose"):
		flag = "-v"
	case flag == "--delete" && program == "git":
		flag = "-d"
	case flag == "-D" && isUnder(command, "git branch"):
		return []string{"-d", "-f"}
	case flag == "-n" && isUnder(command, "git commit"):
		flag = "--no-verify"
	case flag == "-a" && isUnder(command, "git commit"), flag == "-A" && isUnder(command, "git add"):
		flag = "--all"
	case flag == "-n" && isUnder(command, "git push", "git clean", "git add", "git rm", "git mv", "git prune", "rsync", "make", "cargo publish"):
		flag = "--dry-run"
	case flag == "-h" && among(program, "git npm pnpm yarn pip uv cargo go make terraform tofu kubectl helm gh"),
		flag == "-help" && among(program, "terraform tofu packer go"):
		flag = "--help"
	}
	return []string{flag}
}

const rehearsalFlags = "--dry-run --dryrun --whatif -whatif"

// Rehearses reports whether a call only prints its help, or what it would do.
func (c Call) Rehearses() bool {
	if c.Has("--help") {
		return true
	}
	// These have no such flag, or take it and run the script regardless.
	if isUnder(c.command, "rm", "mv", "cp", "dd", "git reset", "git checkout", "terraform", "npm run") && !c.Has("--whatif") {
		return false
	}
	for _, flag := range slices.Backward(c.Flags) { // the last word counts
		if name, _, _ := strings.Cut(strings.Replace(flag, "--no-", "--", 1), "="); among(name, rehearsalFlags) {
			at := slices.Index(c.Args, flag)
			return flag == name && (at < 0 || at+1 == len(c.Args) || c.Args[at+1] != "false")
		}
	}
	return false
}

// OnlyPrints reports whether a call just shows text, which may quote anybody's errors.
func (c Call) OnlyPrints() bool {
	if _, isShell := DialectOf(c.Args[0]); isShell {
		return c.Has("-c", "-command") // what it runs is a call of its own
	}
	return among(c.Args[0], "cat head tail sed awk nl less grep rg jq ls find echo printf sort uniq cut wc diff cd pwd memo") ||
		c.Args[0] == "git" && slices.ContainsFunc(c.Args, func(arg string) bool { return among(arg, "diff show log grep blame") })
}

// listsOperands reports whether a program's first operand is one of a list and no subcommand.
func listsOperands(program string) bool {
	return among(program, "rm rmdir cp mv chmod chown cat dd kill pkill killall make gradle gradlew mvn")
}
