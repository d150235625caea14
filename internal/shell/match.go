package shell

import (
	"path"
	"slices"
	"strings"
)

// Runs reports whether a command line, split by [Calls], does what a command describes.
func Runs(calls [][]string, command string) bool {
	return RunsOn(calls, command, "", func(string) bool { return true })
}

// RunsOn is Runs for a line that is started on a branch, counting only calls on one that
// applies. It follows a change of branch within the line.
func RunsOn(calls [][]string, command, branch string, applies func(branch string) bool) bool {
	denied := Calls(command)
	if len(denied) == 0 {
		return false
	}
	// A denied pipe or list, such as `curl | sh`, needs each of its parts in turn.
	next := 0
	for _, args := range calls {
		if args[0] == denied[next][0] && applies(branch) && readCall(args).includes(readCall(denied[next])) {
			if next++; next == len(denied) {
				return true
			}
		}
		branch = branchAfter(args, branch)
	}
	return false
}

// branchAfter returns the branch that is checked out once a call has run.
func branchAfter(args []string, branch string) string {
	if args[0] != "git" || slices.Contains(args, "--") {
		return branch
	}
	git := readCall(args)
	if len(git.operands) < 2 {
		return branch
	}
	verb, target := git.operands[0].text, git.operands[1].text
	creates := slices.Contains(git.flags, "-b") || slices.Contains(git.flags, "-B")
	// Without -b, `git checkout main.go` restores a file.
	if verb == "switch" || verb == "checkout" && (creates || len(git.operands) == 2 && !strings.Contains(target, ".")) {
		return target
	}
	return branch
}

// call is one program's arguments, with the flags in one spelling.
type call struct {
	program  string
	flags    []string
	operands []operand
}

type operand struct {
	text      string
	afterFlag bool // so it may be that flag's value
}

func readCall(args []string) call {
	c := call{program: args[0]}
	afterFlag, flagsEnded := false, false
	for i := 1; i < len(args); i++ {
		arg := args[i]
		switch {
		case arg == "--" && !flagsEnded:
			afterFlag, flagsEnded = false, true
		case flagsEnded || !IsFlag(arg):
			c.operands = append(c.operands, operand{path.Clean(arg), afterFlag})
			afterFlag = false
		case c.program == "git" && len(c.operands) == 0:
			// Git's own options are known, so its subcommand is never in doubt.
			if slices.Contains([]string{"-C", "-c", "--git-dir", "--work-tree"}, arg) {
				i++
			}
		default:
			flag, value, valued := strings.Cut(arg, "=")
			c.flags = append(c.flags, spellings(c.program, flag)...)
			if valued {
				c.operands = append(c.operands, operand{path.Clean(value), true})
			}
			afterFlag = !valued
		}
	}
	return c
}

// spellings splits a group such as -rf, and gives the two commonest flags one name.
func spellings(program, flag string) []string {
	flags := []string{flag}
	if !strings.HasPrefix(flag, "--") && !hasOneDashWords(program) {
		flags = nil
		for _, letter := range flag[1:] {
			flags = append(flags, "-"+string(letter))
		}
	}
	for i, flag := range flags {
		switch program + " " + flag {
		case "git --force", "rm --force", "cp --force", "mv --force":
			flags[i] = "-f"
		case "rm --recursive", "rm -R", "cp --recursive", "cp -R":
			flags[i] = "-r"
		case "chmod --recursive", "chown --recursive":
			flags[i] = "-R"
		}
	}
	return flags
}

// hasOneDashWords reports whether a program's long flags have one dash, as in `go test -race`.
func hasOneDashWords(program string) bool {
	switch program {
	case "go", "find", "terraform", "tofu", "packer", "java", "mvn", "gcc", "clang", "ffmpeg", "openssl", "xcodebuild":
		return true
	}
	return false
}

// listsOperands reports whether a program's first operand is one of a list and no subcommand.
func listsOperands(program string) bool {
	switch program {
	case "rm", "rmdir", "cp", "mv", "chmod", "chown", "cat", "dd", "kill", "pkill", "killall", "make", "gradle", "gradlew", "mvn":
		return true
	}
	return false
}

// includes reports whether c does all that the denied call does.
func (c call) includes(denied call) bool {
	for _, flag := range denied.flags {
		if !slices.Contains(c.flags, flag) {
			return false
		}
	}
	rest, subcommand := c.operands, !listsOperands(c.program)
	for _, want := range denied.operands {
		same := func(o operand) bool { return o.text == want.text }
		if want.afterFlag {
			if !slices.ContainsFunc(c.operands, same) {
				return false
			}
			continue
		}
		at := slices.IndexFunc(rest, same)
		// `git stash push` is no `git push`: only flags and their values come before a subcommand.
		if at < 0 || subcommand && slices.ContainsFunc(rest[:at], func(o operand) bool { return !o.afterFlag }) {
			return false
		}
		rest, subcommand = rest[at+1:], false
	}
	return true
}
