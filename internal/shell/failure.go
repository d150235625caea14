package shell

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A Cause is the sort of thing that went wrong.
type Cause uint8

// The causes.
const (
	Other Cause = iota
	Code        // a compiler's error, a failed test, a conflict or a missing file: part of ordinary work
	Lint        // a linter's rule was broken
	Setup       // something is not installed, allowed or running
	Usage       // a program or the shell was called wrongly
)

// A Failure is what the output of a failed command says went wrong. It is as private as the
// output, so mask that first.
type Failure struct {
	// Line is the most telling line, or "" if the output has none.
	Line string
	// Signature is the same whenever this failure is met: the line with a star for each path,
	// number and quotation, or the name of a linter's rule.
	Signature string
	Cause     Cause
	// Linter tells one linter from another by the way in which it names its rules.
	Linter string
	// Prefix is the [Call.Prefix] of the call that most likely failed.
	Prefix string
}

// ReadFailure reads the output of a command that [Judge] found to have failed.
func ReadFailure(command, output string) (f Failure) {
	all := slices.Collect(reportLines(output))
	calls, best, lines, chosen := Calls(command), silent, passedTests(all), 0
	works := slices.ContainsFunc(calls, Call.works)
	for _, line := range all[lines:] {
		lines++
		own := complains(calls, line)
		if !works && !own { // source code says "error" too
			continue
		}
		if weight := tellingWeight(line, own && !works, lines == 1); weight > best || f.Line == "" ||
			weight == report && best == report && marksFailedTest(line) && !isNoLog(f.Line) { // any test may have logged the earlier line
			f.Line, best, chosen = line, weight, lines
		} else if place, message, _ := strings.Cut(line, " "); lines == chosen+1 && best == report && isTestLog(place) && causeOf(message) == Setup {
			f.Line = message // why a test could not run says more than its name
		}
	}
	switch f.Cause = causeOf(f.Line); {
	case best == silent && (lines > shortOutput || !strings.ContainsFunc(f.Line, unicode.IsLetter)):
		f = Failure{}
	case best == aside:
		f.Cause = Code
	case f.Cause == Lint:
		f.Signature, f.Linter = lintRule(f.Line)
	default:
		if signature := blank(f.Line, f.Cause >= Setup); strings.Contains(signature, " ") { // one word is only a label
			f.Signature = signature
		}
	}
	f.Prefix = culprit(calls, f.Line, output)
	return f
}

// tellingWeight weighs a line of a command that is known to have failed, where wording counts too.
func tellingWeight(line string, complaint, first bool) weight {
	weight := weigh(line)
	switch {
	case weight == summary:
		return aside
	case weight == diagnosis:
		return weight
	case complaint:
		weight = report
	case weight == silent && MentionsError(line):
		weight = mention
	}
	if (weight > silent || first) && causeOf(line) >= Setup {
		return max(weight, mention) + 1
	}
	return weight
}

// shortOutput is the most lines that a failed command's output may have for its first to be taken
// for the message, whatever it says.
const shortOutput = 3

// culprit returns the prefix of the call that the telling line names, or else of the last working
// call that the output does, or else of the last. Where none works, it is the first.
func culprit(calls []Call, line, output string) string {
	complaint, isShell := cutShellPrefix(line)
	said := strings.FieldsFunc(complaint, func(r rune) bool { return r == ' ' || r == ':' })
	for _, call := range slices.Backward(calls) {
		if isShell && strings.Contains(complaint, "not found") && slices.Contains(said, call.Args[0]) {
			return call.Args[0]
		}
		if len(said) > 0 && said[0] == call.Args[0] || isShell && slices.ContainsFunc(call.Args, func(arg string) bool { return slices.Contains(said[max(0, len(said)-1):], arg) }) {
			return call.Prefix()
		}
	}
	working := Working(calls)
	for _, call := range slices.Backward(working) {
		if prefix := call.Prefix(); strings.Contains(output, prefix[strings.LastIndexByte(prefix, ' ')+1:]) {
			return prefix
		}
	}
	if len(working) > 0 {
		return working[len(working)-1].Prefix()
	}
	if at := slices.IndexFunc(calls, func(c Call) bool { return c.Args[0] != "cd" }); at >= 0 {
		return calls[at].Prefix()
	}
	return ""
}

// A tool says what went wrong at the start of its output or near the end, so the middle of a long
// one is not read.
const (
	readAtEachEnd = 24 << 10 // bytes
	longestLine   = 1000     // bytes
)

// reportLines yields the lines of an output without the label that a task runner puts before each.
func reportLines(output string) iter.Seq[string] {
	if len(output) > 2*readAtEachEnd {
		_, tail, _ := strings.Cut(output[len(output)-readAtEachEnd:], "\n")
		output = output[:readAtEachEnd] + "\n" + tail
	}
	return func(yield func(string) bool) {
		for line := range OutputLines(output) {
			if line = withoutLabel(line); len(line) > longestLine {
				line = strings.ToValidUTF8(line[:longestLine], "")
			}
			if code, isStatus := strings.CutPrefix(line, "Exit code "); line != "" && (!isStatus || !isNumber(code)) && !yield(line) {
				return
			}
		}
	}
}

// withoutLabel takes off "[lint] ", "web:test: " and "db-1  | ".
func withoutLabel(line string) string {
	label, rest, _ := strings.Cut(line, " ")
	if rest = strings.TrimSpace(rest); rest == "" || MentionsError(label) {
		return line
	}
	switch _, task, _ := strings.Cut(strings.TrimSuffix(label, ":"), ":"); {
	case label[0] == '[' && strings.HasSuffix(label, "]"), strings.HasSuffix(label, ":") && task != "" && unicode.IsLetter(rune(task[0])):
		return rest
	case strings.HasPrefix(rest, "| ") && strings.HasSuffix(label, "-1"):
		return strings.TrimSpace(rest[1:])
	}
	return line
}

// Wildcard stands in a signature for what differs from one time to the next.
const Wildcard = "*"

const longestSignature = 16 // words

// blank puts the wildcard for a line's paths, numbers and quotations. With keepNames, a quoted
// word stays, since it names what is missing or unknown.
func blank(line string, keepNames bool) string {
	line, _ = cutShellPrefix(line)
	var kept []string
	closing := ""
	for word := range strings.FieldsSeq(line) {
		bare := strings.Trim(word, "()[]{}<>,.:;!?")
		opens := strings.IndexAny(bare, "\"'`‘“")
		switch {
		case closing != "":
			if strings.ContainsAny(word, closing) {
				closing = ""
			}
			continue
		case opens == 0 || opens > 0 && !unicode.IsLetter(rune(bare[opens-1])):
			inner := strings.Trim(bare, "\"'`‘’“”")
			if !strings.ContainsAny(bare[opens+1:], "\"'`’”") {
				closing = "\"'`’”"
			}
			if !keepNames || closing != "" || varies(inner) || namesAccount(kept, true) {
				word = Wildcard
			}
		case varies(bare) || namesAccount(kept, false):
			word = Wildcard
		}
		if word != Wildcard || len(kept) > 0 && kept[len(kept)-1] != Wildcard {
			kept = append(kept, word)
		}
	}
	return strings.TrimSuffix(strings.Join(kept[:min(len(kept), longestSignature)], " "), " "+Wildcard)
}

// namesAccount reports whether the word that follows these is the name of an account, which may be a person's.
func namesAccount(before []string, quoted bool) bool {
	n := len(before)
	return n > 0 && among(before[n-1], "user role") && (quoted || n > 1 && among(before[n-2], "for as"))
}

// varies reports whether a word is a path, an address or a number, and not a code such as TS2304.
func varies(word string) bool {
	if isCode(strings.TrimPrefix(word, "error[")) {
		return false
	}
	return strings.ContainsAny(word, `/\.@~=*0123456789`) || word == "secret" // as masked
}

// Shows reports whether a line of a command's output has a symptom, in any case. A wildcard in the
// symptom stands for any text. One ordinary word is no symptom, since any output may have it.
func Shows(output, symptom string) bool { return Showing(output)(symptom) }

// Showing is [Shows] for many symptoms.
func Showing(output string) func(symptom string) bool {
	fold := func(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }
	var lines []string
	for line := range reportLines(output) {
		lines = append(lines, fold(line))
	}
	whole := strings.Join(lines, "\n")
	return func(symptom string) bool {
		pieces := strings.Split(symptom, Wildcard)
		if bare := strings.TrimSpace(strings.Join(pieces, "")); len(bare) < len("E501") || strings.Trim(bare[1:], "abcdefghijklmnopqrstuvwxyz:") == "" {
			return false
		}
		for i, piece := range pieces {
			if pieces[i] = fold(piece); !strings.Contains(whole, pieces[i]) {
				return false
			}
		}
		return slices.ContainsFunc(lines, func(rest string) (found bool) {
			for _, piece := range pieces {
				if _, rest, found = strings.Cut(rest, piece); !found {
					break
				}
			}
			return found
		})
	}
}
