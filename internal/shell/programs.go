package shell

import (
	"slices"
	"strings"
)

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
	return among(c.Args[0], "cat head tail sed awk nl less grep rg jq ls find echo printf sort uniq cut wc diff cd pwd memo true sleep get-content select-string select-object") ||
		c.Args[0] == "git" && slices.ContainsFunc(c.Args, func(arg string) bool { return among(arg, "diff show log grep blame") })
}

// listsOperands reports whether a program's first operand is one of a list and no subcommand.
func listsOperands(program string) bool {
	return among(program, "rm rmdir cp mv chmod chown cat dd kill pkill killall make gradle gradlew mvn")
}
