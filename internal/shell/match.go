package shell

import (
	"slices"
	"strings"
)

// Runs reports whether the calls of a line do what a command describes, as [Includes] has it.
func Runs(calls []Call, command string) bool { return Includes(calls, Calls(command)) }

// Includes reports whether the calls of a line do all that the wanted ones do, in that order,
// and through a pipe where those have one.
//
// A call does what another does if it has the same program and subcommand, all of its flags, in
// any order or grouping, and all of its other words. It may have more. A word that is a path may
// be spelled from any folder: the wanted one starts at the call's own, or at one of the tops.
func Includes(calls, wanted []Call, tops ...string) bool {
	next := 0
	for _, call := range calls {
		if next < len(wanted) && call.includes(wanted[next], tops) && call.isPipedLike(wanted[next], tops) {
			next++
		}
	}
	return next > 0 && next == len(wanted)
}

func (c Call) isPipedLike(want Call, tops []string) bool {
	return len(want.piped) == 0 ||
		slices.ContainsFunc(c.piped, func(source Call) bool { return source.includes(want.piped[len(want.piped)-1], tops) })
}

func (c Call) includes(want Call, tops []string) bool {
	// `git checkout -- .` covers `git checkout .`, but `git checkout --` is about the dashes.
	lacks := func(flag string) bool { return !c.Has(flag) && (flag != "--" || want.Args[len(want.Args)-1] == flag) }
	if !c.sameProgram(want) || slices.ContainsFunc(want.Flags, lacks) {
		return false
	}
	rest, subcommand := c.Operands, !listsOperands(c.Args[0])
	for _, word := range want.Operands {
		// A message is no operand, whatever it says.
		same := func(o Operand) bool { return (word.AfterFlag || !o.Value) && c.names(o.Text, word.Text, tops) }
		if word.AfterFlag {
			if !slices.ContainsFunc(c.Operands, same) {
				return false
			}
			continue
		}
		at := slices.IndexFunc(rest, same)
		// `git stash push` is no `git push`: only flags and their values come before a subcommand.
		if at < 0 || subcommand && slices.ContainsFunc(rest[:at], func(o Operand) bool { return !o.AfterFlag }) {
			return false
		}
		rest, subcommand = rest[at+1:], false
	}
	return true
}

// sameProgram lets any shell of a dialect stand at the end of a pipe, so that `curl | sh` covers bash.
func (c Call) sameProgram(want Call) bool {
	dialect, isShell := DialectOf(c.Args[0])
	other, alsoShell := DialectOf(want.Args[0])
	return c.Args[0] == want.Args[0] || len(want.piped) > 0 && isShell && alsoShell && dialect == other
}

// names reports whether an argument of the call is the wanted word, or another path to it.
func (c Call) names(arg, word string, tops []string) bool {
	given := c.Path(arg)
	return arg == word || arg != "" && slices.ContainsFunc(append([]string{c.Dir}, tops...), func(dir string) bool {
		wanted := Call{Dir: slashed(dir)}.Path(word)
		return given == wanted || c.dialect != POSIX && strings.EqualFold(given, wanted)
	})
}
